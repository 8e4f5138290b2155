"""Reading pasted character sheets."""

import json
import re
import unicodedata
from dataclasses import asdict, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from risus_gym.base import limits
from risus_gym.base.errors import RisusError
from risus_gym.base.text import decode
from risus_gym.sheets.reader import read_sheet
from risus_gym.sheets.sheet import Cliche, Sheet
from support import DATA

CASES = json.loads((DATA / "sheets.json").read_text(encoding="utf-8"))["cases"]
GOOD = [case for case in CASES if "error" not in case["expect"]]
CAUSES = {
    "error-cliche-without-dice": '"Unlicensed Barber" has no dice rating',
    "error-die-size-without-count": "no number of dice",
    "error-two-characters": "more than one character (MUNGO and PRISCA)",
    "error-curly-braces": "{4} is ambiguous",
}
CLICHES = (Cliche("Sea Viking", 4), Cliche("Bad Poet", 3), Cliche("Cook", 2))
INLINE = "Sea Viking (4), Bad Poet (3), Cook (2)"
COLUMN = "Sea Viking (4)\nBad Poet (3)\nCook (2)"
quick = settings(derandomize=True, database=None, deadline=None, max_examples=60)


@pytest.mark.parametrize("case", GOOD, ids=lambda case: case["id"])
def test_reference_layouts(case):
    sheet = read_sheet(case["text"])
    cliches = [asdict(cliche) for cliche in sheet.cliches]
    assert {"name": sheet.name, "cliches": cliches, "lucky_shots": sheet.lucky_shots} == case["expect"]
    assert read_sheet(str(sheet)) == sheet


@pytest.mark.parametrize("case", [case for case in CASES if case not in GOOD], ids=lambda case: case["id"])
def test_reference_refusals(case):
    with pytest.raises(RisusError, match=re.escape(CAUSES[case["id"]])):
        read_sheet(case["text"])


