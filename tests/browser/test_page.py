"""The page as a whole: layout, accessibility, waiting, and preparing a fight."""

import pytest
from playwright.sync_api import expect

from support import FOUR

from .steps import (
    INDEX_CARD,
    PATIENCE_MS,
    add,
    box,
    enter_dice,
    open_example,
    page_sizes,
    paste,
    press,
    run_fight,
    saved,
    settle,
)

pytestmark = pytest.mark.slow

PHONE = {"width": 360, "height": 640}


def test_markup_in_a_name_is_shown_as_text(page):
    name = "<script>window.ran = 1</script><img src=x>"
    paste(page, "Hero (4)", "<script>window.ran=1</script>: Robot (3)")
    page.get_by_text("More: name").first.click()
    page.get_by_label("Name", exact=True).first.fill(name)
    expect(page.locator(".headline")).to_contain_text(name)
    run_fight(page)
    press(page, "attack with")
    for part in ("#prompt", "#standing", "#log", "#turn"):
        expect(page.locator(part)).to_contain_text(name)
    assert page.locator("main script, main img").count() == 0
    assert page.evaluate("window.ran") is None


def test_nothing_scrolls_sideways_at_phone_width(page):
    def overflow():
        return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")

    page.set_viewport_size({"width": 320, "height": 640})
    open_example(page, "bob-and-randy")
    paste(page, f"{'W' * 60}: {'M' * 60} (4)")
    for summary in page.locator("#setup summary").all():
        summary.click()
    expect(page.locator(".headline")).to_contain_text("W" * 60)
    assert overflow() == 0
    run_fight(page)
    for _ in range(4):
        assert overflow() == 0
        page.keyboard.press("Enter")
        settle(page)


def test_on_a_phone_the_box_stays_put_and_grows_while_the_answer_stays_in_view(page):
    page.set_viewport_size(PHONE)
    expect(box(page, 0)).to_be_in_viewport(ratio=1)
    before = box(page, 0).bounding_box()
    for sheet in ("nothing yet", "Name: A Rather Long Name For A Hero, Is It Not\nHook: Vain\nClichés: Cat (4)\n\n\n"):
        paste(page, sheet)
        assert box(page, 0).bounding_box()["y"] == before["y"]
    assert box(page, 0).bounding_box()["height"] > 2 * before["height"]
    expect(box(page, 0)).to_be_focused()
    expect(page.locator("#answer-bar")).to_be_in_viewport(ratio=1)
    expect(page.locator("#answer-bar")).to_contain_text("attack with Cat")
    run_fight(page)
    expect(page.locator("#dice-left")).to_be_in_viewport(ratio=1)
    expect(page.locator("#turn .move").first).to_be_in_viewport()


def test_on_a_desktop_the_advice_stays_in_view_beside_a_party(page):
    box(page, 0).fill("\n".join(f"{name}: Guard (1)" for name in ("Ann", "Bo", "Cy", "Di")))
    settle(page)
    page.get_by_role("button", name="Add an ally").scroll_into_view_if_needed()
    assert page.evaluate("scrollY") > 0
    expect(page.locator(".headline")).to_be_in_viewport(ratio=1)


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
    for summary in page.locator("#setup summary").all():
        summary.click()
    check()
    page.set_viewport_size(PHONE)
    open_example(page, "catman")
    add(page, 1, "no rating")
    check()
    press(page, "Remove", page.locator(".card").last)
    run_fight(page)
    check()
    press(page, "go all-out")
    check()
    enter_dice(page, "6666", "111")
    check()


def test_compiling_is_announced_until_it_is_done(page):
    messages = iter(["Compiling the engine", None])
    page.route("**/api/status", lambda route: route.fulfill(json={"compiling": next(messages)}))
    page.reload()
    expect(page.locator("#waiting")).to_have_text("Compiling the engine")
    expect(page.locator("#waiting")).to_be_empty()


def test_a_slow_fight_is_estimated_first_and_an_edit_withdraws_the_wait(page):
    held, withdrawn = [], []
    page.route("**/api/advice", lambda route: held.append(route))
    page.on("requestfailed", lambda request: withdrawn.append(request.url))
    paste(page, "Ann: Knight (6), Poet (5), Cook (5), Thief (4)", "Bo: Ogre (6), Bard (5), Monk (5), Spy (4)")
    expect(page.locator("#verdict .badge")).to_have_text("Estimated: still solving")
    withdrawn.clear()
    paste(page, "Ann: Knight (6), Poet (5), Cook (5), Thief (3)")
    assert [url.rpartition("/")[2] for url in withdrawn] == ["advice"]
    run_fight(page)
    for view in ("#chances", "#verdict"):
        expect(page.locator(f"{view} .badge")).to_have_text("Exact", timeout=PATIENCE_MS)
        if view == "#chances":
            held[-1].continue_()


def test_an_encounter_is_balanced_and_the_foes_card_is_printed_alone(page):
    page.get_by_text("Balance this encounter").click()
    page.get_by_label("Your side should win").fill("95")
    press(page, "Balance it")
    press(page, "Use ", page.locator("#sizes"))
    assert {"name": "Infernal Device", "dice": 2} in saved(page)["fighters"][1]["cliches"]
    page.get_by_text("The foe's tactics card").click()
    press(page, "Write the card")
    expect(page.locator("#tactics")).to_contain_text("Tactics for Robot", timeout=PATIENCE_MS)
    page.emulate_media(media="print")
    assert page.inner_text("body").strip() == page.inner_text("#tactics").strip()
    assert page_sizes(page) == [INDEX_CARD]


def test_the_forecast_stands_beside_the_advice_and_follows_the_sheets(page):
    paste(page, FOUR)
    box(page, 4).fill("Wyrm (10)")
    expect(page.locator("#forecast")).to_contain_text("most often Dov", timeout=PATIENCE_MS)
    assert page.locator("#falls th").all_inner_texts() == ["Ada", "Bryn", "Cato", "Dov", "everyone"]
    assert page.locator("#answers h2").all_inner_texts() == [
        "Your players: the forecast",
        "Perfect play: the best move",
    ]
    open_example(page, "gauntlet")
    assert page.locator("#strength tr").count() == 3


def test_the_gm_chooses_which_foe_to_multiply(page):
    paste(page, "Ann: Viking (4)", "Chief: Bandit (3)")
    add(page, 1, "Rats (1) x2")
    page.get_by_text("Balance this encounter").click()
    page.get_by_label("By changing").select_option("How many there are")
    expect(page.get_by_label("Which foe")).to_have_value("Rats ×2")
    page.get_by_label("Which foe").select_option("Chief")
    page.get_by_label("Aim at").select_option("A fight that is deadly")
    press(page, "Balance it")
    expect(page.locator("#sizes")).to_contain_text("Send Chief ×")
