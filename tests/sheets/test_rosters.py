"""Pastes from supplements: several characters, head counts, gear, and layouts that are easy to misread."""

import json
import re
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_PER_SIDE
from risus_gym.scenario.pasted import fighters_from
from risus_gym.sheets.reader import read_roster, read_sheet
from risus_gym.sheets.sheet import Cliche, Sheet
from support import DATA

quick = settings(derandomize=True, database=None, deadline=None, max_examples=200)
BESTIARY = "Angry Swan (3) - guards the bridge and\nhisses at everyone.\nToll Troll (5) - wants exact change."


def cases(name):
    found = json.loads((DATA / name).read_text(encoding="utf-8"))["cases"]
    return pytest.mark.parametrize("case", found, ids=lambda case: case["id"])


def matches(sheet, expected):
    data = asdict(sheet) | {"cliches": [asdict(cliche) for cliche in sheet.cliches]}
    return {key: data[key] for key in expected} == expected


def brief(sheet):
    return (
        f"{sheet.name}: " * bool(sheet.name)
        + ", ".join(map(str, sheet.cliches))
        + f" x{sheet.count}" * (sheet.count > 1)
    )


@cases("pastes.json")
def test_reference_pastes(case):
    if case["id"] in ("unclosed-bracket-a", "prose-intro-a", "equals-rating-a", "blank-form-labels-a"):
        with pytest.raises(RisusError, match=r"^Line \d+: "):
            read_sheet(case["text"])
        return
    sheet = read_sheet(case["text"])
    assert matches(sheet, case["expect"])
    assert "warns" not in case or any(case["warns"] in warning for warning in sheet.warnings)


@cases("rosters.json")
def test_reference_rosters(case):
    roster = read_roster(case["text"])
    assert all(matches(sheet, expected) for sheet, expected in zip(roster.sheets, case["roster"], strict=True))
    assert roster.doubt is None


