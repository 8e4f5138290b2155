"""Scenario files and recipes, as people write and save them."""

import codecs
import json
import unicodedata

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from risus_agents.training.recipe import load_recipe
from risus_gym import Fight, RisusError, Scenario, load_scenario
from risus_gym.base.files import csv_text, write_file
from risus_gym.game.fight import setup_of
from risus_gym.scenario.fighter import full_health
from risus_gym.scenario.load import bundled, read_mapping
from support import duel, party, risus

TEXT = """first = "Zoé"
[rules]
system = "advanced"
[[fighters]]
name = "Zoé"
cliches = "Éclusière (4), Poet (2)"
tough = ["Éclusière"]
[[fighters]]
cliches = "Ogre: Bully (5)"
"""
SAVED = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_resaved_files_give_the_clean_result(form, tmp_path):
    (clean := tmp_path / "clean.toml").write_text(TEXT, encoding="utf-8")
    expected = Fight(clean)
    for name, text in (
        ("a.toml", TEXT),
        ("b.json", json.dumps(expected.scenario.to_dict(), ensure_ascii=False, indent=1)),
    ):
        (tmp_path / name).write_bytes(SAVED[form](text))
        fight = Fight(tmp_path / name)
        assert (setup_of(fight) == setup_of(expected), fight.start.fighters) == (True, expected.start.fighters)
    (tmp_path / "recipe.toml").write_bytes(SAVED[form]("# café\n" + bundled("recipes")["demo"].read_text()))
    assert load_recipe(tmp_path / "recipe.toml") == load_recipe("demo")


def test_references_ignore_case_accents_and_spaces():
    scenario = load_scenario(
        duel({"cliches": "Poet (1), Éclusière  à la retraite (4)", "tough": " ECLUSIERE a la retraite"}, 1)
        | {"first": "bLUE "}
    )
    assert full_health(scenario.fighters[0]) == 14
    assert Fight(scenario).start.prompt == "Blue's turn"


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        (duel({"cliches": 3, "tough": ["Figther"]}, 3), ['fighter "Red"', "tough", 'Did you mean "Fighter"']),
        (duel(3, {"cliches": 3, "helth": 3}), ['fighter "Blue"', 'Did you mean "health"']),
        (duel({"cliches": "Café (2), Cafe (3)", "fast": "CAFE"}, 3), ["fast", "more than one cliché"]),
        (duel(3, {"cliches": "Bob: Thief (2), Barber."}), ['fighter "Blue"', "cliches", "Barber"]),
        (duel(3, {"cliches": 3, "weapons": [{"name": "axe", "damage": "meduim"}]}), ['weapon "axe"', 'mean "medium"']),
        (duel(3, {"cliches": 3, "weapons": [{"damage": "999d6"}]}), ["damage", "1 to 30 dice"]),
        (duel(3, {"cliches": 3, "max_health": 201}), ['fighter "Blue"', "max_health", "200"]),
        (duel(3, {"cliches": 3, "health": 11}), ["health", "10"]),
        (duel(3, {"cliches": 3, "health": True}), ["health", "number"]),
        (duel(3, {"cliches": 3, "unusable": "Fighter"}), ["unusable", "no cliché"]),
        (duel(3, {"cliches": 3, "dice": {"Fighter": 4}}), ["dice", "cannot have 4"]),
        (duel(31, 3), ['fighter "Red"', "30"]),
        (duel(3, {"cliches": 3, "name": "RED"}), ["two fighters"]),
        (duel({"cliches": 3, "zone": 1}, {"cliches": 3, "zone": 0}, zones=2), ['fighter "Red"', "past its enemy"]),
        (duel(3, {"cliches": 3, "zone": 1}), ['fighter "Blue"', "zone", "off the ground"]),
        (duel(3, 3, all_out="sometimes"), ["rules", "all_out", "never"]),
        (duel(3, 3, pumps="maybe"), ["pumps: should be true or false, not 'maybe'."]),
        (duel(3, {"cliches": 3, "health": "low"}), ["health: should be a whole number, not 'low'."]),
        ({"fighters": [{"cliches": "F (1)", "side": "Us"}] * 2}, ["two sides, not 1", "another side"]),
        (duel(3, 3, recover="some"), ["recover", "all"]),
        (duel(3, 3) | {"first": "Rde"}, ["first", "Red"]),
        (duel(3, 3) | {"aggressor": "Green"}, ["aggressor", "Green"]),
        (duel(3, 3) | {"order": ["Red"]}, ["order", "once"]),
        (party([1], [{"cliches": 1, "wave": 2}]), ["wave 1"]),
        ({"fighters": [{"cliches": f"F{i} (1)"} for i in range(3)]}, ["two sides"]),
        ({"fighters": [{"cliches": "F (1)"}] * 21}, ["20", "21"]),
        ({"fighters": [{"cliches": "F (1)", "side": str(i > 0)} for i in range(12)]}, ["at most 10"]),
        ({"fighters": [{"name": "A"}, {"name": "B"}]}, ['fighter "A"', "cliches", "required"]),
        (
            {"fighters": [{"cliches": "Ann: Thief (2)", "fast": "Poet"}, {"cliches": "B (1)"}]},
            ['fighter "Ann"', "fast"],
        ),
    ],
)
def test_errors_name_the_file_the_fighter_and_the_field(scenario, words, tmp_path):
    (path := tmp_path / "fight.json").write_text(json.dumps(scenario))
    ran = risus("advise", "--scenario", path)
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert all(word in ran.err for word in [str(path), *words]), ran.err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "fighters"),
        ("[rules\n", "line 1"),
        ('{"fighters": [', "JSON"),
        ('{"first": "A", "first": "B"}', "twice"),
        ("first = “Bob”", "Curly"),
        ("a = " + "[" * 50_000, "nested"),
        ("a." * 100_000 + "b = 1", "nested"),
        ("#" * 1_000_001, "1 MB"),
    ],
    ids=range(8),
)
def test_broken_files_are_explained(content, cause, tmp_path):
    (path := tmp_path / "fight.toml").write_text(content, encoding="utf-8")
    with pytest.raises(RisusError, match=cause):
        load_scenario(path)


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.just("Fighter (2)"),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "damage", "heals", "Fighter"]), inner)
    ),
    max_leaves=5,
)
SCHEMA = Scenario.model_json_schema()


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.data(), st.sampled_from(["Scenario", "Rules", "Fighter"]), JUNK)
def test_any_value_anywhere_gives_a_fight_or_a_clear_error(data, where, value):
    scenario = duel(2, 2, system="advanced")
    table = {"Scenario": scenario, "Rules": scenario["rules"], "Fighter": scenario["fighters"][0]}[where]
    table[data.draw(st.sampled_from(sorted(SCHEMA["$defs"].get(where, SCHEMA)["properties"])))] = value
    try:
        outcome = Fight(scenario).start.prompt
    except RisusError as error:
        outcome = str(error)
    assert outcome
    assert "Cc" not in map(unicodedata.category, outcome)  # one line, and no control characters


