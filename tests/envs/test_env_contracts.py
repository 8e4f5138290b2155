"""What Gymnasium, Stable-Baselines3 and PettingZoo expect of an environment, beyond their checkers."""

import copy

import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

from risus_gym import RisusError, solve
from risus_gym.envs import ENV_IDS, aec
from risus_gym.envs.sb3 import RisusVecEnv
from support import assert_near, duel, party

DUEL = ENV_IDS["duel"]


def finish(env, agent="greedy"):
    while not (step := env.step(env.unwrapped.ask(agent)))[2]:
        pass
    return step[1]


def test_sb3_makes_the_env_from_its_id():
    envs = make_vec_env(DUEL, 2, seed=0)
    envs.reset()
    assert envs.render().shape == (960, 640, 3)
    assert MaskablePPO("MlpPolicy", DUEL, n_steps=64, n_epochs=1).learn(64).num_timesteps == 64


@pytest.mark.parametrize(
    "arguments",
    [{"id": each} for each in ENV_IDS.values()]
    + [{"id": DUEL, "scenario": party([30] * 6, [{"cliches": 30, "name": "Long " * 30}])}],
)
def test_frames_are_all_one_size_and_follow_the_fight(arguments):
    env = gymnasium.make(**arguments, render_mode="rgb_array")
    env.reset(seed=4)
    first = env.render()
    assert np.array_equal(first, env.render())
    finish(env)
    assert (env.render().shape, first.shape, first.dtype) == ((480, 640, 3), (480, 640, 3), np.uint8)
    assert not np.array_equal(first, env.render())


def test_the_native_vec_env_tells_what_sb3s_own_does():
    ours, theirs = RisusVecEnv(DUEL, 8, render_mode=None), make_vec_env(DUEL, 8, seed=0)
    keys = []
    for env in (ours, theirs):
        env.seed(0)
        env.reset()
        steps = [env.step(np.ones(8, int)) for _ in range(5)]
        told = {
            (bool(done), *sorted(info)) for _, _, dones, infos in steps for done, info in zip(dones, infos, strict=True)
        }
        keys.append((told, {tuple(sorted(info)) for info in env.reset_infos}))
    assert keys[0] == keys[1]


def test_the_native_vec_envs_infos_belong_to_the_right_episodes():
    env, lengths = RisusVecEnv(DUEL, 30), np.zeros(30, int)
    env.seed(0)
    env.reset()
    for _ in range(10):
        seats = [info["seat"] for info in env.reset_infos]
        _, rewards, dones, infos = env.step(env.ask("random"))
        lengths += 1
        assert [info["seat"] for info in infos] == seats
        now = [new if done else old for new, old, done in zip(env.reset_infos, infos, dones, strict=True)]
        assert np.array_equal([info["action_mask"] for info in now], env.action_masks())
        for i in np.flatnonzero(dones):
            assert (infos[i]["episode"]["r"], infos[i]["episode"]["l"]) == (rewards[i], lengths[i])
        lengths[dones] = 0


def test_the_native_vec_env_keeps_attributes_apart_and_refuses_what_it_cannot_do():
    env = RisusVecEnv(DUEL, 3)
    env.set_attr("colour", "red")
    env.set_attr("colour", "blue", indices=[1])
    assert env.get_attr("colour") == ["red", "blue", "red"]
    env.set_options({"scenario": "catman"})
    for refused in (env.reset, lambda: env.set_attr("np_random", None), lambda: RisusVecEnv(render_mode="ansi")):
        with pytest.raises(RisusError):
            refused()


def test_final_info_is_what_the_last_step_would_have_told():
    same, later = (
        gymnasium.make_vec(DUEL, 100, autoreset_mode=m, max_episode_steps=1) for m in ("SameStep", "NextStep")
    )
    for env in (same, later):
        env.reset(seed=0)
    final, expected = same.step(np.full(100, 3))[4], later.step(np.full(100, 3))[4]
    assert final["_final_info"].all()
    assert final["final_info"].keys() == expected.keys()
    assert all(np.array_equal(final["final_info"][key], expected[key]) for key in expected)
    assert not np.array_equal(final["seat"], expected["seat"])


@pytest.mark.parametrize("make", [lambda: gymnasium.make(DUEL), lambda: gymnasium.make_vec(DUEL, 3)])
def test_setting_np_random_is_as_good_as_a_seed(make):
    env = make()
    for seed in range(3):
        env.np_random = np.random.default_rng(seed)
        assert np.array_equal(env.reset()[0], make().reset(seed=seed)[0])


def test_a_copy_knows_the_future_until_it_is_given_its_own_generator():
    env = gymnasium.make(DUEL, scenario=duel(3, 4), render_mode="ansi").unwrapped
    env.reset(seed=0)
    assert len({finish(copy.deepcopy(env)) for _ in range(5)}) == 1
    rewards = []
    for rng in np.random.default_rng(0).spawn(150):
        clone = copy.deepcopy(env)
        clone.np_random = rng
        rewards.append(finish(clone))
        assert clone.render().endswith(clone.position.prompt + ".\n")
    assert_near(rewards, 2 * solve(duel(3, 4)).played_by("greedy", "greedy").score() - 1)


def test_pettingzoo_lets_truncated_agents_leave():
    limited, cut = aec.env(scenario=duel(8, 8), max_episode_steps=1), aec.env(scenario=duel(8, 8))
    for table in (limited, cut):
        table.reset(seed=0)
        table.step(0)
    cut.truncations.update(side_0=True, side_1=True)
    for table in (limited, cut):
        for _ in table.agent_iter():
            seen, _, terminated, truncated, _ = table.last()
            assert (terminated, truncated, seen["action_mask"].sum()) == (False, True, 1)
            table.step(None)
        assert table.agents == []
