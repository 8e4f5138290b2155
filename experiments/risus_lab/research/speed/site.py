"""The static site in Chromium, against the same work done natively.

It is served from a plain file server. The first advice is on `catman`, and its baseline is `risus advise` as a whole
process. For `boss-and-horde`, the baseline is the same function in a Python that has loaded its compiled code. Memory
is the peak resident size of the tab's process, after that fight has been asked about three times.
"""

import gzip
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from risus_gym.scenario.load import load_scenario
from risus_lab.gm.web.answers.advice import advice
from risus_lab.research.speed.growth import peak_megabytes
from risus_lab.research.speed.measure import Measurement, by_turns, seconds
from risus_lab.research.speed.processes import RISUS, run_python

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

_OPENING_FIGHT = "catman"  # which a new page shows
_LARGE_FIGHT = "boss-and-horde"
_HEADLINE = "#verdict .headline"
_ADVISING = 'async (scenario) => (await import("./base/api.js")).ask("advice", scenario)'
_ROUNDS = 3


def static_site() -> Iterator[Measurement]:
    """Make the site, and measure its size, its speed and its memory. It needs Linux, npm, Chromium and Playwright."""
    chromium = shutil.which("chromium")
    if not (sys.platform == "linux" and chromium and shutil.which("npm") and find_spec("playwright")):
        return
    from playwright.sync_api import sync_playwright

    with TemporaryDirectory() as folder, _served(folder) as address, sync_playwright() as playwright:
        run_python(*RISUS, "site", "--out", folder)
        yield _size(Path(folder))
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page()
        page.set_default_timeout(0)
        page.goto(address)
        page.wait_for_function("() => navigator.serviceWorker.controller")  # so the whole site is cached
        yield _large_fight(page)
        yield _memory(browser)
        yield _first_headline(page)


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def _served(folder: str) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietFiles, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def _size(folder: Path) -> Measurement:
    compressed = sum(len(gzip.compress(path.read_bytes())) for path in folder.rglob("*") if path.is_file())
    return Measurement("the whole site, gzipped", compressed / 1e6, None, "MB", None)


def _large_fight(page: "Page") -> Measurement:
    numbers = count()

    def scenario() -> Any:
        """With a fighter renamed each time, so that no answer is remembered."""
        fight = load_scenario(_LARGE_FIGHT).to_dict()
        fight["fighters"][0]["name"] = f"Hero {next(numbers)}"
        return fight

    def in_browser() -> float:
        return seconds(partial(page.evaluate, _ADVISING, scenario()))

    def natively() -> float:
        return seconds(partial(advice, scenario()))

    natively()  # loads the compiled code
    ours, theirs = by_turns(_ROUNDS, in_browser, natively)
    return Measurement(f"the site's advice on {_LARGE_FIGHT}", ours, theirs, "s", ours / theirs)


def _memory(browser: "Browser") -> Measurement:
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    peak = max(peak_megabytes(process["id"]) for process in processes if process["type"] == "renderer")
    return Measurement("the peak memory of its tab", peak, None, "MB", None)


def _first_headline(page: "Page") -> Measurement:
    def reload() -> None:
        page.reload()
        page.wait_for_selector(_HEADLINE)

    natively = partial(run_python, *RISUS, "advise", "--scenario", _OPENING_FIGHT)
    ours, theirs = by_turns(_ROUNDS, partial(seconds, reload), partial(seconds, natively))
    return Measurement("from the cached site to its first advice", ours, theirs, "s", ours / theirs)
