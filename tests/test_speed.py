"""What `risus speed` reports. The timings themselves are not tested."""

import json

import pytest

from risus_lab.research.speed import measure, stepping
from risus_lab.research.speed.measure import Measurement
from support import risus


def test_each_environment_is_reported_beside_its_baseline(monkeypatch):
    monkeypatch.setattr(stepping, "by_turns", lambda _, *rivals: measure.by_turns(1, *rivals))
    rows = json.loads(risus("speed", "envs", "--json").out)
    assert [row["at_least"] for row in rows] == [0.5, 0.25, 0.1, 0.8]
    for row in rows:
        assert row["ratio"] == pytest.approx(row["ours"] / row["baseline"])
        assert row["met"] is (row["ratio"] >= row["at_least"])


@pytest.mark.parametrize(
    ("target", "met"),
    [({"at_least": 2}, True), ({"at_least": 3}, False), ({"at_most": 2}, True), ({"at_most": 1}, False), ({}, None)],
)
def test_a_target_is_a_floor_or_a_ceiling(target, met):
    assert Measurement("work", 4, 2, "s", 2, **target).met is met
