"""Parties from spreadsheets, chat and virtual tabletops, in several languages."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manual import blocks_in, section
from risus_gym import Fight, RisusError, load_scenario, scenario_at
from risus_gym.sheets.reader import read_roster
from risus_gym.sheets.sheet import Cliche, Sheet
from support import DATA, FOUR, answer, dice_of, read_json, risus

TEXTS = [case for case in read_json(DATA / "texts.json")["cases"] if "text" in case]
SURE_TEXTS = [case for case in TEXTS if not case.get("or_warn")]
NAMES = ["Odda", "Brock", "Zoë", "Old Tam", "Mirrin the Bold", "Li", "Ярослав", "O'Dell", "Unit 7"]
TRADES = ["Eel Wrangler", "Tin Bard", "Sulker", "Maître d'", "Jack-of-all-Trades", "Повар", "Keeper of the Keys"]
LANGUAGES = {
    "French": ("Nom", "Clichés", "et", "Coups de chance", "Nombre"),
    "German": ("Name", "Klischees", "und", "Glückstreffer", "Anzahl"),
    "Spanish": ("Nombre", "Clichés", "y", "Golpes de suerte", "Cantidad"),
    "Portuguese": ("Nome", "Clichês", "e", "Golpes de sorte", "Quantidade"),
    "Italian": ("Nome", "Cliché", "e", "Colpi di fortuna", "Quantità"),
    "Russian": ("Имя", "Клише", "и", "Удачные выстрелы", "Количество"),
}


@st.composite
def parties(draw, counts=False, luck=False, wounds=True):
    party = []
    for name in draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=4, unique=True)):
        trades = draw(st.lists(st.sampled_from(TRADES), min_size=1, max_size=4, unique=True))
        cliches = tuple(Cliche(trade, draw(st.integers(1, 6))) for trade in trades)
        hurt = [(each.name, each.dice - 1) for each in cliches if wounds and draw(st.booleans())]
        extras = {"count": draw(st.integers(1, 2)) if counts else 1, "lucky_shots": 3 * (luck and draw(st.booleans()))}
        party.append(Sheet(name, cliches, dice_left=tuple(hurt), **extras))
    return party


def cells(sheet):
    return [cliche.written(sheet.dice_in(cliche)) for cliche in sheet.cliches]


def saved_as(rows, delimiter):
    rows = [[*row, *[""] * (max(map(len, rows)) - len(row))] for row in rows]
    if delimiter == "|":
        lines = [f"| {' | '.join(map(str, row))} |" for row in rows]
        return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


def no_header(party):
    return [[sheet.name, *cells(sheet)] for sheet in party]


def titled(party):
    return [["Our party"], [], ["Character", "Cliché 1", "Cliché 2", "Cliché 3", "Cliché 4"], *no_header(party), []]


def in_one_cell(party):
    rows = [[each.name, "Sam", ", ".join(cells(each)), each.count, each.lucky_shots or ""] for each in party]
    return [["Name", "Player", "Clichés", "Count", "Lucky Shots"], *rows]


def dice_beside(party):
    rows = [[each.name, *(cell for c in each.cliches for cell in (c.name, each.dice_in(c), c.dice))] for each in party]
    return [["Name", *["Cliché", "Current", "Max"] * 4], *rows]


def row_for_each_cliche(party):
    rows = [
        [each.name if place == 0 else "", cliche.name, cliche.dice, each.dice_in(cliche)]
        for each in party
        for place, cliche in enumerate(each.cliches)
    ]
    return [["Name", "Cliché", "Dice", "Left"], *rows]


def column_for_each(party):
    columns = [[*row, *[""] * 4][:5] for row in titled(party)[2:-1]]
    return list(zip(*columns, strict=True))


def assert_read_back(text, party):
    assert list(read_roster(text).sheets) == party, text


quick = settings(derandomize=True, database=None, deadline=None, max_examples=20)


@pytest.mark.parametrize("delimiter", "\t,;|")
@pytest.mark.parametrize("layout", [no_header, titled, in_one_cell, dice_beside, row_for_each_cliche, column_for_each])
@quick
@given(st.data())
def test_a_party_in_any_table_reads_back(layout, delimiter, data):
    party = data.draw(parties(counts=layout is in_one_cell, luck=layout is in_one_cell))
    assert_read_back(saved_as(layout(party), delimiter), party)


@pytest.mark.parametrize("form", ["**{}** {}", "- **{}:** {}", "{} – {}", "Name:: {}\nCliches:: {}\n"])
@quick
@given(parties())
def test_a_party_from_a_chat_reads_back(form, party):
    assert_read_back("\n".join(form.format(sheet.name, ", ".join(cells(sheet))) for sheet in party), party)


@pytest.mark.parametrize("language", LANGUAGES)
@quick
@given(parties(counts=True, luck=True))
def test_a_party_in_another_language_reads_back(language, party):
    name, cliches, joiner, lucky, count = LANGUAGES[language]
    sheets = [
        f"{name}: {each.name}\n{cliches}: {f' {joiner} '.join(cells(each))}\n"
        f"{lucky}: {each.lucky_shots}\n{count}: {each.count}"
        for each in party
    ]
    assert_read_back("\n\n".join(sheets), party)


@quick
@given(parties(wounds=False), parties())
def test_both_shapes_of_foundry_actor_read_back(unhurt, hurt):
    def with_items(sheet):
        items = [{"name": each.name, "type": "cliche", "system": {"dice": each.dice}} for each in sheet.cliches]
        return {"name": sheet.name, "system": {}, "items": [{"name": "Net", "type": "gear"}, *items]}

    def with_attributes(sheet):
        rated = [{"label": c.name, "dtype": "Cliche", "value": sheet.dice_in(c), "max": c.dice} for c in sheet.cliches]
        return {"name": sheet.name, "system": {"attributes": dict(zip("abcd", rated, strict=False))}}

    assert_read_back(json.dumps(list(map(with_items, unhurt))), unhurt)
    assert_read_back(json.dumps(with_attributes(hurt[0]), indent=2), hurt[:1])


@pytest.mark.parametrize("case", [*read_json(DATA / "layouts.json")["cases"], *SURE_TEXTS], ids=lambda case: case["id"])
def test_reference_layouts(case):
    ran = risus("sheet", "-", "--all", "--json", *case.get("flags", ()), stdin=case["text"])
    found = json.loads(ran.out)
    assert [
        {key: got[key] for key in wanted} for got, wanted in zip(found["sheets"], case["roster"], strict=True)
    ] == case["roster"]
    assert case.get("warns", "") in " ".join(found["warnings"])


@pytest.mark.parametrize("case", [case for case in TEXTS if case not in SURE_TEXTS], ids=lambda case: case["id"])
def test_a_text_with_two_fair_readings_says_which_was_taken(case):
    assert "was read as" in " ".join(answer("sheet", "-", "--all", stdin=case["text"])["warnings"])


@pytest.mark.parametrize("name", ["Carmen", "Wells", "Brock", "The Twins", "Guards"])
@pytest.mark.parametrize(
    "form", ["Odda: Eel Wrangler (4), Bard (2); {}: Clerk (3)", "Troll (4), Cook (2); {}: Clerk (3)"]
)
def test_how_a_name_is_spelt_does_not_make_it_a_crowd(form, name):
    assert read_roster(form.format(name)).sheets[1] == Sheet(name, (Cliche("Clerk", 3),))


@pytest.mark.parametrize("text", ["Ogre (6), Troll (5) and Rat (1)", "Ogre (6); Troll (5); Rat (1)"])
def test_a_bestiary_on_one_line_is_doubted_among_foes_and_split_when_that_is_asked(text):
    assert "--bestiary" in risus("forecast", "Cook (2), Poet (1)", text, "--games", 1).err
    said = risus("forecast", "Cook (2), Poet (1)", text, "--games", 1, "--bestiary").err.splitlines()
    assert said == ["Your side: Cook (2, 1)", "The other side: Ogre (6); Troll (5); Rat (1)"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"min": [0], "max": [4]}', "JSON, but not a Foundry"),
        ('{"name": "Odda", "items": [', "damaged or cut short"),
        ("Odda\tEel Wrangler (4)\nMirrin\tDuelist\tSpy", 'Line 2: .*"Mirrin" has no dice rating'),
        ("Name,Cliché\nOdda,Eel Wrangler (4)\nMirrin,", 'Line 3: "Mirrin" has no cliché'),
        ("Bandits\tThug (2)\t4", "dice or a head count"),
        ("Name: Mirrin\nClichés: Duelist, Spy\n\nName: Odda\nClichés: Eel Wrangler (4)", "Mirrin|Duelist"),
        ("Bob\nHook Thrower (3)\nSpy: Retired (2)", "holds a colon"),
        ("Name: Odda Eel Wrangler (4)\nClichés: Tin Bard (2)", "holds a colon or a rating"),
        ("Sam\tOdda\tEel Wrangler (4)", '"Odda" has no dice rating'),
        ("Name,Cliché,Backup\nAnn,Viking 4,Poet 3", "could be a cliché"),
        ("Cliché\tAnn\tBob\nViking\t4\t2", '"Viking" has no dice rating'),
        ("Viking (4/3)", "dice left come first"),
    ],
)
def test_what_cannot_be_read_surely_is_refused_with_its_cause(text, cause):
    with pytest.raises(RisusError, match=cause):
        read_roster(text)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Monster\tDice\tCount\nGoblin\t2\t4\nOgre\t6\t1", ["Goblin: Goblin (2) x4", "Ogre: Ogre (6)"]),
        ("Name,Cliché,Dice,Cliché,Dice,Total\nAnn,Cook,4,Poet,3,7\nTotal,,4,,3,7", ["Ann: Cook (4), Poet (3)"]),
        ("Name,Total dice,Clichés\nAnn,4,Cook (4)", ["Ann: Cook (4)"]),
        (
            "Name,Cliché\nAnn,Cook (4)\n,Poet (3)\nBo,Spy (1)\nBo,Nun (2)",
            ["Ann: Cook (4), Poet (3)", "Bo: Spy (1), Nun (2)"],
        ),
        ("Ann\tCook (4)\n\tPoet (3)\nBo\tSpy (1)\nRat (1)\t", ["Ann: Cook (4), Poet (3)", "Bo: Spy (1)", "Rat (1)"]),
        ("No.,Name,Clichés\n1,Ann,Cook (4)\n2,Bo,Spy (1)", ["Ann: Cook (4)", "Bo: Spy (1)"]),
        ("1\tAnn\tCook (4)\n2\tBo\tSpy (1)", ["Ann: Cook (4)", "Bo: Spy (1)"]),
        ("Name,Clichés,Number\nRats,Biter (1),4\nBo,Spy (1),1", ["Rats: Biter (1) x4", "Bo: Spy (1)"]),
        ("Name,Dice,Cliché,Dice,Cliché\nAnn,4,Cook,2,Poet", ["Ann: Cook (4), Poet (2)"]),
        ("Name,4 dice,2 dice\nAnn,Cook,Poet", ["Ann: Cook (4), Poet (2)"]),
        ("Ann\tCook (4)\nBo\tSpy (1)\nann\tPoet (2)", ["Ann: Cook (4), Poet (2)", "Bo: Spy (1)"]),
        ("Cliché\tDice\nAnn\t\nCook\t4\nBo\t\nSpy\t1", ["Ann: Cook (4)", "Bo: Spy (1)"]),
        ("Ann\n**Mad** Cook (4)\n**Sad** Poet (2)", ["Ann: Mad Cook (4), Sad Poet (2)"]),
        ("Rats (1) x2\n**Ann** Cook (4)", ["Rats (1) x2", "Ann: Cook (4)"]),
        ("Goblin\t2\tx4", ["Goblin: Goblin (2) x4"]),
        ("#\tName\tMain\tClichés\n1\tOdda\tCook (4)\t\n2\tBo\t\tSpy (3)", ["Odda: Cook (4)", "Bo: Spy (3)"]),
        ("Name\tBob\nClichés\tViking (4), Poet (2)\nHook\tLoud", ["Bob: Viking (4), Poet (2)"]),
        ("Name: Bob\n\n| Cliché | Dice |\n|-|-|\n| Cook | [4] |\n| Total | 4 |\n\nHook: Loud", ["Bob: Cook [4]"]),
        ("Bob\n1.\tViking\t4\n2.\tPoet\t2", ["Bob: Viking (4), Poet (2)"]),
    ],
)
def test_other_tables_and_what_only_looks_like_one(text, read):
    assert [sheet.in_one_line() for sheet in read_roster(text).sheets] == read


def test_an_unrated_character_among_others_is_named():
    roster = read_roster("Odda\nEel Wrangler (4)\n\nMirrin\nDuelist\nSpy\n\nBrock\nToll Clerk (3)")
    assert ([sheet.name for sheet in roster.sheets], "Mirrin" in roster.sheets[0].warnings[0]) == (
        ["Odda", "Brock"],
        True,
    )


def test_a_stored_scenario_with_a_colon_in_a_cliche_still_opens():
    fight = load_scenario({"fighters": [{"cliches": "Bob\nCook (3)\nSpy: Retired (2)"}, {"cliches": "Orc (3)"}]})
    assert "colon and all" in fight.warnings[0]


def test_wounds_on_a_sheet_count_unless_the_scenario_says_otherwise():
    assert answer("advise", "Viking (3/4)", "Orc (3)")["score"] == answer("advise", "Viking (3)", "Orc (3)")["score"]
    healed = Fight({"fighters": [{"cliches": "Viking (3/4)", "dice": {"Viking": 4}}, {"cliches": "Orc (2/3)"}]})
    assert dice_of(healed.start) == dice_of(Fight(scenario_at(healed.start)).start) == [4, 2]


def test_a_command_says_who_it_understood_to_be_on_each_side():
    said = risus("forecast", FOUR, "Chief: Bandit (3/4); Thugs (2) x3", "--games", 10).err.splitlines()
    assert said == [
        "Your side: Ada (4, 3, 2, 1); Bryn (4, 3, 3); Cato (4, 4, 2); Dov (3, 3, 2, 2)",
        "The other side: Chief (3/4); Thugs ×3 (2)",
    ]
    assert risus("balance", "Ann (2)").err.splitlines() == ["Your side: Ann (2)"]


def test_each_example_in_the_manual_is_a_party_of_two():
    parties = [read_roster(block.text).sheets for block in blocks_in(section("formats.md", "Tables and exports"))]
    assert [(party[0].name, len(party)) for party in parties] == [("Odda", 2)] * 6


def test_whole_numbers_may_have_a_point_as_spreadsheets_write_them():
    table = "Name,Cliché,Dice,Count\nOgre,Brute,{},{}\n"
    assert read_roster(table.format("5.0", "2.00")).sheets == read_roster(table.format(5, 2)).sheets


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Number,Name,Cliché,Dice\n1,Ann,Poet,4\n,,Cook,2\n2,Bob,Viking,4", [("Ann", 1, 2), ("Bob", 1, 1)]),
        ("Monster,Dice,No. Appearing\nGoblin,2,6\nOgre,5,2", [("Goblin", 6, 1), ("Ogre", 2, 1)]),
        ('Name,Clichés\nGuard,"Spy (3), Cook (2)"\nGuard,"Archer (3), Drunk (1)"', [("Guard", 1, 2), ("Guard", 1, 2)]),
        ("Name,Cliché,Dice\nAnn,Poet,4\n-,Cook,2\nBob,Viking,4\n-,Thief,3", [("Ann", 1, 2), ("Bob", 1, 2)]),
        ("Name,Cliché,Dice\nAnn,Poet,4\nHook,Pirate,4", [("Ann", 1, 1), ("Hook", 1, 1)]),
    ],
)
def test_a_table_gives_each_character_its_own_heads_and_cliches(table, expected):
    assert [(sheet.name, sheet.count, len(sheet.cliches)) for sheet in read_roster(table).sheets] == expected


@pytest.mark.parametrize(
    "text",
    [
        "Monster,Dice,No.\nGoblin,2,6\nOgre,5,2",
        "Guards 1-3: Soldier (3)",
        "Goblins #1-#4: Sneak (2)",
        "Bandits (6 of them): Thug (2)",
        "A pair of Ghouls: Undead (3)",
        "1d6 Goblins: Sneak (2)",
        "Ogre (5) and two goblins (2)",
        "An Ogre (5), a Troll (4)",
    ],
)
def test_what_may_be_more_foes_than_were_read_is_not_passed_over_in_silence(text):
    roster = read_roster(text)
    assert roster.doubt or roster.sheets[0].warnings