@pytest.mark.parametrize(
    "text",
    [
        "Bob\nSea Viking (4), Bad Poet (3), and Cook (2).",
        "Bob\nSea Viking (4), Bad Poet (3) and Cook (2)",
        "Bob\nSea Viking (4) Bad Poet (3) Cook (2)",
        "Bob\nSea Viking (4). Bad Poet (3). Cook (2).",
        "Bob\nSea Viking (4). Bad\nPoet (3). Cook (2).",
        "Bob\nSea Viking (4) / Bad Poet (3) | Cook (2)",
        "Bob\nSea Viking (4) - Bad Poet (3) - Cook (2)",
        "Bob\nSea Viking(4),Bad Poet( 3 ),Cook (2 dice)",
        "Bob\nSea Viking (4),\nBad Poet (3),\nand Cook (2)",
        "Bob\nSea Viking (4), Bad Poet (3), Cook (2),",
        "Bob\nSea Viking\n(4), Bad Poet\n(3), Cook\n(2)",
        "Bob\nSea Viking (4)\nBad Poet\n(3)\nCook (2)",
        "Bob\nSea Viking (4), Bad\n\nPoet (3), Cook (2)",
        "Bob: Sea\nViking (4), Bad Poet (3), Cook (2)",
        "Bob\nClichés: Sea\nViking (4), Bad Poet (3), Cook (2)",
        "Bob\n1. Sea Viking (4)\n2. Bad Poet (3)\n3. Cook (2)",
        "Bob\n(1) Sea Viking (4)\n(2) Bad Poet (3)\n(3) Cook (2)",
        "Bob\n* Sea Viking (4)\n* Bad Poet (3)\n* Cook (2)",
        "Bob\n*Sea Viking (4)\n*Bad Poet (3)\n*Cook (2)",
        "Bob\n- Sea\n  Viking (4)\n- Bad\n  Poet (3)\n- Cook (2)",
        "Bob\n• Sea Viking (4)\n  - rows boats\n• Bad Poet (3)\n  - Rhymes\n• Cook (2)",
        "Bob\n• Sea Viking (4) • Bad Poet (3) • Cook (2)",
        "# Bob\n## Clichés\n- **Sea Viking** (4)\n- **Bad Poet (3)**\n- _Cook_ (2)\n## Hook\nShy",
        "[b]Bob[/b]\n[list]\n[*][i]Sea Viking[/i] (4)\n[*]Bad Poet (3)\n[*]Cook (2)\n[/list]",
        f"== Bob ==\n'''Clichés:''' ''{INLINE}''",
        f"**Bob:** {INLINE}",
        f"Bob – {INLINE}",
        f"Bob:\n{INLINE}",
        f"Bob\n=====\n{INLINE}",
        f"Bob (10 dice)\n{INLINE}",
        f"NAME: Bob\nCLICHES: {INLINE}\nHOOK: Shy",
        f"Name:\nBob\nClichés (10 dice):\n{COLUMN}",
        f"Nom : Bob\nClichés : {INLINE}\nAccroche : timide",
        f"Name: Bob. Description: Tall. Clichés: {INLINE}. Hook: Shy.",
        f"Name: Bob Description: Tall Clichés: {INLINE} Hook: Shy",
        f"Name: Bob, {INLINE}",
        f"Bob\nAge: 52\nDescription: Tall, and owns\n3 boats.\n{COLUMN}",
        f"Bob\nDescription: Tall and\nrather grumpy\n{COLUMN}",
        f"Bob\nA tall man who has seen too much of the sea.\n{INLINE}",
        f"Bob\n{COLUMN}\nHook: Owes the\nHarbour SolvedDuel 12\nTale: Long.\n\nIt began in 1902.",
        f"Bob\n{COLUMN}\n\nHe has never once been seen to smile.",
        f"Bob\n{INLINE}\nFavourite food: Eels",
        f"Bob\n{INLINE}. He hates geese.",
        "Bob\nCliché 1: Sea Viking (4)\nCliché 2: Bad Poet (3)\nCliché 3: Cook (2)",
        "Bob\nSea Viking (4)\nOther clichés: Bad Poet (3), Cook (2)",
        "Bob\nSea Viking (4) - rows, raids\nBad Poet (3): Rhymes, badly\nCook (2) stews things",
        "Bob\nSea Viking (4) - rows, and\nraids the coast\nBad Poet (3) - rhymes at\nChristmas.\nCook (2)",
        "Bob\nSea Viking (4) - rows to\nNorway and back\nBad Poet (3) - rhymes\nCook (2) - stews",
        "Bob\nSea Viking (4)(rows,\nRaids)\nBad Poet (3) (rhymes)\nCook (2) [stews]",
        "Bob\nSea Viking (4) (rows), Bad Poet (3) (rhymes,\nscans), Cook (2) (stews)",
        "Bob\nSea Viking (4): rows; Bad Poet (3): rhymes; Cook (2): stews",
        "Bob\nSea Viking (4)\nRows boats and raids the coast.\nBad Poet (3)\n(rhymes)\nCook (2)",
        "Bob\nSea Viking (4)\n(rows, and\nraids); Bad Poet (3) (rhymes); Cook\n(2)",
        "Bob\nSea Viking (4)\n- rows boats\nBad Poet (3)\n- rhymes\nCook (2)",
        "Bob\nSea Viking: 4\nBad Poet: 3\nCook: 2\nHook: Is 12",
        "Bob\nSea Viking 4, Bad Poet 3 and Cook 2",
        "Bob: Sea Viking 4d6, Bad Poet 3d, Cook 2.",
        "Bob\nSea Viking.....4\nBad Poet.......3\nCook...........2",
        "Bob\n| Cliché | Dice |\n|---|---|\n| Sea Viking | 4 |\n| Bad Poet | 3 |\n| Cook | 2 |",
    ],
)
def test_layouts_of_one_character(text):
    sheet = read_sheet(text)
    assert sheet == Sheet("Bob", CLICHES)
    assert not sheet.warnings


@pytest.mark.parametrize("joint", ["\n", ", ", "; ", ". ", " ", "\nHook: Shy\n", "\nSidekick: Mule (3)\n"])
@pytest.mark.parametrize(
    "shots",
    [
        *("3 Lucky Shots", "three lucky shots", "Lucky Shots: 3", "LUCKY SHOTS (3)", "Lucky Shots ×3"),
        *(
            "Lucky Shots [3]",
            "Lucky Shots - 3",
            "Lucky Shots: ☐☐☐",
            "Lucky Shots [ ][ ][ ]",
            "(3 Lucky Shots)",
        ),
        *("Lucky Shots: O O O", "Lucky\nShots x3.", "Lucky Shots:\n[] [] []", "**Lucky Shots:** 3"),
        *("Lucky Shots (x3)", "+3 Lucky Shots", "Lucky Shots (3): [] [] []", "Coups de chance : 3"),
        *("Lucky Shots 3/3", "Lucky Shots: 3 / 6", "Lucky Shots (3 of 3)", "3/3 Lucky Shots"),
    ],
)
def test_lucky_shots(joint, shots):
    assert replace(read_sheet(f"Bob\n{INLINE}{joint}{shots}"), sidekicks=()) == Sheet("Bob", CLICHES, 3)


