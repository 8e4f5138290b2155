"""Editing the sheets: nothing is lost or swapped."""

import json
import random
import subprocess

import pytest
from playwright.sync_api import expect

from risus_gym import advise, load_scenario
from risus_gym.scenario.rules import OPTIONS
from web_support import EVERY_FIELD

from .steps import RISUS, add, box, card, open_example, paste, press, saved, saved_file, settle, tick

pytestmark = pytest.mark.slow


def headings(page):
    return page.locator("#sides h3")


def test_two_pasted_sheets_give_advice_and_its_reason(page):
    expect(page.locator(".headline")).to_contain_text("Catman, attack")
    sheets = ["Name: Grolfnar\nClichés: Viking (4), Poet (3)", "Troll: Bridge Lurker (5)"]
    paste(page, *sheets)
    tick(page, "Poet (3)", "inappropriate").check()
    settle(page)
    advice = advise({"fighters": [{"cliches": sheets[0], "inappropriate": ["Poet"]}, {"cliches": sheets[1]}]})
    expect(page.locator(".headline")).to_have_text(advice.headline)
    expect(page.locator("#verdict .why")).to_have_text(advice.why)
    expect(page.locator("#advice .option")).to_have_count(4)
    page.locator("#advice summary").first.click()
    expect(page.locator(".outcomes")).to_contain_text("Troll loses")


def test_names_and_who_goes_first_stay_with_their_fighters(page):
    add(page, 0, "Ann: Nurse (3)")
    press(page, "Remove", card(page, "Catman"))
    expect(headings(page)).to_have_text(["Ann", "Robot"])
    page.get_by_label("Who goes first").select_option(label="Robot")
    assert saved(page)["first"] == "Robot"


def test_a_renamed_cliche_keeps_its_ticks_and_a_different_sheet_inherits_nothing(page):
    paste(page, "Bo: Viking (4), Gambler (3)")
    tick(page, "Gambler", "inappropriate").check()
    tick(page, "Gambler", "dice left").fill("2")
    page.get_by_text("More: name").first.click()
    page.get_by_label("Name", exact=True).first.fill("Sir Bo")
    for name in ("gambler", "Card Sharp"):
        paste(page, f"Bo: Viking (4), {name} (3)")
        expect(page.get_by_role("group", name=name)).to_contain_text("wounded: 2 dice left")
        assert saved(page)["fighters"][0]["inappropriate"] == [name]
    paste(page, "Ann: Nurse (2), Card Sharp (3)")
    expect(card(page, "Ann")).to_contain_text("what was set for Sir Bo is cleared")
    assert set(saved(page)["fighters"][0]) == {"side", "name", "cliches"}
    press(page, "Undo")
    expect(headings(page).first).to_have_text("Sir Bo")


def test_a_wound_outlasts_retyping_with_pauses(page):
    paste(page, "Viking (4), Gambler (3)")
    page.get_by_role("group", name="Viking").get_by_label("dice left").fill("2")
    settle(page)
    box(page, 0).press("Home")
    for key in ("B", "o", "Space", "ArrowLeft", ":", "End", *["Backspace"] * 13, *" x", "Backspace", "Backspace"):
        page.keyboard.press(key, delay=350)
    page.keyboard.type(", Cook (1)", delay=350)
    settle(page)
    assert saved(page)["fighters"][0] == {
        "side": "Heroes",
        "name": "Bo",
        "cliches": [{"name": "Viking", "dice": 4}, {"name": "Cook", "dice": 1}],
        "dice": {"Viking": 2},
    }


def test_ctrl_z_takes_back_one_change_and_leaves_the_typing_before_it(page):
    box(page, 0).press("Control+a")
    page.keyboard.type("Bo: Viking (4)")
    settle(page)
    tick(page, "Viking", "inappropriate").check()
    page.keyboard.press("Control+z")
    settle(page)
    assert saved(page)["fighters"][0] == {"side": "Heroes", "name": "Bo", "cliches": [{"name": "Viking", "dice": 4}]}


def test_save_and_load_keep_head_counts_those_who_sit_out_and_the_book(page, tmp_path):
    paste(page, "Ann: Knight (4)", "Bandits (2) x2")
    add(page, 0, "Bo: Page (3)")
    card(page, "Bo").get_by_label("Sits this fight out").check()
    page.get_by_label("By the book").check()
    (file := tmp_path / "saved.json").write_text(json.dumps(saved_file(page)))
    open_example(page, "catman")
    page.set_input_files("#file", file)
    expect(headings(page)).to_have_text(["Ann", "Bo", "Bandits ×2"])
    expect(card(page, "Bo").get_by_label("Sits this fight out")).to_be_checked()
    expect(page.get_by_label("By the book")).to_be_checked()


