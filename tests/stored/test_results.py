"""Scenarios, lookup tables, bench results and scorecards that a release wrote or read."""

import csv
import json

import pytest

import risus_gym
from risus_gym.base.names import unnumbered
from support import STORED, answer, assert_kept, assert_keys, output, read_json

TIED = "turn,1,1"  # with one die each, going all-out is the same as holding back, so either may be listed


def test_a_scenario_with_every_key_is_read_whole():
    then, scenario = (
        read_json(STORED / "b0d98c3/scenario-as-read.json"),
        risus_gym.load_scenario(STORED / "b0d98c3/scenario.toml"),
    )
    assert risus_gym.load_scenario(then["read"]) == scenario
    assert (scenario.aggressor, scenario.first, list(scenario.order)) == ("Heroes", "Bob", ["Bob", "Randy"])
    for source in (scenario, then["read"]):
        assert risus_gym.solve(source).score() == pytest.approx(then["score"], abs=1e-6)


@pytest.mark.parametrize("release", ["b0d98c3", "b0ccd03", "d9a2f88"])
def test_awkward_sheets_are_read_as_their_release_read_them(release):
    for then in read_json(STORED / release / "awkward-sheets.json"):
        fighters = risus_gym.load_scenario(then["scenario"]).fighters
        cliches = [[unnumbered(cliche.name), cliche.dice] for cliche in fighters[0].cliches]
        assert (len(fighters), cliches) == (then["fighters"], then["cliches"]), then["scenario"]


def test_a_game_that_reads_a_lookup_table_finds_the_same_moves_in_a_new_one(tmp_path):
    def moves(table):
        return {key: [table["options"][entry[0]], entry[1]] for key, entry in table["table"].items()}

    then = read_json(STORED / "b0d98c3/lookup.json")
    (tmp_path / "fight.json").write_text(json.dumps(then["scenario"]))
    now = json.loads(output("lookup", "--scenario", tmp_path / "fight.json"))
    assert_kept({key: then[key] for key in ("format", "side", "fighters", "fields")}, now)
    assert risus_gym.load_scenario(then["scenario"]) == risus_gym.load_scenario(now["scenario"])
    old, new = moves(then), moves(now)
    assert_kept(old.pop(TIED)[1], new.pop(TIED)[1])
    assert_kept(old, new)
    assert now["version"] >= then["version"]


def rows(path):
    def value(cell):
        try:
            return float(cell)
        except ValueError:
            return cell

    with path.open(encoding="utf-8-sig", newline="") as file:
        return [{column: value(cell) for column, cell in row.items()} for row in csv.DictReader(file)]


def test_new_bench_results_can_be_laid_beside_old_ones(tmp_path):
    flags = ["--only", "--suite", "duel", "--fights", 2, "--workers", 1, "--out", tmp_path, "--force"]
    printed = answer("bench", "greedy", "bully", *flags)
    assert {path.name for path in tmp_path.iterdir()} >= {path.name for path in (STORED / "b0d98c3/bench").iterdir()}
    for path in (STORED / "b0d98c3/bench").glob("*.csv"):
        assert_kept(rows(path), rows(tmp_path / path.name), path.name)

    (path,) = (STORED / "b0d98c3/bench").glob("*.json")
    then, now = read_json(path), read_json(tmp_path / path.name)
    assert now == printed
    assert now["version"] >= then.pop("version")
    sampled = [agent.pop("mistakes") for agent in then["agents"]]
    assert_kept(then, now)
    assert_keys(now["agents"][-1]["mistakes"][0], " ".join(sampled[-1][0]))


def test_a_new_scorecard_can_be_laid_beside_an_old_one(tmp_path):
    output("scorecard", "bully", "--only", "--suite", "duel", "--fights", 2, "--workers", 1, "--out", tmp_path)
    then = STORED / "b0ccd03/scorecard"
    assert {path.name for path in tmp_path.iterdir()} >= {path.name for path in then.iterdir()}
    assert_kept(read_json(then / "scorecard.json"), read_json(tmp_path / "scorecard.json"))
    assert_kept(rows(then / "scorecard.csv"), rows(tmp_path / "scorecard.csv"))
