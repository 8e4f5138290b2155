"""The page's server: advice, fights and the guards around them."""

import gc
import http.client
import json
import socket
import subprocess
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
import uvicorn

from risus_gym import advise
from risus_gym.base.cancel import CancelledError, stop_if_cancelled
from risus_gym.scenario.load import load_scenario
from risus_lab.gm.web.answers import kept
from risus_lab.gm.web.fights import playing
from risus_lab.gm.web.routes import LANES
from risus_lab.gm.web.serving import guard
from risus_lab.gm.web.serving.app import create_app
from support import party
from web_support import ask, client

TIE = "Catman rolls 3 1 1 1 = 6; Robot rolls 2 2 2 = 6. Nobody is hit: roll again."
CATMAN = load_scenario("catman").to_dict()


def go_on(view=None, scenario=CATMAN, status=200, **request):
    return ask("fight", {"scenario": scenario, "events": view["events"] if view else [], **request}, status)


def odds_at(view, scenario=CATMAN, **request):
    return ask("odds", {"scenario": scenario, "events": view["events"], **request})


def test_advice_is_the_engines():
    advice, expected = ask("advice", CATMAN), advise("catman")
    assert (advice["headline"], advice["exact"]) == (expected.headline, True)
    assert [option["odds"]["win_text"] for option in advice["outlooks"][0]["options"]] == ["71.4%", "55.3%"]


def test_a_large_fight_is_estimated_and_every_option_can_still_be_chosen():
    scenario = load_scenario("boss-and-horde").to_dict()
    view = go_on(scenario=scenario)
    apart = next(option for option in view["options"] if option["label"] == "fight apart")
    view = go_on(view, scenario, act={"option": apart["key"]}, npcs=[None, "greedy"])
    odds = odds_at(view, scenario)
    assert not odds["exact"]
    assert odds["options"][0]["odds"]["interval"]
    assert len(view["options"]) > len(odds["options"])


def test_a_move_asks_nothing_of_the_solver_or_the_judge(monkeypatch):
    monkeypatch.setattr(kept, "Adviser", None)
    scenario = load_scenario("boss-and-horde").to_dict()
    view = go_on(scenario=scenario, act={"option": {"action": "team_up"}}, npcs=[None, "typical"], auto_roll=True)
    assert "team attacks" in view["prompt"]
    assert go_on(view, scenario, npcs=["typical"] * 2, auto_roll=True)["over"]


def test_a_move_is_shown_before_an_npc_that_has_to_think_answers_it():
    view = go_on(act={"option": {"action": "attack"}}, npcs=[None, "expert"], auto_roll=True)
    assert (view["goes_on"], view["side"]) == (True, 1)


@pytest.mark.parametrize("ask_team", [False, True])
def test_a_team_stays_together_unless_the_gm_asks_for_that_choice(ask_team):
    scenario = load_scenario(party([3, 2], [4], all_out="never")).to_dict()
    view = None
    for act in ({"option": {"action": "team_up"}}, {"faces": [[6, 6, 6], [1, 1, 1, 1]]}):
        view = go_on(view, scenario, act=act, ask_team=ask_team)
    assert ("stay together" in [option["label"] for option in view["options"]]) == ask_team


def test_a_teams_plan_is_one_move_and_says_why_someone_brings_a_weaker_cliche():
    odd = {"cliches": "Knight (3), Cook (2)", "inappropriate": ["Cook"]}
    scenario = load_scenario(party([odd | {"cliches": "Knight (4), Cook (3)"}, odd], [5], all_out="never")).to_dict()
    plan = odds_at({"events": []}, scenario)["plan"]
    assert "B brings Cook and not Knight, since a team hits triple only if" in plan["text"]
    assert plan["text"] == ask("advice", scenario)["outlooks"][0]["plan"]
    view = go_on(scenario=scenario, act={"option": {"action": "team_up"}}, then=plan["moves"])
    assert [each["facts"] for each in view["fighters"][:2]] == [["team leader with Cook"], ["team helper with Cook"]]
    assert go_on(view, scenario, command="undo")["events"] == []


def test_an_earlier_fight_and_an_earlier_link_keep_the_teams_that_they_had():
    scenario = load_scenario(party([2], [2, 1])).to_dict()
    labels = [go_on(scenario=scenario, version=version)["options"][0]["label"] for version in (1, 2)]
    assert [label in ("team up", "fight apart") for label in labels] == [True, False]
    sheets = ["Ann: Knight (2)", "Guards (1) x3"], ["Ogre (2)", "Imp (1)"]
    draft = {"cards": [{"side": side, "text": text} for side, texts in enumerate(sheets) for text in texts]}
    opened = [ask("earlier", {"draft": draft, "from_a_first_link": is_link})["document"] for is_link in (False, True)]
    assert [each["encounters"][0]["teams"] for each in opened] == [{}, {"0": "never", "1": "may"}]


