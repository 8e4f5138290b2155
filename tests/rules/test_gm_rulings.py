"""What the GM says of a fight: who teams up, who is a team already, and brevet dice. Also volunteers and stalemates."""

import json
import re

import gymnasium
import numpy as np
import pytest

from risus_gym import Fight, RisusError, advise, load_scenario, solve
from risus_gym.analysis.assumptions import apart_by_default
from risus_gym.game.fight import setup_of
from risus_gym.game.hands import hands
from risus_gym.rules.options import MAY_TEAM, NEVER_TEAMS
from risus_gym.rules.turns import MOST_ROUNDS
from risus_gym.scenario.model import teaming
from risus_lab.cli.fights import scenario_of
from risus_lab.cli.flags import FightFlags
from risus_lab.gm.balance.sizes import recounted
from support import after, answer, armed, dice_of, duel, labels, output, party, risus

PARTY = "Ann: Poet (1), Knight (4); Bo: Page (3)"
LOSE_THE_ROLL = [1] * 4, [6] * 6


def test_a_member_with_one_die_may_volunteer_and_is_avenged():
    teamed = after(party([4, 1, 1], [6], all_out="never"), "team up", *["bring Fighter"] * 3, "let A lead")
    blow = after(teamed, "attack U with Fighter", "defend with Fighter", LOSE_THE_ROLL)
    avenged = after(blow, "have B volunteer")
    assert dice_of(avenged) == [4, 0, 1, 6]
    assert avenged.fighters[0].doubled


def test_of_hits_that_spill_only_the_member_who_pays_the_last_may_volunteer():
    teamed = after(party([3, 1, 2], [4], all_out="always"), "team up", *["bring Fighter"] * 3, "let A lead")
    blow = after(teamed, "go all-out at U with Fighter", "defend with Fighter", ([1, 1, 2], [1, 1, 3, 4]))
    assert blow.prompt == "A's team takes 2 hits"
    assert [label for label in labels(blow) if "volunteer" in label] == ["have A volunteer", "have C volunteer"]


CHARACTERS = "Ann: Knight (4), Cook (2)\nBo: Page (3), Poet (2)"
RIVALS = "Ed: Goblin (2), Sneak (2)\nAl: Goblin (2), Liar (1)"


@pytest.mark.parametrize(
    ("ours", "theirs", "words"),
    [
        (CHARACTERS, "Goblins (2) x5", ["may", "never"]),
        (CHARACTERS, "Ed: Goblin (2)\nAl: Goblin (2)", ["may", "never"]),
        (CHARACTERS, "Chief: Bandit (4), Bully (2)\nThugs (2) x2", ["may", "never"]),
        (CHARACTERS, "Orcs: Brute (3), Cook (1) x4", ["may", "never"]),
        (CHARACTERS, RIVALS, ["may", "may"]),
        (CHARACTERS + "\nGuards (2) x8", RIVALS + "\nRats (1) x8", ["may", "may"]),
        ("Ann: Knight (4)\nGuards (2) x5", "Ed: Goblin (2)\nAl: Goblin (2)", ["may", "never"]),
        ("Ann: Knight (4)\nBo: Page (3)", RIVALS, ["never", "may"]),
        ("Guards (2) x3", "Goblins (2) x3", ["never", "never"]),
    ],
)
def test_by_default_only_characters_team_up(ours, theirs, words):
    typed = scenario_of(FightFlags([ours, theirs]))
    assert teaming(typed) == teaming(load_scenario(typed.to_dict())) == words
    position = Fight(typed).start
    for side, word in enumerate(words):
        assert (position.side == side and "team up" in labels(position)) == (word == "may")
        position = after(position, "fight apart") if word == "may" else position


def test_each_fight_of_a_gauntlet_has_its_own_default_and_the_answer_says_so():
    gauntlet = scenario_of(FightFlags([CHARACTERS, "Rats (1) x2"], then=[RIVALS]))
    assert [teaming(gauntlet, wave) for wave in (1, 2)] == [["may", "never"], ["may", "may"]]
    assert [list(each.sides) for each in setup_of(Fight(gauntlet)).teams][:2] == [
        [MAY_TEAM, NEVER_TEAMS],
        [MAY_TEAM] * 2,
    ]
    (said,) = apart_by_default(gauntlet)
    assert said.startswith("Foes: fighting apart in fight 1, since")


