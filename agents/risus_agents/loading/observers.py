"""Agents that know only an observation and a mask: plain functions, and Stable-Baselines3 models."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from risus_gym.base.errors import OutsideEnvelopeError, RisusError
from risus_gym.encoding.actions import action_names, checked_actions
from risus_gym.encoding.envelope import Envelope, needed_by
from risus_gym.encoding.features import feature_names
from risus_gym.envs.kinds import KINDS
from risus_gym.game.fight import Batch

Function = Callable[[NDArray[np.float32], NDArray[np.bool_]], ArrayLike]


class Observer:
    """Shows each fight to a function in the function's own envelope, or in the fight's if it has none."""

    def __init__(self, function: Function, envelope: Envelope | None, shape: tuple[int, ...] | None = None) -> None:
        self._function = function
        self._envelope = envelope
        self._shape = shape

    def act(self, batch: Batch) -> NDArray[np.int64]:
        """Return the function's actions, in the batch's own numbers. An illegal one stays illegal, so that it can be
        counted.
        """
        seen = self._in_own_envelope(batch)
        if self._shape not in (None, seen.observation.shape[1:]):
            raise OutsideEnvelopeError(
                f"This model takes observations of shape {self._shape}, and this fight's have "
                f"{len(seen.feature_names)} numbers. Give grade() the env that it was trained in."
            )
        actions = checked_actions(self._function(seen.observation, seen.mask), len(seen), len(seen.action_names))
        if seen is batch:
            return actions
        numbers = {name: number for number, name in enumerate(batch.action_names)}
        renumbered = np.array([numbers.get(name, 0) for name in seen.action_names])[actions]
        return np.where(seen.mask[np.arange(len(seen)), actions], renumbered, batch.mask.argmin(axis=1))

    def _in_own_envelope(self, batch: Batch) -> Batch:
        if self._envelope is None or self._envelope == batch.envelope:
            return batch
        if lacking := self._envelope.shortfall(needed_by(batch.setups[np.unique(batch.which)])):
            raise OutsideEnvelopeError(f"This fight is outside the agent's envelope: it needs {lacking}.")
        return replace(batch, envelope=self._envelope)


class EitherWay:
    """A user's function, which may be written for a batch of decisions or for one."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._takes_batches = True

    def __call__(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> ArrayLike:
        """Return an action for each observation."""
        if self._takes_batches:
            try:
                if np.shape(actions := self._function(observations, masks)) == (len(masks),):
                    return actions
            except (ValueError, TypeError, IndexError):
                return self._one_by_one(observations, masks)  # here, so that a real fault shows both tracebacks
        return self._one_by_one(observations, masks)

    def _one_by_one(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> ArrayLike:
        self._takes_batches = False
        return np.array([self._function(*decision) for decision in zip(observations, masks, strict=True)])


class _Likeliest:
    """An SB3 model's likeliest actions."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._masked = "action_masks" in inspect.signature(model.predict).parameters

    def __call__(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> ArrayLike:
        if normaliser := self._model.get_vec_normalize_env():
            observations = normaliser.normalize_obs(observations)
        masking = {"action_masks": masks} if self._masked else {}
        return np.asarray(self._model.predict(observations, deterministic=True, **masking)[0])


def model_agent(model: Any, envelope: Envelope | None = None) -> Observer:
    """Return a Stable-Baselines3 model as an agent.

    Unless an envelope is given, it has that of the env that it is attached to, or else that of the id with the same
    spaces.
    """
    shape = model.observation_space.shape
    env = model.get_env()
    if envelope is None and env is not None and env.has_attr("envelope"):
        envelope = envelope_of(env)
    by_sizes = {
        ((len(feature_names(kind.envelope)),), len(action_names(kind.envelope))): kind.envelope
        for kind in KINDS.values()
    }
    return Observer(_Likeliest(model), envelope or by_sizes.get((shape, int(model.action_space.n))), shape)


def envelope_of(env: Any) -> Envelope:
    """Return the envelope of one of our environments, however it is wrapped. Raises `RisusError` for any other."""
    try:
        envelope: Envelope = env.get_attr("envelope", 0)[0] if hasattr(env, "env_method") else env.unwrapped.envelope
    except AttributeError:
        raise RisusError(f"env must be a Risus Gym environment, not {type(env).__name__}.") from None
    return envelope
