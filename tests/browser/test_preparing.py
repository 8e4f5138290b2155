"""Preparing an adventure, with real keys and real pastes: nothing is lost, doubled or swapped."""

import json
import random
import subprocess

import pytest
from playwright.sync_api import expect

from any_rules import OPTIONS
from risus_gym import advise, forecast_adventure, load_adventure
from web_support import EVERY_FIELD

from .steps import (
    RISUS,
    box,
    chips,
    member,
    names,
    open_chip,
    open_example,
    open_more,
    paste,
    paste_in,
    press,
    retype,
    saved,
    saved_file,
    settle,
    unfold,
)

pytestmark = pytest.mark.slow


def test_two_pasted_sheets_take_the_examples_place_and_give_advice(page):
    expect(page.locator(".headline")).to_contain_text("Catman, attack")
    sheets = ["Name: Grolfnar\nClichés: Viking (4), Poet (3)", "Troll: Bridge Lurker (5)"]
    paste(page, party=sheets[0], foes=sheets[1])
    expect(page.locator("#foes .report")).to_contain_text("Added Troll: Bridge Lurker (5).")
    open_chip(page, "Poet").get_by_label("inappropriate").check()
    settle(page)
    advice = advise({"fighters": [{"cliches": sheets[0], "inappropriate": ["Poet"]}, {"cliches": sheets[1]}]})
    expect(page.locator(".headline")).to_have_text(advice.headline)
    expect(page.locator("#verdict .why")).to_have_text(advice.why)
    page.locator("#advice summary").first.click()
    expect(page.locator(".outcomes")).to_contain_text("Troll loses")


def test_an_example_that_has_been_edited_is_the_gms_own(page):
    retype(member(page, "Catman").get_by_label("Name"), "M")
    box(page, "party").press_sequentially("Bo: Page (3)\n")
    expect(page.locator("#party .member")).to_have_count(2)


def test_ctrl_z_takes_back_a_whole_second_paste(page):
    paste(page, party="Ann: Knight (4)\nBo: Page (3)")
    paste(page, party="Ann: Knight (5)\nBo: Page (4)")
    expect(page.locator("#party .chip")).to_have_text(["Knight (5)", "Page (4)"])
    page.keyboard.press("Control+z")
    expect(page.locator("#party .chip")).to_have_text(["Knight (4)", "Page (3)"])
    expect(box(page, "party")).to_have_value("")


def test_a_tick_and_a_wound_stay_with_a_cliche_that_is_renamed(page):
    paste(page, foes="Goblin (3)")
    controls = open_chip(page, "Goblin")
    controls.get_by_label("inappropriate").check()
    retype(controls.get_by_label("Dice left"), "2")
    controls.get_by_label("Cliché").press("End")
    page.keyboard.type(" Chief", delay=100)
    (foe,) = saved(page)["encounters"][0]["foes"]
    assert (foe["inappropriate"], foe["dice"]) == (["Goblin Chief"], {"Goblin Chief": 2})


@pytest.mark.parametrize(("text", "shown"), [("Knight (1/4)", "Knight (1/4)"), ("Knight (5)", "Knight (5)")])
@pytest.mark.parametrize("onto_the_name", [False, True])
def test_after_healing_a_paste_gives_just_its_own_wounds(page, text, shown, onto_the_name):
    paste(page, party="Ann: Knight (2/4)")
    press(page, "Heal all wounds")
    if onto_the_name:
        paste_in(page, member(page, "Ann").get_by_label("Name"), text)
    else:
        paste(page, party=f"Ann: {text}")
    expect(page.locator("#party .chip")).to_have_text([shown])
    assert names(page, "party") == ["Ann"]


def test_a_party_with_a_head_count_can_be_pasted_twice(page):
    for _ in range(2):
        paste(page, party="Ann: Knight (4)\nHirelings (2) x2")
    assert names(page, "party") == ["Ann", "Hirelings 1", "Hirelings 2"]


def test_too_many_dice_left_is_what_every_answer_says(page):
    retype(open_chip(page, "Super Hero").get_by_label("Dice left"), "9")
    for part in (member(page, "Catman"), page.locator("#forecast"), page.locator("#verdict")):
        expect(part).to_contain_text("has from 0 to 4 dice left")
    expect(page.get_by_role("button", name="Run this fight")).to_be_disabled()


def test_text_that_cannot_be_read_stays_in_its_box_with_the_cause(page):
    paste(page, party="just some words")
    expect(page.locator("#party .error")).to_be_visible()
    page.reload()
    expect(box(page, "party")).to_have_value("just some words")
    assert names(page, "party") == ["Catman"]


def test_one_click_settles_a_bestiary_and_another_brings_in_a_sidekick(page):
    paste(page, party="Ann: Nurse (1)\nBo: Thief (1)\nSidekick: Mule (1)\nQuesting Dice: 2", foes="Rat (1)\nBat (1)")
    press(page, "A fighter on each line")
    expect(page.locator("#foes .member")).to_have_count(2)
    open_more(page, "Bo").get_by_label("On its quest").check()
    press(page, "Bring in the sidekick Mule")
    assert names(page, "party") == ["Ann", "Bo", "Mule"]
    assert [fighter.get("on_quest") for fighter in saved(page)["party"]] == [None, True, None]


