"""The command line's own work: rosters, references, one roll, help and output."""

import os
import re
import subprocess
import sys
from itertools import product

import pytest

from risus_gym import RisusError, load_scenario
from risus_gym.base.limits import MAX_FIGHTERS, MAX_PER_SIDE
from risus_lab.cli import app_for
from risus_lab.cli.fights import scenario_of
from risus_lab.cli.flags import FightFlags
from risus_lab.gm.one_roll import Pool, meets, wins
from risus_lab.terminal import command_line
from support import answer, risus

PARTY = "Tam: Ferry Pilot (4), Reclusive Polymath (3)\nSidekick: Mule (3)\nQuesting Dice: 5\nPip: Rat Catcher (3)"
FOES = "Sedge: Bandit Chief (5)\nBandits (2) x3"
BESTIARY = "Swan (3) - hisses\nTroll (5) - wants change"


def fight(party=PARTY, foes=FOES, **flags):
    return scenario_of(FightFlags([party, foes], **flags))


def test_either_argument_may_be_a_roster():
    scenario = fight(ally=["Al: Cook (1); Bo: Cook (2)"])
    assert scenario.names == ("Tam", "Pip", "Al", "Bo", "Sedge", "Bandits 1", "Bandits 2", "Bandits 3")
    assert scenario.sides == (0, 0, 0, 0, 1, 1, 1, 1)


def test_a_bestiary_is_reported_until_a_flag_settles_it(capsys):
    assert fight(foes=BESTIARY).names[2:] == ("Swan",)
    assert "--bestiary" in capsys.readouterr().err
    assert fight(foes=BESTIARY, bestiary=True).names[2:] == ("Swan", "Troll")
    assert not [warning for warning in fight(foes=BESTIARY, bestiary=False).warnings if "Troll" in warning]
    assert "--bestiary" not in capsys.readouterr().err


@pytest.mark.parametrize("flags", [{"foes": "Rats (1) x99"}, {"foe": [f"Rats (1) x{MAX_PER_SIDE}"]}])
def test_too_many_foes_are_told_of_grunt_squads(flags):
    with pytest.raises(RisusError, match="grunt squad"):
        fight(**flags)
    with pytest.raises(RisusError, match="grunt squad"):
        load_scenario({"fighters": [{"cliches": "Rat (1)"}] * (MAX_FIGHTERS + 1)})


def test_part_of_a_name_is_enough_and_a_group_is_named_together():
    scenario = fight(inappropriate=["polymath", "Bandits", "Pip: Rat"], dice=["Bandits 2: Bandits=1"], first="Bandits")
    marks = [fighter.inappropriate for fighter in scenario.fighters]
    assert marks == [("Reclusive Polymath",), ("Rat Catcher",), (), *[("Bandits",)] * 3]
    assert [fighter.dice for fighter in scenario.fighters[3:]] == [{}, {"Bandits": 1}, {}]
    assert scenario.first == "Bandits 1"
    assert [len(fighter.weapons) for fighter in fight(weapon=["Bandits=small"]).fighters] == [0, 0, 0, 1, 1, 1]


def test_a_part_of_two_names_is_refused():
    with pytest.raises(RisusError, match='Write "Sedge: Bandit Chief" or "Bandits 1: Bandits"'):
        fight(inappropriate=["Band"])


def test_sidekicks_and_questing_dice_wait_for_the_gm():
    assert ["Mule" in fight().warnings[0], "Questing" in fight().warnings[1]] == [True, True]
    scenario = fight(sidekick=["Tam"], quest=["Tam", "Pip=2"], inappropriate=["Mule"])
    assert (scenario.names[:3], scenario.sides[:4]) == (("Tam", "Mule", "Pip"), (0, 0, 0, 1))
    assert not scenario.warnings
    assert load_scenario(scenario.to_dict()) == scenario
    for flags in ({"sidekick": ["Pip"]}, {"quest": ["Pip"]}):
        with pytest.raises(RisusError, match=r'"Pip": \w+: the sheet has no'):
            fight(**flags)


def test_gear_counts_the_same_from_a_sheet_as_from_flags():
    def score(sheet, *flags):
        return answer("advise", sheet, "Troll (4)", "--by-the-book", *flags)["score"]

    plain, armed = "Tam: Sea Viking (4)", "Tam: Sea Viking (4)\nTools: Axe (+1 die to Viking)"
    assert score(plain) == score(armed, "--bonus-dice", "Sea=0") < score(armed) == score(plain, "--bonus-dice", "Sea=1")
    assert score(plain) > score(f"{plain} (no tools)") == score(plain, "--without-tools", "Viking")
    questing = f"{plain}, Lucky Shots: 1, Questing Dice: 2"
    assert score(questing) == score(f"{plain}, Lucky Shots: 1")
    assert score(questing, "--quest", "Tam") == score(plain, "--quest", "Tam=3") == score(f"{plain}, Lucky Shots: 3")
    assert score(f"{plain}, Sidekick: Mule (2)", "--sidekick", "Tam") == score(plain, "--ally", "Mule (2)")


