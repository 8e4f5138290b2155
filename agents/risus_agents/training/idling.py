"""Reward shaping against dithering."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnvObs, VecEnvStepReturn, VecEnvWrapper

from risus_gym.envs.sb3 import RisusVecEnv


class IdleCost(VecEnvWrapper):
    """Charges the aggressor for each turn on which it does not attack.

    To wait once is often just as good as to attack, but an aggressor who always waits loses. Nothing in the
    reward for one such turn says so.
    """

    def __init__(self, env: RisusVecEnv, cost: float) -> None:
        super().__init__(env)
        self._needs = [env.feature_names.index(name) for name in ("phase=turn", "aggressor")]
        self._cost_of = np.array([cost * (not name.startswith("attack_")) for name in env.action_names], np.float32)

    def reset(self) -> VecEnvObs:
        self._observations: Any = self.venv.reset()
        return np.asarray(self._observations)

    def step_async(self, actions: NDArray[Any]) -> None:
        self._costs = self._observations[:, self._needs].prod(axis=1) * self._cost_of[actions]
        self.venv.step_async(actions)

    def step_wait(self) -> VecEnvStepReturn:
        self._observations, rewards, dones, infos = self.venv.step_wait()
        return self._observations, rewards - self._costs, dones, infos
