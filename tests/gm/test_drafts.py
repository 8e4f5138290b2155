"""The page's drafts: loading, reading, following edits, and errors in the page's words."""

import base64
import json
from typing import Literal

import pytest

from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.load import bundled, load_scenario
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.rules import OPTIONS, Rules
from risus_lab.gm.web.controls import rule_controls
from support import STORED, read_json
from web_support import EVERY_FIELD, ask

# What cannot go with the advanced combat above.
TEAM_FIELDS = {
    "teams": {"Rats": "always"},
    "rules": {"brevet": True},
    "fighters": [
        {"side": "Friends", "cliches": "Zoë: Knight (4), Poet (2)", "contributes": "Poet", "leads": True},
        {"side": "Friends", "cliches": "Osk: Goatherd (3)", "contributes": "Goatherd", "notes": {"Hook": "Shy"}},
        {"side": "Rats", "cliches": "Nip: Rat (2)", "mob": True, "sidekick_sheets": [{"cliches": "Flea (1)"}]},
        {"side": "Rats", "cliches": "Gnaw: Rat (2)", "mob": True, "warnings": ["It was smudged."]},
    ],
}
UNDER_WAY = {
    "under_way": {"next": "Them", "to_decide": ["Us"], "fights_won": 1},
    "fighters": [
        {"side": "Us", "cliches": "Ann (3)", "now": {"acted": True}},
        {"side": "Us", "cliches": "Bo (2)", "dice": {"Bo": 0}},
        {"side": "Them", "cliches": "Orc (2)"},
    ],
}


def load(content, status=200):
    return ask("load", {"name": "mine.toml", "base64": base64.b64encode(content).decode()}, status)


def read(*cards, **draft):
    return ask("read", {"cards": [*cards, {"side": 1, "text": "Orc (2)"}], **draft})


def retyped(card, *texts):
    """The answer to the last of several edits of one card."""
    for text in (card["text"], *texts):
        answer = read(card | {"text": text})
        card = answer["draft"]["cards"][0]
    return answer


def test_every_example_comes_back_from_its_draft():
    examples = ask("start", {})["examples"]
    assert list(examples) == list(bundled("scenarios"))
    for name, draft in examples.items():
        made, given = parse(Scenario, ask("read", draft)["scenario"]), load_scenario(name)
        assert (made.side_names, made.sides, made.first) == (given.side_names, given.sides, given.first)
        assert made.rules == given.rules
        for ours, theirs in zip(made.fighters, given.fighters, strict=True):
            assert ours.to_dict() | {"side": None} == theirs.to_dict() | {"side": None}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_loading_loses_no_field(encoding):
    fighters = EVERY_FIELD["fighters"] + TEAM_FIELDS["fighters"] + UNDER_WAY["fighters"]
    assert set(EVERY_FIELD | TEAM_FIELDS | UNDER_WAY) == set(Scenario.model_fields)
    assert set(EVERY_FIELD["rules"] | TEAM_FIELDS["rules"]) == set(OPTIONS)
    assert set().union(*fighters) == set(Fighter.model_fields) - {"sidekicks", "count"}  # they become fighters
    for scenario in (EVERY_FIELD, TEAM_FIELDS, UNDER_WAY):
        loaded = load(json.dumps(scenario, ensure_ascii=False).encode(encoding))
        assert ask("read", loaded["draft"])["scenario"] == load_scenario(scenario).to_dict()
    loaded = load(json.dumps(EVERY_FIELD, ensure_ascii=False).encode(encoding))
    assert ("was read as" in loaded["note"]) == (not encoding.startswith("utf-8"))


def test_a_card_is_not_read_again_until_its_text_changes():
    awkward = {"name": "Hook: (3)", "cliches": [{"name": "Lucky Shots; Ann: Poet (2)", "dice": 4}]}
    loaded = load(json.dumps({"fighters": [awkward, {"cliches": "Orc (2)"}]}).encode())["draft"]
    assert ask("read", loaded)["scenario"]["fighters"][0] == awkward | {"side": "Heroes"}
    loaded["cards"][0]["text"] = "Bo: Cook (2)"
    assert ask("read", loaded)["scenario"]["fighters"][0]["name"] == "Bo"