def test_undo_goes_back_one_change_at_a_time_even_after_a_double_click_and_a_reload(page):
    paste(page, party="Mine: Juggler (3)")
    page.select_option("#examples", "gauntlet")
    page.get_by_role("button", name="Open that example").dblclick()
    paste(page, party="Later: Work (2)")
    page.reload()
    press(page, "Undo")
    expect(page.locator("#party .member")).to_have_count(1)
    page.keyboard.press("Control+z")
    expect(member(page, "Mine")).to_be_visible()
    for _ in range(2):
        press(page, "Redo")
    expect(member(page, "Later")).to_be_visible()


@pytest.mark.parametrize("seed", range(2))
def test_after_random_edits_the_advice_is_for_the_fight_shown(page, seed):
    rng, fresh = random.Random(seed), (f"{stem}{end}" for end in "aeiou" for stem in ("Mar", "Tod", "Kip", "Zub"))
    crafts = iter(("Smith", "Bard", "Monk", "Thief", "Cook", "Witch", "Judge", "Pilot", "Clown", "Diver", "Guard"))

    def pasted(side):
        fighter = {"name": next(fresh), "craft": next(crafts), "dice": rng.randint(1, 2), "odd": False}
        paste(page, **{("party", "foes")[side]: "{name}: {craft} ({dice})".format(**fighter)})
        return fighter

    sides, first = [[pasted(0)], [pasted(1)]], None
    for edit in rng.sample(["add", "add", "remove", "rename", "retrain", "reorder", "reload", "tick", "first"] * 2, 18):
        page.reload()  # which also closes whatever is open
        own = sides[side := rng.randrange(2)]
        fighter = own[place := rng.randrange(len(own))]
        if edit == "add" and len(sides[0] + sides[1]) < 4:
            own.append(pasted(side))
        elif edit == "remove" and len(own) > 1:
            own.remove(fighter)
            press(page, "Remove", open_more(page, fighter["name"]))
        elif edit == "rename":
            member(page, fighter["name"]).get_by_label("Name").fill(name := next(fresh))
            fighter["name"] = name
        elif edit == "retrain":
            open_chip(page, fighter["craft"]).get_by_label("Cliché").fill(craft := next(crafts))
            fighter["craft"] = craft
        elif edit == "reorder" and place:
            own.insert(place - 1, own.pop(place))
            press(page, "Move up", open_more(page, fighter["name"]))
        elif edit == "tick":
            fighter["odd"] = not fighter["odd"]
            open_chip(page, fighter["craft"]).get_by_label("inappropriate").click()
        elif edit == "first":
            first = fighter
            unfold(page, "Who starts")
            page.get_by_label("Who goes first").select_option(label=fighter["name"])
        settle(page)
        fighters = [
            {
                "side": title,
                "cliches": "{name}: {craft} ({dice})".format(**each),
                "inappropriate": [each["craft"]] * each["odd"],
            }
            for title, members in zip(("Heroes", "Foes"), sides, strict=True)
            for each in members
        ]
        advice = advise({"fighters": fighters, "first": first["name"] if first in sides[0] + sides[1] else None})
        expect(page.locator(".headline")).to_have_text(advice.headline)


def test_encounters_are_added_copied_reordered_and_removed_each_with_its_own_ticks(page):
    paste(page, party="Ann: Knight (4), Cook (2)", foes="Rat (2)")
    open_chip(page, "Cook").get_by_label("inappropriate").check()
    press(page, "Copy this encounter")
    page.locator(".controls").get_by_label("inappropriate").uncheck()
    retype(open_chip(page, "Rat").get_by_label("Rating"), "3")
    press(page, "Add an encounter")
    page.keyboard.type("Ogre (5)\n")
    expect(page.locator("#encounters li").last).to_contain_text("3. Ogre")
    press(page, "Earlier")
    found = saved(page)["encounters"]
    assert [(each["foes"][0]["cliches"][0]["dice"], each.get("inappropriate")) for each in found] == [
        (2, ["Cook"]),
        (5, None),
        (3, None),
    ]
    wins = [f"{encounter.win:.0%} win" for encounter in forecast_adventure(saved(page)).encounters]
    expect(page.locator("#encounters .figure")).to_have_text(wins)
    press(page, "Remove this encounter")
    expect(page.locator("#encounters li")).to_have_count(2)


