"""The page's server: drafts, advice, fights and the guards around them."""

import base64
import json
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from risus_gym import advise
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.load import bundled, load_scenario
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.rules import Rules
from risus_lab.table.web import guard, tables, views
from risus_lab.table.web.app import create_app

CATMAN = load_scenario("catman").to_dict()
EVERY_FIELD = {
    "first": "Ogre",
    "order": ["Zoë", "Ogre", "Osk"],
    "aggressor": "Brutes",
    "rules": {
        "system": "advanced",
        "all_out": "never",
        "pairing": "lowest",
        "all_out_triples": True,
        "pumps": True,
        "ties": "both",
        "compare": "highest",
        "vengeance": "exchange",
        "zones": 3,
        "round_limit": 9,
        "recover": 2,
    },
    "fighters": [
        {
            "name": "Zoë",
            "side": "Friends",
            "cliches": "Knight (4), Poet (2), Café Owner (1), Runner (3)",
            "inappropriate": ["Poet"],
            "unusable": ["Café Owner"],
            "tough": ["Knight"],
            "frail": ["Poet"],
            "fast": ["Runner"],
            "dice": {"Knight": 3},
            "lucky_shots": 0,
            "all_out": "always",
            "max_health": 15,
            "health": 9,
            "zone": 1,
            "weapons": [{"name": "grenade", "damage": "2d6", "reach": 1, "uses": 2, "drawn": True}],
            "items": [{"name": "tea", "heals": "1d6", "uses": 2}],
        },
        {"side": "Brutes", "cliches": "Ogre: Bully (5)"},
        {"side": "Friends", "cliches": "Osk: Goatherd (3)"},
        {"side": "Brutes", "cliches": "Troll: Lurker (4)", "wave": 2},
    ],
}


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(), base_url="http://127.0.0.1") as running:
        yield running


def ask(client, route, data, status=200):
    response = client.post(f"/api/{route}", content=json.dumps(data), headers={"content-type": "application/json"})
    assert response.status_code == status, response.text
    return response.json()


def load(client, content, status=200):
    return ask(client, "load", {"name": "mine.toml", "base64": base64.b64encode(content).decode()}, status)


def go_on(client, view=None, scenario=CATMAN, status=200, **request):
    record = {"events": view["events"], "chart": view["chart"]} if view else {}
    return ask(client, "fight", {"scenario": scenario, **record, **request}, status)


def test_every_example_comes_back_from_its_draft(client):
    examples = ask(client, "start", {})["examples"]
    assert list(examples) == list(bundled("scenarios"))
    for name, draft in examples.items():
        made, given = parse(Scenario, ask(client, "read", draft)["scenario"]), load_scenario(name)
        assert (made.side_names, made.sides, made.first) == (given.side_names, given.sides, given.first)
        assert made.rules == given.rules
        for ours, theirs in zip(made.fighters, given.fighters, strict=True):
            assert ours.to_dict() | {"side": None} == theirs.to_dict() | {"side": None}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_loading_loses_no_field(client, encoding):
    assert set(EVERY_FIELD) == set(Scenario.model_fields)
    assert set(EVERY_FIELD["rules"]) == set(Rules.model_fields)
    assert set().union(*EVERY_FIELD["fighters"]) == set(Fighter.model_fields)
    draft = load(client, json.dumps(EVERY_FIELD, ensure_ascii=False).encode(encoding))
    assert ask(client, "read", draft)["scenario"] == EVERY_FIELD


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"%PDF-1.4", "plain text"), (b"a = ", "not valid TOML"), (b"", "fighters"), (b" " * 1_000_001, "too large")],
    ids=["binary", "broken", "empty", "large"],
)
def test_a_bad_file_is_named_with_the_cause(client, content, cause):
    error = load(client, content, 422)["error"]
    assert "mine.toml" in error
    assert cause in error


def test_each_card_has_its_own_reading_and_old_ticks_are_ignored(client):
    cards = [
        {"side": 0, "text": "Ann: Poet (3)", "marks": {"inappropriate": ["Poet", "Chef"]}, "dice": {"Chef": 1}},
        {"side": 1, "text": "no dice here \ud800"},
    ]
    answer = ask(client, "read", {"cards": cards})
    assert answer["scenario"] is None
    assert answer["cards"][0]["cliches"] == [{"name": "Poet", "shown": "Poet (3)"}]
    assert [bool(card["error"]) for card in answer["cards"]] == [False, True]
    cards[1]["text"] = "Orc (2)"
    scenario = ask(client, "read", {"cards": cards[::-1]})["scenario"]
    assert scenario["fighters"][0] == {"side": "Heroes", "cliches": "Ann: Poet (3)", "inappropriate": ["Poet"]}


