"""The native Gymnasium vector environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from risus_gym.base.errors import RisusError
from risus_gym.encoding.actions import checked_actions
from risus_gym.envs.episodes import Episodes
from risus_gym.envs.oracle import ConsultedInBatches, Oracle
from risus_gym.envs.spec import Spec
from risus_gym.envs.stepping import AGENT, ILLEGAL, TERMINATED, TRUNCATED


class RisusVectorEnv(ConsultedInBatches, VectorEnv[Any, Any, Any]):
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
        self._spec = Spec(_kind, **arguments)
        self._same_step = mode == AutoresetMode.SAME_STEP
        self._episodes = self._spec.episodes(num_envs, max_episode_steps, threads)
        self.num_envs = num_envs
        self.single_observation_space = self._spec.observation_space()
        self.single_action_space = self._spec.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.action_names = self._spec.action_names
        self.feature_names = self._spec.feature_names
        self.envelope = self._spec.envelope
        self._oracle = Oracle()
        self._everyone = np.ones(num_envs, bool)
        self._begun = False

    @property
    def np_random(self) -> np.random.Generator:
        """The generator behind the dice. Setting it draws new dice for every episode, at once."""
        return super().np_random

    @np_random.setter
    def np_random(self, rng: np.random.Generator) -> None:
        self._np_random = rng
        self._np_random_seed = -1
        if self._begun:
            self._episodes.seed(rng)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Start every episode afresh. Raises `RisusError` for an option that needs separate environments."""
        if refused := sorted({"reset_mask", "scenario"} & set(options or ())):
            raise RisusError(f'To reset with the option "{refused[0]}", pass vectorization_mode="sync" to make_vec.')
        super().reset(seed=seed)
        if seed is not None or not self._begun:
            self._episodes.seed(self.np_random)
        result = self._episodes.reset()
        self._begun = True
        return result.observations, _info(self._everyone, action_mask=result.masks, seat=result.seats)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        """Take an action in every episode. An illegal one is played as the first legal one, and flagged in `info`."""
        episodes = self._under_way()
        checked = checked_actions(actions, self.num_envs, len(self.action_names))
        if self._spec.strict:
            acting = episodes.waiting == AGENT
            self._spec.refuse_illegal(checked[acting], self.action_masks()[acting])
        last = episodes.new_endings() if self._same_step else None
        result = episodes.step(checked, restarting=last)
        terminated = result.flags[TERMINATED]
        truncated = result.flags[TRUNCATED]
        illegal = result.flags[ILLEGAL]
        info = _info(self._everyone, action_mask=result.masks, seat=result.seats, illegal_action=illegal)
        if last and (ended := terminated | truncated).any():
            final = _info(ended, action_mask=last.masks, seat=last.seats, illegal_action=illegal & ended)
            info |= _info(ended, final_obs=last.observations, final_info=final)
        return result.observations, result.rewards, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, a row for each episode."""
        return self._episodes.masks()

    def _under_way(self) -> Episodes:
        if not self._begun:
            raise gymnasium.error.ResetNeeded("No fight has begun: call reset().")
        return self._episodes


def _info(present: NDArray[np.bool_], **entries: Any) -> dict[str, Any]:
    """Gymnasium pairs each entry with a mask of the episodes that have it."""
    return entries | {f"_{key}": present.copy() for key in entries}
