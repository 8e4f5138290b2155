"""The native Stable-Baselines3 `VecEnv`. Needs the `train` extra."""

import time
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvObs, VecEnvStepReturn

from risus_gym.base.errors import RisusError
from risus_gym.base.records import Ints
from risus_gym.encoding.actions import checked_actions
from risus_gym.envs.episodes import Episodes
from risus_gym.envs.kinds import kind_of
from risus_gym.envs.oracle import ConsultedInBatches, Oracle
from risus_gym.envs.pickling import PickledWhole
from risus_gym.envs.spec import ARGUMENTS, Spec, Who, agents_for
from risus_gym.envs.stepping import ILLEGAL, TERMINATED, TRUNCATED

_SEPARATE_ENVS = "use stable_baselines3.common.env_util.make_vec_env, which makes an environment for each episode."


class RisusVecEnv(PickledWhole, ConsultedInBatches, VecEnv):
    """Many fights in one compiled step, for Stable-Baselines3. It takes the same arguments as `gymnasium.make_vec`.

    Its infos are those of SB3's `make_vec_env`, so `rollout/ep_rew_mean` is logged without a monitor. Plain PPO and DQN
    train on it too. It also has `ask` and `action_values`, with a row for each episode. To render, use `make_vec_env`.
    """

    render_mode = None

    def __init__(
        self,
        env_id: str = "risus_gym/Duel-v0",
        num_envs: int = 1,
        *,
        max_episode_steps: int | None = None,
        threads: int | None = None,
        render_mode: None = None,
        **arguments: Any,
    ) -> None:
        if render_mode is not None:
            raise RisusError(f"To render, {_SEPARATE_ENVS}")
        self._spec = Spec(kind_of(env_id), **arguments)
        self._episodes = self._spec.episodes(num_envs, max_episode_steps, threads)
        self.action_names = self._spec.action_names
        self.feature_names = self._spec.feature_names
        self.envelope = self._spec.envelope
        self._oracle = Oracle()
        self._actions = np.zeros(num_envs, np.int64)
        self._made = time.monotonic()
        self._begun = False
        self._attributes: list[dict[str, Any]] = [{} for _ in range(num_envs)]
        super().__init__(num_envs, self._spec.observation_space(), self._spec.action_space())

    def reset(self) -> VecEnvObs:
        """Start every episode afresh, and return the observations."""
        asked = any("scenario" in options for options in self._options)
        self._reset_options()
        if asked:
            raise RisusError(f'To reset with the option "scenario", {_SEPARATE_ENVS}')
        if self._seeds[0] is not None:
            self._episodes.seed(self._seeds[0])
        self._reset_seeds()
        result = self._episodes.reset()
        self._begun = True
        self.reset_infos = _infos(result.masks, result.seats)
        return np.asarray(result.observations)

    def step_async(self, actions: NDArray[Any]) -> None:
        """Note the actions for `step_wait`. Raises `RisusError` if one is out of range, or in strict mode illegal."""
        self._actions = checked_actions(actions, self.num_envs, len(self.action_names))
        if self._spec.strict:
            self._spec.refuse_illegal(self._actions, self.action_masks())

    def step_wait(self) -> VecEnvStepReturn:
        """Step every episode. One that ends starts again at once."""
        last = self._episodes.new_endings()
        lengths = self._episodes.episodes["steps"] + 1
        result = self._episodes.step(self._actions, restarting=last)
        dones = result.flags[TERMINATED] | result.flags[TRUNCATED]
        infos = _infos(np.where(dones[:, None], last.masks, result.masks), np.where(dones, last.seats, result.seats))
        for info, illegal, cut in zip(infos, *result.flags[[ILLEGAL, TRUNCATED]].tolist(), strict=True):
            info["illegal_action"], info["TimeLimit.truncated"] = illegal, cut
        ended = np.flatnonzero(dones)
        seconds = round(time.monotonic() - self._made, 6)
        for i, observation, reward, length, opening in zip(
            ended.tolist(),
            last.observations[ended],
            result.rewards[ended].tolist(),
            lengths[ended].tolist(),
            _infos(result.masks[ended], result.seats[ended]),
            strict=True,
        ):
            infos[i]["terminal_observation"], self.reset_infos[i] = observation, opening
            infos[i]["episode"] = {"r": reward, "l": length, "t": seconds}
        return result.observations, result.rewards.astype(np.float32), dones, infos

    def play_against(self, opponent: Who | Sequence[Who], of_env: Ints | None = None) -> None:
        """Change opponents, as self-play does between rollouts. `of_env` ties each env to one of a list."""
        self._episodes.play_against(agents_for(opponent), of_env)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, a row for each episode."""
        return self._episodes.masks()

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> Any:
        """Call `action_masks`, `action_values` or `ask`. Any other name raises `AttributeError`."""
        if method_name not in ("action_masks", "action_values", "ask"):
            raise AttributeError(f"The episodes of a RisusVecEnv share one object, and have no {method_name}().")
        answers = getattr(self, method_name)(*args, **kwargs)
        return answers if indices is None else answers[list(self._get_indices(indices))]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Return an attribute for each of these episodes: its own if one was set, or else the shared one."""
        chosen = (self._attributes[i] for i in self._get_indices(indices))
        return [own[attr_name] if attr_name in own else getattr(self, attr_name) for own in chosen]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Set an attribute of these episodes. "opponent" can be set for them all, and no other argument can be."""
        if attr_name == "np_random":
            raise RisusError("The episodes of a RisusVecEnv have no np_random. Call seed(), and then reset().")
        if attr_name == "opponent" and len(set(self._get_indices(indices))) == self.num_envs:
            self.play_against(value)
        elif attr_name == "opponent":
            raise RisusError("To give some episodes another opponent, call play_against(opponents, of_env).")
        elif attr_name in (*ARGUMENTS, "max_episode_steps", "threads"):
            raise RisusError(f"{attr_name} is fixed when a RisusVecEnv is made. Make another with the new value.")
        for i in self._get_indices(indices):
            self._attributes[i][attr_name] = value

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        """Return False for each of these episodes, since none has a wrapper of its own."""
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> Sequence[None]:
        """Return None for each episode, since these are not rendered."""
        return [None] * self.num_envs

    def close(self) -> None:
        """There is nothing to release."""

    def _under_way(self) -> Episodes:
        if not self._begun:
            raise gymnasium.error.ResetNeeded("No fight has begun: call reset().")
        return self._episodes


def _infos(masks: NDArray[np.bool_], seats: NDArray[np.int64]) -> list[dict[str, Any]]:
    return [
        {"action_mask": mask, "seat": seat, "illegal_action": False}
        for mask, seat in zip(masks, seats.tolist(), strict=True)
    ]