def test_advice_is_the_engines(client):
    advice, expected = ask(client, "advice", CATMAN), advise("catman")
    assert (advice["headline"], advice["exact"]) == (expected.headline, True)
    assert [option["odds"]["win_text"] for option in advice["outlooks"][0]["options"]] == ["71.4%", "55.3%"]


def test_a_large_fight_is_estimated_and_every_option_can_still_be_chosen(client):
    scenario = load_scenario("boss-and-horde").to_dict()
    view = go_on(client, scenario=scenario)
    apart = next(option for option in view["options"] if option["label"] == "fight apart")
    view = go_on(client, view, scenario, act={"option": apart["key"]}, npcs=[None, "greedy"])
    assert not view["exact"]
    assert view["options"][0]["odds"]["interval"]
    assert len(view["options"]) > 8
    assert view["options"][-1]["odds"] is None


def test_real_dice_then_advice_for_the_other_side_then_undo(client):
    start = go_on(client)
    rolling = go_on(client, start, act={"option": start["options"][0]["key"]})
    assert [hand["dice"] for hand in rolling["roll"]["hands"]] == [4, 3]  # the only defence was not asked about
    assert "4 dice" in go_on(client, rolling, act={"faces": [[6], [1, 1, 1]]}, status=422)["error"]
    tied = go_on(client, rolling, act={"faces": [[1, 1, 1, 3], [2, 2, 2]]})
    assert (tied["roll"], tied["log"][-1]["lines"]) == (rolling["roll"], ["Nobody is hit: roll again."])
    hit = go_on(client, rolling, act={"faces": [[6, 6, 6, 6], [1, 1, 1]]})
    assert (hit["side"], hit["fighters"][1]["cliches"]) == (1, ["Infernal Device (2)"])
    wins = [option["odds"]["win"] + option["odds"]["draw"] / 2 for option in hit["options"]]
    assert wins[0] == max(wins) == pytest.approx(1 - hit["chart"][-1], abs=1e-4)
    assert hit["chart"][-1] > hit["chart"][0]
    assert go_on(client, hit, command="show") == hit
    assert go_on(client, hit, command="undo") == rolling


def test_real_initiative_and_damage(client):
    scenario = load_scenario("bob-and-randy").to_dict()
    view = go_on(client, scenario=scenario)
    assert view["roll"] == {"kind": "initiative", "names": ["Bob", "Randy"]}
    view = go_on(client, view, scenario, act={"order": ["Bob", "Randy"]})
    attack = next(option for option in view["options"] if option["label"].startswith("attack"))
    for act in ({"option": attack["key"]}, {"faces": [[6, 6, 6, 6], [1, 1, 1]]}):
        view = go_on(client, view, scenario, act=act)
    assert "not 9" in go_on(client, view, scenario, act={"amount": 9}, status=422)["error"]
    assert go_on(client, view, scenario, act={"amount": 3})["fighters"][1]["health"] == 4


def test_undo_goes_back_past_an_npcs_reply(client):
    start = go_on(client)
    view = go_on(client, start, act={"option": start["options"][0]["key"]}, npcs=[None, "expert"], auto_roll=True)
    assert len(view["events"]) > 2
    assert len(view["chart"]) == len(view["events"]) + 1
    assert go_on(client, view, command="undo", npcs=[None, "expert"], auto_roll=True) == start


