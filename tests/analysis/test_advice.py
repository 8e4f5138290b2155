"""Advice, through the command and through Python."""

import io
import json
import os
import subprocess
import sys

import pytest

from risus_gym import Attack, RisusError, advise, solve
from risus_gym.base.sense import NEAR_ENOUGH_IF_ESTIMATED
from risus_gym.scenario.load import bundled
from support import after, armed, duel, party, risus

CATMAN, ROBOT = "Catman: Public Domain Super Hero (4)", "Robot: Infernal Device (3)"
BOB, RANDY = "Bob: Reckless Fighter (4)", "Randy: Annoying Computer Geek (3)"


def advice(*arguments):
    ran = risus("advise", *arguments, "--json")
    assert ran.code == 0, ran.err
    return json.loads(ran.out)


def test_a_plain_sentence_comes_first():
    out = risus("advise", ROBOT, CATMAN, "--full").out
    assert out.startswith(
        "Robot, go all-out with Infernal Device: 35% to win, against 12% if you hold back this time. By"
    )
    assert all(
        words in out for words in ("exchanges", "dice lost", "If nobody may go all-out in this fight: 10.5%", "Assumed")
    )


@pytest.mark.parametrize("name", bundled("scenarios"))
def test_json_for_every_bundled_scenario(name):
    got = advice("--scenario", name)
    scores = [round(option["score"], 9) for option in got["options"]]
    assert got["exact"] is (name not in ("boss-and-horde", "crypt"))
    assert got["win"] + got["draw"] + got["loss"] == pytest.approx(1)
    assert got["score"] == pytest.approx(got["win"] + got["draw"] / 2)
    assert scores[1:] == sorted(scores[1:], reverse=True)
    assert scores[0] >= max(scores) - (0 if got["exact"] else NEAR_ENOUGH_IF_ESTIMATED)  # it may be the thriftier


def test_the_table_does_not_round_a_risk_away():
    out = risus("advise", "Giant (6)", "Imp (2)", "--rule", "all_out=never").out
    assert "attack with Giant  over 99.9%" in out


def test_the_best_reply_to_a_style():
    assert advice(ROBOT, CATMAN, "--against", "cautious")["score"] == pytest.approx(
        solve(duel(3, 4)).played_by(None, "cautious").score()
    )


def test_mid_fight_flags():
    got = advice(CATMAN, ROBOT, "--dice", "public domain super hero=2", "--first", "robot")
    assert got["score"] == pytest.approx(1 - solve(duel(3, 2)).score())
    assert got["headline"].startswith("Expect Robot to attack with Infernal Device. Catman, then defend")


def test_a_defender_who_has_heard_an_attack():
    hero = {"cliches": "Knight (4), Chef (3)", "inappropriate": "Chef"}
    calm, wild = (advise(duel(hero, 3), heard=Attack("fighter", all_out=all_out)) for all_out in (False, True))
    assert {option.label for option, _ in calm.outlooks[0].options} == {"defend with Knight", "defend with Chef"}
    assert min(calm.odds.score, wild.odds.score) == pytest.approx(solve(duel(hero, 3) | {"first": "Blue"}).score())
    assert calm.odds.score != pytest.approx(wild.odds.score)


def test_a_party_under_attack_is_compared_with_one_that_is_apart_too():
    got = advise(party([3, 2], [3]), heard=Attack("Fighter", target="B"))
    calm = after(party([3, 2], [3], all_out="never") | {"first": "U"}, "fight apart")
    assert got.without_all_out.score == pytest.approx(solve(calm.fight).score(calm))
    assert "Nobody has teamed up." in got.assumptions
    assert "Nobody has teamed up." not in advise(duel(3, 3), heard=Attack("Fighter")).assumptions


@pytest.mark.parametrize("command", ["advise", "play"])
def test_a_slow_solve_is_announced_once_unless_it_is_skipped(command, monkeypatch):
    monkeypatch.setattr("risus_gym.analysis.adviser._SLOW_STATES", 0)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    notes = [risus(command, CATMAN, ROBOT, *more).err.count("Note: Solving") for more in ([], ["--max-states", 1])]
    assert notes == [1, 0]


@pytest.mark.parametrize("limit", ["max_states", "budget"])
def test_limits_below_one_are_refused(limit):
    with pytest.raises(RisusError, match=limit):
        advise("catman", **{limit: 0})


def test_advice_that_picks_an_inappropriate_cliche_says_so():
    got = advice("Al: Chef (4)", "Ogre (4)", "--inappropriate", "chef", "--rule", "all_out=never")
    assert "Chef is inappropriate here" in got["headline"]


def test_bob_against_randy_by_flags_alone():
    got = advice(
        BOB, RANDY, "--tough", "Reckless Fighter", "--frail", "annoying computer geek", "--weapon", "Bob=medium"
    )
    assert got["score"] == pytest.approx(
        solve(duel(armed(4, 14), {"cliches": 3, "max_health": 7}, system="advanced")).score()
    )
    assert got["score"] == pytest.approx(sum(each["chance"] * each["score"] for each in got["outlooks"]))
    assert [each["title"] for each in got["outlooks"]] == ["Going first", "Going second"]
    assert any("No weapon was given for Randy" in line for line in got["assumptions"])
    assert any(
        "No toughness was given for Bob and Randy" in line
        for line in advice(BOB, RANDY, "--rule", "system=advanced")["assumptions"]
    )


