"""Wrappers that put the mask into the observation, where most libraries other than Stable-Baselines3 look for it."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import VectorEnv, VectorWrapper
from gymnasium.vector.utils import batch_space


def _space(observations: spaces.Space[Any], actions: Any) -> spaces.Dict:
    return spaces.Dict(observation=observations, action_mask=spaces.Box(0, 1, (int(actions.n),), np.int8))


def _with_mask(observation: Any, info: dict[str, Any]) -> dict[str, Any]:
    return {"observation": observation, "action_mask": info["action_mask"].astype(np.int8)}


class MaskInObservation(gymnasium.Wrapper[Any, Any, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """Makes each observation a dict of `observation` and `action_mask`, as the PettingZoo environment's are."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self)
        super().__init__(env)
        self.observation_space = _space(env.observation_space, env.action_space)

    def reset(self, **arguments: Any) -> tuple[Any, dict[str, Any]]:
        """Start a fight."""
        observation, info = self.env.reset(**arguments)
        return _with_mask(observation, info), info

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        """Take an action."""
        observation, reward, terminated, truncated, info = self.env.step(action)
        return _with_mask(observation, info), reward, terminated, truncated, info


class VectorMaskInObservation(VectorWrapper):
    """`MaskInObservation`, for the environment that `gymnasium.make_vec` gives."""

    def __init__(self, env: VectorEnv[Any, Any, Any]) -> None:
        super().__init__(env)
        self.single_observation_space = _space(env.single_observation_space, env.single_action_space)
        self.observation_space = batch_space(self.single_observation_space, env.num_envs)

    def reset(self, **arguments: Any) -> tuple[Any, dict[str, Any]]:
        """Start every episode afresh."""
        observations, info = self.env.reset(**arguments)
        return _with_mask(observations, info), info

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        """Take an action in every episode."""
        observations, rewards, terminated, truncated, info = self.env.step(actions)
        if "final_obs" in info:
            info["final_obs"] = _with_mask(info["final_obs"], info["final_info"])
        return _with_mask(observations, info), rewards, terminated, truncated, info
