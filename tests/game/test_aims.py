"""Aims: what they are worth, the exact best reply under one, and an environment that pays for one."""

import json

import gymnasium
import numpy as np
import pytest

from risus_gym import Fight, RisusError, solve
from risus_gym.analysis.solution import play_of, replying_to
from risus_gym.envs.sb3 import RisusVecEnv
from risus_gym.game.aims import attainment, read_aim, worth
from risus_gym.game.built_in import player
from risus_gym.game.fight import is_drastic_option
from risus_gym.game.games import Games
from risus_gym.game.players import Following
from support import armed, assert_near, duel, output, party, risus

FIGHT = party([3, 2], ["Priest (2), Sneak (2)", 3]) | {"teams": {"Blues": "may"}}
AIMS = ["win", "protect=U", "fell=B", "close", ["protect=U:3", "close"]]


def ended(fight, agents=("random", "random"), count=300):
    return Games.of(Fight(fight), count, np.random.default_rng(0)).play(tuple(map(player, agents))).now


@pytest.mark.parametrize("fight", [FIGHT, party([armed(3), armed(2, 4)], [armed(3, 5), armed(3)], system="advanced")])
def test_each_aim_is_what_the_last_position_shows(fight):
    games = ended(fight)
    endings = [games.position(row) for row in range(len(games))]

    def left(position):
        return sum(f.health if f.max_health else sum(c.dice for c in f.cliches) for f in position.fighters[:2])

    expected = {
        "win": [1 - each.score for each in endings],
        "protect=U": [each.fighters[2].standing for each in endings],
        "fell=B": [not each.fighters[1].standing for each in endings],
        "close": [(each.score == 1) * (1 - left(each) / left(Fight(fight).start)) for each in endings],
    }
    for aim, figures in expected.items():
        assert attainment(read_aim(aim), 1, games) == pytest.approx(np.array(figures, float)), aim
    mixed = (3 * np.array(expected["fell=B"]) + expected["close"]) / 4 + 0.1 * np.array(expected["win"])
    assert worth(read_aim({"fell=B": 3e-5, "close": 1e-5}), 1, games) == pytest.approx(mixed)


def test_a_foe_who_never_came_on_is_not_felled():
    games = ended(party([1], [{"cliches": 20}, {"cliches": 1, "wave": 2}], all_out="never"), count=5)
    assert not attainment(read_aim("fell=V"), 0, games).any()


@pytest.mark.parametrize("aim", AIMS)
def test_the_best_reply_gets_its_exact_worth_in_real_games_and_no_agent_gets_more(aim):
    solution = solve(FIGHT)
    best = solution.played_by("typical", None).worth(aim, 1)
    reply = Following(play_of(replying_to(solution, "typical", 1, read_aim(aim))))
    assert_near(worth(read_aim(aim), 1, ended(FIGHT, ("typical", reply), 4000)), best)
    for rival in ("typical", "berserker", "cautious"):
        assert solution.played_by("typical", rival).worth(aim, 1) <= best + 1e-9


def test_no_aim_is_pursued_by_a_drastic_move():
    reply = replying_to(solve(FIGHT), "typical", 1, read_aim("close"))  # to drop out would be an easy way to lose
    games = Games.of(reply.fight, 200, np.random.default_rng(0))
    for rows in games.decisions_of(1, player("typical")):
        batch = games.now[rows]
        assert not any(is_drastic_option(reply.best(batch.position(row))) for row in range(min(5, len(rows))))
        games.choose(rows, Following(play_of(reply)).choose(batch))


@pytest.mark.parametrize(
    ("aim", "said"),
    [
        ("guard=U", 'no aim "guard"'),
        ("protect", "needs a name"),
        ("close=U", "takes no name"),
        ("close:0", "above 0"),
        ("protect=A", 'among Blues: there is no fighter "A"'),
        ([], "an aim is text"),
    ],
)
def test_a_bad_aim_is_named(aim, said):
    with pytest.raises(RisusError, match=said):
        gymnasium.make("risus_gym/Party-v1", scenario=FIGHT, seat=1, aim=aim)


def test_every_kind_of_environment_pays_the_worth_that_its_oracle_expects():
    arguments = {"scenario": FIGHT, "seat": 1, "aim": "protect=U", "opponent": "typical"}
    exact = solve(FIGHT).played_by("typical", "cautious").worth("protect=U", 1)
    envs, sb3 = gymnasium.make_vec("risus_gym/Party-v1", 3000, **arguments), RisusVecEnv("Party-v1", 3000, **arguments)
    envs.reset(seed=0)
    best = solve(FIGHT).played_by("typical", None).worth("protect=U", 1)
    assert envs.unwrapped.action_values("typical").max(axis=1) == pytest.approx(best)
    sb3.seed(0)
    sb3.reset()
    steps = (lambda: envs.step(envs.unwrapped.ask("cautious"))[1:3], lambda: sb3.step(sb3.ask("cautious"))[1:3])
    for step in steps:
        paid, is_over = np.zeros(3000), np.zeros(3000, bool)
        while not is_over.all():
            rewards, ends = step()
            paid += rewards * ~is_over
            is_over |= ends
        assert_near(paid, exact)


def test_a_lookup_table_and_a_card_are_for_the_opponent_and_the_aim(tmp_path):
    fight = duel("Knight (4), Cook (2)", "Orc (4), Thug (2)")
    (path := tmp_path / "fight.json").write_text(json.dumps(fight), encoding="utf-8")
    terms = "--scenario", path, "--against", "cautious", "--aim", "close"
    best = solve(fight).played_by("cautious", None).worth("close", 1) / 1.1
    table = json.loads(output("lookup", *terms, "--first", "Blue"))
    first = solve(fight | {"first": "Blue"}).played_by("cautious", None).worth("close", 1) / 1.1
    now = {"question": "turn", "fighter0.dice0": 4, "fighter0.dice1": 2, "fighter1.dice0": 4, "fighter1.dice1": 2}
    opening = ",".join(str(now.get(field, 1 if "health" in field else 0)) for field in table["fields"])
    assert (table["aim"], table["table"][opening][1]) == ("close", pytest.approx(first, abs=1e-5))
    assert f"The best reply to cautious gets {100 * best:.1f} points" in " ".join(output("card", *terms).split())
    assert 'no fighter "Nobody"' in risus("card", "--scenario", path, "--aim", "fell=Nobody").err
