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


def test_sheets_advice_a_fight_a_reload_and_keeping_the_party(firefox, url):
    def seen(tag, text):
        return firefox.find_element("xpath", f"//main[not(@hidden)][not(@aria-busy)]//{tag}[contains(., '{text}')]")

    def enter_dice(*faces):
        seen("button", "Use these dice")
        for field, typed in zip(firefox.find_elements("css selector", "#turn input"), faces, strict=True):
            field.send_keys(typed)
        seen("button", "Use these dice").click()

    firefox.navigate(url)
    seen("p", "Catman, attack")
    for box, sheet in zip(firefox.find_elements("tag name", "textarea"), ("Ann (3)", "Rat (1)"), strict=True):
        box.send_keys(Keys.CONTROL, "a")  # `clear` would empty it without the input event that real keys cause
        box.send_keys(sheet)
    seen("p", "Ann, attack with Ann")
    seen("button", "Run this fight").click()
    seen("button", "attack with Ann").click()
    enter_dice("111", "6")
    seen("h2", "Rat")
    firefox.refresh()
    seen("button", "attack with Rat").click()
    enter_dice("1", "66")
    assert seen("tr", "The result").text == "The result 100.0"
    seen("button", "Keep the party").click()
    assert seen("legend", "wounded").text == "Ann (3) wounded: 2 dice left"
