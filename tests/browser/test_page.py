"""The page as a whole: layout, accessibility, waiting, and preparing a fight."""

import re

import pytest
from playwright.sync_api import expect

from support import FOUR

from .steps import (
    INDEX_CARD,
    LAPTOP,
    PATIENCE_MS,
    PHONE,
    box,
    chips,
    choose,
    enter_dice,
    member,
    open_chip,
    open_example,
    open_more,
    page_sizes,
    paste,
    paste_in,
    press,
    retype,
    run_by_hand,
    settle,
    unfold,
)

pytestmark = pytest.mark.slow


def unfold_all(page):
    page.evaluate("document.querySelectorAll('#setup details').forEach((fold) => (fold.open = true))")
    settle(page)


def test_markup_in_a_name_is_shown_as_text(page):
    name = "<script>window.ran = 1</script><img src=x>"
    paste(page, party="Hero (4)", foes="<script>window.ran=1</script>: Robot (3)")
    member(page, "Hero").get_by_label("Name").fill(name)
    expect(page.locator(".headline")).to_contain_text(name)
    run_by_hand(page)
    choose(page, "attack with")
    for part in ("#prompt", "#standing", "#log", "#turn"):
        expect(page.locator(part)).to_contain_text(name)
    assert page.locator("main script, main img").count() == 0
    assert page.evaluate("window.ran") is None


def test_nothing_scrolls_sideways_at_phone_width(page):
    def overflow():
        return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")

    page.set_viewport_size({"width": 320, "height": 640})
    open_example(page, "bob-and-randy")
    paste_in(page, member(page, "Bob").get_by_label("Name"), f"{'W' * 60}: {'M' * 60} (4)")
    open_more(page, "W" * 60)
    unfold_all(page)
    expect(page.locator(".headline")).to_contain_text("W" * 60)
    assert overflow() == 0
    run_by_hand(page)
    for _ in range(4):
        assert overflow() == 0
        page.keyboard.press("Enter")
        settle(page)


