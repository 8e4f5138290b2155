"""The native Stable-Baselines3 `VecEnv`. Needs the `train` extra."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvObs, VecEnvStepReturn

from risus_gym.encoding.actions import checked_actions
from risus_gym.envs.spec import Spec, kind_of
from risus_gym.envs.stepping import ILLEGAL, TERMINATED, TRUNCATED
from risus_gym.game.agent import Agent
from risus_gym.game.players import player


class RisusVecEnv(VecEnv):
    """Many fights in one compiled step, taking the same arguments as `gymnasium.make_vec`."""

    render_mode = None

    def __init__(
        self,
        env_id: str = "risus_gym/Duel-v0",
        num_envs: int = 1,
        *,
        max_episode_steps: int | None = None,
        threads: int | None = None,
        **arguments: Any,
    ) -> None:
        self._spec = Spec(kind_of(env_id), **arguments)
        self._episodes = self._spec.episodes(num_envs, max_episode_steps, threads, same_step=True)
        self.action_names, self.feature_names = self._spec.action_names, self._spec.feature_names
        self._actions = np.zeros(num_envs, np.int64)
        super().__init__(num_envs, self._spec.observation_space(), self._spec.action_space())

    def reset(self) -> VecEnvObs:
        if self._seeds[0] is not None:
            self._episodes.seed(self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        return np.asarray(self._episodes.reset().observations)

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = checked_actions(actions, self.num_envs, len(self.action_names))
        if self._spec.strict:
            self._spec.refuse_illegal(self._actions, self.action_masks())

    def step_wait(self) -> VecEnvStepReturn:
        result = self._episodes.step(self._actions)
        dones = result.flags[TERMINATED] | result.flags[TRUNCATED]
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        ended = np.flatnonzero(dones)
        for i, last, cut in zip(
            ended.tolist(),
            result.last_observations[ended],
            result.flags[TRUNCATED, ended].tolist(),
            strict=True,
        ):
            infos[i] = {"terminal_observation": last, "TimeLimit.truncated": cut}
        for i in np.flatnonzero(result.flags[ILLEGAL]).tolist():
            infos[i]["illegal_action"] = True
        return result.observations, result.rewards.astype(np.float32), dones, infos

    def play_against(self, opponent: str | Agent) -> None:
        """Change the opponent of every episode, as self-play does between rollouts."""
        self._episodes.play_against(player(opponent))

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, a row for each episode."""
        return self._episodes.masks()

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> Any:
        if method_name != "action_masks":
            raise AttributeError(f"The episodes of a RisusVecEnv share one object, and have no {method_name}().")
        return self.action_masks() if indices is None else self.action_masks()[list(self._get_indices(indices))]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> Sequence[None]:
        return [None] * self.num_envs

    def close(self) -> None:
        """There is nothing to release."""