@pytest.mark.parametrize("command", ["advise", "forecast", "balance"])
def test_a_command_says_that_foes_fight_apart_unless_the_gm_has_spoken(command):
    fight = [command, "Ann: Knight (2)", "Ed: Rat (1); Al: Rat (1)"]
    assert re.search("fight(ing)? apart", output(*fight))
    assert not re.search("fight(ing)? apart", output(*fight, "--teams", "Foes=always"))


def test_what_the_gm_says_holds_for_the_copies_that_balance_makes():
    fight = {"fighters": [{"cliches": "Ann: Knight (4)"}, {"side": "Foes", "cliches": "Goblins (2) x3"}]}
    assert teaming(load_scenario(fight | {"teams": {"Goblins": "Always"}}))[1] == "always"
    assert teaming(recounted(load_scenario(duel(4, 2)), [1], 3))[1] == "never"
    assert teaming(recounted(load_scenario(duel(4, 2) | {"teams": {"Blue": "may"}}), [1], 3))[1] == "may"


def test_a_side_that_always_teams_up_forms_again_after_disbanding():
    start = Fight(party([3, 3], [5], all_out="never") | {"teams": {"Reds": "always"}}).start
    assert labels(start) == ["team up"]
    teamed = after(start, "team up", *["bring Fighter"] * 2, "let A lead")
    regroup = after(teamed, "attack U with Fighter", "defend with Fighter", ([6] * 3, [1] * 5))
    assert labels(after(regroup, "disband")) == ["team up"]


def test_the_flags_reach_the_fight_and_its_assumptions():
    told = answer("advise", PARTY, "Rats (1) x2", "--leads", "Bo", "--teams", "Foes=never", "--brevet")
    assert told["options"][0]["label"].endswith("with Page")
    assert "Heroes: a team already, led by Bo. Ann brings Knight and Bo brings Page." in told["assumptions"]
    assert "Foes: they never team up." in told["assumptions"]
    assert any(line.startswith("Brevet dice") for line in told["assumptions"])


def test_a_team_that_is_formed_already_is_attacked_as_one():
    flags = ["--leads", "Ann", "--contributes", "Poet", "--attacked-with", "Ogre"]
    assert [option["label"] for option in answer("advise", PARTY, "Ogre (3)", *flags)["options"]] == [
        "defend with Poet"
    ]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--teams Foes=sometimes", "should be 'may', 'always' or 'never'"),
        ("--teams Nobody=never", 'no side or fighter "Nobody"'),
        ("--contributes Knight", "every member of a team brings"),
        ("--contributes Knight --contributes Page", "one leader, not 0"),
        ("--leads Ann --leads Bo", "one leader, not 2"),
        ("--leads Ann --teams Heroes=never", "never teams up"),
        ("--leads Ogre", "two members"),
        ("--leads Ann --contributes Poet --unusable Poet", "Poet is marked unusable"),
        ("--leads Ann --rule system=advanced", "only in classic"),
        ("--unusable Page", "brevet = true"),
        ("--teams Heroes=always --attacked-with Ogre", "always team up"),
    ],
)
def test_what_cannot_be_is_refused_with_its_cause(flags, cause):
    ran = risus("advise", PARTY, "Ogre (3)", *flags.split())
    assert (ran.code, cause in " ".join(ran.err.split())) == (2, True), ran.err


def test_brevet_dice_are_two_more_in_each_cliche_and_a_loan_for_whoever_has_none():
    nothing = {"cliches": "Poet (3d10)", "unusable": ["Poet"], "inappropriate": ["Poet"], "bonus_dice": {"Poet": 1}}
    lent = duel(nothing, {"cliches": "A (2), B (1)", "inappropriate": ["B"]}, brevet=True)
    same = duel(2, {"cliches": "A (4), B (3)", "inappropriate": ["B"]})
    assert solve(lent).score() == pytest.approx(solve(same).score(), abs=1e-12)
    assert "Brevet Dice" in advise(lent).headline
    with pytest.raises(RisusError, match="rated above 28"):
        load_scenario(duel(29, 1, brevet=True))


