"""The main path in Firefox. Playwright cannot drive an ordinary build of it, so this uses Marionette."""

import shutil

import pytest
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from .steps import PATIENCE_MS

pytestmark = pytest.mark.slow

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


@pytest.fixture
def firefox(tmp_path):
    if FIREFOX is None:
        pytest.skip("this test needs Firefox, and none is on the PATH")
    client = Marionette(bin=FIREFOX, headless=True, gecko_log=str(tmp_path / "gecko.log"))
    client.start_session()
    client.timeout.implicit = PATIENCE_MS / 1000
    yield client
    client.cleanup()


def test_sheets_advice_a_fight_a_reload_and_the_partys_wounds(firefox, url):
    def seen(tag, text):
        return firefox.find_element("xpath", f"//main[@aria-busy='false']//{tag}[contains(., '{text}')]")

    def enter_dice(*faces):
        seen("button", "Use these dice")
        for field, typed in zip(firefox.find_elements("css selector", "#turn input"), faces, strict=True):
            field.send_keys(typed)
        seen("button", "Use these dice").click()

    firefox.navigate(url)
    seen("p", "Catman, attack")
    for roster, sheet in (("party", "Ann (3)"), ("foes", "Rat (1)")):
        firefox.find_element("css selector", f"#{roster} textarea").send_keys(sheet, Keys.ENTER)
        seen("p", f"Added {sheet}")
    seen("p", "Ann, attack with Ann")
    seen("button", "Run this fight").click()
    seen("label", "Roll the dice for me").click()
    seen("button", "Best move: attack with Ann").click()
    enter_dice("111", "6")
    seen("div", "Ann (2)")
    firefox.refresh()
    seen("button", "Use these dice")
    enter_dice("1", "66")
    assert seen("tr", "The result").text == "The result 100.0"
    seen("p", "The wounds went onto the party")
    firefox.find_element("id", "show-setup").click()
    assert seen("button", "Ann (").text == "Ann (2/3)"