@pytest.mark.parametrize(
    ("text", "name", "cliches"),
    [
        ("Fighter (4)", None, ["Fighter (4)"]),
        ("Robot: Infernal Device (3)", "Robot", ["Infernal Device (3)"]),
        ("Sorcerer [3], Lucky Shots (3), Poet (1)", None, ["Sorcerer [3]", "Poet (1)"]),
        ("Lucky Shots: 3\nPoet (1)", None, ["Poet (1)"]),
        ("Juggernaut (3d10), Ogre [2d8]", None, ["Juggernaut (3d10)", "Ogre [2d8]"]),
        ("[bold]Bob: [red]Thief[/red] (3)", "[bold]Bob", ["[red]Thief[/red] (3)"]),
        ("<script>alert(1)</script>: Thief (3)", "<script>alert(1)</script>", ["Thief (3)"]),
        ("=SUM(A1): =1+1 (3), @x (2)", "=SUM(A1)", ["=1+1 (3)", "@x (2)"]),
        ("-2+3: +cmd (3)", "-2+3", ["+cmd (3)"]),
        ("$5 Man\nM*A*S*H Fan (3)", "$5 Man", ["M*A*S*H Fan (3)"]),
        ("Hook: Pirate (4)", "Hook", ["Pirate (4)"]),
        ("Ally: Pirate (4), Lucky Shots (3)", "Ally", ["Pirate (4)"]),
        ("Lucky Shot Artist (3), Sidekick (2)", None, ["Lucky Shot Artist (3)", "Sidekick (2)"]),
        ("Bob\nHook Thrower (3)\nSpy (2)", "Bob", ["Hook Thrower (3)", "Spy (2)"]),
        ("Class of (1984) (3), Agent (99) (2)", None, ["Class of (1984) (3)", "Agent (99) (2)"]),
        ("Poet (4), Boarding-\nHouse Tyrant (3)", None, ["Poet (4)", "Boarding-House Tyrant (3)"]),
        ("Keeper of the\nLight (4)", None, ["Keeper of the Light (4)"]),
        ("3 Goblins\nGrunt Squad 4", "3 Goblins", ["Grunt Squad (4)"]),
        ("Goblin 2\n5 Gold Pieces", None, ["Goblin (2)"]),
        ("Viking\n(4) Bad Poet (3)", None, ["Viking (4)", "Bad Poet (3)"]),
        ("Agent 7\nSorcerer [3]", "Agent 7", ["Sorcerer [3]"]),
        ("Spy 4, Sorcerer [3], Poet 1", None, ["Spy (4)", "Sorcerer [3]", "Poet (1)"]),
        ("Agent 7\nSpy – 4\nSorcerer – [3]", "Agent 7", ["Spy (4)", "Sorcerer [3]"]),
        (
            "Bob, Jr.\n1920s Flapper (3)\n2.5D Artist (2)",
            "Bob, Jr.",
            ["1920s Flapper (3)", "2.5D Artist (2)"],
        ),
        ("Bob\x1b[31m\u202e: Thief\x07 (3)", "Bob", ["Thief (3)"]),
    ],
)
def test_names_keep_their_text(text, name, cliches):
    sheet = read_sheet(text)
    assert (sheet.name, [str(cliche) for cliche in sheet.cliches]) == (name, cliches)
    assert read_sheet(str(sheet)) == sheet


