"""A real `risus serve`: its routes, and what the released page kept in a browser."""

import base64
import http.client
import json
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from .support import COMMAND, STORED, assert_keys, read_json

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PATIENCE = 600  # seconds, since the first answer may have to be compiled
DUEL = {"fighters": [{"cliches": "Robot: Infernal Device (3)"}, {"cliches": "Catman: Super Hero (4)"}]}
# The last roll, which the page made from a seed; the all-out roll, which was typed; and what the Ogre has left.
STORY = [r"5\W+2\W+1\W+1\W+1", r"6\W+6\W+6\W+5\W+1\W+1\W+1", r"Bridge Bully\W+4"]


@pytest.fixture(scope="module")
def address():
    program = f"import {COMMAND.module} as module; module.{COMMAND.attr}()"
    command = [sys.executable, "-c", program, "serve", "--host", "127.0.0.1", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"127\.0\.0\.1:\d+", line)))
        finally:
            server.terminate()


def fetch(address, method, path, body=None):
    connection = http.client.HTTPConnection(address, timeout=PATIENCE)
    try:
        connection.request(method, path, body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def post(address, route, data, expected=200):
    status, text = fetch(address, "POST", f"/api/{route}", json.dumps(data))
    assert status == expected, text
    return json.loads(text)


def test_the_page_is_served(address):
    status, text = fetch(address, "GET", "/")
    assert status == 200
    assert "Risus" in text


def test_the_routes_that_read_sheets(address):
    start = post(address, "start", {})
    assert start["npcs"]
    assert "Catman" in json.dumps(post(address, "read", start["examples"]["catman"])["scenario"])
    draft = post(address, "load", {"name": "duel.json", "base64": base64.b64encode(json.dumps(DUEL).encode()).decode()})
    assert "Infernal Device" in json.dumps(post(address, "read", draft)["scenario"])


def test_the_route_that_advises(address):
    advice = post(address, "advice", DUEL)
    assert_keys(advice, "headline exact outlooks assumptions warnings")
    assert "Infernal Device" in advice["headline"]
    assert post(address, "advice", {"fighters": []}, expected=422)["error"]


def test_the_route_that_runs_a_fight(address):
    start = post(address, "fight", {"scenario": DUEL})
    assert_keys(start, "events chart log sides fighters exact odds prompt over side options roll can_undo")
    moved = post(address, "fight", {"scenario": DUEL, "act": {"option": start["options"][0]["key"]}})
    assert moved["can_undo"]


@pytest.fixture
def open_with(address):
    """Opens the page in a browser that holds the given local storage."""
    if CHROMIUM is None:
        pytest.skip("no Chromium was found on PATH")
    with sync_playwright() as playwright:

        def opened(storage):
            items = [{"name": name, "value": value} for name, value in storage.items()]
            state = {"cookies": [], "origins": [{"origin": f"http://{address}", "localStorage": items}]}
            page = playwright.chromium.launch(executable_path=CHROMIUM).new_context(storage_state=state).new_page()
            page.set_default_timeout(PATIENCE * 1000)
            page.goto(f"http://{address}/")
            return page

        yield opened


def expect_to_see(page, pattern, seconds=30):
    expect(page.locator("body")).to_contain_text(re.compile(pattern), use_inner_text=True, timeout=seconds * 1000)


def test_a_party_fight_resumes_under_the_rulings_that_it_began_with(open_with):
    """The Ogre strikes first only because the leader is listed second, and Pip's one die soaks up a whole all-out hit.

    With alternating turns, or with hits that spill, the moves after those would not fit.
    """
    page = open_with(read_json(STORED / "browser-storage.json"))
    for _ in range(2):
        expect_to_see(page, STORY[0], PATIENCE)
        for pattern in STORY[1:]:
            expect_to_see(page, pattern)
        page.reload()


def test_the_sheets_are_still_in_their_boxes(open_with):
    stored = read_json(STORED / "browser-storage.json")
    page = open_with({name: json.dumps(json.loads(value) | {"view": "setup"}) for name, value in stored.items()})
    expect_to_see(page, "Bridge Bully", PATIENCE)
    typed = "\n".join(box.input_value() for box in page.get_by_role("textbox").all())
    sheets = ["Lantern Bearer (1)", "Harbour Pilot (4)", "Goatherd (2)", "Bridge Bully (7)"]
    assert [sheet for sheet in sheets if sheet not in typed] == []
