"""The agent interface: a batch of decisions in, an action for each out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from risus_gym.base.errors import RisusError
from risus_gym.encoding.actions import action_names, action_table
from risus_gym.encoding.envelope import Envelope, envelope_for
from risus_gym.encoding.features import feature_names, feature_places
from risus_gym.encoding.observe import mask_all, observe_all
from risus_gym.game.fight import Fight, Option, Position
from risus_gym.rules.records import SETUP, Array
from risus_gym.rules.steps import legal


@dataclass(frozen=True, eq=False, repr=False)
class Batch:
    """Decisions to make, one to a row. Each is seen from the side that makes it."""

    rng: np.random.Generator  # draw from this, so that a seed reproduces a run
    _envelope: Envelope
    _setups: Array
    _which: Array  # by row, its place in `_setups`
    _states: Array
    _fight: Callable[[int], Fight]  # by place in `_setups`

    def __len__(self) -> int:
        return len(self._states)

    @cached_property
    def observation(self) -> NDArray[np.float32]:
        return self._seen_by(self._states["side"].copy())

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        """Which actions are legal."""
        masks = np.zeros((len(self), len(self.action_names)), bool)
        mask_all(action_table(self._envelope), self._setups, self._which, self._states, masks)
        return masks

    @property
    def action_names(self) -> tuple[str, ...]:
        return action_names(self._envelope)

    @property
    def feature_names(self) -> tuple[str, ...]:
        return feature_names(self._envelope)

    def position(self, row: int) -> Position:
        """One decision in readable form. Much slower than the arrays."""
        fight, state = self._fight(int(self._which[row])), self._states[row : row + 1].copy()[0]
        return Position(fight, state, legal(fight._setup, state))

    def _seen_by(self, sides: Array) -> NDArray[np.float32]:
        out = np.zeros((len(self), len(self.feature_names)), np.float32)
        observe_all(feature_places(self._envelope), self._setups, self._which, self._states, sides, out)
        return out

    def _rows(self, rows: Array) -> "Batch":
        return replace(self, _which=self._which[rows], _states=self._states[rows])

    def _actions(self, choices: Array) -> NDArray[np.int64]:
        return np.asarray(action_table(self._envelope)["action"][self._states["phase"], choices], np.int64)

    def _choices(self, actions: ArrayLike) -> Array:
        """The engine's choices for an agent's actions. An illegal action becomes the first legal one."""
        actions = checked_actions(actions, len(self), len(self.action_names))
        actions = np.where(self.mask[np.arange(len(self)), actions], actions, self.mask.argmax(axis=1))
        return action_table(self._envelope)["choice"][actions].astype(np.int64)


@runtime_checkable
class Agent(Protocol):
    """Anything with this method can play.

    An agent that randomises may add `probabilities(batch)`, giving a row of chances for each decision,
    so that it can be graded exactly.
    """

    def act(self, batch: Batch) -> ArrayLike:
        """An action for each row."""


class EngineAgent:
    """A built-in agent, which answers in the engine's own choices and so fits any envelope."""

    _repeatable = True  # it always makes the same choice in the same state

    def act(self, batch: Batch) -> NDArray[np.int64]:
        return batch._actions(self._choose(batch))

    def _choose(self, batch: Batch) -> Array:
        raise NotImplementedError


def checked_actions(actions: ArrayLike, rows: int, n_actions: int) -> NDArray[np.int64]:
    given = np.asarray(actions)
    if given.shape != (rows,) or given.dtype.kind not in "iu":
        raise RisusError(f"Expected {rows} whole-number actions, not {given.dtype} of shape {given.shape}.")
    checked = np.ascontiguousarray(given, np.int64)
    if rows and np.maximum.reduce(checked.view(np.uint64)) >= n_actions:
        raise RisusError(f"Actions run from 0 to {n_actions - 1}; got {given.min()} to {given.max()}.")
    return checked


def choices_of(agent: Agent, batch: Batch) -> Array:
    """The engine's choice for each row."""
    return agent._choose(batch) if isinstance(agent, EngineAgent) else batch._choices(agent.act(batch))


def fight_batch(fight: Fight, states: Array, rng: np.random.Generator) -> Batch:
    """Decisions from one fight, in the envelope of the environment that it belongs in."""
    setups, which = np.array([fight._setup], SETUP), np.zeros(len(states), np.int64)
    return Batch(rng, envelope_for(fight._setup), setups, which, states, lambda _: fight)


def option_of(agent: Agent, position: Position, rng: np.random.Generator) -> Option:
    """What an agent does in a position."""

    def choose(at: Position) -> int:
        return int(choices_of(agent, fight_batch(at.fight, at._states(), rng))[0])

    return position._option_by(choose)
