"""What `risus speed` reports. The timings themselves are not tested."""

import json

import pytest

from risus_agents.training.recipe import load_recipe
from risus_lab.research.speed import learning, measure, stepping
from support import duel, risus


def test_each_environment_is_reported_beside_its_baseline(monkeypatch):
    monkeypatch.setattr(stepping, "by_turns", lambda _, *rivals: measure.by_turns(1, *rivals))
    rows = json.loads(risus("speed", "envs", "--json").out)
    assert len(rows) == 4
    for row in rows:
        assert row["ratio"] == pytest.approx(row["ours"] / row["baseline"])


@pytest.mark.slow
def test_learning_stops_at_its_cap_and_gives_both_regrets(monkeypatch):
    brief = {"envs": 8, "batch_size": 64, "epochs": 1}
    monkeypatch.setattr(learning, "load_recipe", lambda name, **changes: load_recipe(name, **brief, **changes))
    monkeypatch.setattr(learning, "GOAL", -1)
    monkeypatch.setattr(learning, "_JUDGE_STAGE", 1000)
    monkeypatch.setattr(learning, "_PPO_STAGES", 1000)
    times, regrets = learning.learning(0.01, [duel(3, 4)])
    assert "stopped short" in times.work
    assert (times.unit, regrets.unit) == ("s of CPU", "points")
    assert 0 <= min(regrets.ours, regrets.baseline) <= max(regrets.ours, regrets.baseline) < 50