def test_the_brevet_flag_lets_in_a_file_that_needs_it(tmp_path):
    path = tmp_path / "fight.json"
    path.write_text(json.dumps(duel({"cliches": 3, "unusable": ["Fighter"]}, 1)))
    assert answer("advise", "--scenario", path, "--brevet")["score"] == pytest.approx(0.295332385)


def test_health_and_initiative_ignore_brevet_dice():
    quick = {"cliches": 3, "tough": ["Fighter"], "fast": ["Fighter"]}
    plain, lent = (Fight(duel(quick, 2, system="advanced", brevet=brevet)).start for brevet in (False, True))
    assert plain.fighters[0].health == lent.fighters[0].health == 13
    assert [chance for chance, _ in plain.outcomes()] == pytest.approx([chance for chance, _ in lent.outcomes()])


@pytest.mark.parametrize(
    ("own", "lost", "recover", "then"), [(4, 2, 0, 6), (4, 3, 0, 5), (4, 4, 1, 5), (2, 1, 0, 4), (2, 3, 0, 3)]
)
def test_only_losses_beyond_the_brevet_dice_carry_over(own, lost, recover, then):
    hero = {"cliches": 4, "dice": {"Fighter": own}}
    position = Fight(party([hero], [1, {"cliches": 1, "wave": 2}], brevet=True, all_out="never", recover=recover)).start
    for hero_wins in [False] * lost + [True] * 3:
        while position.side is not None:
            position = position.options[0].after
        faces = [[6 if (hand.name == "A") == hero_wins else 1] * hand.dice for hand in hands(position)]
        position = after(position, faces)
    assert dice_of(position)[0] == then


def test_an_environments_own_fights_take_brevet_dice():
    plain, lent = (gymnasium.make("risus_gym/Party-v1", rules={"brevet": brevet}, seat=0) for brevet in (False, True))
    sheets = []
    for env in (plain, lent):
        env.reset(seed=3)
        sheets.append([fighter.cliches for fighter in env.unwrapped.position.fight.scenario.fighters])
    assert sheets[0] == sheets[1]
    assert lent.unwrapped.envelope.dice == plain.unwrapped.envelope.dice + 2


class Dodger:
    def act(self, batch):
        dodge = batch.action_names.index("dodge")
        return np.where(batch.mask[:, dodge], dodge, batch.mask.argmax(axis=1))


def against_a_dodger(dice, foe, episodes):
    """Each episode's reward and whether it was truncated, for an aggressor who attacks at every turn."""
    fight = duel(armed(dice, 5), armed(foe, 5), system="advanced", all_out="never") | {"first": "Blue"}
    envs = gymnasium.make_vec("risus_gym/AdvancedDuel-v0", episodes, scenario=fight, opponent=Dodger(), seat=0)
    info, endings = envs.reset(seed=0)[1], {}
    for _ in range(MOST_ROUNDS + 1):
        _, rewards, terminated, truncated, info = envs.step(info["action_mask"].argmax(axis=1))
        for row in np.flatnonzero(terminated | truncated):
            endings.setdefault(row, (rewards[row], truncated[row]))
        if len(endings) == episodes:
            break
    return solve(fight).played_by("cautious", Dodger()).score(), list(endings.values())


def test_fruitless_attacks_are_no_stalemate_so_play_agrees_with_the_solver():
    exact, endings = against_a_dodger(2, 3, 40)
    assert exact == pytest.approx(1)
    assert endings == [(1, False)] * 40


def test_attacks_that_could_never_hurt_are_a_stalemate():
    assert against_a_dodger(1, 4, 2) == (0, [(-1, False)] * 2)


def test_an_episode_of_endless_fruitless_attacks_is_truncated_and_not_lost():
    assert against_a_dodger(2, 9, 1)[1] == [(0, True)]


def test_a_sidekick_joins_a_team_that_is_formed_with_its_best_cliche():
    ann = {"cliches": "Ann: Viking (4)\nSidekick: Mule (3)", "sidekicks": True, "contributes": "Viking", "leads": True}
    start = Fight({"fighters": [ann, {"cliches": "Troll (5)"}]}).start
    assert [each.contributed.name for each in start.fighters[:2]] == ["Viking", "Mule"]