def test_real_dice_then_advice_for_the_other_side_then_undo():
    start = go_on()
    rolling = go_on(start, act={"option": start["options"][0]["key"]})
    assert [hand["dice"] for hand in rolling["roll"]["hands"]] == [4, 3]  # the only defence was not asked about
    assert "4 dice" in go_on(rolling, act={"faces": [[6], [1, 1, 1]]}, status=422)["error"]
    tied = go_on(rolling, act={"faces": [[1, 1, 1, 3], [2, 2, 2]]})
    assert (tied["roll"], tied["log"][-1]["lines"]) == (rolling["roll"], [TIE])
    hit = go_on(rolling, act={"faces": [[6, 6, 6, 6], [1, 1, 1]]})
    assert (hit["side"], hit["fighters"][1]["cliches"]) == (1, ["Infernal Device (2)"])
    odds = odds_at(hit)
    wins = [option["odds"]["win"] + option["odds"]["draw"] / 2 for option in odds["options"]]
    assert wins[0] == max(wins) == pytest.approx(1 - odds["chart"][-1], abs=1e-4)
    assert odds["chart"][-1] > odds["chart"][0]
    assert odds_at(hit, chart=odds["chart"][:1]) == odds
    assert go_on(hit, command="show") == hit
    assert go_on(hit, command="undo") == rolling


def test_real_initiative_and_damage():
    scenario = load_scenario("bob-and-randy").to_dict()
    view = go_on(scenario=scenario)
    assert (view["roll"]["kind"], view["roll"]["names"]) == ("initiative", ["Bob", "Randy"])
    view = go_on(view, scenario, act={"order": ["Bob", "Randy"]})
    attack = next(option for option in view["options"] if option["label"].startswith("attack"))
    for act in ({"option": attack["key"]}, {"faces": [[6, 6, 6, 6], [1, 1, 1]]}):
        view = go_on(view, scenario, act=act)
    assert "not 9" in go_on(view, scenario, act={"amount": 9}, status=422)["error"]
    assert go_on(view, scenario, act={"amount": 3})["fighters"][1]["health"] == 4


def test_undo_goes_back_past_an_npcs_reply():
    start = go_on()
    view = go_on(start, act={"option": start["options"][0]["key"]}, npcs=[None, "greedy"], auto_roll=True)
    assert len(view["events"]) > 2
    assert go_on(view, command="undo", npcs=[None, "expert"], auto_roll=True) == start


def to_the_end(**request):
    view = go_on(auto_roll=True, **request)
    while view["goes_on"]:
        view = go_on(view, auto_roll=True, **request)
    return view


def test_every_npc_on_offer_finishes_a_fight():
    names = [name for group in ask("start", {})["npcs"].values() for name in group]
    assert {"novice", "perfect", "greedy", "search"} <= set(names)
    for name in (*names, *(f"{temperament} casual" for temperament in ask("start", {})["temperaments"])):
        assert to_the_end(npcs=[name, "greedy"], seed=1)["over"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"npcs": [None, "json:JSONDecoder"]}, "no NPC"),
        ({"npcs": ["policy.npz", None]}, "no NPC"),
        ({"npcs": ["vicious greedy", None]}, "cannot have a temperament"),
        ({"scenario": "catman"}, "scenario"),
        ({"events": [{"roll": 1}] * (playing.MAX_EVENTS + 1)}, "the limit is 2000"),
        ({"events": [{"roll": 1}]}, "not called for"),
        ({"act": {"option": [9]}}, "not open"),
        ({"act": {}}, "one of"),
        ({"command": "undo"}, "nothing to undo"),
    ],
)
def test_a_bad_request_gets_its_cause(changes, cause):
    assert cause in ask("fight", {"scenario": CATMAN} | changes, 422)["error"]


@pytest.mark.parametrize("route", [route for lane in LANES for route in lane if route != "start"])
def test_every_route_refuses_what_is_not_its_json(route):
    path, as_json = f"/api/{route}", {"content-type": "application/json"}
    assert client.post(path, content="{}", headers={"content-type": "text/plain"}).status_code == 415
    assert client.post(path, content=b" " * (guard.MAX_BODY_BYTES + 1), headers=as_json).status_code == 413
    for body in (b"{", b"[" * 100_000, b"\xff"):
        assert client.post(path, content=body, headers=as_json).status_code == 400
    for data in ("catman", [], None, {}):
        assert ask(route, data, 422)["error"]


