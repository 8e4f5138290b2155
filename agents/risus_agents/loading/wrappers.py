"""What the wrappers around an environment do to its observations, so that a model is graded on what it learned from."""

from collections.abc import Callable, Iterator
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from risus_gym.base.errors import RisusError
from risus_gym.envs.wrappers import MaskInObservation, VectorMaskInObservation

Change = Callable[[Any, NDArray[np.bool_]], Any]  # from a batch of observations and masks, to what the next layer sees

# Wrappers that step or reset in their own way, but leave observations and actions alone. Some are SB3's.
_HARMLESS = {
    *("OrderEnforcing", "PassiveEnvChecker", "TimeLimit", "Autoreset", "RecordEpisodeStatistics", "DictInfoToList"),
    *("RecordVideo", "RenderCollection", "HumanRendering", "RewardWrapper", "VectorRewardWrapper", "NormalizeReward"),
    *("Monitor", "VecMonitor", "VecCheckNan", "VecVideoRecorder", "DataCollector"),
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
        elif "remotes" in vars(env) and any(env.env_is_wrapped(gymnasium.ObservationWrapper)):
            raise RisusError("An ObservationWrapper inside a SubprocVecEnv is out of reach. Give one such env as env=.")
        else:
            return


def _change_by(wrapper: Any) -> Change | None:
    kind = type(wrapper)
    names = {base.__name__ for base in kind.__mro__}
    if "VecNormalize" in names:
        return lambda observations, _: wrapper.normalize_obs(observations)
    if "NormalizeObservation" in names:  # its own method would update its statistics
        seen = wrapper.obs_rms
        return lambda observations, _: np.float32((observations - seen.mean) / np.sqrt(seen.var + wrapper.epsilon))
    if isinstance(wrapper, MaskInObservation | VectorMaskInObservation):
        return lambda observations, masks: {"observation": observations, "action_mask": masks.astype(np.int8)}
    if isinstance(wrapper, gymnasium.ObservationWrapper) and _steps_as(kind, gymnasium.ObservationWrapper):
        return lambda observations, _: np.array([wrapper.observation(each) for each in observations])
    if names & _HARMLESS or (isinstance(wrapper, gymnasium.Wrapper) and _steps_as(kind, gymnasium.Wrapper)):
        return None
    raise RisusError(
        f"The wrapper {kind.__name__} cannot be applied to single decisions, so the grade would be wrong. "
        "If it changes neither observations nor actions, give env= an environment without it."
    )


def _steps_as(kind: Any, base: Any) -> bool:
    """Whether a class has no `step` or `reset` of its own, and so no memory of the episode."""
    return kind.step is base.step and kind.reset is base.reset
