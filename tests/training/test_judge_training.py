"""Training a judge by self-play."""

import numpy as np
import pytest
import torch

from risus_agents import load_agent
from risus_agents.grading.regret import regret
from risus_agents.training.fitting import TORCH
from risus_agents.training.recipe import Recipe
from risus_agents.training.self_play import SelfPlay
from risus_agents.training.train import train
from risus_agents.training.wide_fights import WideFights, even_openings
from risus_gym import Fight, RisusError, solve
from risus_gym.judge.facts import describe_positions
from risus_gym.judge.layers import NUMPY
from risus_gym.judge.network import forward
from risus_gym.scenario.fields import parse
from support import armed, duel

RECIPE = {"method": "judge", "steps": 30_000, "stages": 2, "layers": [16, 32, 16, 32], "batch_size": 128, "epochs": 2}
RECIPE |= {"graded_fights": 1, "learning_rate": 0.005}


@pytest.mark.slow
def test_a_short_run_learns_resumes_and_saves_a_judge_for_its_own_system(tmp_path):
    recipe = parse(Recipe, RECIPE)

    def interrupt(steps):
        if (tmp_path / "checkpoint.pt").exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(recipe, tmp_path, interrupt)
    assert train(recipe, tmp_path)[0] == "regret"
    assert len((tmp_path / "curve.csv").read_text().splitlines()) == 3

    judge, solution = load_agent(tmp_path), solve(duel("A (4), B (3)", 5))
    assert regret(solution, judge) < regret(solution, load_agent("random")) / 2
    with pytest.raises(RisusError, match="trained for classic"):
        Fight(duel(armed(3), 3, system="advanced") | {"first": "Red"}).start.ask(judge)

    arrays = dict(np.load(tmp_path / "policy.npz"))
    np.savez(tmp_path / "damaged.npz", **arrays | {"weights_1": arrays["weights_1"][1:]})
    with pytest.raises(RisusError, match="weights are damaged"):
        load_agent(tmp_path / "damaged.npz")


@pytest.mark.parametrize("system", ["classic", "advanced"])
def test_the_network_that_plays_is_the_one_that_learned(system):
    learner = SelfPlay(parse(Recipe, RECIPE | {"rules": {"system": system}}))
    start = even_openings(learner.network(), WideFights(system, 0), np.random.default_rng(0), 50)
    described = describe_positions(start, start.which, system == "advanced")
    with torch.no_grad():
        learned = forward(TORCH, learner._fitting.layers(), [torch.from_numpy(part) for part in described])
    assert forward(NUMPY, learner.network().layers, described) == pytest.approx(learned.numpy(), abs=1e-5)


def test_a_judge_takes_no_fixed_fight_or_rule():
    with pytest.raises(RisusError, match="no rule but system"):
        parse(Recipe, RECIPE | {"rules": {"pumps": True}})
