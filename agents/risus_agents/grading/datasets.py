"""Graded play as a Minari dataset. Needs the `minari` extra."""

import shutil
from importlib.util import find_spec
from typing import Any

import gymnasium
import numpy as np

from risus_agents.grading.grades import as_agent
from risus_gym.base.errors import RisusError
from risus_gym.base.files import being, check_writable
from risus_gym.game.agent import Agent


def record_dataset(
    dataset_id: str,
    env: gymnasium.Env[Any, Any],
    agent: Any,
    *,
    episodes: int = 1000,
    seed: int = 0,
    batched: bool = True,
    **about: Any,
) -> Any:
    """Let an agent play, and save each step with the exact value of every action against optimal play.

    Args:
        dataset_id: Minari's name for it, such as "duel/greedy-v0".
        env: one environment from `gymnasium.make`.
        agent: anything that `grade` takes.
        episodes: how many to play.
        seed: the same seed gives the same episodes.
        batched: whether a function takes many decisions at once, or else one.
        about: passed on to Minari, as in `author="..."`.

    Returns:
        The Minari dataset.

    Raises:
        RisusError: if the name is taken, the dataset cannot be written, or a fight is too large to solve.

    It needs the `minari` extra. Each episode's `infos` hold `action_mask`, `seat` and `action_values`, with a row for
    each observation. An illegal action is recorded as the legal one that was played. `recover_environment()` works if
    the environment's arguments were plain data.
    """
    if not (find_spec("minari") and find_spec("h5py")):
        raise RisusError('Datasets need the minari extra: in the checkout, pip install ".[minari]".')
    import minari

    if not isinstance(env, gymnasium.Env):
        raise RisusError(f"env must be one environment from gymnasium.make, not {type(env).__name__}.")
    if episodes < 1:
        raise RisusError(f"episodes must be at least 1, not {episodes}.")
    with being("written", "Minari's folder of datasets"):
        folder = minari.storage.get_dataset_path(dataset_id)
        if folder.exists():
            raise RisusError(
                f'There is a Minari dataset "{dataset_id}" already. Give this one another name or version.'
            )
    check_writable(folder / "data")
    playing = as_agent(agent, env, batched=batched)
    seeds = np.random.default_rng(seed).integers(2**31, size=episodes).tolist()
    played = [minari.data_collector.EpisodeBuffer(**_episode(env, playing, each)) for each in seeds]
    spaces = {"observation_space": env.observation_space, "action_space": env.action_space}
    with being("written", folder):
        try:
            return minari.create_dataset_from_buffers(dataset_id, played, _plain_spec(env), **spaces, **about)
        except OSError:
            shutil.rmtree(folder, ignore_errors=True)  # half a dataset would keep the name from a second try
            raise


def _episode(env: gymnasium.Env[Any, Any], agent: Agent, seed: int) -> dict[str, Any]:
    """Observations and infos have one more entry than the rest, for where the episode ended."""
    ours: Any = env.unwrapped
    observation, info = env.reset(seed=seed)
    seen = [(observation, info["action_mask"], info["seat"], ours.action_values())]
    steps = []
    terminated = truncated = False
    while not (terminated or truncated):
        observation, reward, terminated, truncated, info = env.step(action := ours.ask(agent))
        seen.append((observation, info["action_mask"], info["seat"], ours.action_values()))
        steps.append((action, reward, terminated, truncated))
    observations, masks, seats, values = map(np.array, zip(*seen, strict=True))
    actions, rewards, terminations, truncations = map(np.array, zip(*steps, strict=True))
    return {
        "seed": seed,
        "observations": observations,
        "actions": actions,
        "rewards": rewards,
        "terminations": terminations,
        "truncations": truncations,
        "infos": {"action_mask": masks, "seat": seats, "action_values": values},
    }


def _plain_spec(env: gymnasium.Env[Any, Any]) -> gymnasium.envs.registration.EnvSpec | None:
    """Minari keeps the env's arguments as JSON, which cannot hold a function or an agent."""
    try:
        return env.spec if env.spec and env.spec.to_json() else None
    except (TypeError, ValueError):
        return None
