"""Running a fight: nothing moves unless the GM means it to, and nothing is lost."""

import re

import pytest
from playwright.sync_api import expect

from support import FOUR

from .steps import (
    chips,
    choose,
    enter_dice,
    member,
    names,
    open_example,
    open_more,
    paste,
    press,
    run_by_hand,
    settle,
    story,
    unfold,
)


def test_a_whole_fight_with_real_dice_an_undo_a_reload_and_a_review(page):
    run_by_hand(page)
    choose(page, "attack with")
    enter_dice(page, "6", "1, 2, 3")
    expect(page.locator("#turn form")).to_contain_text("Catman rolls 4 dice, but 1 was given.")
    enter_dice(page, "6666", "1, 2, 3")
    expect(page.locator("#standing")).to_contain_text("Infernal Device (2)")
    expect(page.locator("#chart circle")).to_have_count(3)

    before = page.inner_text("#fight")
    page.reload()
    settle(page)
    assert page.inner_text("#fight") == before

    press(page, "Undo")
    expect(page.locator("#standing")).to_contain_text("Infernal Device (3)")
    page.get_by_label("Played by").nth(1).select_option("expert")
    press(page, "Roll the dice")
    for _ in range(30):  # by keyboard alone from here
        if page.locator("#review").count():
            break
        page.keyboard.press("Enter")
        settle(page)
    expect(page.locator("#prompt")).to_have_text(re.compile("Victory for|Both sides fall"))
    expect(page.locator("#review tr").first).to_have_text("At the start, with best play71.4")


def test_a_stale_tab_does_not_overwrite_the_fight(open_tab):
    playing = open_tab()
    run_by_hand(playing)
    stale = open_tab()
    choose(playing, "attack with")
    press(playing, "Roll the dice")
    press(stale, "Prepare")
    paste(stale, party="Someone Else (2)")
    stale.reload()
    press(stale, "The fight")
    stale.wait_for_selector("#fight")
    expect(story(stale)).to_have_count(0)
    newest = open_tab()
    press(newest, "The fight")
    expect(story(newest)).to_have_count(2)


@pytest.mark.parametrize("button", ["The fight", "Run this fight"])
def test_a_click_counts_while_the_stored_fight_is_still_being_fetched(page, button):
    run_by_hand(page)
    press(page, "Prepare")
    held = []
    page.route("**/api/fight", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/fight"):
        page.reload()
    page.get_by_role("button", name=button).click()
    settle(page)
    held[0].continue_()
    expect(page.locator("#fight")).to_be_visible()


def test_a_double_click_or_a_second_enter_after_undo_makes_no_second_move(page):
    run_by_hand(page)
    choose(page, "attack with")
    page.get_by_role("button", name="Roll the dice").dispatch_event("click", {"detail": 2})
    settle(page)
    expect(story(page)).to_have_count(1)
    page.get_by_role("button", name="Undo").focus()
    for _ in range(3):
        page.keyboard.press("Enter")
        settle(page)
        expect(story(page)).to_have_count(0)


def test_choosing_who_plays_moves_nobody_and_keeps_half_typed_dice(page):
    run_by_hand(page)
    played_by = page.get_by_label("Played by").first
    played_by.focus()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("button", name="Let the NPC play on")).to_be_visible()
    expect(played_by).to_be_focused()
    expect(story(page)).to_have_count(0)
    choose(page, "attack with")
    page.get_by_label("Catman: 4d6").fill("6 5")
    played_by.select_option("")
    expect(page.get_by_label("Catman: 4d6")).to_have_value("6 5")


def test_initiative_and_damage_take_the_faces_of_real_dice(page):
    open_example(page, "bob-and-randy")
    run_by_hand(page)
    enter_dice(page, "4", "4")
    expect(page.locator("#latest")).to_contain_text("Bob and Randy roll again")
    enter_dice(page, "2", "5")
    choose(page, "attack with")
    enter_dice(page, "666", "1111")
    expect(page.locator("#turn form")).to_contain_text("1d6-3")
    enter_dice(page, "3")
    expect(page.locator("#latest")).to_contain_text("0 damage from bare hands (1d6-3, showing 3)")