def test_save_and_load_keep_head_counts_those_who_sit_out_and_the_book(page, tmp_path):
    paste(page, party="Ann: Knight (4)\nBo: Page (3)", foes="Bandits (2) x2")
    open_more(page, "Bo").get_by_label("Sits out").check()
    page.locator("#rules").get_by_label("Going all-out").select_option(label="Always")
    page.get_by_label("By the book").check()
    expect(page.get_by_label("Going all-out").last).to_be_disabled()
    (file := tmp_path / "saved.json").write_text(json.dumps(saved_file(page)))
    assert load_adventure(file).rules.all_out == "never"
    open_example(page, "catman")
    page.set_input_files("#file", file)
    expect(member(page, "Bo")).to_contain_text("sits out")
    expect(member(page, "Bandits")).to_contain_text("×2")
    page.get_by_label("By the book").uncheck()
    assert saved(page)["rules"]["all_out"] == "always"


def test_a_party_with_gear_is_built_saved_and_advised_on_the_command_line(page, tmp_path):
    paste(page, party="Catman: Hero (2)\nPim: Burglar (2)", foes="Robot (3)")
    page.get_by_label("Combat").select_option(index=1)
    open_chip(page, "Hero").get_by_label("lost its tools").check()
    open_chip(page, "Burglar").get_by_label("fast").check()
    page.get_by_label("Bonus dice").fill("1")
    for name in ("Robot", "Pim", "Catman"):  # little health, so that the fight is quick to solve
        open_more(page, name).get_by_label("Full health").fill("2")
    press(page, "Add a weapon")
    press(page, "Add a healing item")
    (file := tmp_path / "saved.json").write_text(json.dumps(adventure := saved_file(page)))
    catman, pim = adventure["party"]
    assert (catman["weapons"][0]["name"], len(catman["items"]), catman["without_tools"]) == ("sword", 1, ["Hero"])
    assert (pim["fast"], pim["bonus_dice"]) == (["Burglar"], {"Burglar": 1})
    done = subprocess.run([*RISUS, "advise", "--adventure", file], capture_output=True, text=True)
    expect(page.locator("#verdict .badge")).to_have_text("Exact", timeout=60_000)
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, page.inner_text(".headline"))


def test_a_loaded_scenario_has_a_control_for_every_rule_and_an_encounter_for_each_fight(page, tmp_path):
    (given := tmp_path / "given.json").write_text(json.dumps(EVERY_FIELD, ensure_ascii=False), encoding="utf-16")
    page.set_input_files("#file", given)
    expect(page.locator("#notice")).to_contain_text("Loaded given.json")
    settle(page)
    expect(page.locator("#encounters li")).to_have_count(2)
    for key in OPTIONS:
        expect(page.locator(f"[data-key=rule-{key}]")).to_have_count(1)
    assert saved(page)["rules"] == EVERY_FIELD["rules"]


def test_a_character_sheet_in_a_file_is_taken_as_a_paste(page, tmp_path):
    (file := tmp_path / "ann.txt").write_text("Name: Ann\r\nClichés: Nurse (3)\r\n", encoding="cp1252")
    page.set_input_files("#file", file)
    expect(chips(page, "Ann")).to_have_text(["Nurse (3)"])


def test_a_long_list_of_options_is_short_until_searched(page):
    open_example(page, "starting-characters")
    expect(page.locator("#advice .option")).to_have_count(6)
    press(page, "Show all 36")
    page.keyboard.type("harbour pumping 3")
    expect(page.locator("#advice .option")).to_have_count(4)


def test_the_gm_says_who_teams_up_who_is_a_team_already_and_whether_there_are_brevet_dice(page):
    paste(page, party="Ann: Poet (1), Knight (4)\nBo: Page (3)", foes="Rats (2) x3")
    advice = page.locator("#advice-panel")
    expect(advice).to_contain_text("Foes: fighting apart, since the rulebook keeps teams for player characters.")
    unfold(page, "Who starts")
    page.get_by_label("Teaming up: the foes").select_option("Always")
    page.get_by_label("A team already: your side").check()
    settle(page)
    expect(advice).to_contain_text("Foes: they team up whenever they can.")
    expect(advice).to_contain_text("Heroes: a team already, led by Ann. Ann brings Knight and Bo brings Page.")
    open_more(page, "Bo").get_by_label("Leads the team").check()
    assert [fighter.get("leads") for fighter in saved(page)["party"]] == [None, True]

    page.get_by_label("A team already: your side").uncheck()
    open_chip(page, "Page").get_by_label("unusable").check()
    page.locator("#rules").get_by_label("Brevet dice").check()
    settle(page)
    expect(advice).to_contain_text("A (2) is on loan to Bo.")


def test_a_full_storage_is_announced_and_the_file_is_offered(page):
    page.evaluate(
        """() => {
            for (const place of [localStorage, sessionStorage])
                for (let size = 2 ** 22, i = 0; size >= 1; i++)
                    try { place.setItem(`filler ${i}`, "x".repeat(size)); } catch { size /= 2; }
        }"""
    )
    paste(page, party="Ann: Knight (4)")
    expect(page.locator("#at-risk")).to_contain_text("will be lost")
    with page.expect_download():
        press(page, "Save it to a file")
    page.evaluate("localStorage.clear(), sessionStorage.clear()")
    paste(page, party="Bo: Page (3)")
    expect(page.locator("#at-risk")).to_be_empty()
