"""What a user does on the page."""

import json
import re
import sys

PATIENCE_MS = 180_000  # the first answer may have to be compiled
INDEX_CARD = (360, 216)  # in points
CLIPBOARD = ["clipboard-read", "clipboard-write"]
LAPTOP, PHONE = {"width": 1366, "height": 650}, {"width": 390, "height": 700}
RISUS = [sys.executable, "-c", "from risus_lab.cli import main; main()"]


def settle(page):
    page.wait_for_selector("main[id]")
    page.wait_for_selector("[aria-busy=true]", state="detached")


def press(page, name, within=None):
    (within or page).get_by_role("button", name=name).first.click()
    settle(page)


def unfold(page, title):
    page.locator("details:not([open]) > summary").filter(has_text=title).click()


def run_by_hand(page):
    """Start the fight, with the GM moving both sides and rolling real dice."""
    press(page, "Run this fight")
    page.wait_for_selector("#fight")
    page.get_by_label("Roll the dice for me").uncheck()
    page.get_by_label("Played by").last.select_option("")


def choose(page, move):
    press(page, move, page.locator("#turn .options").first)


def story(page):
    return page.locator("#log li:not(.note)")


def box(page, roster):
    return page.locator(f"#{roster} textarea")


def paste_in(page, control, text):
    """A real paste, by the clipboard and the keys."""
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    control.focus()
    page.keyboard.press("Control+v")


def paste(page, **by_roster):
    for roster, text in by_roster.items():
        paste_in(page, box(page, roster), text)
        page.wait_for_selector(f"#{roster} :is(.report, [role=status] > .error)")
    settle(page)


def member(page, name):
    return page.get_by_role("article", name=name, exact=True)


def names(page, roster):
    return page.locator(f"#{roster} .member").evaluate_all("all => all.map((member) => member.ariaLabel)")


def chips(page, name):
    return member(page, name).locator(".chip")


def open_chip(page, cliche):
    """Return the controls of the first cliché of this name."""
    page.locator(".chip").filter(has_text=cliche).first.click()
    return page.locator(".controls")


def open_more(page, name):
    page.get_by_label(f"More about {name}").click()
    return page.locator(".controls")


def retype(control, text):
    control.press("Control+a")
    control.press_sequentially(text)


def open_example(page, name):
    page.select_option("#examples", name)
    press(page, "Open that example")
    press(page, "Close")


def enter_dice(page, *faces):
    for field, typed in zip(page.locator("#turn form input").all(), faces, strict=True):
        field.fill(typed)
    press(page, "Use these dice")


def saved(page):
    """The adventure in the file that the page saves."""
    return {key: value for key, value in saved_file(page).items() if key != "$page"}


def saved_file(page):
    with page.expect_download() as download:
        press(page, "Save to a file")
    return json.loads(download.value.path().read_text(encoding="utf-8"))


def page_sizes(page):
    """Of each sheet that printing gives."""
    printed = page.pdf(prefer_css_page_size=True)
    return [(float(wide), float(high)) for wide, high in re.findall(rb"/MediaBox \[0 0 (\S+) (\S+)\]", printed)]
