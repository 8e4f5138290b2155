"""The named dice rules, and a user's own."""

import pickle
import subprocess
import sys
from itertools import count
from types import SimpleNamespace
from unittest import mock

import gymnasium
import numpy as np
import pytest

from literal_rules import SCORES, by_scores, literal
from risus_gym import RisusError, TooLargeError, advise, forecast, forecast_adventure, solve
from risus_gym.envs.draws import largest_drawn_pool
from risus_gym.envs.kinds import KINDS
from risus_gym.envs.spec import Spec
from risus_gym.game.fight import setup_of
from risus_gym.game.narration import enter_faces
from risus_gym.rules.pools import largest_pool
from risus_gym.scenario.rules import Rules
from support import DATA, FOUR, after, answer, armed, dice_of, duel, output, party, read_json, risus

KNOWN = read_json(DATA / "dice-rules.json")["cases"]
NAMED = [{"compare": word} for word in ("boxcars", "best_set", "high_dice", "evens")] + [
    {"crits": "double"},
    {"crits": "multiples", "ties": "both"},
]
ODD = {"cliches": "Knight (3), Cook (2)", "inappropriate": ["Cook"]}
FIGHTS = {
    "duel": duel(ODD, "Troll (4); Lucky Shots x1", pumps=True),
    "funky": duel("Giant (2d10)", 3),
    "team": party([2, 2], [3]),
    "armed": duel(armed(3, 6), armed(2, 8), system="advanced"),
}
BEST_TWO = SimpleNamespace(score=lambda faces: sum(faces[:2]))
BY_MARGIN = SimpleNamespace(hits=lambda mine, theirs: 0 if mine <= theirs else 1 + (mine - theirs) // 6)
HIGHEST_TWICE = SimpleNamespace(all_out=lambda attack, defence: (2, 0) if attack[0] <= defence[0] else (0, 2))
TURNS = count()


def under(fight, **rules):
    return fight | {"rules": fight["rules"] | rules}


@pytest.fixture
def best_two(tmp_path):
    (tmp_path / "best_two.py").write_text("def score(faces):\n    return sum(faces[:2])\n")
    return tmp_path / "best_two.py"


@pytest.mark.parametrize("case", KNOWN, ids=lambda case: case["id"])
def test_scores_match_a_separate_solver(case):
    assert solve(case["scenario"]).score() == pytest.approx(case["score"], abs=1e-6)


@pytest.mark.parametrize("fight", FIGHTS.values(), ids=FIGHTS)
@pytest.mark.parametrize("compare", ["total", "highest", "best_set", "high_dice"])
def test_a_named_score_written_as_a_function_gives_the_same_odds(compare, fight):
    own = solve(fight, dice_rule=SimpleNamespace(score=SCORES[compare]))
    assert own.score() == pytest.approx(solve(under(fight, compare=compare)).score(), abs=1e-9)


@pytest.mark.parametrize("fight", FIGHTS.values(), ids=FIGHTS)
@pytest.mark.parametrize("named", [{"crits": "double", "compare": "evens"}, {"crits": "multiples", "ties": "both"}])
def test_named_hits_written_as_a_function_give_the_same_odds(named, fight):
    rules = Rules(**named)
    rule = SimpleNamespace(hits=lambda mine, theirs: by_scores(mine, theirs, 0, rules)[1])
    own = solve(under(fight, compare=rules.compare), dice_rule=rule)
    assert own.score() == pytest.approx(solve(under(fight, **named)).score(), abs=1e-9)


@pytest.mark.parametrize("fight", [duel(ODD, 4), party([1, 1], [3])])
def test_the_quick_rule_written_as_a_function_gives_the_same_odds(fight):
    rules = Rules()
    rule = SimpleNamespace(all_out=lambda attack, defence: literal(attack, defence, True, rules))
    assert solve(fight, dice_rule=rule).score() == pytest.approx(solve(fight).score(), abs=1e-9)


def assert_games_agree_with_the_solver(fight, dice_rule=None):
    exact = solve(fight, dice_rule=dice_rule).odds()
    played = forecast(fight, players="optimal", foes="optimal", games=4000, dice_rule=dice_rule)
    assert played.win == pytest.approx(exact.win, abs=4 * (0.25 / 4000) ** 0.5)
    assert played.exchanges == pytest.approx(exact.exchanges, rel=0.05)


@pytest.mark.parametrize("fight", FIGHTS.values(), ids=FIGHTS)
@pytest.mark.parametrize("named", NAMED, ids=str)
def test_played_games_agree_with_exact_odds_under_a_named_rule(named, fight):
    assert_games_agree_with_the_solver(under(fight, all_out="never", **named))


@pytest.mark.parametrize("fight", [duel(ODD, 4), party([1, 2], [3]), FIGHTS["armed"]])
@pytest.mark.parametrize("rule", [BEST_TWO, BY_MARGIN, HIGHEST_TWICE], ids=["score", "hits", "all_out"])
def test_played_games_agree_with_exact_odds_under_a_users_rule(rule, fight):
    assert_games_agree_with_the_solver(under(fight, all_out="always" if rule is HIGHEST_TWICE else "never"), rule)


def declared(**rules):
    return after(duel(2, 3, all_out="never", **rules), "attack with Fighter", "defend with Fighter")


def test_real_dice_that_are_thrown_again_are_typed_next_and_told():
    told = enter_faces(declared(compare="boxcars"), [6, 6, 2, 1], [5, 5, 4])
    assert "Red rolls 6 6, then 2 1 = 15" in told.lines[0]
    assert dice_of(told.position) == [2, 2]
    with pytest.raises(RisusError, match="Red throws 2 dice again"):
        enter_faces(declared(compare="boxcars"), [6, 6], [5, 5, 4])


def test_a_critical_hit_is_told():
    told = enter_faces(declared(crits="double"), [6, 4], [2, 2, 1])
    assert "That is a critical hit. Blue takes 2 hits." in told.lines[0]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (SimpleNamespace(score=lambda faces: faces[1]), r"score\(\(1,\)\) failed at line \d+.*IndexError"),
        (SimpleNamespace(score=lambda faces: "six" if 6 in faces else 1), r"score\(\(6,\)\) returned 'six'"),
        (SimpleNamespace(score=lambda faces: sum(faces) / 2), r"returned 0.5, where it must give a whole number"),
        (SimpleNamespace(score=lambda faces: 3), "nobody is ever hit in an ordinary exchange"),
        (SimpleNamespace(hits=lambda mine, theirs: mine - theirs), r"hits\(1, 2\) returned -1"),
        (SimpleNamespace(hits=lambda mine, theirs: 0), "nobody is ever hit in an ordinary exchange"),
        (SimpleNamespace(all_out=lambda attack, defence: 1), r"all_out\(\(1,\), \(1,\)\) returned 1"),
        (SimpleNamespace(all_out=lambda attack, defence: (0, 0)), "nobody is ever hit in an all-out exchange"),
        (SimpleNamespace(score=lambda faces: next(TURNS)), "gave 0 and then 1"),
        (SimpleNamespace(scores=sum), "defines score, hits or all_out"),
    ],
)
def test_a_broken_rule_is_refused_with_the_faces_that_showed_it(rule, message):
    with pytest.raises(RisusError, match=message):
        advise(duel(2, 3), dice_rule=rule)