def test_every_npc_on_offer_finishes_a_fight(client):
    names = [name for group in ask(client, "start", {})["npcs"].values() for name in group]
    assert {"novice", "perfect", "greedy", "search"} <= set(names)
    for name in names:
        assert go_on(client, npcs=[name, "greedy"], auto_roll=True, seed=1)["over"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"npcs": [None, "json:JSONDecoder"]}, "no NPC"),
        ({"npcs": ["policy.npz", None]}, "no NPC"),
        ({"scenario": "catman"}, "scenario"),
        ({"events": [{"roll": 1}] * (views.MAX_EVENTS + 1)}, "at most"),
        ({"events": [{"roll": 1}]}, "chart"),
        ({"chart": [float("nan")]}, "chart"),
        ({"act": {"option": [9]}}, "not open"),
        ({"act": {}}, "one of"),
        ({"command": "undo"}, "nothing to undo"),
    ],
)
def test_a_bad_request_gets_its_cause(client, changes, cause):
    assert cause in ask(client, "fight", {"scenario": CATMAN} | changes, 422)["error"]


@pytest.mark.parametrize("route", ["read", "load", "advice", "fight"])
def test_every_route_refuses_what_is_not_its_json(client, route):
    path, as_json = f"/api/{route}", {"content-type": "application/json"}
    assert client.post(path, content="{}", headers={"content-type": "text/plain"}).status_code == 415
    assert client.post(path, content=b" " * (guard.MAX_BODY_BYTES + 1), headers=as_json).status_code == 413
    for body in (b"{", b"[" * 100_000, b"\xff"):
        assert client.post(path, content=body, headers=as_json).status_code == 400
    for data in ("catman", [], None, {}):
        assert ask(client, route, data, 422)["error"]


def test_the_host_header_must_name_this_server(client):
    for host, status in {"localhost:1": 200, "[::1]:1": 200, "other.test": 400, "localhost.other.test": 400}.items():
        assert client.get("/", headers={"host": host}).status_code == status
    assert not guard.is_ours("192.0.2.7:8642", "127.0.0.1", shared=False)
    assert guard.is_ours("192.0.2.7:8642", "0.0.0.0", shared=True)
    assert not guard.is_ours("other.test", "0.0.0.0", shared=True)


def test_the_page_has_a_policy_and_there_are_no_docs_pages(client):
    assert "default-src 'none'" in client.get("/").headers["content-security-policy"]
    assert [client.get(path).status_code for path in ("/docs", "/redoc", "/openapi.json")] == [404] * 3


def test_other_requests_are_answered_while_one_fight_is_being_solved(client, monkeypatch):
    started, release, adviser = threading.Event(), threading.Event(), tables.Adviser

    def held_up(fight, **limits):
        if fight.scenario.names[0] == "Slow":
            started.set()
            release.wait(60)
        return adviser(fight, **limits)

    monkeypatch.setattr(tables, "Adviser", held_up)
    slow, quick = ({"fighters": [{"cliches": f"{name} (2)"}, {"cliches": "Orc (2)"}]} for name in ("Slow", "Quick"))
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(ask, client, "advice", slow)
        try:
            assert started.wait(60)
            assert client.get("/").status_code == 200
            assert ask(client, "advice", quick)["headline"].startswith("Quick")
            assert not waiting.done()
        finally:
            release.set()
        assert waiting.result()["headline"].startswith("Slow")


def test_a_port_in_use_exits_2():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [sys.executable, "-c", "from risus_lab.cli import main; main()", "serve", "--no-browser"]
        done = subprocess.run([*command, "--port", port], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"Port {port} is in use" in done.stderr


def test_real_initiative_in_a_gauntlet_leaves_out_a_fallen_ally(client):
    fighters = [
        {"side": "Us", "cliches": "Ann: Knight (1)"},
        {"side": "Us", "cliches": "Bo: Page (1)"},
        {"side": "Them", "cliches": "Rat: Pest (1)"},
        {"side": "Them", "cliches": "Orc: Brute (1)", "wave": 2},
    ]
    rules = {"system": "advanced", "recover": 0, "all_out": "never"}
    scenario = {"first": "Rat", "rules": rules, "fighters": [fighter | {"max_health": 1} for fighter in fighters]}
    view = go_on(client, scenario=scenario)
    for target in ("Bo", "Rat"):
        attack = next(option for option in view["options"] if option["label"].startswith(f"attack {target}"))
        for act in ({"option": attack["key"]}, {"faces": [[6], [1]]}, {"amount": 3}):
            view = go_on(client, view, scenario, act=act)
    assert view["roll"] == {"kind": "initiative", "names": ["Ann", "Orc"]}
    assert go_on(client, view, scenario, act={"order": ["Orc", "Ann"]})["prompt"] == "Orc's turn"
