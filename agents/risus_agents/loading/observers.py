"""Agents that know only an observation and a mask: plain functions, and Stable-Baselines3 models."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from risus_agents.loading.wrappers import Change, observation_changes, row_of
from risus_gym.base.errors import OutsideEnvelopeError, RisusError
from risus_gym.encoding.actions import action_names, checked_actions
from risus_gym.encoding.envelope import Envelope, needed_by
from risus_gym.encoding.features import feature_names
from risus_gym.envs.kinds import KINDS
from risus_gym.game.fight import Batch

Function = Callable[[NDArray[np.float32], NDArray[np.bool_]], ArrayLike]
_BATCHED = "The function was given a batch. If it takes one decision, pass batched=False."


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
        is_legal = seen.mask[np.arange(len(seen)), actions]
        first_illegal = batch.mask.argmin(axis=1)
        return np.where(is_legal, renumbered, first_illegal)

    def _in_own_envelope(self, batch: Batch) -> Batch:
        if self._envelope is None or self._envelope == batch.envelope:
            return batch
        if lacking := self._envelope.shortfall(needed_by(batch.setups[np.unique(batch.which)])):
            raise OutsideEnvelopeError(f"This fight is outside the agent's envelope: it needs {lacking}.")
        return replace(batch, envelope=self._envelope)


class _Function:
    """A user's function, behind the wrappers of its environment."""

    def __init__(self, function: Callable[..., Any], changes: list[Change], batched: bool) -> None:
        self._function = function
        self._changes = changes
        self._batched = batched

    def __call__(self, observations: Any, masks: NDArray[np.bool_]) -> ArrayLike:
        for change in self._changes:
            observations = change(observations, masks)
        if not self._batched:
            return np.array([self._function(row_of(observations, row), masks[row]) for row in range(len(masks))])
        try:
            actions = np.asarray(self._function(observations, masks))
        except Exception as error:
            error.add_note(_BATCHED)
            raise
        if actions.ndim == 0:
            raise RisusError(f"One number was returned, and not one for each row. {_BATCHED}")
        return actions


def function_agent(function: Callable[..., Any], env: Any, default: Envelope | None, batched: bool) -> Observer:
    """Return a function of observation and mask as an agent. It sees what `env` shows, or else the `default` spaces."""
    if env is None:
        return Observer(_Function(function, [], batched), default)
    return Observer(_Function(function, observation_changes(env), batched), envelope_of(env))


class _Likeliest:
    """An SB3 model's likeliest actions."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._masked = "action_masks" in inspect.signature(model.predict).parameters

    def __call__(self, observations: Any, masks: NDArray[np.bool_]) -> ArrayLike:
        masking = {"action_masks": masks} if self._masked else {}
        return np.asarray(self._model.predict(observations, deterministic=True, **masking)[0])


def model_agent(model: Any, env: Any = None) -> Observer:
    """Return a Stable-Baselines3 model as an agent.

    It sees what `env` shows, or else the env that it is attached to, or else the id that has the same spaces.
    Raises `RisusError` if it was trained on normalised observations, and no env says how to make those.
    """
    env = model.get_env() if env is None else env
    changes = [] if env is None else observation_changes(env)
    if not changes and (attached := model.get_vec_normalize_env()):
        changes = observation_changes(attached)
    if not changes:
        _refuse_if_wrapped(model)
    shape = None if changes else model.observation_space.shape
    by_sizes = {
        ((len(feature_names(kind.envelope)),), len(action_names(kind.envelope))): kind.envelope
        for kind in KINDS.values()
    }
    envelope = by_sizes.get((model.observation_space.shape, int(model.action_space.n)))
    return Observer(_Function(_Likeliest(model), changes, True), envelope if env is None else envelope_of(env), shape)


def _refuse_if_wrapped(model: Any) -> None:
    if model.observation_space.shape is None or _was_normalised(model):
        raise RisusError(
            "This model was trained behind a wrapper that changes observations, such as VecNormalize. "
            "Grade it from Python, with that environment: grade(model, env=VecNormalize.load(path, venv))."
        )


def _was_normalised(model: Any) -> bool:
    """A saved model forgets its wrappers, but it keeps its last observation, and ours are from -1 to 1.

    Loading it into a new env drops that. An on-policy model then has an "original" one only if it had a VecNormalize.
    """
    if model._last_obs is not None:
        return bool(np.abs(model._last_obs).max() > 1)
    return hasattr(model, "rollout_buffer") and model._last_original_obs is not None


def envelope_of(env: Any) -> Envelope:
    """Return the envelope of one of our environments, however it is wrapped. Raises `RisusError` for any other."""
    try:
        if hasattr(env, "env_method"):  # Stable-Baselines3's
            envelope: Envelope = env.get_attr("envelope", 0)[0]
        elif hasattr(env, "num_envs"):
            envelope = env.unwrapped.get_attr("envelope")[0]
        else:
            envelope = env.unwrapped.envelope
    except AttributeError:
        raise RisusError(f"env must be a Risus Gym environment, not {type(env).__name__}.") from None
    return envelope