@pytest.mark.parametrize("name", bundled("scenarios"))
def test_bundled_scenarios_fit_the_schema_and_read_back(name):
    jsonschema.validate(read_mapping(name, "scenarios"), json.loads(risus("schema").out))
    scenario = load_scenario(name)
    assert load_scenario(scenario.to_dict()) == scenario
    assert not scenario.warnings


def test_what_plays_no_part_is_named_in_a_warning():
    warnings = load_scenario(duel("Scout (4)\nQuesting Dice [] [] []", {"cliches": 2, "tough": "Fighter"})).warnings
    assert ["Questing" in warnings[0], "tough" in warnings[1]] == [True, True]


def test_terminal_colour_codes_are_dropped():
    assert load_scenario(duel("\x1b[32mViking (4)\x1b[0m", 1)).fighters[0].sheet.cliches[0].name == "Viking"


def test_formulas_are_inert_in_csv():
    assert csv_text([["=SUM(A1)", "@x", "plain", -1.5]]) == "'=SUM(A1),'@x,plain,-1.5\n"


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(RisusError, match="cannot be written"):
        write_file(tmp_path / "folder", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]


def test_a_number_never_makes_one_fighters_name_anothers():
    sheets = ["Hero (4)", "Goblin: Sneak (2)", "goblin: Sneak (2)", "Goblin 2: Sneak (2)"]
    fighters = [{"cliches": sheet, "side": "Them" if i else "Us"} for i, sheet in enumerate(sheets)]
    assert load_scenario({"fighters": fighters}).names == ("Hero", "Goblin 1", "goblin 3", "Goblin 2")