def test_a_team_fight_shows_its_state_and_leaves_its_wounds_on_the_party(page):
    paste(page, party="Ann: Knight (4), Poet (1)\nBo: Page (3)", foes="Rat: Pest (1)")
    run_by_hand(page)
    page.get_by_label("Ask me each choice of a team").check()
    for move in ("team up", "bring Knight", "attack Rat"):
        choose(page, move)
    enter_dice(page, "1111", "6")
    expect(page.locator(".move", has_text="have Bo volunteer")).to_contain_text("Costs double, 2 dice. Doubles")
    choose(page, "have Bo volunteer")
    expect(page.locator("#standing")).to_contain_text("team leader with Knight · a doubled pool is waiting")
    expect(page.locator(".move", has_text="disband")).to_contain_text("Bo is out")
    page.get_by_label("Ask me each choice of a team").uncheck()
    for move in ("stay together", "attack Ann's team"):
        choose(page, move)
    enter_dice(page, "6", "1111")
    for move in ("assign the loss to Ann", "attack Rat"):
        choose(page, move)
    expect(page.locator("#turn form")).to_contain_text("Knight (3), doubled by a volunteer.")
    enter_dice(page, "666666", "1")

    def party_now():
        press(page, "Prepare")
        shown = page.locator("#party .chip").all_inner_texts()
        press(page, "The fight")
        return shown

    wounded, whole = ["Knight (3/4)", "Poet (1)", "Page (1/3)"], ["Knight (4)", "Poet (1)", "Page (3)"]
    assert party_now() == wounded
    press(page, "Take them back")
    assert party_now() == whole
    press(page, "Put the wounds on the party")
    assert party_now() == wounded
    press(page, "Undo")
    assert party_now() == whole


def lose_a_duel(page):
    run_by_hand(page)
    choose(page, "attack with")
    enter_dice(page, "1", "666")
    press(page, "Prepare")


def test_one_who_has_fallen_is_healed_and_fights_again(page):
    paste(page, party="Pip: Poet (1)")
    lose_a_duel(page)
    expect(member(page, "Pip")).to_contain_text("has fallen")
    press(page, "Heal all wounds")
    expect(page.locator(".headline")).to_contain_text("Pip, ")


def test_running_a_fight_again_keeps_its_wounds_and_its_story(page):
    paste(page, party="Ann: Knight (2)", foes="Rat (1)")
    run_by_hand(page)
    for faces in (("11", "6"), ("1", "6")):
        choose(page, "attack with")
        enter_dice(page, *faces)
    press(page, "Prepare")
    press(page, "Run it again")
    expect(page.locator("#standing")).to_contain_text("Knight (1)")
    press(page, "Prepare")
    unfold(page, "What happened")
    expect(page.locator("#encounter")).to_contain_text("Victory for Ann")


def test_nobody_who_arrives_in_mid_fight_gets_a_second_place_in_the_party(page):
    paste(page, party="Ann: Knight (4)\nBo: Page (3)", foes="Rat (1)")
    open_more(page, "Bo").get_by_label("Sits out").check()
    run_by_hand(page)
    unfold(page, "Change the fight")
    page.get_by_label("On the side of").select_option(label="Ann")
    page.get_by_label("Someone arrives").fill("Bo: Page (2/3)\nCy: Guard (2)")
    press(page, "Add to the fight")
    for name in ("Cy", "Rat"):
        page.locator("#corrections").get_by_label("Fighter").select_option(label=name)
        press(page, f"Remove {name}")
    press(page, "Prepare")
    assert names(page, "party") == ["Ann", "Bo"]
    expect(chips(page, "Bo")).to_have_text(["Page (2/3)"])