@pytest.mark.parametrize(
    "rule",
    [
        SimpleNamespace(score=lambda faces: sum(face >= 7 for face in faces)),
        SimpleNamespace(all_out=lambda attack, defence: (int(defence[0] >= 7), int(attack[0] >= 7))),
    ],
)
def test_a_rule_that_only_larger_dice_can_hit_by_is_refused_in_a_fight_with_smaller_ones_too(rule):
    with pytest.raises(RisusError, match="nobody is ever hit"):
        solve(duel(2, "Ogre (2), Giant (1d10)"), dice_rule=rule)
    assert 0 < solve(duel("Knight (2d8)", "Giant (1d10)"), dice_rule=rule).score() < 1


def test_a_misspelt_function_gets_a_warning(tmp_path):
    (tmp_path / "slip.py").write_text("score = max\ndef hit(mine, theirs): return 1\n")
    with pytest.warns(UserWarning, match=r"hit\(\) is not used"):
        solve(duel(2, 3), dice_rule=tmp_path / "slip.py")


def test_pools_too_large_to_tabulate_are_refused_before_any_call():
    never_called = SimpleNamespace(all_out=lambda attack, defence: pytest.fail("It was called."))
    with pytest.raises(TooLargeError, match="up to 7 dice of 6 sides, and this fight could roll 12"):
        solve(duel(12, 3), dice_rule=never_called)
    assert solve(duel(12, 3, all_out="never"), dice_rule=never_called).score() > 0.99


def test_a_file_that_names_a_rule_runs_no_code(tmp_path):
    (tmp_path / "rule.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\ndef score(faces): return 1\n")
    with pytest.raises(RisusError, match="is not loaded"):
        solve(duel(2, 3, dice_rule=str(tmp_path / "rule.py")))
    assert not (tmp_path / "ran").exists()


def test_an_edited_file_is_a_new_rule(best_two):
    fight = duel(2, 3, all_out="never")
    before = solve(fight, dice_rule=best_two).score()
    best_two.write_text("def score(faces):\n    return sum(faces)\n")
    assert solve(fight, dice_rule=best_two).score() == pytest.approx(solve(fight).score())
    assert before > solve(fight).score()