def test_the_host_header_must_name_this_server():
    for host, status in {"localhost:1": 200, "[::1]:1": 200, "other.test": 400, "localhost.other.test": 400}.items():
        assert client.get("/", headers={"host": host}).status_code == status
    assert not guard.is_ours("192.0.2.7:8642", "127.0.0.1", shared=False)
    assert guard.is_ours("192.0.2.7:8642", "0.0.0.0", shared=True)
    assert not guard.is_ours("other.test", "0.0.0.0", shared=True)


def test_the_page_has_a_policy_and_there_are_no_docs_pages():
    assert "default-src 'none'" in client.get("/").headers["content-security-policy"]
    assert [client.get(path).status_code for path in ("/docs", "/redoc", "/openapi.json")] == [404] * 3


def test_other_requests_are_answered_while_one_fight_is_being_solved(monkeypatch):
    started, release, adviser = threading.Event(), threading.Event(), kept.Adviser

    def held_up(fight, **limits):
        if fight.scenario.names[0] == "Slow":
            started.set()
            release.wait(60)
        return adviser(fight, **limits)

    monkeypatch.setattr(kept, "Adviser", held_up)
    slow, quick = ({"fighters": [{"cliches": f"{name} (2)"}, {"cliches": "Orc (2)"}]} for name in ("Slow", "Quick"))
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(ask, "advice", slow)
        try:
            assert started.wait(60)
            assert client.get("/").status_code == 200
            assert ask("advice", quick)["headline"].startswith("Quick")
            assert not waiting.done()
        finally:
            release.set()
        assert waiting.result()["headline"].startswith("Slow")