def test_a_saved_page_of_version_1_comes_back_card_for_card():
    path = STORED / "d9a2f88" / "saved-page.json"
    found = ask("read", load(path.read_bytes())["draft"])
    assert [card["text"] for card in found["draft"]["cards"]] == [
        card["text"] for card in read_json(path)["$page"]["draft"]["cards"]
    ]
    assert parse(Scenario, found["scenario"]).names == load_scenario(path).names == ("Ann", "Ogre", "Nip")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"%PDF-1.4", "plain text"), (b"a = ", "not valid TOML"), (b"", "fighters"), (b" " * 1_000_001, "too large")],
    ids=["binary", "broken", "empty", "large"],
)
def test_a_bad_file_is_named_with_the_cause(content, cause):
    error = load(content, 422)["error"]
    assert "mine.toml" in error
    assert cause in error


def test_each_card_has_its_own_reading_and_old_ticks_are_ignored():
    cards = [
        {"side": 0, "text": "Ann: Poet (3)", "marks": {"inappropriate": ["Poet", "Chef"]}, "dice": {"Chef": 1}},
        {"side": 1, "text": "no dice here \ud800"},
    ]
    answer = ask("read", {"cards": cards})
    assert answer["scenario"] is None
    assert answer["cards"][0]["cliches"] == [{"name": "Poet", "dice": 3, "on_sheet": 3, "shown": "Poet (3)"}]
    assert [bool(card["error"]) for card in answer["cards"]] == [False, True]
    cards[1]["text"] = "Orc (2)"
    scenario = ask("read", {"cards": cards[::-1]})["scenario"]
    assert scenario["fighters"][0] == {
        "name": "Ann",
        "cliches": [{"name": "Poet", "dice": 3}],
        "side": "Heroes",
        "inappropriate": ["Poet"],
    }


@pytest.mark.parametrize(
    ("texts", "ticked"),
    [
        (["Bo: Viking (4), gambler (3)"], "gambler"),
        (["Bo: Viking (4), Gamblr (2)"], "Gamblr"),
        (["Bo: Gambler (3), Viking (4)"], "Gambler"),
        (["Bo: Card Sharp (3), Viking (4)"], "Card Sharp"),
        (["Bob: Viking (4), Gambler (3)"], "Gambler"),
        (["Viking (4), Gambler (3)", "Viking (4), Cheat (3)"], "Cheat"),
        (["Bo: Viking (4), Gambler (", "", "Bo: Viking (4), Cheat (3)"], "Cheat"),
        (["Bo: Viking (4)", "Bo: Viking (4), GAMBLER (3)"], "GAMBLER"),
        (["Ann: Nurse (1)\nBo: Viking (4), Gambler (3)"], "Gambler"),
        (["Bo: Viking (4)", "Bo: Viking (4), Cook (3)"], None),
        (["Bo: Viking (4), Cook (2)"], "Cook"),
        (["Viking (4), Gambler (3)", "Dragon (4), Gambler (3)"], None),
        (["Ann: Nurse (4), Gambler (3)"], None),
        (["Nurse (4), Cook (3)"], None),
    ],
)
def test_ticks_and_wounds_follow_a_cliche_and_no_other(texts, ticked):
    card = {
        "side": 0,
        "text": "Bo: Viking (4), Gambler (3)",
        "marks": {"inappropriate": ["Gambler"]},
        "dice": {"Gambler": 1},
    }
    fighters = retyped(card, *texts)["scenario"]["fighters"]
    found = [
        (fighter["inappropriate"], fighter["dice"]) for fighter in fighters if {"inappropriate", "dice"} & set(fighter)
    ]
    assert found == ([([ticked], {ticked: 1})] if ticked else [])


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Bo: Cook (4)", "Cook keeps"),
        ("Bo: Cook (1), Nurse (2)", "No longer on the sheet: Viking"),
        ("Al: Cook (4)", "is cleared"),
    ],
)
def test_an_edit_says_what_it_did_to_a_tick(text, note):
    card = {"side": 0, "text": "Bo: Viking (4)", "marks": {"inappropriate": ["Viking"]}}
    assert note in retyped(card, text)["cards"][0]["notes"][0]