@pytest.mark.parametrize(
    "text",
    [
        "Tam: Pilot (4), Liar (2); Pip: Cook (3)",
        "Tam: Pilot (4), Liar (2). Pip: Cook (3).",
        "Tam – Pilot (4), Liar (2)\nPip – Cook (3)",
        "1. Tam: Pilot (4), Liar (2)\n2. Pip: Cook (3)",
        "Tam: Pilot 4, Liar 2\nPip: Cook 3",
        "Tam: Pilot (4),\nLiar (2)\nHook: Shy\nPip:\nCook (3)",
        "The Party\n\nTam: Pilot (4), Liar (2)\nPip: Cook (3)",
        "The Sunken Bell\n\nTam\nPilot (4), Liar (2)\n\nPip\nCook (3)",
        "## Tam\n- Pilot (4)\n- Liar (2)\n## Pip\n- Cook (3)",
        "Tam\nPilot (4)\nLiar (2)\nHook: Shy\nPip\nCook (3)",
        "Tam\nPilot (4), Liar (2)\nSidekick: Mule (3)\n\nPip\nDescription: Big\nCook (3)",
        "Tam\nPilot (4), Liar (2)\nTale: Long ago he left.\n\nIt was cold.\n\nPip\nCook (3)",
        "Name: Tam\nClichés: Pilot (4), Liar (2)\n---\nName: Pip\nClichés: Cook (3)",
        "Tam\nClichés: Pilot (4), Liar (2)\n\nPip: Cook (3)",
    ],
)
def test_layouts_of_a_party(text):
    assert [brief(sheet) for sheet in read_roster(text).sheets] == ["Tam: Pilot (4), Liar (2)", "Pip: Cook (3)"]
    with pytest.raises(RisusError, match=r"more than one character \(Tam and Pip\)"):
        read_sheet(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(
            (f"Cultist (3){count}", ["Cultist (3) x4"])
            for count in ("x4", " ×4 - damp", " X 4", " (x4)", ", x4", " 4x")
        ),
        ("Cultist (3)\nx4: Bored.", ["Cultist (3) x4"]),
        ("Cultist (3) x4:\nMean men", ["Cultist (3) x4"]),
        ("Wren\nBargee (4); Haggler\n(3); Apprentice: Young Tom (3)", ["Wren: Bargee (4), Haggler (3)"]),
        ("Cultist x4 (3)", ["Cultist (3) x4"]),
        ("4x Cultist (3)", ["Cultist (3) x4"]),
        ("Guard (x4): Pikeman (3), Dicer (1)", ["Guard: Pikeman (3), Dicer (1) x4"]),
        ("Guard x3\nPikeman (3)", ["Guard: Pikeman (3) x3"]),
        ("Guard\nPikeman (3)\nNumber appearing: 3", ["Guard: Pikeman (3) x3"]),
        ("4x4 Driver (3), Agent X4 (2)", ["4x4 Driver (3), Agent X4 (2)"]),
        ("Bandits (2) x4, Wolves (3) x2, Ogre (6)", ["Bandits (2) x4", "Wolves (3) x2", "Ogre (6)"]),
        ("Ogre (6)\nTroll (5)\nBandits (2) x4", ["Ogre (6)", "Troll (5)", "Bandits (2) x4"]),
        ("Captain\nChief (5)\nBandits (2) x4", ["Captain: Chief (5)", "Bandits (2) x4"]),
        (
            "Gorse\nKnight (3) Amateur\nBeekeeper (2), Uncle (2)",
            ["Gorse: Knight (3), Amateur Beekeeper (2), Uncle (2)"],
        ),
        ("Viking (4)Poet (3)", ["Viking (4), Poet (3)"]),
        ("Oak (ret.): Keeper Of\nVery Many Small\nDogs (4)", ["Oak (ret.): Keeper Of Very Many Small Dogs (4)"]),
        ("Oak: Old Sea\nDog (4).\nElm: Young Land\nRat (2).", ["Oak: Old Sea Dog (4)", "Elm: Young Land Rat (2)"]),
        ("Vole: Spy (4)\nInspiration: The Velvet Ferret (1931)", ["Vole: Spy (4)"]),
    ],
)
def test_head_counts_and_wraps(text, expected):
    assert [brief(sheet) for sheet in read_roster(text).sheets] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Bob\nViking (4\nPoet (3)", 'Line 2: the rating "(4" in "Viking (4" lacks a bracket'),
        ("Viking (4), Poet (3, Cook (2)", "lacks a bracket"),
        ("Viking (4)\nPoet 3)\nCook (2)", "Line 2: the rating"),
        ("Viking (4)\nPoet [3", "lacks a bracket"),
        ("Varkesh has three Clichés: Vizier (5), Dancer (3)", "in a sentence"),
        ("Varkesh's clichés are Vizier (5) and Dancer (3).", "in a sentence"),
        ("Varkesh is a Vizier (5) and a Dancer (3).", "in a sentence"),
        ("Friar\nPreaching: 4\nBrewing: 3\nBless (6) Cures.", "without brackets"),
        ("Bob\nViking (4)\nTools: axe\nPoet (3)\nTools: quill", 'Line 4: "Poet (3)" looks like a cliché'),
        ("Friar\nBless (6) Cures.\nPreaching = 4, Brewing = 3", "without brackets"),
        ("Morgath possesses two Cliches - Lord (6): Ruling, and Cook (1)", "in a sentence"),
        ("Bandits (2) x0", "at least 1"),
        ("Guard x3\nPikeman (3)\nCount: 4", "given twice"),
    ],
)
def test_odd_layouts_are_refused(text, cause):
    with pytest.raises(RisusError, match=re.escape(cause)):
        read_roster(text)


@pytest.mark.parametrize("text", [BESTIARY, f"Marsh Monsters\n{BESTIARY}", "• Angry Swan (3)\n\n• Toll Troll (5)"])
def test_a_bestiary_says_how_it_was_read_until_that_is_settled(text):
    guessed, apart, together = (read_roster(text, bestiary) for bestiary in (None, True, False))
    assert "Toll Troll" in guessed.doubt
    assert guessed.sheets == together.sheets
    assert [len(sheet.cliches) for sheet in together.sheets] == [2]
    assert [brief(sheet) for sheet in apart.sheets] == ["Angry Swan (3)", "Toll Troll (5)"]
    assert apart.doubt is together.doubt is None


def test_a_named_character_is_never_a_bestiary():
    assert len(read_roster(f"Bob\n{BESTIARY}", bestiary=True).sheets) == 1


@pytest.mark.parametrize(
    ("extra", "read"),
    [
        *(
            (gear, {"bonus_dice": (("Poet", 1),)})
            for gear in (
                *("\nTools: Quill (+1 die to Poet), ink", "\nMagic Quill (Poet +1)", " (+1 from her quill)", " +1"),
                "\nBonus-Dice Gear: A quill, which gives one bonus die to\nPoet rolls.",
            )
        ),
        ("\nWeapon: Axe (+2 to Viking)", {"bonus_dice": (("Sea Viking", 2),)}),
        (" (no tools)", {"without_tools": ("Poet",)}),
        ("\nLost tools: Viking and Poet", {"without_tools": ("Sea Viking", "Poet")}),
        *(
            (quest, {"questing_dice": 5})
            for quest in (
                *("\nQuesting Dice: 5", ", Questing Dice (5)", "; 5 Questing Dice (revenge)"),
                *("\nQuesting Dice: Find the Grail (5)", "\nQuesting Dice (the anvil) [] [] [] [] []"),
            )
        ),
        *(
            (label, {"sidekicks": (Sheet(None, (Cliche("Grey Mule", 3),)),)})
            for label in (
                *("\nShield-Mate: Grey Mule (3)", ", Sidekick: Grey Mule (3)", "; Old Friend: Grey Mule (3)"),
                *("; Deckhands:\nGrey Mule (3)", ";\nShipmates: Grey Mule (3)"),
            )
        ),
        *(
            (label, {"sidekicks": (Sheet("Dobbin", (Cliche("Mule", 3),)),)})
            for label in (
                *("\nSidekick – Dobbin: Mule (3)", "\nSidekick (Dobbin) Mule (3)", "\nSidekick Dobbin: Mule (3)"),
                "\n\nSidekick:\nDobbin\nClichés: Mule (3)",
            )
        ),
        ("\nSidekick: Mule (3), Lucky Shots (3)", {"sidekicks": (Sheet(None, (Cliche("Mule", 3),), 3),)}),
    ],
)
def test_what_a_sheet_carries(extra, read):
    sheet = read_sheet(f"Bob\nSea Viking (4), Poet (2){extra}")
    assert sheet == Sheet("Bob", (Cliche("Sea Viking", 4), Cliche("Poet", 2)), **read)
    assert read_sheet(str(sheet)) == sheet


def test_pasted_fighters_keep_their_notes_and_their_warnings():
    chief, *bandits = fighters_from(read_roster("Sedge: Chief (5)\nHook: Vain\nBandits (2) x3 - knives +1").sheets)
    assert (chief["notes"], chief["warnings"], chief["mob"]) == ({"Hook": "Vain"}, (), False)
    assert [(each["mob"], each["count"], "knives +1" in each["warnings"][0]) for each in bandits] == [
        (True, 1, True)
    ] * 3


def test_a_crowd_past_the_limit_is_told_of_grunt_squads():
    assert len(fighters_from(read_roster(f"Rats (1) x{MAX_PER_SIDE}").sheets)) == MAX_PER_SIDE
    with pytest.raises(RisusError, match="grunt squad"):
        fighters_from(read_roster(f"King: Rat (4)\nRats (1) x{MAX_PER_SIDE}").sheets)


WORDS = ["Bob", "Old Salt", "rows", "of the", "Name:", "Clichés:", "Hook:", "Gear:", "Sidekick:", "Mates:", "Ann:"]
JOINTS = [" ", " ", "\n", "\n", "\n\n", ", ", "; ", ". ", " - ", "\n- "]


@quick
@given(st.lists(st.tuples(st.sampled_from(WORDS), st.booleans(), st.sampled_from(JOINTS)), min_size=1, max_size=6))
def test_no_rating_is_dropped_without_a_word(pieces):
    """Each rating has its own number of dice, so it can be followed."""
    text = "".join(word + f" ({dice})" * rated + joint for dice, (word, rated, joint) in enumerate(pieces, 1))
    try:
        sheets = read_roster(text).sheets
    except RisusError:
        return
    read = {cliche.dice for sheet in sheets for cliche in sheet.cliches}
    warned = any(sheet.warnings for sheet in sheets)
    assert warned or read == {dice for dice, (_, rated, _) in enumerate(pieces, 1) if rated}
