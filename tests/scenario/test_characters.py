"""Characters as data: text is read once, and what is written never meets the reader again."""

import json
import tomllib
from unittest import mock

import pytest
import tomli_w
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from risus_gym import Fight, RisusError, load_scenario, read_sheet, scenario_at
from risus_gym.base.text import clean
from risus_gym.scenario.load import parse_mapping
from risus_lab.gm.balance.sizes import recounted, resized
from support import answer, duel

PIECES = [
    "Bob",
    "(3)",
    "[2]",
    " x4",
    ": ",
    ", ",
    "; ",
    "**",
    "|",
    '"',
    "#",
    "//",
    "\\",
    "\n",
    "Lucky Shots",
    "```",
    " 2",
]
NAMES = (
    st.text(min_size=1, max_size=8) | st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)
).filter(clean)
SHEET = """Name: Ann
Description: Tall.
Clichés: Viking (3/4), Poet [2d8]
Lucky Shots: 3
Tools: Quill (+1 die to Poet)
Sidekick: Mule (3)
Hook: Loud"""


@st.composite
def fighters(draw, side):
    names = draw(st.lists(NAMES, min_size=1, max_size=3, unique_by=clean))
    cliches = [
        {"name": name, "dice": draw(st.integers(2, 5)), "sides": draw(st.sampled_from([6, 10]))} for name in names
    ]
    return {
        "name": draw(st.none() | NAMES),
        "side": side,
        "cliches": cliches,
        "count": draw(st.integers(1, 2)),
        "dice": {names[0]: draw(st.integers(1, 2))},
        "inappropriate": names[1:],
        "notes": draw(st.dictionaries(NAMES, NAMES, max_size=1)),
        "sidekick_sheets": [{"name": draw(NAMES), "cliches": cliches[:1]}],
    }


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(fighters("Us"), fighters("Us"), fighters("Them"))
def test_any_scenario_is_written_and_read_back_equal(one, two, three):
    try:
        scenario = load_scenario({"fighters": [one, two, three]})
    except RisusError as error:
        assume("two fighters have the name" not in str(error))
        raise
    with mock.patch("risus_gym.scenario.character._read_sheet", side_effect=AssertionError):
        made = [scenario_at(Fight(scenario).start), resized(scenario, [-1], 7), recounted(scenario, [0], 1)]
        for each in (scenario, *made):
            for text in (json.dumps(each.to_dict(), ensure_ascii=False), tomli_w.dumps(each.to_dict())):
                assert load_scenario(parse_mapping(text)) == each


def test_a_sheet_becomes_keys_and_loses_nothing():
    ann = load_scenario({"fighters": [{"cliches": SHEET}, {"cliches": "Orc (3)"}]}).fighters[0]
    assert (ann.sheet, ann.sheet.warnings) == (read_sheet(SHEET), read_sheet(SHEET).warnings)
    assert ann.to_dict() | {"warnings": None} == {
        "name": "Ann",
        "cliches": [{"name": "Viking", "dice": 4}, {"name": "Poet", "dice": 2, "sides": 8, "double_pump": True}],
        "dice": {"Viking": 3},
        "bonus_dice": {"Poet": 1},
        "lucky_shots": 3,
        "sidekick_sheets": [{"cliches": [{"name": "Mule", "dice": 3}]}],
        "notes": {"Description": "Tall.", "Tools": "Quill (+1 die to Poet)", "Hook": "Loud"},
        "warnings": None,
    }


def test_a_key_that_is_given_comes_before_the_sheet():
    red = load_scenario(duel({"cliches": SHEET, "lucky_shots": 0, "dice": {"vik": 4, "Poet": 1}}, 3)).fighters[0].sheet
    assert (red.name, red.lucky_shots, red.dice_left) == ("Red", 0, (("Poet", 1),))


def test_a_balanced_foe_is_data_and_keeps_its_prose():
    foe = answer("balance", "Bo (3)", "Ogre: Brute (2)\nHook: Fears mice")["candidates"][0]["scenario"]["fighters"][1]
    assert (foe["cliches"][0]["name"], foe["notes"]) == ("Brute", {"Hook": "Fears mice"})


@pytest.mark.parametrize(
    "cliches",
    [
        ["Tall, Dark Stranger (3)", "Big, Bad Wolf (2)"],
        ["Tall, Dark Stranger (3)", {"name": "Big, Bad Wolf", "dice": 2}],
        tomllib.loads('a = [{name = "Tall, Dark Stranger", dice = 3}, {Name = "Big, Bad Wolf", dice = "2"}]')["a"],
    ],
)
def test_a_list_has_one_cliche_to_an_entry(cliches):
    fighter = load_scenario({"fighters": [{"cliches": cliches}, {"cliches": "Orc (3)"}]}).fighters[0]
    assert list(map(str, fighter.cliches)) == ["Tall, Dark Stranger (3)", "Big, Bad Wolf (2)"]


@pytest.mark.parametrize(
    ("cliches", "cause"),
    [
        ([{"name": "Cook"}], 'cliche "Cook": dice: this field is required'),
        ([{"name": "Cook", "dice": 31}], "dice: should be at most 30"),
        ([{"name": "Cook", "dice": 3, "side": 8}], 'Did you mean "sides"'),
        ([{"name": "Cook", "dice": 3}] * 2, '"Cook" is listed twice'),
        ([{"name": "Cook", "dice": 3}, "Poet (2), Spy (1)"], "one cliché and nothing else"),
        ("Bob: Viking (4)\nAnn: Poet (3)", "more than one character"),
    ],
)
def test_a_bad_cliche_is_named_with_its_cause(cliches, cause):
    with pytest.raises(RisusError, match=f'fighter "Red": .*{cause}'):
        load_scenario(duel({"cliches": cliches}, 3))


def test_a_string_among_tables_cannot_lose_its_wounds():
    fighters = [{"cliches": ["Viking (2/4)", {"name": "Poet", "dice": 3}]}, {"cliches": "Orc (3)"}]
    with pytest.raises(RisusError, match="one cliché and nothing else"):
        load_scenario({"fighters": fighters})
