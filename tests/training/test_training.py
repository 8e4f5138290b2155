"""Stable-Baselines3 on our environments, and `risus train`."""

import json
import shlex
import warnings
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.env_checker import check_env
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from risus_agents import Policy, load_agent
from risus_agents.grading.regret import regret
from risus_agents.training.evaluation import Evaluation
from risus_agents.training.recipe import Recipe, load_recipe
from risus_agents.training.run_folder import RunFolder
from risus_agents.training.train import train
from risus_gym import RisusError, solve
from risus_gym.envs import ENV_IDS
from risus_gym.envs.sb3 import RisusVecEnv
from risus_gym.scenario.fields import parse
from risus_gym.scenario.load import bundled
from support import duel, risus

SMALL = {"scenario": duel(3, 4), "steps": 8192, "stages": 2, "layers": [32], "batch_size": 256, "learning_rate": 0.01}
RECIPES = {
    "ppo": SMALL | {"envs": 64, "self_play": 0.5, "epochs": 4},
    "shared": SMALL | {"envs": 64, "self_play": 0.5, "epochs": 4, "shared_width": 8},
    "distil": SMALL | {"method": "distil", "fights": 1, "steps": 25_600},
}


def weights(folder):
    return np.concatenate([array.ravel() for layer in load_agent(folder).layers for array in layer])


@pytest.mark.parametrize("env_id", ENV_IDS.values())
def test_sb3s_checker_has_nothing_to_say(env_id):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(env_id))


@pytest.mark.parametrize("native", [False, True])
@pytest.mark.parametrize("algorithm", [MaskablePPO, PPO, DQN])
def test_sb3_trains_with_no_glue_and_its_zip_needs_a_flag(algorithm, native, tmp_path):
    env = RisusVecEnv(ENV_IDS["duel"], 2) if native else gymnasium.make(ENV_IDS["duel"])
    small = {"buffer_size": 200, "learning_starts": 32} if algorithm is DQN else {"n_steps": 64, "n_epochs": 1}
    model = algorithm("MlpPolicy", env, seed=0, **small).learn(128)
    assert model.num_timesteps >= 128
    model.save(tmp_path / "model.zip")
    with pytest.raises(RisusError, match="runs code"):
        load_agent(tmp_path / "model.zip")
    before = np.random.get_state()[1].copy()
    agent = load_agent(tmp_path / "model.zip", allow_pickle=True)
    assert np.array_equal(before, np.random.get_state()[1])
    assert 0 <= regret(solve(duel(4, 3)), agent) < 50


def test_the_native_vec_env_keeps_sb3s_contract():
    env, twin = RisusVecEnv("Duel-v0", 50, max_episode_steps=1), gymnasium.make_vec(ENV_IDS["duel"], 50)
    env.seed(3)
    assert np.array_equal(env.reset(), twin.reset(seed=3)[0])
    assert np.array_equal(env.env_method("action_masks"), twin.unwrapped.action_masks())
    _, rewards, dones, infos = env.step(np.ones(50, int))
    last, expected, terminated, _, _ = twin.step(np.ones(50, int))
    assert dones.all()
    assert np.array_equal(rewards, expected)
    assert np.array_equal([info["terminal_observation"] for info in infos], last)
    assert [info["TimeLimit.truncated"] for info in infos] == list(~terminated)


