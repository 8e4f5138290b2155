"""The native Gymnasium vector environment."""

from collections.abc import Sequence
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
from risus_gym.envs.pickling import PickledWhole
from risus_gym.envs.spec import Spec
from risus_gym.envs.stepping import AGENT, ILLEGAL, TERMINATED, TRUNCATED


class RisusVectorEnv(PickledWhole, ConsultedInBatches, VectorEnv[Any, Any, Any]):
    """Many fights in one compiled step. Make it with `gymnasium.make_vec`, which takes the arguments of `RisusEnv`.

    It also has `ask` and `action_values`, with a row for each episode. By default a large batch is timed now and then
    on every core and on one, and uses the quicker. Each episode has its own dice, so results do not depend on
    `threads`.

    It resets an episode on the step after it ends. With `autoreset_mode="SameStep"` it resets at once, and `final_obs`
    is one array. `final_info` then holds the seat, mask and illegal flag of the episodes that ended, while
    `info["seat"]` is already that of the next episode. It cannot render, reset part of a batch, or take a scenario in
    `reset`. For those, use `vectorization_mode="sync"`.
    """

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
        if render_mode is not None:
            raise RisusError('To render, pass vectorization_mode="sync" to make_vec.')
        if mode == AutoresetMode.DISABLED:
            raise RisusError(
                "To turn autoreset off, give make_vec these in place of autoreset_mode: "
                'vectorization_mode="sync", vector_kwargs={"autoreset_mode": "Disabled"}.'
            )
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

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Start every episode afresh, from one seed or from one for each.

        Raises `RisusError` for an option that needs separate environments.
        """
        if refused := sorted({"reset_mask", "scenario"} & set(options or ())):
            raise RisusError(f'To reset with the option "{refused[0]}", pass vectorization_mode="sync" to make_vec.')
        if isinstance(seed, Sequence | np.ndarray):
            self._seed_each(list(seed))
        else:
            self._seed_all(seed)
        result = self._episodes.reset()
        self._begun = True
        none_illegal = np.zeros(self.num_envs, bool)
        info = _info(self._everyone, action_mask=result.masks, seat=result.seats, illegal_action=none_illegal)
        return result.observations, info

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

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Return, for each episode, what `action_masks`, `action_values` or `ask` gives, or else a shared attribute."""
        found = getattr(self, name)
        if name in ("action_masks", "action_values", "ask"):
            return tuple(found(*args, **kwargs))
        if callable(found):
            raise AttributeError(f"The episodes of this environment share one object, and have no {name}().")
        return (found,) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Return a shared attribute, once for each episode."""
        return self.call(name)

    def _seed_all(self, seed: int | None) -> None:
        super().reset(seed=seed)
        if seed is not None or not self._begun:
            self._episodes.seed(self.np_random)

    def _seed_each(self, seeds: list[int | None]) -> None:
        if len(seeds) != self.num_envs:
            raise RisusError(f"There are {self.num_envs} episodes, and {len(seeds)} seeds were given.")
        first = seeds[0]
        self._seed_all(None if first is None or None in seeds else int(first))
        self._episodes.seed_each(seeds)

    def _under_way(self) -> Episodes:
        if not self._begun:
            raise gymnasium.error.ResetNeeded("No fight has begun: call reset().")
        return self._episodes


def _info(present: NDArray[np.bool_], **entries: Any) -> dict[str, Any]:
    """Gymnasium pairs each entry with a mask of the episodes that have it."""
    return entries | {f"_{key}": present.copy() for key in entries}