def test_only_the_first_weapon_that_is_not_sheathed_is_in_hand():
    weapons = ("Bob=small,sheathed", "Bob=large,Name=axe", "Bob=medium")
    got = advice(BOB, RANDY, "--health", "Randy=1", *(word for weapon in weapons for word in ("--weapon", weapon)))
    carried = "a small weapon (not drawn), axe (large, in hand) and a medium weapon (not drawn)"
    assert f"Bob carries {carried}." in got["assumptions"]


def test_an_opening_that_the_dice_cannot_give_is_still_covered():
    got = advise(duel(armed(7, 3, fast="Fighter"), armed(3, 3), system="advanced"))
    assert [(each.chance, bool(each.options)) for each in got.outlooks] == [(pytest.approx(1), True), (0, True)]


def test_team_up_or_fight_apart():
    got = advice("Ann: Knight (4)", "Ogre (6)", "--ally", "Bo: Squire (3)")
    assert [option["label"] for option in got["options"]] == ["team up", "fight apart"]
    assert got["score"] == pytest.approx(solve(party([4, 3], [6])).score())
    assert got["headline"].startswith("Heroes, team up")


def test_an_estimate_is_labelled_and_close():
    fight = duel(armed(3, 8), armed(4, 6, "small"), system="advanced") | {"first": "Red"}
    got = advise(fight, max_states=100, budget=600_000)
    assert not got.exact
    assert got.odds.interval[0] < got.odds.score < got.odds.interval[1]
    assert got.odds.score == pytest.approx(solve(fight).score(), abs=0.03)
    assert all(words in got.assumptions[0] for words in ("whole games", "9 times in 10"))


@pytest.mark.parametrize("system", ["classic", "advanced"])
@pytest.mark.slow
def test_the_largest_fight_within_the_limits_gets_an_estimate(system):
    sheet = ", ".join(f"Skill {letter} [30d100]" for letter in "ABCDEFGHIJKL")
    giant = {"cliches": sheet, "lucky_shots": 99, "max_health": 200, "weapons": [{"damage": "30d100", "uses": 99}] * 6}
    got = advise(party([giant] * 6, [giant] * 6, system=system, pumps=True, zones=20), budget=20_000)
    assert (got.exact, bool(got.outlooks[0].options)) == (False, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([CATMAN, "Robot: Infernal Device"], "Infernal Device"),
        ([CATMAN], "two sheets"),
        ([CATMAN, ROBOT, "--rule", "pump=true"], 'Did you mean "pumps"'),
        ([CATMAN, ROBOT, "--rule", "pumps"], "KEY=VALUE"),
        ([CATMAN, "missing.txt"], "missing.txt"),
        (["--scenario", "missing.toml"], "missing.toml"),
        (["--scenario", "catmna"], 'Did you mean "catman"'),
        ([CATMAN, ROBOT, "--against", "cautios"], 'Did you mean "cautious"'),
        ([CATMAN, ROBOT, "--inappropriate", "infernel device"], 'Did you mean "Infernal Device"'),
        (["A: Thief (2)", "B: Thief (3)", "--inappropriate", "thief"], '"A: Thief" or "B: Thief"'),
        ([CATMAN, ROBOT, "--weapon", "Catman=huge"], "neither a size"),
        ([CATMAN, ROBOT, "--weapon", "Catman=large,drawn=false"], 'sheathed after the damage, not "drawn=false"'),
        ([CATMAN, ROBOT, "--attacked-with", "Super Hero"], "the foe's attack: there is no cliché"),
        (["--scenario", "gauntlet", "--attacked-with", "Terror of the Quay"], "Bosun cannot attack yet"),
        ([CATMAN, ROBOT, "--all-out"], "--attacked-with"),
        ([CATMAN, ROBOT, "--attacked-with", "Infernal Device", "--pump", "1"], "pumps"),
    ],
)
def test_bad_input_gets_one_message_and_exit_2(arguments, cause):
    ran = risus("advise", *arguments)
    (message,) = [line for line in ran.err.splitlines() if not line.startswith(("Your side:", "The other side:"))]
    assert (ran.code, ran.out) == (2, "")
    assert cause in message


def test_names_stay_text():
    out = risus("advise", "[bold]Bob\x1b[31m: Sorcerer [3]", "Eve :smile: (2)").out
    assert "[bold]Bob" in out
    assert "\x1b" not in out


def test_a_sheet_from_stdin_on_a_console_that_is_not_utf8():
    command = [sys.executable, "-c", "from risus_lab.cli import main; main()", "sheet", "-"]
    text = "Ωmega: Éclusière [3]\nSidekick: Mule (2)".encode("utf-16")
    ran = subprocess.run(
        command, input=text, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, check=True
    )
    assert all(word.encode() in ran.stdout for word in ("Ωmega", "Éclusière"))
    assert b"Sidekick" in ran.stderr


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numba", "torch", "matplotlib", "joblib"}),
        (["advise", CATMAN, ROBOT, "--against", "trained"], {"torch", "matplotlib", "joblib"}),
    ],
)
def test_commands_import_only_what_they_need(arguments, unwanted):
    program = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from risus_lab.cli import main; main()"
    ran = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=True)
    modules = set(ran.stdout.splitlines()[-1].split())
    assert "typer" in modules
    assert not modules & unwanted
