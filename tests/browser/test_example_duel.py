"""The page that `risus export` writes, opened as a file."""

from functools import cache

import pytest
from playwright.sync_api import expect

from risus_agents.export.portable.folder import npc_files
from risus_agents.networks.npc.network import shipped_npc

from .conftest import SEEDED


@cache
def example_page():
    return npc_files([shipped_npc("classic")], 1)["duel.html"]


def test_a_party_fight_is_played_to_its_end_with_no_request_and_names_stay_text(browser, tmp_path):
    (file := tmp_path / "duel.html").write_text(example_page(), "utf-8")
    problems, page = [], browser.new_page()
    page.add_init_script(SEEDED)
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda request: request.url == file.as_uri() or problems.append(request.url))
    page.goto(file.as_uri())
    page.get_by_label("The NPC's side").fill("Troll: <b>Ogre</b> (6)")
    page.get_by_label("Temperament").select_option("reckless")
    page.get_by_role("button", name="Start a new fight").click()
    page.wait_for_selector("#standing:has-text('Troll')")
    while page.locator("#choices button").count():
        page.locator("#choices button").first.click()
    assert page.get_by_role("status").inner_text() in ("You win.", "The NPC wins.", "Both sides fall.")
    assert "with <b>Ogre</b>" in page.inner_text("#log")
    assert problems == []


@pytest.mark.parametrize(
    "sheet", ["Bo: Knight [3]", "Bo: Giant (3d10)", "Bo: Cook (3), Knight (2/4)", "Bo: Rat (2) x3"]
)
def test_a_sheet_that_it_cannot_read_whole_is_refused_and_it_fits_a_phone(browser, tmp_path, sheet):
    (file := tmp_path / "duel.html").write_text(example_page(), "utf-8")
    with browser.new_page(viewport={"width": 340, "height": 640}) as page:
        page.goto(file.as_uri())
        expect(page.locator("#choices button").first).to_be_in_viewport()
        page.get_by_label("Your party").fill(sheet)
        page.get_by_role("button", name="Start a new fight").click()
        expect(page.get_by_role("status")).to_contain_text(f'cannot read "{sheet}"')
        assert page.evaluate("document.documentElement.scrollWidth") == 340
