"""The policy that shares weights over clichés, and the cost of idling."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch

from risus_agents import Policy
from risus_agents.networks.shared_weights import columns_of
from risus_agents.training.ppo import IdleCost, PPOLearner
from risus_agents.training.recipe import Recipe
from risus_gym import RisusError
from risus_gym.envs.sb3 import RisusVecEnv
from support import armed, duel


def version_of(path):
    with np.load(path) as arrays:
        return json.loads(arrays["meta"].tobytes())["version"]


@pytest.fixture(scope="module", params=["Duel-v0", "AdvancedDuel-v0"])
def learner(request):
    return PPOLearner(Recipe(env=request.param, envs=64, batch_size=64, shared_width=8, layers=(16, 16)))


def test_the_saved_policy_computes_what_the_trained_network_does(learner, tmp_path):
    observations = learner._env.reset()
    learner.policy().save(tmp_path / "policy.npz")
    trained = learner._model.policy.mlp_extractor.forward_actor(torch.tensor(observations)).detach().numpy()
    np.testing.assert_allclose(Policy.load(tmp_path / "policy.npz").logits(observations), trained, atol=1e-5)
    assert version_of(tmp_path / "policy.npz") == 2


def test_swapping_two_cliches_swaps_their_actions_and_changes_nothing_else(learner):
    policy, observations = learner.policy(), learner._env.reset()
    cliches, swapped = columns_of(policy.envelope).cliches, observations.copy()
    swapped[:, cliches[:, [0, 1]]] = observations[:, cliches[:, [1, 0]]]
    logits = policy.logits(observations)
    expected = logits[:, [2, 3, 0, 1, *range(4, logits.shape[1])]]
    assert not np.allclose(logits, expected, atol=1e-5)
    np.testing.assert_allclose(policy.logits(swapped), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [(lambda matrix: matrix[1:], "do not match"), (lambda matrix: matrix * np.nan, "not numbers")],
)
def test_a_file_with_a_spoilt_shared_matrix_is_refused(learner, tmp_path, spoil, complaint):
    policy = learner.policy()
    replace(policy, shared=policy.shared._replace(propose=spoil(policy.shared.propose))).save(tmp_path / "policy.npz")
    with pytest.raises(RisusError, match=complaint):
        Policy.load(tmp_path / "policy.npz")


def test_a_plain_policy_is_saved_as_version_2_too(tmp_path):
    PPOLearner(Recipe(envs=4, batch_size=64)).policy().save(tmp_path / "policy.npz")
    assert version_of(tmp_path / "policy.npz") == 2


@pytest.mark.parametrize(("aggressor", "costs"), [("Red", [0.25, 0]), ("Blue", [0, 0])])
def test_only_an_aggressor_who_does_not_attack_pays_for_idling(aggressor, costs):
    fight = duel(armed(3), armed(3), system="advanced") | {"first": "Red", "aggressor": aggressor}
    inner = RisusVecEnv("AdvancedDuel-v0", 2, scenario=fight, opponent="cautious")
    env = IdleCost(inner, 0.25)
    env.seed(0)
    env.reset()
    rewards = env.step(np.array([inner.action_names.index(name) for name in ("wait", "attack_0")]))[1]
    assert (-rewards).tolist() == costs
