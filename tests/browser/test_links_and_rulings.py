"""Links, changes in mid-fight, and what printing gives."""

import base64
import gzip
import json

import pytest
from playwright.sync_api import expect

from support import FOUR

from .steps import (
    INDEX_CARD,
    PATIENCE_MS,
    choose,
    enter_dice,
    member,
    names,
    page_sizes,
    paste,
    press,
    run_by_hand,
    saved,
    settle,
    unfold,
)

pytestmark = pytest.mark.slow


def story(page):
    return page.locator("#log li").all_inner_texts()


def copied_link(page):
    page.get_by_role("button", name="Copy a link").locator("visible=true").click()
    expect(page.locator("#notice")).to_contain_text("link to")
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    return page.url


def fragment(data):
    return "#table=" + base64.urlsafe_b64encode(gzip.compress(json.dumps(data).encode())).decode().rstrip("=")


def test_the_gm_corrects_adds_and_removes_in_mid_fight(page):
    paste(page, party="Ann: Viking (4), Poet (2)", foes="Orc (3)")
    run_by_hand(page)
    page.get_by_text("Change the fight").click()
    panel = page.locator("#corrections")
    panel.get_by_label("Viking").fill("9")
    press(page, "Correct it")
    expect(panel).to_contain_text("at most 4 dice")
    panel.get_by_label("Viking").fill("")
    panel.get_by_label("Viking").press_sequentially("3", delay=350)
    press(page, "Correct it")
    panel.get_by_label("Someone arrives").fill("Rat (1)")
    press(page, "Add to the fight")
    assert story(page) == ["The GM rules that Rat joins the fight.", "The GM rules that Ann is at Viking (3)."]
    press(page, "Undo", page.locator("#fight"))
    page.reload()
    settle(page)
    expect(page.locator("#standing .chip")).to_have_text(["Viking (3)", "Poet (2)", "Orc (3)"])
    page.get_by_text("Change the fight").click()
    panel.get_by_label("Fighter").select_option("Orc")
    press(page, "Remove Orc")
    expect(page.locator("#review")).to_contain_text("The GM's changes", timeout=PATIENCE_MS)


def test_a_link_to_a_fight_opens_it_in_another_browser(page, browser):
    paste(page, party="Zoë: Viking (2)", foes="Orc (2)")
    run_by_hand(page)
    choose(page, "attack with Viking")
    enter_dice(page, "66", "11")
    link = copied_link(page)
    with browser.new_context() as elsewhere:
        other = elsewhere.new_page()
        other.goto(link)  # a browser that holds nothing is not asked
        expect(other.locator("#log li")).to_have_text(story(page), timeout=PATIENCE_MS)
        press(other, "Prepare")
        assert (names(other, "party"), "#" in other.url) == (["Zoë"], False)


def test_a_link_replaces_nothing_unasked(page):
    paste(page, party="Ann: Viking (4)")
    link = copied_link(page)
    paste(page, party="Bo: Thief (3)")
    assert "#" not in page.url
    with page.expect_event("dialog") as asked:
        page.evaluate("link => setTimeout(() => (location.href = link))", link)
    asked.value.dismiss()
    assert names(page, "party") == ["Ann", "Bo"]
    page.once("dialog", lambda dialog: dialog.accept())
    page.goto(link)
    expect(member(page, "Bo")).to_have_count(0)


def test_a_bad_link_says_what_is_wrong_and_loses_nothing(page, url):
    before = saved(page)
    good = copied_link(page).removeprefix(url)
    bad = {
        good[:-9]: "damaged",
        "#table=" + "A" * 100_001: "too large",
        fragment({"version": 1, "draft": "x" * 2_000_000}): "too large",
        fragment({"version": 4}): "later version",
        fragment({"version": 3, "document": {"encounters": [{"foes": 5}]}}): "cannot be opened",
        fragment({"version": 1, "draft": {"cards": 5}}): "cannot be opened",
        fragment(None): "damaged",
    }
    for text, cause in bad.items():
        press(page, "Close")
        page.goto(url + text)
        expect(page.locator("#notice")).to_contain_text(cause)
    assert saved(page) == before


def test_printing_gives_the_card_only_while_it_is_in_sight(page):
    page.get_by_text("The foe's tactics card").click()
    press(page, "Write the card")
    page.wait_for_selector("#tactics")
    page.get_by_text("The foe's tactics card").click()
    page.wait_for_selector("#tactics", state="detached")
    assert INDEX_CARD not in page_sizes(page)
    page.get_by_text("The foe's tactics card").click()
    page.wait_for_selector("#tactics")
    run_by_hand(page)
    page.emulate_media(media="print")
    assert "The story" in page.inner_text("body")
    assert INDEX_CARD not in page_sizes(page)


def test_dropping_out_is_folded_away_and_research_baselines_come_last(page):
    paste(page, party=FOUR.partition("\nCato")[0])
    unfold(page, "Who starts")
    page.get_by_label("A team already").check()
    run_by_hand(page)
    page.get_by_label("Ask me each choice of a team").check()
    choose(page, "attack Robot")
    enter_dice(page, "6666", "111")
    expect(page.get_by_role("button", name="drop out")).to_have_count(0)
    page.get_by_text("Have a member drop out").click()
    expect(page.get_by_role("button", name="drop out")).to_have_count(2)
    groups = page.locator("#standing .side-1 optgroup").evaluate_all("all => all.map((group) => group.label)")
    assert groups == ["Difficulty", "Like real players", "Temperament", "Research baselines"]
