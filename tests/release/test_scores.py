"""Under the release's team rulings, its exact figures never change."""

import pytest

import risus_gym

from .support import RECORDED, as_released, read_json

FIGHTS = read_json(RECORDED / "scores.json")


@pytest.mark.parametrize("name", FIGHTS)
def test_a_solved_fight_keeps_its_score(name):
    then = FIGHTS[name]
    solution = risus_gym.solve(as_released(then["scenario"]))
    assert solution.score() == pytest.approx(then["score"], abs=1e-6)
    assert solution.played_by("greedy", "underdog").score() == pytest.approx(then["greedy_against_underdog"], abs=1e-6)
