"""What the wrappers around an environment do to its observations, so that a model is graded on what it learned from."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from risus_gym.base.errors import RisusError
from risus_gym.envs.wrappers import MaskInObservation, VectorMaskInObservation

Change = Callable[[Any, NDArray[np.bool_]], Any]  # from a batch of observations and masks, to what the next layer sees

_STEPPING = {"step", "reset", "step_async", "step_wait"}
_BASES = {"Env", "Wrapper", "VectorEnv", "VectorWrapper", "VecEnv", "VecEnvWrapper"}
# Wrappers that leave observations and actions alone, however they step. Some are SB3's.
_HARMLESS = {
    *("OrderEnforcing", "PassiveEnvChecker", "TimeLimit", "Autoreset", "RecordEpisodeStatistics", "DictInfoToList"),
    *("RecordVideo", "RenderCollection", "HumanRendering", "RewardWrapper", "VectorRewardWrapper", "NormalizeReward"),
    *("Monitor", "VecMonitor", "VecCheckNan", "VecVideoRecorder", "ActionMasker", "DataCollector"),
}


def observation_changes(env: Any) -> list[Change]:
    """Return what each wrapper does to observations, innermost first.

    Raises `RisusError` for one that can't be applied.
    """
    changes = [_change_by(wrapper) for wrapper in _wrappers(env)]
    return [change for change in reversed(changes) if change]


def _wrappers(env: Any) -> Iterator[Any]:
    """Outermost first. Stable-Baselines3 is recognised by its attributes, since it may not be installed."""
    while True:
        if isinstance(env, gymnasium.Wrapper | gymnasium.vector.VectorWrapper):
            yield env
            env = env.env
        elif "venv" in vars(env):
            yield env
            env = env.venv
        elif "envs" in vars(env):
            env = env.envs[0]
        else:
            _refuse_wrappers_in_other_processes(env)
            return


def _refuse_wrappers_in_other_processes(env: Any) -> None:
    """Those can't be applied here. An env lists them in its text, as in `<Monitor<OrderEnforcing<RisusEnv<id>>>>`."""
    if isinstance(env, gymnasium.vector.AsyncVectorEnv):
        text = env.call("__str__")[0]
    elif "remotes" in vars(env):
        text = env.env_method("__str__", indices=0)[0]
    else:
        return
    for name in re.findall(r"<(\w+)(?=<\w+[< ])", text):
        if name not in _HARMLESS:
            raise RisusError(f"The wrapper {name} is in another process, out of reach. Give env= one such environment.")


def _change_by(wrapper: Any) -> Change | None:
    kind = type(wrapper)
    names = {base.__name__ for base in kind.__mro__}
    if "VecNormalize" in names:
        return lambda observations, _: wrapper.normalize_obs(observations)
    if "NormalizeObservation" in names:  # its own method would update its statistics
        stats = wrapper.obs_rms
        return lambda observations, _: np.float32((observations - stats.mean) / np.sqrt(stats.var + wrapper.epsilon))
    if isinstance(wrapper, MaskInObservation | VectorMaskInObservation):
        return lambda observations, masks: {"observation": observations, "action_mask": masks.astype(np.int8)}
    steppers = {base.__name__ for base in kind.__mro__ if _STEPPING & vars(base).keys()} - _BASES
    if steppers == {"ObservationWrapper"}:  # with no step or reset of its own, it has no memory of the episode
        return lambda seen, masks: _stacked([wrapper.observation(row_of(seen, row)) for row in range(len(masks))])
    if steppers <= _HARMLESS:
        return None
    raise RisusError(
        f"The wrapper {kind.__name__} cannot be applied to single decisions, so the grade would be wrong. "
        "If it changes neither observations nor actions, give env= an environment without it."
    )


def row_of(observations: Any, row: int) -> Any:
    """Return one observation of a batch, which is an array or a dict of arrays."""
    if isinstance(observations, dict):
        return {key: part[row] for key, part in observations.items()}
    return observations[row]


def _stacked(rows: list[Any]) -> Any:
    if isinstance(rows[0], dict):
        return {key: np.array([row[key] for row in rows]) for key in rows[0]}
    return np.array(rows)