def test_the_commands_agree_on_one_fight(best_two):
    fight = "Red: Fighter (2)", "Blue: Fighter (3)", "--by-the-book", "--dice-rule", best_two
    exact = solve(duel(2, 3, all_out="never"), dice_rule=best_two).score()
    assert answer("advise", *fight)["win"] == pytest.approx(exact)
    assert answer("forecast", *fight)["win"] == pytest.approx(exact, abs=0.02)
    assert "best_two.py overrides" in " ".join(answer("advise", *fight)["assumptions"])


def test_figures_under_other_dice_are_not_called_the_books():
    for command in ("advise", "forecast", "balance"):
        told = output(command, "Knight (3)", "Troll (4)", "--rule", "compare=best_set").partition("Assumed")[0]
        assert "by the book" not in told.lower()


def test_a_party_and_an_adventure_take_a_users_rule(best_two):
    fight = FOUR, "Troll (9)", "--by-the-book"
    assert answer("forecast", *fight, "--dice-rule", best_two)["win"] > answer("forecast", *fight)["win"] + 0.3
    adventure = {"party": "Red: Fighter (2)", "rules": {"all_out": "never"}, "encounters": [{"foes": "Ogre (3)"}]}
    exact = solve(duel(2, 3, all_out="never"), dice_rule=best_two).score()
    assert forecast_adventure(adventure, dice_rule=best_two).win == pytest.approx(exact, abs=0.02)


def test_balance_tries_only_the_sizes_that_can_be_tabulated(tmp_path):
    (tmp_path / "highest.py").write_text("def score(faces):\n    return faces[0]\n")
    with mock.patch("risus_gym.rules.dice_rule.MOST_CALLS", 1000):
        found = answer("balance", "Knight (3)", "Troll (4)", "--by-the-book", "--dice-rule", tmp_path / "highest.py")
    assert [size["dice"] for size in found["tried"]] == [1, 2, 3, 4, 5, 6]


def test_workers_of_a_benchmark_play_by_the_rule(best_two):
    asked = "bench", "greedy", "--only", "--fights", 3
    alone, shared = (answer(*asked, "--dice-rule", best_two, "--workers", n)["agents"] for n in (1, 2))
    assert alone == shared != answer(*asked, "--workers", 1)["agents"]


@pytest.mark.parametrize("command", ["export", "site"])
def test_what_runs_without_python_says_that_it_cannot_take_a_rule(command, best_two, tmp_path):
    ran = risus(command, "--out", tmp_path / "out", "--dice-rule", best_two)
    assert (ran.code, "cannot take a dice rule" in ran.err) == (2, True)


def test_odds_of_one_roll_follow_the_rule(best_two):
    assert answer("odds", 1, "--target", 13, "--rule", "compare=boxcars")["rolls"][0]["chances"] == pytest.approx(
        [1 / 36]
    )
    assert answer("odds", 3, "--target", 12, "--dice-rule", best_two)["rolls"][0]["chances"] == pytest.approx(
        [16 / 216]
    )
    exact = solve(duel(1, 1, compare="evens", all_out="never")).score()
    assert answer("odds", 1, 1, "--rule", "compare=evens")["rolls"][0]["chances"] == pytest.approx([exact])
    assert "goes to the smaller pool" in output("odds", 1, 2, "--rule", "ties=underdog")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rules", [{}, {"pumps": True, "brevet": True}, {"system": "advanced", "pumps": True}], ids=str)
def test_no_drawn_fight_has_a_larger_pool_than_is_tabulated(kind, rules):
    spec, rng = Spec(kind, rules=rules), np.random.default_rng(0)
    largest = max(largest_pool(setup_of(spec.drawn(rng))) for _ in range(100))
    assert largest <= largest_drawn_pool(spec.rules, KINDS[kind].draws)


_PLAY_ON = """
import pickle, sys
env = pickle.load(sys.stdin.buffer)
print(sum(env.step(env.reset(seed=seed)[1]["action_mask"].argmax())[1] for seed in range(30)))
"""


def test_an_environment_plays_by_the_rule_in_another_process_too(tmp_path):
    (tmp_path / "sudden.py").write_text("def hits(mine, theirs):\n    return 9 * (mine > theirs)\n")
    env = gymnasium.make("risus_gym/Duel-v0", rules={"all_out": "never"}, dice_rule=tmp_path / "sudden.py")
    steps = [env.step(env.reset(seed=seed)[1]["action_mask"].argmax()) for seed in range(30)]
    assert sum(terminated for _, _, terminated, _, _ in steps) > 15
    elsewhere = subprocess.run(
        [sys.executable, "-c", _PLAY_ON], input=pickle.dumps(env), capture_output=True, check=True
    )
    assert float(elsewhere.stdout) == sum(reward for _, reward, *_ in steps)
