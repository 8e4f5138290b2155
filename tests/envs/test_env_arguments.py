"""The documented arguments and attributes of the environments."""

import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO

import episodes
import risus_gym
from gambler import Ditherer, Gambler
from risus_agents import load_agent
from risus_gym.envs import aec
from risus_gym.envs.sb3 import RisusVecEnv
from support import answer, risus

DUEL = "risus_gym/Duel-v0"


def play(env):
    _, info = env.reset(seed=1)
    env.action_space.seed(1)
    ended = False
    while not ended:
        assert np.array_equal(env.unwrapped.action_masks(), info["action_mask"])
        _, reward, ended, _, info = env.step(env.action_space.sample(info["action_mask"].astype("int8")))
        assert not info["illegal_action"]
    score = env.unwrapped.position.score
    assert reward == (2 * score - 1) * (-1 if info["seat"] else 1)


def test_the_story_is_returned_or_printed(capsys):
    env = gymnasium.make(DUEL, scenario="catman", render_mode="ansi")
    play(env)
    assert "Catman" in env.render()
    play(gymnasium.make(DUEL, scenario="catman", render_mode="human"))
    assert "Catman" in capsys.readouterr().out


@pytest.mark.parametrize("opponent", ["optimal", "search", "trained", "expert", Gambler, Ditherer])
def test_any_agent_can_be_the_opponent(opponent):
    if opponent not in ("optimal", "search"):
        opponent = load_agent(opponent) if isinstance(opponent, str) else opponent()
    play(gymnasium.make(DUEL, scenario="catman", opponent=opponent, seat=1))


def test_an_illegal_action_is_flagged_or_refused():
    env, strict = (gymnasium.make(DUEL, scenario="catman", seat=0, strict=on) for on in (False, True))
    illegal = int(env.reset(seed=1)[1]["action_mask"].argmin())
    assert env.step(illegal)[4]["illegal_action"]
    strict.reset(seed=1)
    with pytest.raises(risus_gym.RisusError):
        strict.step(illegal)


@pytest.mark.parametrize("argument", ["fighters", "cliches", "dice", "health", "zones", "weapons", "items", "waves"])
def test_the_envelope_can_be_widened(argument):
    wider = {"dice": 12, "health": 20}.get(argument, 5)
    env = gymnasium.make("risus_gym/AdvancedDuel-v0", **{argument: wider})
    assert env.observation_space.shape[0] > 215


def test_threads_change_nothing():
    one, two = (episodes.vector("Duel-v0", episodes.any_legal(), threads=threads) for threads in (1, 2))
    assert one == two


def test_same_step_resets_give_final_observations_as_one_array():
    envs = gymnasium.make_vec(DUEL, 4, autoreset_mode="SameStep", max_episode_steps=1)
    _, info = envs.reset(seed=1)
    assert np.array_equal(envs.unwrapped.action_masks(), info["action_mask"])
    _, _, terminated, truncated, info = envs.step(info["action_mask"].argmax(axis=1))
    assert (terminated | truncated).all()
    assert info["final_obs"].shape == (4, 128)


def test_the_sync_vector_mode_renders():
    envs = gymnasium.make_vec(DUEL, 2, vectorization_mode="sync", scenario="catman", render_mode="ansi")
    envs.step(envs.reset(seed=1)[1]["action_mask"].argmax(axis=1))
    assert ["Catman" in story for story in envs.render()] == [True, True]


def test_stable_baselines_trains_and_its_zip_is_an_agent_when_allowed(tmp_path):
    envs = RisusVecEnv(DUEL, 8, opponent="bully", max_episode_steps=50, threads=1)
    model = MaskablePPO("MlpPolicy", envs, gamma=1.0, n_steps=8, n_epochs=1, seed=1).learn(64)
    path = tmp_path / "model.zip"
    model.save(path)
    assert risus_gym.Fight("catman").start.ask(load_agent(path, allow_pickle=True), 1).label
    bench = ["bench", path, "--only", "--scenario", "catman", "--workers", 1]
    assert risus(*bench).code == 2
    assert len(answer(*bench, "--allow-pickle")["agents"]) == 2


def test_pettingzoo_plays_both_sides():
    table, returns = aec.env("risus_gym/Party-v1", rules={"pumps": True}, strict=True), {}
    table.reset(seed=1)
    for agent in table.agent_iter():
        seen, returns[agent], ended, _, _ = table.last()
        assert seen["observation"].shape == (342,)
        table.step(None if ended else int(seen["action_mask"].argmax()))
    assert sorted(returns) == ["side_0", "side_1"]
    assert returns["side_0"] == -returns["side_1"]
