"""`risus bench`."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

from manual import DOCS, blocks_in, section
from risus_gym import Fight, RisusError, solve
from risus_lab.research.bench.contest import Entry
from risus_lab.research.bench.field import suite_to_bench
from risus_lab.research.bench.tournament import on_fights, ratings
from risus_lab.research.workers import Workers
from support import ROOT, duel, party, risus

DUEL_POLICY = ROOT / "agents" / "risus_agents" / "shipped" / "duel.npz"
HUGE = party(["A (4), B (4), C (2)"] * 5, [9, 9], pumps=True)
COIN = """
class Coin:
    def act(self, batch):
        return (batch.rng.random(batch.mask.shape) + batch.mask).argmax(axis=1)
"""
POET = """
class Poet:
    def act(self, batch):
        return [2 * ("defends" in batch.position(row).prompt) for row in range(len(batch))]
"""


def bench(*arguments):
    ran = risus("bench", *arguments, "--json", *([] if "--workers" in arguments else ["--workers", 1]))
    assert ran.code == 0, ran.err
    return {agent["name"]: agent for agent in json.loads(ran.out)["agents"]}


def test_a_suites_fighters_start_at_the_ends_of_any_ground():
    for zones in (1, 5):
        for scenario in suite_to_bench("advanced", 4, {"zones": zones})[1]:
            assert {fighter.zone for fighter in Fight(scenario).start.fighters} == {0, zones - 1}


def test_grades_are_the_solvers():
    agents, solution = bench("--scenario", "catman"), solve(duel(4, 3))
    for measure, foe in (("regret", "optimal"), ("exploitability", None)):
        first, second = solution.played_by("bully", foe).score(), solution.played_by(foe, "bully").score()
        assert agents["bully"][measure] == pytest.approx(50 * (second - first))
    assert (agents["optimal"]["regret"], agents["optimal"]["exploitability"]) == (0, 0)
    assert all(figure["exact"] for agent in agents.values() for figure in agent["against"].values())
    assert "Chose to attack with Infernal Device; best was to go all-out" in agents["cautious"]["mistakes"][0]["text"]


def test_a_mistake_in_defence_tells_what_the_defender_knew(tmp_path):
    fight = duel({"cliches": 3, "all_out": "always"}, {"cliches": "Brawler (4), Poet (1)", "inappropriate": ["Poet"]})
    (path := tmp_path / "fight.json").write_text(json.dumps(fight))
    (tmp_path / "poet.py").write_text(POET)
    text = bench(name := f"{tmp_path / 'poet.py'}:Poet", "--only", "--scenario", path)[name]["mistakes"][0]["text"]
    assert "; inappropriate: Poet]" in text
    assert "Blue defends against Red, who chose to go all-out with Fighter. Chose to defend with Poet" in text


def test_the_leaderboard_names_the_shipped_agent_and_its_method():
    agents = bench("--suite", "duel", "--fights", 2)
    assert {"trained", "random", "greedy", "optimal"} <= set(agents)
    assert "look-ahead" in agents["trained"]["method"]


def test_the_documented_way_to_add_an_agent(tmp_path, monkeypatch):
    [source] = [each.text for each in blocks_in(section("researchers.md", "Grade a")) if each.file == "my_agent.py"]
    (tmp_path / "my_agent.py").write_text(source)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    agents = bench("my_agent:Gambler", "--fights", 2, "--out", "results")
    assert 0 < agents["my_agent:Gambler"]["regret"] < agents["random"]["regret"]
    with open("results/leaderboard.csv", encoding="utf-8") as file:
        assert [row["agent"] for row in csv.DictReader(file)] == list(agents)
    assert Path("results/leaderboard.png").read_bytes().startswith(b"\x89PNG")
    assert "--force" in risus("bench", "--fights", 2, "--out", "results").err


def test_an_agent_that_randomises_is_sampled_with_an_interval(tmp_path):
    (tmp_path / "coin.py").write_text(COIN)
    agents = bench(name := f"{tmp_path / 'coin.py'}:Coin", "random", "--only", "--scenario", "catman", "--plays", 200)
    coin = agents[name]
    assert (coin["exploitability"], coin["against"]["random"]["exact"]) == (None, False)
    assert abs(coin["regret"] - agents["random"]["regret"]) < 2 * coin["regret_margin"] < 10


@pytest.mark.slow
def test_fights_too_large_to_solve_are_sampled(tmp_path):
    (path := tmp_path / "big.json").write_text(json.dumps(HUGE))
    pair = ("greedy", "random", "--only")
    one_fight, drawn = bench(*pair, "--scenario", path, "--plays", 20), bench("--suite", "party", "--fights", 3)
    assert all(agent["regret_margin"] > 0 for agent in one_fight.values())
    assert all(agent["regret"] is None for agent in drawn.values())
    for agents in (one_fight, drawn):
        assert "optimal" not in agents
        assert agents["greedy"]["against"]["random"]["margin"] > 0


def test_a_suite_leaves_out_what_other_rules_make_too_large():
    entry = Entry(("bully", "optimal"), False, 2, 0, ("scripted", "solver"))
    results = on_fights("", entry, [HUGE, duel(4, 3)], Workers(1))
    assert (results.fights, results.standings[1].worst["regret"][0]) == (1, 2)
    assert results.warnings == ["Left out, as too large to solve under these rules: #1."]
    with pytest.raises(RisusError, match="none of the fights"):
        on_fights("", entry, [HUGE, HUGE], Workers(1))


@pytest.mark.parametrize("where", [["--workers", 2], ["--workers", 2, "--backend", "dask"]])
@pytest.mark.slow
def test_results_are_the_same_on_any_workers(where, tmp_path):
    (tmp_path / "coin.py").write_text(COIN)
    arguments = (f"{tmp_path / 'coin.py'}:Coin", "greedy", "--only", "--fights", 3, "--plays", 5)
    assert bench(*arguments, *where) == bench(*arguments)


def test_ratings_recover_known_strengths():
    elo = np.array([0.0, -100, -300])
    assert ratings(1 / (1 + 10 ** ((elo - elo[:, None]) / 400))) == pytest.approx(elo, abs=0.1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere:Agent"], "No module named"),
        (["missing.npz"], "missing.npz"),
        ([__file__], "class too"),
        ([DOCS], "finished training run"),
        (["--suite", "dual"], 'Did you mean "duel"'),
        ([DUEL_POLICY, "--scenario", "starting-characters"], "pumps"),
        (["--suite", "party", "--plays", 5], "give --fights"),
        (["--scenario", "catman", "--fights", 5], "one fight"),
        (["--out", __file__], "is a file"),
        (["--backend", "spark", "--fights", 1], "backend"),
    ],
)
def test_bad_input(arguments, cause):
    ran = risus("bench", *arguments)
    assert (ran.code, cause in ran.err) == (2, True), ran.err


@pytest.mark.parametrize("method", ["act", "probabilities"])
def test_a_crash_in_a_users_agent_is_one_line_with_its_place(method, tmp_path):
    (path := tmp_path / "bad.py").write_text(f"{COIN}    def {method}(self, batch):\n        return batch.masks\n")
    ran = risus("bench", f"{path}:Coin", "--only", "--scenario", "catman")
    assert (ran.code, f"Coin.{method}() failed at line 6 of {path}: AttributeError" in ran.err) == (2, True), ran.err


def test_what_an_agent_prints_stays_out_of_the_json(tmp_path):
    (path := tmp_path / "loud.py").write_text("print('loading')" + COIN.replace("return", "return print('hm') or"))
    assert f"{path}:Coin" in bench(f"{path}:Coin", "--only", "--scenario", "catman", "--plays", 2)


def test_a_worker_that_outlives_a_run_loads_the_agent_again(tmp_path):
    regrets = []
    for style in ("bully", "optimal"):
        (path := tmp_path / "mine.py").write_text(f"import risus_agents\nMine = risus_agents.load_agent({style!r})")
        regrets.append(bench(f"{path}:Mine", "--only", "--scenario", "catman")[f"{path}:Mine"]["regret"])
    assert regrets[0] > regrets[1] == 0
