"""The environments against CartPole, with learned opponents, and inside MaskablePPO.

Parts:
    envs: random legal actions against the default opponent. The baseline is CartPole-v1, with as many envs. The time
        includes observations, masks, the opponent's moves and resets. Only real decisions count as steps, for CartPole
        too. Our vector environments may use every core, and CartPole uses one.
    threads: the same work with the default threads, against `threads=1`.
    opponents: Duel-v0 against `trained`. The baseline opponent is the policy `duel`. Outside plain duels, `trained` is
        several times slower again.
    training: MaskablePPO with the settings of the `demo` recipe.
"""

import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Any

import gymnasium
import numpy as np

from risus_gym.envs import ENV_IDS
from risus_lab.research.speed.measure import Measurement, by_turns, seconds

CARTPOLE = "CartPole-v1"
ENVS = 4096


def vector_rate(env_id: str, size: int = ENVS, steps: int = 30, **arguments: Any) -> Callable[[], float]:
    """Decisions a second under random legal play. A step that only resets takes time, but isn't counted."""
    env = gymnasium.make_vec(env_id, size, **arguments)
    rng = np.random.default_rng(0)
    info = env.reset(seed=0)[1]
    ended = np.zeros(size, bool)

    def rate() -> float:
        nonlocal info, ended
        spent = decisions = 0.0
        for _ in range(steps):
            mask = info.get("action_mask", np.ones((size, 2), bool))
            actions = (rng.random(mask.shape, np.float32) + mask).argmax(axis=1)
            start = time.perf_counter()
            _, _, terminated, truncated, info = env.step(actions)
            spent += time.perf_counter() - start
            decisions += size - int(ended.sum())
            ended = terminated | truncated
        return decisions / spent

    rate()
    return rate


def _single_rate(env_id: str) -> Callable[[], float]:
    env = gymnasium.make(env_id)
    rng = np.random.default_rng(0)
    info = env.reset(seed=0)[1]
    both = np.ones(2, bool)

    def rate() -> float:
        nonlocal info
        spent = 0.0
        picks = rng.random(3000).tolist()
        for pick in picks:
            legal = info.get("action_mask", both).nonzero()[0]
            action = int(legal[int(pick * len(legal))])
            start = time.perf_counter()
            _, _, terminated, truncated, info = env.step(action)
            if terminated or truncated:
                info = env.reset()[1]
            spent += time.perf_counter() - start
        return len(picks) / spent

    return rate


def environments() -> Iterator[Measurement]:
    """Time each environment against CartPole."""
    for kind in ("duel", "advanced", "party"):
        ours, theirs = by_turns(99, vector_rate(ENV_IDS[kind]), vector_rate(CARTPOLE))
        yield Measurement(f"{ENV_IDS[kind]}, {ENVS:,} envs", ours, theirs, "steps/s", ours / theirs)
    ours, theirs = by_turns(9, _single_rate(ENV_IDS["duel"]), _single_rate(CARTPOLE))
    yield Measurement(f"{ENV_IDS['duel']}, one env", ours, theirs, "steps/s", ours / theirs)


def threads() -> Iterator[Measurement]:
    """Time each environment with its default threads, against one thread."""
    for kind in ("duel", "advanced", "party"):
        ours, theirs = by_turns(99, vector_rate(ENV_IDS[kind]), vector_rate(ENV_IDS[kind], threads=1))
        yield Measurement(f"{ENV_IDS[kind]}, against threads=1", ours, theirs, "steps/s", ours / theirs)


def opponents() -> Iterator[Measurement]:
    """Time Duel-v0 with the judge as its opponent, against the shipped policy."""
    rivals = [vector_rate(ENV_IDS["duel"], steps=5, opponent=who) for who in ("trained", "duel")]
    ours, theirs = by_turns(5, *rivals)
    work = f"trained as the opponent of {ENVS:,} duels, against the policy duel"
    yield Measurement(work, ours, theirs, "steps/s", ours / theirs)


def training() -> Iterator[Measurement]:
    """Time MaskablePPO with the demo's settings on `RisusVecEnv`, against `DummyVecEnv`. Needs the train extra."""
    if not find_spec("sb3_contrib"):
        return
    from stable_baselines3.common.vec_env import DummyVecEnv

    from risus_agents.training.ppo import make_model
    from risus_agents.training.recipe import load_recipe
    from risus_gym.envs.sb3 import RisusVecEnv

    recipe = load_recipe("demo")
    steps = 4 * recipe.envs * recipe.rollout

    def run(env: Any) -> tuple[float, float]:
        """Steps a second, and the share of the time spent in the environment."""
        model = make_model(recipe, env)
        inside: list[float] = []
        model.learn(1)
        for name in ("step", "env_method"):
            setattr(env, name, _timed(getattr(env, name), inside))
        total = seconds(lambda: model.learn(steps))
        return steps / total, sum(inside) / total

    ours, share = run(RisusVecEnv(recipe.env, recipe.envs))
    theirs, _ = run(DummyVecEnv([lambda: gymnasium.make(recipe.env)] * recipe.envs))
    yield Measurement("MaskablePPO on RisusVecEnv, against DummyVecEnv", ours, theirs, "steps/s", ours / theirs)
    yield Measurement("the share of that time spent in RisusVecEnv", 100 * share, None, "%", share)


def _timed(method: Callable[..., Any], spent: list[float]) -> Callable[..., Any]:
    def timed(*args: Any, **kwargs: Any) -> Any:
        start = time.perf_counter()
        result = method(*args, **kwargs)
        spent.append(time.perf_counter() - start)
        return result

    return timed
