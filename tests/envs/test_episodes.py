"""An id keeps its spaces, and a seed keeps giving the same episodes."""

from importlib.resources import files

import gymnasium
import pytest

import episodes
from risus_agents import Policy
from support import DATA, read_json

RECORD = read_json(DATA / "episodes.json")


@pytest.mark.parametrize("env_id", RECORD["spaces"])
def test_an_id_keeps_its_spaces_and_their_names(env_id):
    env, then = gymnasium.make(f"risus_gym/{env_id}"), RECORD["spaces"][env_id]
    features, actions = then["features"].split(), then["actions"].split()
    assert list(env.unwrapped.feature_names) == features
    assert list(env.unwrapped.action_names) == actions
    assert env.observation_space == gymnasium.spaces.Box(-1, 1, (len(features),), "float32")
    assert env.action_space == gymnasium.spaces.Discrete(len(actions))


@pytest.mark.parametrize("name", RECORD["cases"])
def test_a_seed_gives_the_episodes_that_it_gave(name):
    case = RECORD["cases"][name]
    assert episodes.both(case["id"], **case["arguments"]) == case["digests"]


@pytest.mark.parametrize("env_id", RECORD["same_step"])
def test_same_step_resets_and_a_time_limit_give_the_episodes_that_they_gave(env_id):
    now = episodes.vector(env_id, episodes.any_legal(), autoreset_mode="SameStep", max_episode_steps=5)
    assert now == RECORD["same_step"][env_id]


@pytest.mark.filterwarnings("ignore::risus_agents.OutsideTrainingWarning")
@pytest.mark.parametrize(("name", "env_id"), [("duel", "Duel-v0"), ("advanced", "AdvancedDuel-v0")])
def test_a_shipped_policy_file_plays_as_it_did(name, env_id):
    policy = Policy.load(str(files("risus_agents") / "shipped" / f"{name}.npz"))
    assert episodes.of_policy(env_id, policy) == RECORD["shipped"][name]