@pytest.mark.parametrize("method", RECIPES)
def test_a_run_learns_and_an_interrupted_one_ends_the_same(method, tmp_path):
    recipe = parse(Recipe, RECIPES[method])
    measure, value = train(recipe, tmp_path / "whole")
    assert (measure, value < 1.5) == ("regret", True)

    def interrupt(steps):
        if steps and (tmp_path / "parts" / "checkpoint.pt").exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(recipe, tmp_path / "parts", interrupt)
    assert not (tmp_path / "parts" / "policy.npz").exists()
    ran = risus("train", tmp_path / "parts")
    assert (ran.code, "last checkpoint" in ran.err) == (0, True)
    assert np.array_equal(weights(tmp_path / "whole"), weights(tmp_path / "parts"))
    record = json.loads((tmp_path / "parts" / "run.json").read_text())
    assert (record["seed"], parse(Recipe, record["recipe"]), "torch" in record["versions"]) == (0, recipe, True)
    assert (tmp_path / "parts" / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert any((tmp_path / "parts" / "tensorboard").iterdir())
    assert risus("advise", "A (3)", "B (4)", "--against", tmp_path / "parts").code == 0


def test_a_folder_with_anything_else_in_it_is_left_alone(tmp_path):
    (recipe := tmp_path / "recipe.json").write_text(json.dumps(RECIPES["distil"]))
    assert "not a training run" in risus("train", recipe, "--out", tmp_path).err
    assert risus("train", recipe, "--out", tmp_path / "run").code == 0
    before = weights(tmp_path / "run")
    assert "differs in seed" in risus("train", recipe, "--out", tmp_path / "run", "--seed", 1).err
    (tmp_path / "run" / "checkpoint.pt").write_bytes(b"PK\x03\x04 cut short")
    assert "damaged" in risus("train", tmp_path / "run").err
    assert np.array_equal(before, weights(tmp_path / "run"))


@pytest.mark.slow
def test_several_seeds_give_the_same_policies_on_any_number_of_workers(tmp_path):
    (recipe := tmp_path / "recipe.json").write_text(json.dumps(RECIPES["ppo"]))
    for workers in (1, 2):
        assert (
            risus(
                "train", recipe, "--out", tmp_path / str(workers), "--seed", 1, "--seed", 2, "--workers", workers
            ).code
            == 0
        )
    assert np.array_equal(weights(tmp_path / "1" / "seed-2"), weights(tmp_path / "2" / "seed-2"))
    assert not np.array_equal(weights(tmp_path / "1" / "seed-1"), weights(tmp_path / "1" / "seed-2"))


@pytest.mark.parametrize("name", bundled("recipes"))
@pytest.mark.slow
def test_every_bundled_recipe_runs(name, tmp_path):
    brief = {"steps": 128, "stages": 1, "envs": 8, "batch_size": 64, "fights": 2, "graded_fights": 1}
    train(recipe := load_recipe(name, **brief), tmp_path)
    learned = load_agent(tmp_path / "policy.npz")
    assert isinstance(learned, Policy) != recipe.plays_any_fight
    assert not isinstance(learned, Policy) or learned.about["env"] == recipe.env


def test_a_recipe_that_would_make_ppo_divide_by_zero_is_refused():
    with pytest.raises(RisusError, match="batch of one step"):
        parse(Recipe, {"envs": 8, "rollout": 16, "batch_size": 127})


def test_rules_that_leave_no_even_fight_are_graded_by_playing():
    recipe = {"env": "AdvancedDuel-v0", "rules": {"zones": 5, "round_limit": 1}, "graded_fights": 1}
    assert Evaluation(parse(Recipe, recipe)).name == "score_against_greedy"


def test_fixing_a_rule_at_its_default_is_another_recipe(tmp_path):
    RunFolder(tmp_path).open(load_recipe("advanced"))
    with pytest.raises(RisusError, match="differs in rules"):
        RunFolder(tmp_path).check(load_recipe("advanced", rules={"zones": 1}))


def test_runs_in_two_threads_leave_each_other_and_the_process_alone(tmp_path):
    def settings():
        validates = torch.distributions.Distribution._validate_args
        return validates, torch.get_num_threads(), torch.get_rng_state().tolist(), np.random.get_state()[1].tolist()

    recipes, before = [parse(Recipe, RECIPES["ppo"] | {"seed": seed, "steps": 2048}) for seed in (1, 2)], settings()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(train, recipes, [tmp_path / "1", tmp_path / "2"]))
    train(recipes[0], tmp_path / "alone")
    assert np.array_equal(weights(tmp_path / "1"), weights(tmp_path / "alone"))
    assert settings() == before
    logged = EventAccumulator(str(tmp_path / "alone" / "tensorboard")).Reload().Tags()["scalars"]
    assert "rollout/ep_rew_mean" in logged


def test_the_command_that_training_suggests_works(tmp_path):
    brief = {"steps": 32, "stages": 1, "envs": 2, "graded_fights": 1}
    rules = {"ties": "both", "all_out_triples": True, "round_limit": "none"}
    (recipe := tmp_path / "recipe.json").write_text(json.dumps(brief | {"env": "AdvancedDuel-v0", "rules": rules}))
    suggested = risus("train", recipe, "--out", tmp_path / "my run").out.partition("Compare it: risus ")[2]
    ran = risus(*shlex.split(suggested), "--only", "--fights", 1)
    assert ran.code == 0, ran.err


def test_a_run_is_not_resumed_once_its_scenario_function_is_edited(tmp_path):
    source = "def draw(rng):\n    return {'fighters': [{'cliches': 'A (2)'}, {'cliches': f'B ({rng.integers(1, 3)})'}]}"
    (code := tmp_path / "fights.py").write_text(source)
    folder = RunFolder(tmp_path / "run")
    folder.open(parse(Recipe, {"scenario": f"{code}:draw"}))
    code.write_text(f"{source}  # a remark changes no fight")
    folder.check(folder.recipe())
    code.write_text(source.replace("1, 3", "1, 4"))
    with pytest.raises(RisusError, match="has been edited"):
        folder.check(folder.recipe())


def test_a_checkpoint_that_is_damaged_inside_is_refused(tmp_path):
    train(recipe := parse(Recipe, SMALL | {"steps": 512, "stages": 1, "envs": 32}), tmp_path)
    stored = bytearray((checkpoint := tmp_path / "checkpoint.pt").read_bytes())
    weights = torch.load(checkpoint)["learner"]["network"]["action_net.weight"].numpy().tobytes()
    stored[stored.index(weights)] ^= 1
    checkpoint.write_bytes(stored)
    with pytest.raises(RisusError, match="damaged"):
        train(recipe, tmp_path)