@pytest.mark.parametrize(
    ("extra", "named"),
    [
        ("\nQuesting Dice: plenty", "Questing Dice"),
        ("\nQuesting Dice (revenge): 5\nQuesting Dice (love): 5", "love"),
        ("\nSidekick: A mule", "mule"),
        ("\nSidekick: Mule (d8)", "Mule"),
        ("\nGear: Axe (+1)", "Axe"),
        ("\nMagic Axe (+1)", "Axe"),
        ("\nGear: Axe (+1 to Sea Viking when angry)", "Axe"),
        ("\nGear: Axe, +1 to Sea Viking\nagainst trolls", "Axe"),
        ("\nGear: Axe (+1 to chopping)", "Axe"),
        ("\nTale: He seeks the Axe (+1 to Sea Viking).", "Axe"),
        ("\nWithout tools: Baker", "Baker"),
        (" x2 damage", "x2"),
        ("\n\nPreaching 4", "Preaching"),
        ("\nStrength: 12", "Strength"),
        ("\nGM Notes: Treat as Spy (5) at night", "Spy"),
        ("\nDescription: Tall.\nFirst Seen In: Ferret Tales (12)", "Ferret"),
        ("\n\nTrivia: Based on a man in the second Ferret book (2)", "Ferret"),
        ("\nGear:\nTorches (3) x4", "Torches"),
        ("\nSulky Baritone With No Sense Of Pitch Or Timing", "Baritone"),
        (" +1 with a ladle", "ladle"),
        (" (+1 with a ladle)", "ladle"),
        ("\nBoost: Cook", "Boost"),
        ("*\n* Needs a galley (2)", "galley"),
        ("†\n\n† Needs a galley", "galley"),
        ("\nHook: Owes money to his\nbrothers (3), and sisters (2)", "brothers"),
    ],
)
def test_what_is_not_modelled_is_named(extra, named):
    sheet = read_sheet(f"Bob\nClichés: {INLINE}{extra}")
    assert sheet == Sheet("Bob", CLICHES)
    assert any(named in warning and warning.startswith("Line ") for warning in sheet.warnings)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "Bob\nRetired Keeper of Northern\nLights (4), Poet (3), Cook (2)",
            "Retired Keeper of Northern Lights",
        ),
        ("Poet (3)\nDisgraced Cheese\nInspector (2)", "Disgraced Cheese Inspector"),
        ("Poet (3), Barber, Crab Racer (2)", "Barber, Crab Racer"),
        ("Poet (3), Mule (sidekick) (2)", "Mule (sidekick)"),
        ("Poet (3), poet (2)", "poet"),
    ],
)
def test_a_doubtful_reading_is_flagged(text, name):
    sheet = read_sheet(text)
    assert name in [cliche.name for cliche in sheet.cliches]
    assert len(sheet.warnings) == 1


