"""Running a fight: nothing moves unless the GM means it to, and nothing is lost."""

import re

from playwright.sync_api import expect

from .steps import add, card, enter_dice, open_example, paste, press, run_fight, saved, settle


def story(page):
    return page.locator("#log li:not(.note)")


def test_a_whole_fight_with_real_dice_an_undo_a_reload_and_a_review(page):
    run_fight(page)
    press(page, "attack with")
    enter_dice(page, "6", "1, 2, 3")
    expect(page.locator("#turn form")).to_contain_text("Catman rolls 4 dice, but 1 was given.")
    enter_dice(page, "6666", "1, 2, 3")
    expect(page.locator("#standing")).to_contain_text("Infernal Device (2)")
    expect(page.locator("#turn")).to_contain_text("Chances to win for Robot")
    expect(page.locator("#chart circle")).to_have_count(3)

    before = page.inner_text("#fight")
    page.reload()
    page.wait_for_selector("#fight")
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
    run_fight(playing)
    stale = open_tab()
    press(playing, "attack with")
    press(playing, "Roll the dice")
    press(stale, "Sheets and advice")
    paste(stale, "Someone Else (2)")
    stale.reload()
    press(stale, "The fight")
    expect(story(stale)).to_have_count(0)
    expect(story(open_tab())).to_have_count(2)


def test_a_double_click_or_a_second_enter_after_undo_makes_no_second_move(page):
    run_fight(page)
    page.get_by_role("button", name="attack with").click()
    settle(page)
    page.get_by_role("button", name="Roll the dice").dispatch_event("click", {"detail": 2})
    settle(page)
    expect(story(page)).to_have_count(1)
    page.get_by_role("button", name="Undo").focus()
    for _ in range(3):
        page.keyboard.press("Enter")
        settle(page)
        expect(story(page)).to_have_count(0)


def test_choosing_who_plays_moves_nobody_and_keeps_half_typed_dice(page):
    run_fight(page)
    played_by = page.get_by_label("Played by").first
    played_by.focus()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("button", name="Let the NPC play on")).to_be_visible()
    expect(played_by).to_be_focused()
    expect(story(page)).to_have_count(0)
    press(page, "attack with")
    page.get_by_label("Catman: 4d6").fill("6 5")
    played_by.select_option("")
    expect(page.get_by_label("Catman: 4d6")).to_have_value("6 5")


def test_initiative_and_damage_take_the_faces_of_real_dice(page):
    open_example(page, "bob-and-randy")
    run_fight(page)
    enter_dice(page, "4", "4")
    expect(page.locator("#latest")).to_contain_text("Bob and Randy roll again")
    enter_dice(page, "2", "5")
    press(page, "attack with")
    enter_dice(page, "666", "1111")
    expect(page.locator("#turn form")).to_contain_text("1d6-3")
    enter_dice(page, "3")
    expect(page.locator("#latest")).to_contain_text("0 damage from bare hands (1d6-3, showing 3)")


def test_a_team_fight_shows_its_state_and_the_party_is_kept_with_its_wounds(page):
    paste(page, "Ann: Knight (4), Poet (1)", "Rat: Pest (1)")
    add(page, 0, "Bo: Page (3)")
    run_fight(page)
    for move in ("team up", "bring Knight", "attack Rat"):
        press(page, move)
    enter_dice(page, "1111", "6")
    expect(page.get_by_role("button", name="have Bo volunteer")).to_contain_text("Costs double, 2 dice. Doubles")
    press(page, "have Bo volunteer")
    expect(page.locator("#standing")).to_contain_text("team leader with Knight · a doubled pool is waiting")
    expect(page.get_by_role("button", name="disband")).to_contain_text("Bo is out")
    for move in ("stay together", "attack Ann's team"):
        press(page, move)
    enter_dice(page, "6", "1111")
    for move in ("assign the loss to Ann", "stay together", "attack Rat"):
        press(page, move)
    expect(page.locator("#turn form")).to_contain_text("Knight (3), doubled by a volunteer.")
    enter_dice(page, "666666", "1")
    press(page, "Keep the party")
    press(page, "Undo", page.locator("#editor"))
    press(page, "The fight")
    press(page, "Keep the party")
    expect(card(page, "Bo")).to_contain_text("wounded: 1 die left")
    assert [fighter.get("dice") for fighter in saved(page)["fighters"]] == [{"Knight": 3}, None, {"Page": 1}]
    press(page, "Heal all wounds")
    expect(page.locator("#sides")).not_to_contain_text("wounded")


def test_a_later_foe_of_a_gauntlet_is_shown_waiting_and_not_at_zero_dice(page):
    open_example(page, "gauntlet")
    run_fight(page)
    expect(page.locator("#standing .out")).to_have_text(["Press Gang waiting for fight 2", "Bosun waiting for fight 3"])


def test_asking_for_the_fight_while_the_page_is_starting_breaks_nothing(page):
    run_fight(page)
    held = []
    page.route("**/api/start", lambda route: held.append(route), times=1)
    page.reload()
    with page.expect_response("**/api/fight") as answer:
        page.locator("#show-fight").click()
    answer.value.finished()
    page.evaluate("new Promise(requestAnimationFrame)")
    held[0].continue_()
    expect(page.locator("#turn button").first).to_be_focused()