def test_a_nameless_foes_wounds_do_not_pass_to_another_pasted_over_it():
    answer = retyped({"side": 0, "text": "Ogre (6)", "dice": {"Ogre": 2}}, "Dragon (6)")
    assert answer["draft"]["cards"][0]["dice"] == {}


@pytest.mark.parametrize("box", [0, 1, 2])
def test_pasting_an_updated_party_updates_its_cards(box):
    cards = [
        {"side": 0, "text": "Ann: Poet (3)", "dice": {"Poet": 1}},
        {"side": 0, "text": "Bo: Cook (3)", "dice": {"Cook": 2}},
        {"side": 0, "text": ""},
    ]
    cards = read(*cards)["draft"]["cards"][: 3 if box == 2 else 2]
    cards[box]["text"] = "Ann: Poet (4)\nBo: Cook (4)\nCy: Thief (2)"
    party = [card for card in read(*cards)["draft"]["cards"] if card["side"] == 0]
    assert sorted((card["text"], card["dice"]) for card in party) == [
        ("Ann: Poet (4)", {"Poet": 1}),
        ("Bo: Cook (4)", {"Cook": 2}),
        ("Cy: Thief (2)", {}),
    ]


def test_a_head_count_is_one_card_and_several_fighters():
    answer = read({"side": 0, "text": "Bandits (2) x3", "marks": {"inappropriate": ["Bandits"]}})
    assert [card["name"] for card in answer["cards"]] == ["Bandits ×3", "Orc"]
    assert [fighter.get("inappropriate") for fighter in answer["scenario"]["fighters"]] == [["Bandits"]] * 3 + [None]
    assert "grunt squad" in read({"side": 0, "text": "Bandits (2) x30"})["cards"][0]["problems"]["sheet"]


@pytest.mark.parametrize(("bestiary", "fighters", "doubted"), [(None, 2, True), (False, 2, False), (True, 3, False)])
def test_an_ambiguous_list_is_doubted_until_it_is_settled(bestiary, fighters, doubted):
    answer = read({"side": 0, "text": "Rat (1)\nBat (2)", "bestiary": bestiary})
    assert (len(answer["scenario"]["fighters"]), bool(answer["cards"][0]["doubt"])) == (fighters, doubted)


@pytest.mark.parametrize(
    ("given", "control", "words"),
    [
        ({"dice": {"Poet": 4}}, "dice.Poet", "Ann: Dice left: Poet has 0 to 3 dice"),
        ({"bonus_dice": {"Poet": 0.5}}, "bonus_dice.Poet", "Ann: Bonus dice: This should be a whole number"),
        ({"keys": {"lucky_shots": -1}}, "lucky_shots", "Ann: Lucky Shots: This should be"),
        ({"keys": {"health": 11}}, "health", "more than its full health"),
        ({"keys": {"zone": 3}}, "zone", 'Raise "Zones of ground"'),
        ({"keys": {"weapons": [{"damage": "1d6"}, {"damage": "lots"}]}}, "weapons.1.damage", "Ann: Damage dice: "),
        ({"keys": {"items": [{}]}}, "items.0.heals", "Ann: Heals: Fill this in"),
        ({"marks": {"unusable": ["Poet"]}}, "ticks", "Ann: No cliché is left"),
    ],
)
def test_a_cards_error_names_its_control(given, control, words):
    answer = read({"side": 0, "text": "Ann: Poet (3)"} | given)
    assert list(answer["cards"][0]["problems"]) == [control]
    assert words in answer["error"]


def test_a_rules_error_names_its_control():
    answer = read({"side": 0, "text": "Ann: Poet (3)"}, rules={"round_limit": 0})
    assert (list(answer["problems"]), answer["error"][:17]) == (["rules.round_limit"], "Rounds to win in:")


def test_a_new_rule_option_gets_a_control_from_its_type():
    class Richer(Rules):
        morale: Literal["steady", "breaks_early"] = "steady"
        boxcars: bool = False
        reinforcements: int = 2

    morale, boxcars, reinforcements = list(rule_controls(Richer))[-3:]
    assert (morale["label"], morale["choices"][1]) == ("Morale", ("breaks_early", "Breaks early"))
    assert (boxcars["kind"], reinforcements["kind"], reinforcements["placeholder"]) == ("tick", "number", "2")
