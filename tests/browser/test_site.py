"""The static site in Chromium, behind a plain file server and in a folder of its host."""

import json
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from risus_gym import load_scenario, solve
from risus_gym.scenario.load import bundled
from risus_lab.gm.site.pages import site_files
from support import party
from web_support import ask, at, read

from .conftest import SEEDED
from .steps import CLIPBOARD, PATIENCE_MS, RISUS, box, choose, paste, run_by_hand, settle

pytestmark = pytest.mark.slow

ESTIMATED = "boss-and-horde"
ASKING = """async ([route, data]) => (await import("./base/api.js")).ask(route, data)"""


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """The folder that is served."""
    if not shutil.which("npm"):
        pytest.skip("making the site needs npm")
    folder = tmp_path_factory.mktemp("host")
    subprocess.run([*RISUS, "site", "--out", folder / "table"], check=True)
    return folder


@pytest.fixture(scope="module")
def server(host):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=host)) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture(scope="module")
def site(browser, server):
    """One tab for all the tests, since Python takes a while to start. It must never fail, or ask another host."""
    url = f"http://127.0.0.1:{server.server_port}/table/"
    problems = []
    with browser.new_context(permissions=CLIPBOARD) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(SEEDED)
        context.on("request", lambda request: url.removesuffix("table/") in request.url or problems.append(request.url))
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda line: "Security Policy" in line.text and problems.append(line.text))
        page.goto(url)
        yield page
    assert problems == []


def test_the_sheets_can_be_edited_while_the_engine_loads(site):
    site.wait_for_selector("#waiting:has-text('engine')")
    box(site, "party").press_sequentially("Ann: Viking (3)\n")
    settle(site)
    assert site.inner_text("#verdict").startswith("Ann, ")


@pytest.mark.parametrize("name", sorted(set(bundled("scenarios")) - {ESTIMATED}))
def test_exact_scores_advice_and_forecasts_are_the_native_ones(site, name):
    scenario = load_scenario(name).to_dict()
    shown = site.evaluate(ASKING, ["odds", {"scenario": scenario}])
    assert shown["chart"] == [round(solve(name).score(), 4)]
    advice, native = site.evaluate(ASKING, ["advice", scenario]), ask("advice", scenario)
    assert (advice["exact"], advice["headline"], advice["why"]) == (True, native["headline"], native["why"])
    request = read(ask("start", {})["examples"][name])["forecast"]
    assert site.evaluate(ASKING, ["forecast", request]) == ask("forecast", request)


def test_an_estimate_is_labelled_and_near_the_native_one(site):
    request = {"scenario": load_scenario(ESTIMATED).to_dict()}
    assert site.evaluate(ASKING, ["odds", request])["chart"] == pytest.approx(ask("odds", request)["chart"], abs=0.01)
    assert site.evaluate(ASKING, ["solve", request["scenario"]]) == {"exact": False}


def test_balancing_and_cards_are_the_native_ones(site):
    document = ask("start", {})["examples"]["two-against-an-ogre"]
    balancing = at(document) | {"foe": document["encounters"][0]["foes"][0]["id"], "danger": "hard"}
    for route, request in {"balance": balancing, "tactics": {"scenario": read(document)["fight"]["scenario"]}}.items():
        assert site.evaluate(ASKING, [route, request]) == ask(route, request)


def test_withdrawn_work_stops_and_slow_work_gives_way(site):
    """Each would take far longer than the request that follows it."""
    slow = {"scenario": party(["Cook (4), Poet (3), Thief (3)"] * 4, [9])}
    order = site.evaluate(
        """async ([slow, draft]) => {
            const { ask } = await import("./base/api.js");
            const order = [];
            const withdrawal = new AbortController();
            ask("tactics", slow, withdrawal.signal).then(() => order.push("card"), () => order.push("withdrawn"));
            await new Promise((wake) => setTimeout(wake, 300));
            await ask("read", draft).then(() => order.push("read"));
            withdrawal.abort();
            const tiny = { fighters: [{ cliches: "A (2)" }, { cliches: "B (1)" }] };
            await ask("solve", tiny).then(() => order.push("solve"));
            return order;
        }""",
        [slow, at({"encounters": [{"id": "only"}]})],
    )
    assert order == ["read", "withdrawn", "solve"]


def test_a_fight_goes_on_offline_and_under_a_new_version(site, host):
    paste(site, foes="Rat: Biter (2)")
    run_by_hand(site)
    choose(site, "attack with Viking")
    story = site.inner_text("#log")
    assert "Viking" in story
    site.wait_for_function("() => navigator.serviceWorker.controller")

    (host / "table").rename(host / "away")
    site.reload()
    site.wait_for_selector("#fight")
    assert site.inner_text("#log") == story

    folder = (host / "away").rename(host / "table")
    engine = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.glob("pyodide/*")}
    engine |= {"packages.zip": (folder / "packages.zip").read_bytes(), "new.json": json.dumps(2).encode()}
    for path, content in site_files(engine).items():
        (folder / path).write_bytes(content)
    site.evaluate("async () => void (await navigator.serviceWorker.ready).update()")
    site.wait_for_selector("#notice:has-text('new version')")
    site.context.set_offline(True)
    site.reload()
    site.wait_for_selector("#fight")
    assert site.inner_text("#log") == story
    assert len(site.evaluate("caches.keys()")) == 1
    assert site.evaluate("async () => (await caches.match('new.json')).json()") == 2
