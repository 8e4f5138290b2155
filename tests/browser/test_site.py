"""The static site in Chromium, in a folder of a stock nginx."""

import shutil
import socket
import subprocess
import time

import pytest
from playwright.sync_api import expect

from risus_gym import load_scenario, solve
from risus_gym.scenario.load import bundled
from risus_lab.gm.site.pages import site_files
from support import STORED, party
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
def address(host, tmp_path_factory):
    """Of nginx, with only the types that it comes with. Under /strict/, a content policy forbids blobs.

    While there is a file called down, it drops every connection.
    """
    if not (nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        pytest.skip("the site's tests need nginx")
    folder = tmp_path_factory.mktemp("nginx")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    scratch = " ".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    policy = "add_header Content-Security-Policy \"default-src 'self' 'wasm-unsafe-eval'\";"
    places = f"root {host}; if (-f {host}/down) {{ return 444; }} location /strict/ {{ alias {host}/table/; {policy} }}"
    server = f"include /etc/nginx/mime.types; access_log off; {scratch} server {{ listen 127.0.0.1:{port}; {places} }}"
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ {server} }}"
    )
    with subprocess.Popen([nginx, "-c", folder / "nginx.conf", "-e", folder / "errors"]) as running:
        while running.poll() is None and not (folder / "pid").exists():
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}/"
        running.terminate()


@pytest.fixture
def visitor(browser):
    """A tab of a browser that has never seen the site."""
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()


@pytest.fixture(scope="module")
def site(browser, address):
    """One tab for all the tests, since Python takes a while to start. It must never fail, or ask another host."""
    url = address + "table/"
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


@pytest.mark.parametrize("name", sorted(set(bundled("scenarios")) - {ESTIMATED, "crypt"}))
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


def test_the_first_advice_does_not_wait_for_the_forecast(visitor, address):
    visitor.goto(address + "table/")
    first = visitor.wait_for_function(
        "() => document.querySelector('#verdict .headline, #forecast .danger')?.className"
    )
    assert first.json_value() == "headline"


def test_a_fight_goes_on_offline_and_under_a_new_version(site, host):
    paste(site, foes="Rat: Biter (2)")
    run_by_hand(site)
    choose(site, "attack with Viking")
    story = site.inner_text("#log")
    assert "Viking" in story
    site.wait_for_function("() => navigator.serviceWorker.controller")

    (host / "down").touch()
    site.reload()
    site.wait_for_selector("#fight")
    assert site.inner_text("#log") == story

    (host / "down").unlink()
    folder = host / "table"
    engine = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.glob("pyodide/*")}
    engine |= {name: (folder / name).read_bytes() for name in ("packages.zip", "NOTICES.txt")} | {"new.json": b"2"}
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


def test_it_carries_the_credit_and_the_notices_of_all_that_it_bundles(site, host):
    expect(site.locator("#credit")).to_contain_text("S. John Ross")
    notices = (host / "table" / site.locator("#credit a").last.get_attribute("href")).read_text(encoding="utf-8")
    parts = [
        "S. John Ross",
        "The Risus Gym maintainers",
        "Jason Miller",
        "Mozilla Public",
        "NumPy Developers",
        "pydantic",
    ]
    assert [part for part in parts if part not in notices] == []


def test_it_answers_where_blobs_are_forbidden(visitor, address):
    visitor.goto(address + "strict/")
    request = {"scenario": load_scenario("two-against-an-ogre").to_dict()}  # long enough to ask whether it is wanted
    assert visitor.evaluate(ASKING, ["tactics", request])["title"]


def test_a_download_that_is_cut_off_is_told_and_can_be_tried_again_with_the_link_intact(visitor, address):
    visitor.context.route("**/*.wasm", lambda route: route.abort())
    visitor.goto(address + "table/" + (STORED / "d9a2f88" / "link.txt").read_text().strip())
    expect(visitor.locator("#notice")).to_contain_text("could not be loaded", timeout=PATIENCE_MS)
    visitor.context.unroute_all()
    visitor.get_by_role("button", name="Try again").click()
    expect(visitor.locator("#standing")).to_contain_text("team helper with Rat", timeout=PATIENCE_MS)


def test_it_says_when_it_is_ready_offline_and_gives_way_to_whatever_is_next_served_there(visitor, address, host):
    shutil.copytree(host / "table", trial := host / "trial")
    visitor.goto(address + "trial/")
    expect(visitor.locator("#notice")).to_contain_text("Ready offline", timeout=PATIENCE_MS)
    shutil.rmtree(trial)
    trial.mkdir()
    (trial / "index.html").write_text("<p>Another program's page</p>")
    visitor.reload()
    expect(visitor.locator("body")).to_have_text("Another program's page")