def test_a_typed_correction_outlasts_other_controls_and_the_coming_of_the_odds(page):
    run_by_hand(page)
    held = []
    page.route("**/api/odds", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/odds"):
        page.locator("#turn .move").first.click()
    unfold(page, "Change the fight")
    panel = page.locator("#corrections")
    panel.get_by_label("Super Hero").fill("2")
    for name in ("Robot", "Catman"):
        panel.get_by_label("Fighter").select_option(label=name)
    page.get_by_label("Played by").last.select_option("novice")
    held[0].continue_()
    settle(page)
    expect(panel.get_by_label("Super Hero")).to_have_value("2")


def test_a_move_waits_for_no_odds_and_does_not_shift_when_they_come(page):
    held = []
    page.route("**/api/odds", lambda route: held.append(route))
    with page.expect_request("**/api/odds"):
        page.get_by_role("button", name="Run this fight").click()
    move = page.locator("#turn .move").last
    place = move.bounding_box()
    page.mouse.move(place["x"] + 20, place["y"] + place["height"] - 3)
    page.mouse.down()
    held[0].continue_()
    expect(move).to_contain_text("55.3%")
    assert move.bounding_box() == place
    page.mouse.up()
    expect(story(page).last).to_contain_text("go all-out")  # though its odds are held up again


def test_the_best_move_can_be_asked_for_before_it_is_known(page):
    held = []
    page.route("**/api/odds", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/odds"):
        page.get_by_role("button", name="Run this fight").click()
    page.keyboard.press("Enter")
    held[0].continue_()
    expect(story(page).last).to_contain_text("Catman: attack with")


def test_running_a_fight_withdraws_the_advice_that_it_hides(page):
    withdrawn = []
    page.route("**/api/estimate", lambda route: None)
    page.on("requestfailed", lambda request: withdrawn.append(request.url.rpartition("/")[2]))
    with page.expect_request("**/api/estimate"):
        page.locator("#foes textarea").press_sequentially("Ogre (4)\n")
    press(page, "Run this fight")
    page.wait_for_selector("#fight")
    settle(page)
    assert "estimate" in withdrawn


def test_an_easy_fight_takes_few_clicks(page):
    paste(page, party=FOUR, foes="Goblins (2) x4")
    press(page, "Run this fight")
    page.wait_for_selector("#fight")
    for _ in range(14):
        if not page.locator("#review").count():
            press(page, "Best move")
    expect(page.locator("#prompt")).to_have_text("Victory for Heroes")


def test_one_click_plays_an_encounter_out_and_then_come_the_rest_and_the_next(page):
    open_example(page, "drowned-bell")
    for following in ("The harbour master", "Across the mudflats"):
        page.get_by_role("button", name="Play it out").click()
        press(page, f"go on to {following}")
        expect(page.get_by_label("Name of the encounter")).to_have_value(following)
    press(page, "Roll the check")
    expect(page.locator("#notice")).to_contain_text("The check is")
    press(page, "No rest, and go on to Crabs")
    expect(page.locator("#encounters .figure").first).to_have_text("played")
    expect(page.locator("#forecast")).to_contain_text("all 4 fights")
    assert names(page, "party")[-1] == "Wren"


def test_wounds_go_on_once_and_come_off_without_what_the_gm_has_changed_since(page):
    paste(page, party="Ada: Axe (2), Sailor (3)", foes="Rat (1)")
    run_by_hand(page)
    press(page, "Prepare")
    paste(page, party="Ada: Axe (2), Sailor (1/3)")
    press(page, "The fight")
    for move, faces in (
        ("attack with Sailor", ("111", "6")),
        ("attack with Rat", None),
        ("defend with Axe", ("1", "66")),
    ):
        choose(page, move)
        if faces:
            enter_dice(page, *faces)
    for _ in range(2):
        press(page, "Take them back")
        press(page, "Put the wounds on the party")
    press(page, "Prepare")
    expect(chips(page, "Ada")).to_have_text(["Axe (2)", "Sailor (0/3)"])
    open_more(page, "Ada").get_by_label("Lucky Shots").fill("3")
    press(page, "The fight")
    press(page, "Take them back")
    press(page, "Prepare")
    expect(chips(page, "Ada")).to_have_text(["Axe (2)", "Sailor (1/3)"])
    expect(member(page, "Ada")).to_contain_text("3 Lucky Shots")


def test_after_a_rest_the_fight_can_no_longer_be_taken_back(page):
    page.get_by_role("button", name="Play it out").click()
    press(page, "Take a full rest")
    press(page, "The fight")
    expect(page.get_by_role("button", name=re.compile("Take them back|Start again"))).to_have_count(0)
