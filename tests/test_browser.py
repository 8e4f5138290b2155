"""The page in headless Chromium, against a real `risus serve`."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from risus_gym import advise
from test_web import EVERY_FIELD

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium was found on PATH")

PATIENCE_MS = 180_000  # the first answer may have to be compiled
RISUS = [sys.executable, "-c", "from risus_lab.cli import main; main()"]
SEEDED = "let seed = 7; Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;"


@pytest.fixture(scope="module")
def url():
    with subprocess.Popen(
        [*RISUS, "serve", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, url):
    """Opened on the example. Every test also checks for script errors, policy breaches and outside requests."""
    problems = []
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(SEEDED)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda line: "Security Policy" in line.text and problems.append(line.text))
        page.on("request", lambda request: url in request.url or problems.append(request.url))
        page.goto(url)
        page.wait_for_selector(".headline")
        yield page
    assert problems == []


def settle(page):
    page.wait_for_selector("[aria-busy=true]", state="detached")


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def run_fight(page):
    press(page, "Run this fight")
    page.wait_for_selector("#fight")


def paste(page, *sheets):
    for i, sheet in enumerate(sheets):
        page.get_by_label("Character sheet").nth(i).fill(sheet)
    settle(page)


def open_example(page, name):
    page.select_option("#examples", name)
    press(page, "Open that example")
    press(page, "Close")


def test_two_pasted_sheets_give_advice(page):
    expect(page.locator(".headline")).to_contain_text("Catman, attack")
    sheets = ["Name: Grolfnar\nClichés: Viking (4), Poet (3)", "Troll: Bridge Lurker (5)"]
    paste(page, *sheets)
    fighters = [{"cliches": sheet} for sheet in sheets]
    expect(page.locator(".headline")).to_have_text(advise({"fighters": fighters}).headline)
    page.get_by_role("group", name="Poet (3)").get_by_label("inappropriate").check()
    settle(page)
    fighters[0]["inappropriate"] = ["Poet"]
    expect(page.locator(".headline")).to_have_text(advise({"fighters": fighters}).headline)
    expect(page.locator("#advice .option")).to_have_count(4)


def test_a_bad_sheet_is_explained_beside_it_and_an_example_can_be_taken_back(page):
    paste(page, "just some words")
    expect(page.locator(".card").first.locator(".error")).to_be_visible()
    expect(page.get_by_role("button", name="Run this fight")).to_be_disabled()
    page.select_option("#examples", "gauntlet")
    press(page, "Open that example")
    expect(page.locator(".card")).to_have_count(4)
    press(page, "Put back")
    expect(page.get_by_label("Character sheet").first).to_have_value("just some words")


def test_a_whole_fight_with_real_dice_an_undo_and_a_reload(page):
    run_fight(page)
    press(page, "attack with")
    for attack in ("6 6", "6666"):
        page.get_by_label("Catman: 4d6").fill(attack)
        page.get_by_label("Robot: 3d6").fill("1, 2, 3")
        press(page, "Use these dice")
        if attack == "6 6":
            expect(page.get_by_role("alert")).to_contain_text("Catman rolls 4 dice")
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
    settle(page)
    press(page, "Roll the dice")
    for _ in range(30):  # by keyboard alone from here
        if not page.locator("#turn button").count():
            break
        page.keyboard.press("Enter")
        settle(page)
    expect(page.locator("#prompt")).to_have_text(re.compile("Victory for|Both sides fall"))
    expect(page.locator("#chances")).to_contain_text("100.0%")


def test_a_later_foe_of_a_gauntlet_is_shown_waiting_and_not_at_zero_dice(page):
    open_example(page, "gauntlet")
    run_fight(page)
    expect(page.locator("#standing .out")).to_have_text(["Press Gang waiting for fight 2", "Bosun waiting for fight 3"])


def test_markup_in_a_name_is_shown_as_text(page):
    name = "<script>window.ran = 1</script><img src=x>"
    page.get_by_text("More: name").first.click()
    page.get_by_label("Name", exact=True).first.fill(name)
    paste(page, "Hero (4)", "<script>window.ran=1</script>: Robot (3)")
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


def test_a_party_with_gear_is_built_saved_and_advised_on_the_command_line(page, tmp_path):
    press(page, "Add an ally")
    expect(page.locator("#verdict")).to_contain_text("Paste a sheet for each fighter")
    page.get_by_label("Combat").select_option(index=1)
    press(page, "Add a weapon")
    press(page, "Add a healing item")
    for card in page.locator(".card").all():  # little health, so that the fight is quick to solve
        card.locator("summary").click()
        card.get_by_label("Full health").fill("2")
    paste(page, "Catman: Hero (2)", "Pim: Burglar (2)")
    page.get_by_role("group", name="Burglar (2)").get_by_label("fast").check()
    settle(page)
    with page.expect_download() as download:
        press(page, "Save to a file")
    download.value.save_as(saved := tmp_path / "saved.json")
    catman, _, pim = json.loads(saved.read_text(encoding="utf-8"))["fighters"]
    assert (catman["weapons"][0]["name"], len(catman["items"]), pim["fast"]) == ("sword", 1, ["Burglar"])
    done = subprocess.run([*RISUS, "advise", "--scenario", saved], capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, page.inner_text(".headline"))


def test_a_loaded_file_has_a_control_for_every_rule_and_is_saved_whole(page, tmp_path):
    (given := tmp_path / "given.json").write_text(json.dumps(EVERY_FIELD, ensure_ascii=False), encoding="utf-16")
    page.set_input_files("#file", given)
    expect(page.get_by_role("alert")).to_contain_text("Loaded given.json")
    settle(page)
    expect(page.locator("#verdict")).to_contain_text("Estimated")
    expect(page.locator("#verdict")).not_to_contain_text("play their best")
    for key in EVERY_FIELD["rules"]:
        expect(page.locator(f"[data-key=rule-{key}]")).to_have_count(1)
    with page.expect_download() as download:
        press(page, "Save to a file")
    assert json.loads(download.value.path().read_text(encoding="utf-8")) == EVERY_FIELD


def test_a_long_list_of_options_is_short_until_searched(page):
    open_example(page, "starting-characters")
    expect(page.locator("#advice .option")).to_have_count(6)
    press(page, "Show all 36")
    page.keyboard.type("harbour pumping 3")
    expect(page.locator("#advice .option")).to_have_count(4)


def test_a_slow_first_answer_says_that_it_is_compiling(page):
    held = []
    page.route("**/api/advice", lambda route: held.append(route))
    page.reload()
    expect(page.locator("#waiting")).to_contain_text("compiling, once", timeout=PATIENCE_MS)
    held[0].continue_()
    page.wait_for_selector(".headline")
    expect(page.locator("#waiting")).to_be_empty()
