"""The native Gymnasium vector environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from risus_gym.base.errors import RisusError
from risus_gym.encoding.actions import checked_actions
from risus_gym.envs.spec import Spec
from risus_gym.envs.stepping import AGENT, ILLEGAL, TERMINATED, TRUNCATED, Result


class RisusVectorEnv(VectorEnv[Any, Any, Any]):
    """Many fights in one compiled step. Make it with `gymnasium.make_vec`."""

    metadata: dict[str, Any] = {"render_modes": [], "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        *,
        _kind: str,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
        render_mode: None = None,
        **arguments: Any,
    ) -> None:
        mode = AutoresetMode(autoreset_mode)
        if mode == AutoresetMode.DISABLED or render_mode is not None:
            raise RisusError('To render, or to turn autoreset off, pass vectorization_mode="sync" to make_vec.')
        self.metadata = self.metadata | {"autoreset_mode": mode}
        self._spec, self._same_step = Spec(_kind, **arguments), mode == AutoresetMode.SAME_STEP
        self._episodes = self._spec.episodes(num_envs, max_episode_steps, threads, same_step=self._same_step)
        self.num_envs = num_envs
        self.single_observation_space = self._spec.observation_space()
        self.single_action_space = self._spec.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.action_names, self.feature_names = self._spec.action_names, self._spec.feature_names
        self._everyone = np.ones(num_envs, bool)
        self._begun = False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise RisusError('To reset only some episodes, pass vectorization_mode="sync" to make_vec.')
        super().reset(seed=seed)
        if seed is not None or not self._begun:
            self._episodes.seed(self.np_random)
        self._begun = True
        result = self._episodes.reset()
        return result.observations, self._info(result)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        if not self._begun:
            raise gymnasium.error.ResetNeeded("No fight has begun: call reset().")
        checked = checked_actions(actions, self.num_envs, len(self.action_names))
        if self._spec.strict:
            acting = self._episodes.waiting == AGENT
            self._spec.refuse_illegal(checked[acting], self.action_masks()[acting])
        result = self._episodes.step(checked)
        terminated, truncated, info = result.flags[TERMINATED], result.flags[TRUNCATED], self._info(result)
        info["illegal_action"], info["_illegal_action"] = result.flags[ILLEGAL], self._everyone.copy()
        if self._same_step and (ended := terminated | truncated).any():
            result.last_observations[~ended] = 0
            info |= {"final_obs": result.last_observations, "_final_obs": ended}
            info |= {"final_info": {}, "_final_info": ended.copy()}
        return result.observations, result.rewards, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, a row for each episode."""
        return self._episodes.masks()

    def _info(self, result: Result) -> dict[str, Any]:
        return {
            "action_mask": result.masks,
            "_action_mask": self._everyone.copy(),
            "seat": result.seats,
            "_seat": self._everyone.copy(),
        }
