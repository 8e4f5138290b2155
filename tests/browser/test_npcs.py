"""Temperaments and tactics cards on the page, and a card's file in print."""

import pytest
from playwright.sync_api import expect

from support import FOUR, output, risus

from .steps import INDEX_CARD, PATIENCE_MS, page_sizes, press, run_by_hand

pytestmark = pytest.mark.slow


def test_a_level_takes_a_temperament_which_is_played_and_kept(page):
    run_by_hand(page)
    side = page.locator("#standing .side-0")
    played_by, temperament = side.get_by_label("Played by"), side.get_by_label("Temperament")
    expect(temperament).to_have_count(0)
    played_by.select_option("novice")
    temperament.select_option("vicious")
    played_by.select_option("expert")
    with page.expect_request("**/api/fight") as asked:
        press(page, "Let the NPC play on")
    assert asked.value.post_data_json["npcs"] == ["vicious expert", None]
    assert asked.value.response().ok

    page.reload()
    expect(played_by).to_have_value("expert")
    expect(temperament.locator("option:checked")).to_have_text("vicious")
    played_by.select_option("greedy")
    expect(temperament).to_have_count(0)
    played_by.select_option("casual")
    expect(temperament.locator("option:checked")).to_have_text("none")


def test_the_card_takes_a_level_a_temperament_and_unknown_foes(page, tmp_path):
    page.get_by_text("The foe's tactics card").click()
    tools = page.locator("#tools")
    tools.get_by_label("Against").select_option("1 unknown character")
    tools.get_by_label("Difficulty").select_option("novice")
    tools.get_by_label("Temperament").select_option("reckless")
    press(page, "Write the card")
    card = page.locator("#tactics")
    expect(card).to_contain_text("Robot (reckless novice) against an unknown character", timeout=PATIENCE_MS)
    expect(card).to_contain_text("estimated")

    flags = "--party", 1, "--level", "novice", "--temperament", "reckless"
    risus("card", "--scenario", "catman", *flags, "--out", tmp_path / "card.html")
    shown = card.inner_text()
    with page.context.browser.new_page() as file:
        file.goto((tmp_path / "card.html").as_uri())
        assert file.inner_text("#tactics") == shown


def test_a_cards_file_prints_on_one_index_card(browser, tmp_path):
    risus("card", "--scenario", "two-against-an-ogre", "--npc", "Heroes", "--out", tmp_path / "card.html")
    with browser.new_page() as page:
        page.goto((tmp_path / "card.html").as_uri())
        assert page_sizes(page) == [INDEX_CARD]


def test_a_card_for_four_characters_prints_on_one_side(browser, tmp_path):
    output("card", "Wyrm (9)", FOUR, "--by-the-book", "--out", path := tmp_path / "card.html")
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(path.as_uri())
        assert page_sizes(page) == [INDEX_CARD]