def test_a_scenario_file_takes_head_counts_and_sidekicks():
    fighters = [
        {"cliches": "Tam: Pilot (4), Sidekick: Mule (3)", "sidekicks": True},
        {"cliches": "Rats (1) x2 - bite +1"},
    ]
    scenario = load_scenario({"first": "Rats", "fighters": fighters})
    assert (scenario.names, scenario.sides) == (("Tam", "Mule", "Rats 1", "Rats 2"), (0, 0, 1, 1))
    assert scenario.first == "Rats 1"
    assert ["bite +1" in warning for warning in scenario.warnings] == [True]


def test_sheet_reads_one_character_or_all():
    assert answer("sheet", "Bandits (2) x4")["count"] == 4
    sheets = answer("sheet", PARTY, "--all")["sheets"]
    assert [(sheet["name"], sheet["count"], sheet["questing_dice"]) for sheet in sheets] == [
        ("Tam", 1, 5),
        ("Pip", 1, 0),
    ]
    assert "Sidekick: Mule (3)" in risus("sheet", PARTY, "--all").out
    assert "add --all" in risus("sheet", PARTY).err
    assert "--bestiary" in answer("sheet", BESTIARY, "--all")["warnings"][0]
    assert len(answer("sheet", BESTIARY, "--all", "--bestiary")["sheets"]) == 2


@pytest.mark.parametrize(
    ("mine", "theirs"), [(Pool(2, 6), Pool(3, 4)), (Pool(1, 10), Pool(2, 6)), (Pool(3, 2), Pool(1, 2))]
)
def test_one_roll_by_brute_force(mine, theirs):
    ours, others = ([sum(roll) for roll in product(range(1, sides + 1), repeat=dice)] for dice, sides in (mine, theirs))
    for target in range(1, 15):
        assert meets(mine, target) == pytest.approx(sum(total >= target for total in ours) / len(ours))
    decided = [a > b for a, b in product(ours, others) if a != b]
    assert wins(mine, theirs) == pytest.approx(sum(decided) / len(decided))


def test_odds_builds_its_pool_as_a_fight_does():
    flags = ["--without-tools", "Witch", "--bonus-dice", "Witch=1", "--pump", 2, "--lucky-shot", "--target", 20]
    rolls = answer("odds", "Candle Witch [5], Cook (3) +1, Poet (2)", *flags)["rolls"]
    assert [roll["dice"] for roll in rolls] == [3 + 1 + 4 + 1, 3 + 1 + 2 + 1]
    assert rolls[0]["chances"] == [meets(Pool(9, 6), 20)]
    assert answer("odds", "4", "Troll (4)")["rolls"][0]["chances"] == [pytest.approx(0.5)]
    assert "50.0%" in risus("odds", "3d6", "--target", 11).out


@pytest.mark.parametrize("arguments", ["4 4 --target 3", "2 --pump 2", "0", "4 --bonus-dice Dice=x", "4 --target 0"])
def test_odds_refuses_what_makes_no_sense(arguments):
    ran = risus("odds", *arguments.split())
    assert (ran.code, ran.out) == (2, "")


def test_help_lists_every_command_under_its_users():
    panels = risus("--help").out.partition("For a GM")[2]
    listed = re.findall(r"^\W (\w+) ", panels, re.MULTILINE)
    assert sorted(listed) == sorted(command.callback.__name__ for command in app_for().registered_commands)


def test_redirected_output_keeps_every_letter():
    command = [sys.executable, "-c", "import risus_lab.cli as cli; cli.main()", "sheet", "Łucja: Wiedźma (4)"]
    ran = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Łucja" in ran.stdout.decode()


@pytest.mark.parametrize(("platform", "shown"), [("win32", 'risus "my run"'), ("linux", "risus 'my run'")])
def test_a_suggested_command_suits_the_shell(monkeypatch, platform, shown):
    monkeypatch.setattr("sys.platform", platform)
    assert command_line(["risus", "my run"]) == shown


@pytest.mark.parametrize("comment", ["// mine\n", "# mine\n", "/* my\nfight */ "])
def test_a_json_scenario_may_have_comments(tmp_path, comment):
    (path := tmp_path / "a.json").write_text(
        f'{comment}{{"fighters": [{comment}{{"cliches": "C# // Fan (3)"}}, {{"cliches": "B (2)"}}]}}'
    )
    assert load_scenario(path).names == ("C# // Fan", "B")


def test_too_many_weapons_are_refused_in_plain_words():
    with pytest.raises(RisusError, match=r"weapons: there are 7, and the limit is 6\.$"):
        fight(weapon=["Tam=small"] * 7)


def test_a_scenario_may_keep_the_fence_that_it_was_posted_in(tmp_path):
    (path := tmp_path / "a.toml").write_text('```toml\nfighters = [{cliches = "A (3)"}, {cliches = "B (2)"}]\n```\n')
    assert load_scenario(path).names == ("A", "B")
