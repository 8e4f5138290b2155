"""What a user does on the page."""

import json
import re
import sys

PATIENCE_MS = 180_000  # the first answer may have to be compiled
INDEX_CARD = (360, 216)  # in points
RISUS = [sys.executable, "-c", "from risus_lab.cli import main; main()"]


def settle(page):
    page.wait_for_selector("#setup", state="attached")
    page.wait_for_selector("[aria-busy=true]", state="detached")


def press(page, name, within=None):
    (within or page).get_by_role("button", name=name).first.click()
    settle(page)


def run_fight(page):
    press(page, "Run this fight")
    page.wait_for_selector("#fight")


def box(page, place):
    return page.get_by_label("Character sheet").nth(place)


def card(page, name):
    return page.locator("#sides .card").filter(has=page.get_by_role("heading", name=name, exact=True))


def paste(page, *sheets):
    for place, sheet in enumerate(sheets):
        box(page, place).fill(sheet)
        settle(page)


def add(page, side, sheet):
    press(page, ("Add an ally", "Add a foe")[side])
    page.keyboard.insert_text(sheet)
    settle(page)


def tick(page, cliche, mark):
    return page.get_by_role("group", name=cliche).get_by_label(mark)


def open_example(page, name):
    page.select_option("#examples", name)
    press(page, "Open that example")
    press(page, "Close")


def enter_dice(page, *faces):
    for field, typed in zip(page.locator("#turn form input").all(), faces, strict=True):
        field.fill(typed)
    press(page, "Use these dice")


def saved(page):
    """The scenario in the file that the page saves."""
    return {key: value for key, value in saved_file(page).items() if key != "$page"}


def saved_file(page):
    with page.expect_download() as download:
        press(page, "Save to a file")
    return json.loads(download.value.path().read_text(encoding="utf-8"))


def page_sizes(page):
    """Of each sheet that printing gives."""
    printed = page.pdf(prefer_css_page_size=True)
    return [(float(wide), float(high)) for wide, high in re.findall(rb"/MediaBox \[0 0 (\S+) (\S+)\]", printed)]
