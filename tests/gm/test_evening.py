"""From one fight to the next on the page: what the GM entered is kept, saved, loaded and resized whole."""

import base64
import json

import pytest

from risus_gym.scenario.load import load_scenario
from risus_gym.sheets.reader import read_sheet
from web_support import ask, draft

PARTY = ["Ann: Poet (1), Viking (4)", "Eve: Cook (3), Viking (4)", "Dov: Page (2), Thief (3), Liar (1)"]
OGRE = "Name: Ogre\nDescription: 6 feet wide\nClichés: Cook (2), Brute (6)\nHook: Fears 2 mice"


def fought(entered, seed):
    """The record of a whole fight between two NPCs, as the page keeps it, and the last view of it."""
    record = {"scenario": ask("read", entered)["scenario"], "events": [], "hurry": True}
    view = {"over": False, "chart": []}
    while not view["over"]:
        view = ask("fight", record | {"chart": view["chart"], "npcs": ["greedy"] * 2, "auto_roll": True, "seed": seed})
        record["events"] = view["events"]
    party = [card["id"] for card in entered["cards"] if card["side"] == 0 and not card["sits_out"]]
    return record | {"party": party}, view


def kept(record, entered):
    answer = ask("party", record | {"draft": entered})
    record["party"] = answer["party"]
    return entered | {"cards": answer["cards"]}


def saved(entered):
    return ask("read", entered)["scenario"] | {"$page": {"version": 1, "draft": entered}}


def loaded(file):
    opened = ask("load", {"name": "saved.json", "base64": base64.b64encode(json.dumps(file).encode()).decode()})
    return opened["draft"]


def lost_a_die(entered):
    """The record of a fight in which the first of the party loses one roll, with its best cliché."""
    scenario = ask("read", entered)["scenario"]
    events = [{"option": {"action": "attack"}}, {"faces": [[1] * 4, [6]]}]
    party = [card["id"] for card in entered["cards"] if card["side"] == 0]
    return {"scenario": scenario, "events": events, "party": party}


def test_an_evening_of_three_fights_keeps_each_characters_dice_by_name():
    entered = draft(PARTY, ["Wolf (3)"], by_the_book=True, teams={"0": "never"})
    for seed in range(3):
        record, view = fought(entered, seed)
        entered = loaded(saved(kept(record, entered)))
        cards = {card["known"]["name"]: card for card in entered["cards"]}
        for fighter in view["fighters"][:-1]:
            card = cards[fighter["name"]]
            dice = dict(card["known"]["cliches"]) | card["dice"]
            shown = {cliche.replace("(0)", "(1)") for cliche in fighter["cliches"]}  # the fallen keep one die
            assert {f"{name} ({left})" for name, left in dice.items()} == shown
            assert card["sits_out"] != fighter["standing"]
    assert any(card["dice"] for card in entered["cards"])
    assert [card["text"] for card in entered["cards"]] == [*PARTY, "Wolf (3)"]


def test_keeping_the_party_keeps_edits_made_during_the_fight():
    entered = draft(PARTY[:1], ["Rat (1)"])
    entered["cards"][0]["first"] = True
    record = lost_a_die(entered)
    entered["cards"][0]["text"] = "Ann: Poet (2), Raider (4)\nHook: Seasick"
    ann = kept(record, entered)["cards"][0]
    assert (ann["text"], ann["dice"], ann["first"]) == (entered["cards"][0]["text"], {"Raider": 3}, True)


@pytest.mark.parametrize(
    ("party", "wounds"), [("Ann: Viking (4)", [{"Viking": 3}]), ("Guard (4) x2", [{"Guard": 3}, {}])]
)
def test_keeping_twice_or_after_an_undo_is_the_same_as_keeping_once(party, wounds):
    entered = draft([party], ["Rat (1)"], teams={"0": "never"})
    record = lost_a_die(entered)
    once = kept(record, entered)
    for result in (once, kept(record, once), kept(record, entered)):
        assert [card["dice"] for card in result["cards"] if card["side"] == 0] == wounds


def test_a_saved_page_loads_whole_and_is_still_a_scenario():
    entered = draft(PARTY, ["Bandits (2) x4"], by_the_book=True)
    entered["cards"][1]["sits_out"] = True
    file = saved(entered)
    assert loaded(file) == entered
    assert load_scenario(file).names[:3] == ("Ann", "Dov", "Bandits 1")


def test_a_saved_scenario_that_was_edited_by_hand_loads_as_edited_with_those_who_sit_out():
    entered = draft(PARTY, ["Orc (2)"])
    entered["cards"][1]["sits_out"] = True
    file = saved(entered)
    file["fighters"][-1]["cliches"] = "Orc (5)"
    assert [card["text"] for card in loaded(file)["cards"]] == [
        *(str(read_sheet(text)) for text in (PARTY[0], PARTY[2], "Orc (5)")),
        PARTY[1],
    ]


@pytest.mark.parametrize(("foe", "vary"), [(OGRE, "dice"), ("Bandits (2) x2", "dice"), ("Bandits (1) x2", "count")])
def test_a_balanced_foe_stays_on_one_card_with_its_words(foe, vary):
    entered = draft(["Ann: Viking (4)"], [foe], by_the_book=True)
    request = {"scenario": ask("read", entered)["scenario"], "draft": entered, "win": 50, "vary": vary}
    for size in ask("balance", request)["answers"][0]["sizes"]:
        (card,) = size["cards"]
        sheet = read_sheet(card["text"])
        assert size["text"].removesuffix(f" x{sheet.count}") == ", ".join(map(str, sheet.cliches))
        assert size["text"].endswith(f"x{sheet.count}") or foe == OGRE
        assert (sheet.name, sheet.notes) == (read_sheet(foe).name, read_sheet(foe).notes)