def test_on_a_phone_the_chance_to_win_is_always_in_sight_and_never_for_someone_who_is_gone(page):
    page.set_viewport_size(PHONE)
    bar = page.locator("#answer-bar")
    expect(box(page, "foes")).to_be_in_viewport(ratio=1)
    expect(bar).to_be_in_viewport(ratio=1)
    expect(bar).to_contain_text("71% to win")
    held = []
    page.route(re.compile("api/(estimate|forecast)"), lambda route: held.append(route))
    paste_in(page, box(page, "party"), "Ann: Knight (4)")
    expect(member(page, "Ann")).to_be_visible()
    assert "Catman" not in bar.inner_text()
    page.unroute_all()
    run_by_hand(page)
    for part in ("#chances", "#best"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_four_characters_their_foes_and_the_answers_fit_a_laptop(page):
    page.set_viewport_size(LAPTOP)
    paste(page, party=FOUR, foes="Chief: Brute (5), Liar (2)\nGoblins (2) x4")
    for part in ("#party", "#foes", "#run", "#forecast-panel", ".headline"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_fault_in_any_view(page, scheme):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()

    def check():
        settle(page)
        page.wait_for_function("() => document.getAnimations().length === 0")
        results = axe.run(page)
        assert results.violations_count == 0, results.generate_report()

    page.emulate_media(color_scheme=scheme)
    open_example(page, "bob-and-randy")
    open_more(page, "Bob")
    unfold_all(page)
    check()
    page.set_viewport_size(PHONE)
    open_example(page, "drowned-bell")
    open_chip(page, "Cook")
    paste(page, foes="no rating")
    check()
    open_example(page, "catman")
    run_by_hand(page)
    check()
    choose(page, "go all-out")
    check()
    enter_dice(page, "6666", "111")
    check()


def test_compiling_is_announced_until_it_is_done(page):
    status = {"compiling": "Compiling the engine"}
    page.route("**/api/status", lambda route: route.fulfill(json=status))
    page.reload()
    expect(page.locator("#waiting")).to_have_text("Compiling the engine")
    status["compiling"] = None
    expect(page.locator("#waiting")).to_be_empty()


@pytest.mark.parametrize("granted", [True, False])
def test_the_first_edit_asks_for_lasting_storage_and_a_refusal_brings_advice_to_save_a_file(page, granted):
    page.evaluate(
        "granted => { window.asked = 0; navigator.storage.persist = async () => (window.asked++, granted) }", granted
    )
    advice = page.get_by_text("Save your adventure to a file")
    expect(advice).to_be_hidden()
    paste(page, party="Ann: Viking (4)", foes="Rat: Biter (2)")
    expect(advice).to_be_visible(visible=not granted)
    assert page.evaluate("window.asked") == 1


def test_a_slow_fight_is_estimated_first_and_an_edit_withdraws_the_wait(page):
    held, withdrawn = [], []
    page.route("**/api/advice", lambda route: held.append(route))
    page.on("requestfailed", lambda request: withdrawn.append(request.url))
    paste(
        page, party="Ann: Knight (6), Poet (5), Cook (5), Thief (4)", foes="Bo: Ogre (6), Bard (5), Monk (5), Spy (4)"
    )
    expect(page.locator("#verdict .badge")).to_have_text("Estimated: still solving")
    withdrawn.clear()
    paste(page, party="Ann: Knight (6), Poet (5), Cook (5), Thief (3)")
    assert "advice" in [url.rpartition("/")[2] for url in withdrawn]
    run_by_hand(page)
    expect(page.locator("#chances .badge")).to_have_text("Exact", timeout=PATIENCE_MS)


def test_an_encounter_is_balanced_and_the_foes_card_is_printed_alone(page):
    page.get_by_text("Balance this encounter").click()
    page.get_by_label("Your side should win").fill("95")
    press(page, "Balance it")
    press(page, "Use ", page.locator("#sizes"))
    expect(chips(page, "Robot")).to_have_text(["Infernal Device (2)"])
    page.get_by_text("The foe's tactics card").click()
    press(page, "Write the card")
    expect(page.locator("#tactics")).to_contain_text("Tactics for Robot", timeout=PATIENCE_MS)
    page.emulate_media(media="print")
    assert page.inner_text("body").strip() == page.inner_text("#tactics").strip()
    assert page_sizes(page) == [INDEX_CARD]


def test_a_balance_outlasts_an_edit_and_is_marked_as_outdated(page):
    held = []
    page.route("**/api/balance", lambda route: held.append(route), times=1)
    unfold(page, "Balance this encounter")
    with page.expect_request("**/api/balance"):
        page.get_by_role("button", name="Balance it").click()
    retype(page.locator("#foes").get_by_label("Name"), "Golem")
    held[0].continue_()
    expect(page.locator("#sizes")).to_be_visible(timeout=PATIENCE_MS)
    outdated = page.locator("#tools .warning")
    expect(outdated).to_contain_text("as they were when you asked")
    press(page, "Balance it")
    expect(outdated).to_have_count(0)
    retype(page.get_by_label("Your side should win"), "50")
    expect(outdated).to_have_count(1)


def test_the_forecast_says_who_falls(page):
    paste(page, party=FOUR, foes="Wyrm (10)")
    expect(page.locator("#forecast")).to_contain_text("most often Dov")
    expect(page.locator("#falls th")).to_have_text(["Ada", "Bryn", "Cato", "Dov", "everyone"])


def test_the_gm_chooses_which_foe_to_multiply(page):
    paste(page, party="Ann: Viking (4)", foes="Chief: Bandit (3)\nRats (1) x2")
    page.get_by_text("Balance this encounter").click()
    page.get_by_label("By changing").select_option("How many there are")
    expect(page.get_by_label("Which foe").locator("option:checked")).to_have_text("Rats")
    page.get_by_label("Which foe").select_option("Chief")
    page.get_by_label("Aim at").select_option("A fight that is deadly")
    press(page, "Balance it")
    expect(page.locator("#sizes")).to_contain_text("Send Chief ×")