def test_abandoned_requests_stop_and_leave_room_for_advice(monkeypatch):
    started, stopped, adviser = threading.Semaphore(0), threading.Semaphore(0), kept.Adviser

    def endless(fight, **limits):
        if fight.scenario.names[0] != "Endless":
            return adviser(fight, **limits)
        started.release()
        try:
            while True:
                time.sleep(0.01)
                stop_if_cancelled()
        except CancelledError:
            stopped.release()
            raise

    def sent(name, dice):
        connection = http.client.HTTPConnection(*listener.getsockname(), timeout=120)
        duel = {"fighters": [{"cliches": f"{name} ({dice})"}, {"cliches": "Orc (2)"}]}
        connection.request("POST", "/api/advice", json.dumps(duel), {"Content-Type": "application/json"})
        return connection

    monkeypatch.setattr(kept, "Adviser", endless)
    server = uvicorn.Server(uvicorn.Config(create_app(), log_level="warning", lifespan="off", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (serving := threading.Thread(target=server.run, args=([listener],), daemon=True)).start()
        abandoned = [sent("Endless", dice) for dice in (1, 2, 3)]
        assert all(started.acquire(timeout=60) for _ in abandoned)
        for connection in abandoned:
            connection.close()
        assert all(stopped.acquire(timeout=60) for _ in abandoned)
        assert json.load(sent("Waited For", 2).getresponse())["exact"]
        server.should_exit = True
        serving.join()


def test_a_slow_fight_is_provisional_until_solved_and_its_chart_is_then_made_again(monkeypatch):
    monkeypatch.setattr(kept, "_QUICK_STATES", 0)
    duel = {"fighters": [{"cliches": "Patient (3)"}, {"cliches": "Orc (3)"}]}
    assert ask("estimate", duel)["provisional"]
    view = go_on(scenario=duel, hurry=True, act={"option": {"action": "attack"}})
    rough = odds_at(view, duel, hurry=True)
    assert (rough["provisional"], rough["exact"]) == (True, False)
    assert ask("solve", duel)["exact"]
    assert odds_at(view, duel, hurry=True, chart=rough["chart"], provisional=True) == odds_at(view, duel)
    assert ask("estimate", duel)["exact"]


def test_an_options_chart_adds_up_and_agrees_with_its_odds():
    option = ask("advice", CATMAN)["outlooks"][0]["options"][0]
    rows = ask("outcomes", {"scenario": CATMAN, "outlook": 0, "option": option["key"]})["rows"]
    assert [(row["text"], row["favours"]) for row in rows] == [("Robot loses 1 die", 0), ("Catman loses 1 die", 1)]
    assert sum(row["chance"] for row in rows) == pytest.approx(1)
    assert sum(row["chance"] * float(row["then"][:-1]) for row in rows) == pytest.approx(71.4, abs=0.5)


def test_numbered_options_mean_what_they_did_in_the_first_release():
    fighter = {"cliches": "Ann: Knight (2)", "health": 2, "weapons": [{"name": "axe", "damage": "1d6"}]}
    fighters = [fighter | {"items": [{"name": "tea", "heals": 1}]}, {"cliches": "Orc (1)", "max_health": 1}]
    scenario = {"first": "Ann", "rules": {"system": "advanced", "zones": 2}, "fighters": fighters}
    events = [{"option": [number]} for number in (12, 27, 11, 26, 24, 27, 25, 27, 18)]
    view = ask("fight", {"scenario": scenario, "events": events})
    moves = [step["lines"][0].partition(": ")[2][:-1] for step in view["log"]]
    assert moves == ["draw axe", "wait", "put away axe", "dodge", "advance", "wait", "retreat", "wait", "use tea"]


def test_numbered_options_bring_the_first_releases_rulings():
    fighters = [{"side": "Us", "cliches": sheet} for sheet in ("Pip (1)", "Ann (3)")] + [{"cliches": "Ogre (4)"}]
    prompts = [
        go_on(scenario={"fighters": fighters}, act={"option": team_up})["prompt"]
        for team_up in ([0], {"action": "team_up"})
    ]
    assert prompts == ["Ogre's turn", "Ann's team attacks"]


def test_a_first_release_fight_gets_no_gear_from_a_sheet():
    sheet = "Ann: Knight (4)\nBonus dice: +1 to Knight"
    scenario = {"fighters": [{"cliches": sheet}, {"cliches": "Orc (1)"}]}
    views = [go_on(scenario=scenario, act={"option": attack}) for attack in ([0, 0, 0], {"action": "attack"})]
    assert [view["roll"]["hands"][0]["dice"] for view in views] == [4, 5]


def test_solved_fights_are_freed_at_once_when_they_hold_too_many_states(monkeypatch):
    def solved(dice):
        with kept.kept_fight(load_scenario({"fighters": [{"cliches": "Ann (3)"}, {"cliches": f"Orc ({dice})"}]})) as t:
            t.advice(with_aside=True)
            return weakref.ref(t.adviser().valuation), t.states

    gc.disable()
    try:
        first, states = solved(4)
        monkeypatch.setattr(kept, "_KEPT_STATES", states)
        second, _ = solved(3)
        assert first() is not None
        solved(2)
        assert first() is None
        assert second() is not None
    finally:
        gc.enable()


def test_a_port_in_use_exits_2():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [sys.executable, "-c", "from risus_lab.cli import main; main()", "serve", "--no-browser"]
        done = subprocess.run([*command, "--port", port], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"Port {port} is in use" in done.stderr


def test_real_initiative_in_a_gauntlet_leaves_out_a_fallen_ally():
    fighters = [
        {"side": "Us", "cliches": "Ann: Knight (1)"},
        {"side": "Us", "cliches": "Bo: Page (1)"},
        {"side": "Them", "cliches": "Rat: Pest (1)"},
        {"side": "Them", "cliches": "Orc: Brute (1)", "wave": 2},
    ]
    rules = {"system": "advanced", "recover": 0, "all_out": "never"}
    scenario = {"first": "Rat", "rules": rules, "fighters": [fighter | {"max_health": 1} for fighter in fighters]}
    view = go_on(scenario=scenario)
    for target in ("Bo", "Rat"):
        attack = next(option for option in view["options"] if option["label"].startswith(f"attack {target}"))
        for act in ({"option": attack["key"]}, {"faces": [[6], [1]]}, {"amount": 3}):
            view = go_on(view, scenario, act=act)
    assert view["roll"]["names"] == ["Ann", "Orc"]
    assert go_on(view, scenario, act={"order": ["Orc", "Ann"]})["prompt"] == "Orc's turn"


def test_an_estimate_comes_first_and_its_odds_by_the_book_follow():
    fight = load_scenario("boss-and-horde").to_dict() | {"teams": {"Monsters": "may"}}
    first, second = ask("estimate", fight), ask("advice", fight)
    assert (first["aside_follows"], second["aside_follows"]) == (True, False)
    assert first["outlooks"] == second["outlooks"]
    assert "By the book" not in first["headline"]
    assert "By the book" in second["headline"]


@pytest.mark.parametrize("npc", ["perfect", "casual"])
def test_an_npc_does_not_solve_the_fight_again(npc, monkeypatch):
    monkeypatch.setattr("risus_gym.game.players.Graph", None)
    duel = {"fighters": [{"cliches": "Heron (3), Egret (2)"}, {"cliches": "Pike (3), Perch (2)"}]}
    assert to_the_end(scenario=duel, npcs=[npc, npc])["over"]