def test_undo_goes_back_one_change_at_a_time_even_after_a_double_click_and_a_reload(page):
    paste(page, "Mine: Juggler (3)")
    page.select_option("#examples", "gauntlet")
    page.get_by_role("button", name="Open that example").dblclick()
    settle(page)
    paste(page, "Later: Work (2)")
    page.reload()
    settle(page)
    press(page, "Undo")
    expect(page.locator("#sides .card")).to_have_count(4)
    page.keyboard.press("Control+z")
    expect(box(page, 0)).to_have_value("Mine: Juggler (3)")
    for _ in range(2):
        press(page, "Redo")
    expect(box(page, 0)).to_have_value("Later: Work (2)")


def test_fighters_with_one_name_are_told_apart(page):
    paste(page, "Hero (2)", "Goblin: Sneak (1)")
    add(page, 1, "Goblin: Sneak (1)")
    add(page, 1, "Goblin 2: Sneak (1)")
    expect(headings(page)).to_have_text(["Hero", "Goblin 1", "Goblin 3", "Goblin 2"])
    expect(card(page, "Goblin 3")).to_contain_text("Another fighter is called Goblin too")
    expect(page.locator(".headline")).to_be_visible()


@pytest.mark.parametrize("seed", range(2))
def test_after_random_edits_the_advice_is_for_the_fight_shown(page, seed):
    rng, fresh = random.Random(seed), (f"{stem}{end}" for end in "aeiou" for stem in ("Mar", "Tod", "Kip", "Zub"))
    crafts = iter(("Smith", "Bard", "Monk", "Thief", "Cook", "Witch", "Judge", "Pilot", "Clown", "Diver", "Guard") * 2)

    def new_fighter():
        return {"name": next(fresh), "craft": next(crafts), "dice": rng.randint(1, 2), "odd": False}

    def sheet(fighter):
        return "{name}: {craft} ({dice})".format(**fighter)

    sides, first = [[new_fighter()], [new_fighter()]], None
    paste(page, sheet(sides[0][0]), sheet(sides[1][0]))
    for edit in rng.sample(["add", "add", "remove", "rename", "retrain", "reorder", "reload", "tick", "first"] * 2, 18):
        own = sides[side := rng.randrange(2)]
        fighter = own[place := rng.randrange(len(own))]
        its_card = card(page, fighter["name"])
        if edit == "add" and len(sides[0] + sides[1]) < 4:
            own.append(new_fighter())
            add(page, side, sheet(own[-1]))
        elif edit == "remove" and len(own) > 1:
            own.remove(fighter)
            press(page, "Remove", its_card)
        elif edit in ("rename", "retrain"):
            fighter |= {"name": next(fresh)} if edit == "rename" else {"craft": next(crafts)}
            its_card.get_by_label("Character sheet").fill(sheet(fighter))
        elif edit == "reorder" and place:
            own.insert(place - 1, own.pop(place))
            press(page, "Move up", its_card)
        elif edit == "reload":
            page.reload()
        elif edit == "tick":
            fighter["odd"] = not fighter["odd"]
            its_card.get_by_label("inappropriate").click()
        elif edit == "first":
            first = fighter
            page.get_by_label("Who goes first").select_option(label=fighter["name"])
        settle(page)
        everyone = sides[0] + sides[1]
        expect(headings(page)).to_have_text([each["name"] for each in everyone])
        fighters = [
            {"side": title, "cliches": sheet(each), "inappropriate": [each["craft"]] * each["odd"]}
            for title, members in zip(("Heroes", "Foes"), sides, strict=True)
            for each in members
        ]
        advice = advise({"fighters": fighters, "first": first["name"] if first in everyone else None})
        expect(page.locator(".headline")).to_have_text(advice.headline)
        expect(page.locator("#verdict .why")).to_have_text(advice.why)


def test_errors_stand_beside_their_controls_in_the_pages_words(page):
    paste(page, "just some words")
    expect(page.locator(".card").first.locator(".error")).to_be_visible()
    expect(page.get_by_role("button", name="Run this fight")).to_be_disabled()
    expect(page.get_by_role("button", name="Save to a file")).to_have_accessible_description(
        "There is nothing to save yet. Correct the sheet marked in red."
    )
    open_example(page, "bob-and-randy")
    page.get_by_text("More: name").first.click()
    page.get_by_label("Health left").first.fill("99")
    expect(page.locator(".faulty")).to_have_text("Health left99 is more than its full health of 14.")
    expect(page.locator("#verdict")).to_contain_text("Bob: Health left: 99")


def test_a_pasted_party_becomes_cards_and_one_click_settles_a_bestiary(page):
    box(page, 0).fill("Ann: Nurse (1)\nBo: Thief (1)\nSidekick: Mule (1)\nQuesting Dice: 2")
    expect(headings(page)).to_have_text(["Ann", "Bo", "Robot"])
    box(page, 2).fill("Rat (1)\nBat (1)")
    expect(card(page, "Rat")).to_contain_text("was read as one more cliché")
    press(page, "A fighter on each line")
    press(page, "Bring in the sidekick Mule")
    page.get_by_label("On its quest").check()
    expect(headings(page)).to_have_text(["Ann", "Bo", "Mule", "Rat", "Bat"])
    assert [fighter.get("on_quest") for fighter in saved(page)["fighters"]] == [None, True, None, None, None]


