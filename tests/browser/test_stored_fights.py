"""What earlier releases kept in a browser."""

import json

import pytest
from playwright.sync_api import expect

from support import STORED, read_json

from .steps import choose, member, names, press, saved, settle, story

pytestmark = pytest.mark.slow

FIRST = read_json(STORED / "b0d98c3" / "browser-storage.json")
SECOND = read_json(STORED / "b0ccd03" / "browser-storage.json")
THIRD = STORED / "d9a2f88"


@pytest.fixture
def open_with(open_tab):
    """Opens a new tab of a browser that holds the given local storage."""

    def opened(storage):
        open_tab().evaluate("stored => { localStorage.clear(); Object.assign(localStorage, stored); }", storage)
        return open_tab()

    return opened


def test_a_party_fight_resumes_under_the_rulings_that_it_began_with(open_with):
    """The Ogre strikes first only because the leader is listed second, and Pip's one die soaks up a whole all-out hit.

    With alternating turns, or with hits that spill, the moves after those would not fit.
    """
    page = open_with(FIRST)
    for _ in range(2):
        for told in ("5 2 1 1 1", "6 6 6 5 1 1 1", "Bridge Bully (4)"):
            expect(page.locator("#fight")).to_contain_text(told)
        page.reload()
        settle(page)


def test_it_goes_on_in_the_new_storage_and_the_old_is_left_alone(open_with, open_tab):
    page = open_with(FIRST)
    before = story(page).count()
    page.locator("#turn .move").first.click()
    settle(page)
    after = story(page).count()
    assert after > before
    expect(story(open_tab())).to_have_count(after)
    kept = page.evaluate("({ ...localStorage })")
    assert kept["risus-table-1"] == FIRST["risus-table-1"]
    assert json.loads(kept["risus-table-3:fight"])["scenario"]["rules"] == {"turn_order": "listed", "team_hits": "one"}
    press(page, "Prepare")
    assert "rules" not in saved(page)
    sheets = ["Lantern Bearer (1)", "Harbour Pilot (4)", "Goatherd (2)", "Bridge Bully (7)"]
    expect(page.locator(".chip")).to_have_text(sheets)


def test_a_fight_in_which_a_mob_had_teamed_up_goes_on_with_its_doubled_pool(open_with):
    page = open_with(SECOND)
    expect(story(page).first).to_have_text("Heroes: have Bo volunteer. Bo is at Page (1).")
    expect(page.locator("#standing")).to_contain_text("a doubled pool is waiting")
    expect(page.locator("#standing")).to_contain_text("team helper with Rats")
    choose(page, "stay together")
    expect(story(page).first).to_have_text("Heroes: stay together.")
    press(page, "Prepare")
    expect(member(page, "Rats")).to_contain_text("×2")


def test_bare_foes_who_had_teamed_up_stay_a_team_in_storage_and_in_a_link(open_with, open_tab, url):
    linked = open_tab()
    linked.on("dialog", lambda dialog: dialog.accept())
    linked.goto(url + (THIRD / "link.txt").read_text().strip())
    linked.wait_for_selector("#fight")
    for page in (linked, open_with(read_json(THIRD / "browser-storage.json"))):
        expect(page.locator("#standing")).to_contain_text("team helper with Rat")
        press(page, "Prepare")
        assert names(page, "foes") == ["Ogre", "Nip"]
        adventure = saved(page)
        assert adventure["party"][0]["notes"] == {"Hook": "Loud"}
        assert adventure["encounters"][0].get("teams") == ({"Foes": "may"} if page is linked else None)


def test_the_wounds_of_an_earlier_fight_find_their_characters(open_with):
    page = open_with(SECOND)
    press(page, "Play it out")
    press(page, "Prepare")
    assert names(page, "party") == ["Ann", "Bo"]
    expect(member(page, "Bo").locator(".wounded")).to_have_count(1)
