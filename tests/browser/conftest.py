"""The page in headless Chromium, against a real `risus serve`."""

import re
import shutil
import subprocess

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from .steps import CLIPBOARD, PATIENCE_MS, RISUS, settle

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
SEEDED = "let seed = 7; Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;"

expect.set_options(timeout=30_000)  # the usual 5 seconds are too few on a busy machine


@pytest.fixture(scope="package")
def url():
    command = [*RISUS, "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="module")
def browser(playwright):
    """The Chromium on the PATH, or else the one that `make test` fetched."""
    try:
        return playwright.chromium.launch(executable_path=CHROMIUM)
    except Error:
        if CHROMIUM:
            raise
        pytest.skip("the page's tests need Chromium: none is on the PATH, and Playwright has none that runs")


@pytest.fixture
def open_tab(browser, url):
    """Opens tabs of one browser. Every test also checks for script errors, policy breaches and outside requests."""
    problems = []
    with browser.new_context(permissions=CLIPBOARD) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(SEEDED)

        def opened():
            page = context.new_page()
            page.on("pageerror", lambda error: problems.append(str(error)))
            page.on("console", lambda line: "Security Policy" in line.text and problems.append(line.text))
            page.on("request", lambda request: url in request.url or problems.append(request.url))
            page.goto(url)
            settle(page)
            return page

        yield opened
    assert problems == []


@pytest.fixture
def page(open_tab):
    """Opened on the example."""
    return open_tab()