def test_by_the_book_sets_all_out_aside_until_it_is_unticked(page):
    page.get_by_label("Going all-out").select_option(label="Always")
    page.get_by_label("By the book").check()
    expect(page.get_by_label("Going all-out")).to_be_disabled()
    assert saved(page)["rules"]["all_out"] == "never"
    page.get_by_label("By the book").uncheck()
    assert saved(page)["rules"]["all_out"] == "always"


def test_a_party_with_gear_is_built_saved_and_advised_on_the_command_line(page, tmp_path):
    press(page, "Add an ally")
    expect(page.locator("#verdict")).to_contain_text("Paste a sheet for each fighter")
    paste(page, "Catman: Hero (2)", "Pim: Burglar (2)")
    tick(page, "Hero (2)", "lost its tools").check()
    page.get_by_label("Combat").select_option(index=1)
    press(page, "Add a weapon")
    press(page, "Add a healing item")
    for each in page.locator(".card").all():  # little health, so that the fight is quick to solve
        each.locator("summary").click()
        each.get_by_label("Full health").fill("2")
    page.get_by_label("Bonus dice: Burglar").fill("1")
    tick(page, "Burglar (2)", "fast").check()
    (file := tmp_path / "saved.json").write_text(json.dumps(scenario := saved(page)))
    catman, _, pim = scenario["fighters"]
    assert (catman["weapons"][0]["name"], len(catman["items"]), catman["without_tools"]) == ("sword", 1, ["Hero"])
    assert (pim["fast"], pim["bonus_dice"]) == (["Burglar"], {"Burglar": 1})
    done = subprocess.run([*RISUS, "advise", "--scenario", file], capture_output=True, text=True)
    expect(page.locator("#verdict .badge")).to_have_text("Exact", timeout=60_000)
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, page.inner_text(".headline"))


def test_a_loaded_file_has_a_control_for_every_rule_and_is_saved_whole(page, tmp_path):
    (given := tmp_path / "given.json").write_text(json.dumps(EVERY_FIELD, ensure_ascii=False), encoding="utf-16")
    page.set_input_files("#file", given)
    expect(page.get_by_role("alert")).to_contain_text("Loaded given.json")
    settle(page)
    expect(page.locator("#verdict")).to_contain_text("Estimated")
    expect(page.locator("#verdict")).not_to_contain_text("play their best")
    for key in OPTIONS:
        expect(page.locator(f"[data-key=rule-{key}]")).to_have_count(1)
    assert saved(page) == load_scenario(EVERY_FIELD).to_dict()


def test_a_character_sheet_in_a_file_is_taken_as_a_sheet(page, tmp_path):
    (file := tmp_path / "ann.txt").write_text("Name: Ann\r\nClichés: Nurse (3)\r\n", encoding="cp1252")
    page.set_input_files("#file", file)
    expect(headings(page)).to_have_text(["Catman", "Ann", "Robot"])


def test_a_long_list_of_options_is_short_until_searched(page):
    open_example(page, "starting-characters")
    expect(page.locator("#advice .option")).to_have_count(6)
    press(page, "Show all 36")
    page.keyboard.type("harbour pumping 3")
    expect(page.locator("#advice .option")).to_have_count(4)


def test_the_gm_says_who_teams_up_who_is_a_team_already_and_whether_there_are_brevet_dice(page):
    paste(page, "Ann: Poet (1), Knight (4)", "Rats (2) x3")
    add(page, 0, "Bo: Page (3)")
    advice, foes = page.locator("#setup"), page.get_by_role("region", name="The other side")
    expect(advice).to_contain_text("Foes: fighting apart, since the rulebook keeps teams for player characters.")
    foes.get_by_label("Teaming up").select_option("Always")
    settle(page)
    expect(advice).to_contain_text("Foes: they team up whenever they can.")

    page.get_by_label("They are a team already").first.check()
    settle(page)
    expect(advice).to_contain_text("Heroes: a team already, led by Ann. Ann brings Knight and Bo brings Page.")
    card(page, "Bo").get_by_label("Leads the team").check()
    settle(page)
    fight = saved(page)
    assert fight["teams"] == {"Foes": "always"}
    assert [fighter.get("leads") for fighter in fight["fighters"] if fighter["side"] == "Heroes"] == [None, True]

    page.get_by_label("They are a team already").first.uncheck()
    tick(page, "Page", "unusable").check()
    settle(page)
    expect(card(page, "Bo")).to_contain_text('tick "Brevet dice"')
    page.get_by_label("Brevet dice", exact=True).check()
    settle(page)
    expect(advice).to_contain_text("A (2) is on loan to Bo.")