def test_warnings_are_capped():
    warnings = read_sheet("Poet (3)\n" + "Gear: Axe +1\n" * 100).warnings
    assert warnings[20:] == ("There are 80 more warnings.",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("{\\rtf1 Viking (4)}", "not plain text"),
        ("Viking", "Line 1: no cliché with a dice rating"),
        ("(4)", "no cliché before it"),
        ("4 Viking\n3 Poet", 'Line 1: a rating goes after its cliché. Write "Viking (4)", not "4 Viking".'),
        ("Bob\n(4) Viking", 'Line 2: a rating goes after its cliché. Write "Viking (4)", not "(4) Viking".'),
        ("Bob: [3] Hedge Wizard, (2) Poet", 'Write "Hedge Wizard [3]"'),
        ("Name: Bob\nClichés: 4 Viking, 3 Poet", "Line 2: a rating goes after"),
        ("Agent 7\n- 3d8 Viking\n- 3 Poet", 'Write "Viking (3d8)"'),
        ("Viking (4) (3)", "two ratings"),
        ("Viking (4]", "ambiguous"),
        ("Viking (4+1)", "unclear"),
        ("Viking (0)", "1 to 30 dice"),
        ("Viking (31)", "1 to 30 dice"),
        ("Viking (1000)", "1 to 30 dice"),
        ("Poet (3), Viking (2000)", "1 to 30 dice"),
        pytest.param(f"Viking ({'9' * 5000})", "1 to 30 dice", id="many digits"),
        ("Viking (3d1)", "2 to 100 sides"),
        ("Viking (3d101)", "2 to 100 sides"),
        ("Viking (4), Lucky Shots", "missing or unclear"),
        ("Viking (4), Lucky Shots: 100", "limit is 99"),
        ("Viking (4), Lucky Shots: -1", "unclear"),
        ("Viking (4), Lucky Shots: 1.5", "unclear"),
        ("Viking (4)\nLucky Shots: 3\nLucky Shots: 6", "Line 3: Lucky Shots are given twice"),
        (f"Bob\n{COLUMN}\nBarber", 'Line 5: the cliché "Barber" has no dice rating'),
        ("Bob\nSea Viking (4)\nBarber\nCook (2)", 'Line 3: the cliché "Barber" has no dice rating'),
        ("- Viking (4)\n- Barber\n- Cook (2)", 'Line 2: the cliché "Barber" has no dice rating'),
        ("Bob\n- Barber\n- Cook (2)", 'Line 2: the cliché "Barber" has no dice rating'),
        ("Viking (4); Barber; Cook (2)", '"Barber" has no dice rating'),
        ("Bob: Viking (4)\nAnn: Poet (3)", "(Bob and Ann)"),
        ("Bob: Viking (4). Ann: Poet (3)", "(Bob and Ann)"),
        (f"Bob\n{COLUMN}\n\nAnn\nSpy (3)", "(Bob and Ann)"),
        (f"Bob\n{INLINE}\nAnn\nSpy (3)", "(Bob and Ann)"),
        (f"Bob\n{INLINE}\nHook: Shy.\n\nAnn\nSpy (3)", "(Bob and Ann)"),
        (f"Bob\n{INLINE}\n\nAnn\nDescription: Tall.\nSpy (3)", "(Bob and Ann)"),
        (f"Name: Bob\nClichés: {INLINE}\nName: Ann\nClichés: Spy (3)", "(Bob and Ann)"),
        (", ".join(f"Job {n} (1)" for n in range(13)), "limit is 12"),
        pytest.param("a" * 201 + " (3)", "limit is 200", id="long cliché"),
        pytest.param("a" * 201 + ": Poet (3)", "limit is 200", id="long name"),
        pytest.param("a\n" * 20_001, "limit is 20,000 lines", id="many lines"),
        pytest.param("a" * (limits.MAX_FILE_BYTES + 1), "limit is 1 MB", id="long text"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(RisusError, match=re.escape(cause)):
        read_sheet(text)


WORDS = st.sampled_from(
    ["Viking", "of the", "Éclusière", "7", "“Two Hats”", "Bosun’s", "(retired)", "damp,", "Half-Elf", "A/B"]
) | st.text("abcxyzÉQ", min_size=1, max_size=6)
NAMES = st.builds(
    lambda first, rest: " ".join([first, *rest]).rstrip(","),
    st.sampled_from(["Old", "mad", "Zoé", "Dr.", "$5", "[bold]Bob", "=SUM(A1)", "Hook", "Lucky", "3"]),
    st.lists(WORDS, max_size=4),
)
SHEETS = st.builds(
    Sheet,
    st.none() | NAMES,
    st.lists(
        st.builds(Cliche, NAMES, st.integers(1, limits.MAX_DICE), st.integers(2, limits.MAX_SIDES), st.booleans()),
        min_size=1,
        max_size=limits.MAX_CLICHES,
        unique_by=lambda cliche: cliche.name,
    ).map(tuple),
    st.integers(0, limits.MAX_LUCKY_SHOTS),
)
PIECES = [
    *("Bob", "of the", "Name:", "Clichés:", "Hook:", "Sidekick:", "Lucky Shots", "Questing Dice", "and", "3"),
    *("(4)", "[3]", "{2}", "(d8)", "[]", "[b]", "[/b]", "**", " ", " ", "\n", "\n", *"()[],;:.-*•|#"),
]


@quick
@given(SHEETS)
def test_a_printed_sheet_reads_back(sheet):
    assert read_sheet(str(sheet)) == sheet


@settings(quick, max_examples=400)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_a_sheet_or_a_refusal(text):
    try:
        sheet = read_sheet(text)
    except RisusError:
        return
    assert 1 <= len(sheet.cliches) <= limits.MAX_CLICHES
    assert all(cliche.name and 1 <= cliche.dice <= limits.MAX_DICE for cliche in sheet.cliches)


@quick
@given(
    text=st.sampled_from([case["text"] for case in GOOD]) | SHEETS.map(str),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    space=st.sampled_from([" ", "\xa0", "  "]),
    decomposed=st.booleans(),
)
def test_a_resaved_sheet_reads_the_same(text, encoding, line_end, space, decomposed):
    saved = text.replace("\n", line_end).replace(" ", space)
    if decomposed and encoding != "cp1252":
        saved = unicodedata.normalize("NFD", saved)
    assert read_sheet(decode(saved.encode(encoding), "sheet.txt").text) == read_sheet(text)
