"""Many episodes side by side: the state and the stepping behind every environment."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from risus_gym.encoding.actions import action_names, action_table, mask_all
from risus_gym.encoding.envelope import Envelope
from risus_gym.encoding.features import feature_names, feature_places
from risus_gym.envs.stepping import FINISHED, OPPONENT, Episode, Fights, Result, Settings, step_all
from risus_gym.envs.threads import share_out, split
from risus_gym.game.agent import Agent, choices_of
from risus_gym.game.fight import Batch, Fight
from risus_gym.game.players import Scripted
from risus_gym.jit.constants import Constants, interned
from risus_gym.jit.records import Ints, RecordArray, zeros
from risus_gym.jit.signatures import check_arguments
from risus_gym.rules.records import Situations, State
from risus_gym.rules.scratch import scratch
from risus_gym.tactics.styles import UNSCRIPTED


class Episodes:
    """An agent's episodes against an opponent. Without an opponent, the caller plays both seats."""

    def __init__(
        self,
        setups: RecordArray,
        fight: Callable[[int], Fight],
        envelope: Envelope,
        opponent: Agent | None,
        constants: Constants,
        threads: int | None = None,
        journal: int = 0,
        **settings: Any,
    ) -> None:
        """`settings` are fields of `Settings`, and `journal` is how many choices to keep for narration."""
        self.setups, self.fight, self.envelope, self.constants = setups, fight, envelope, interned(constants)
        self.states, self.episodes = zeros(State, len(setups)), zeros(Episode, len(setups))
        self.journal = np.zeros(1 + journal, np.int32)
        self._fights = Fights(self.setups, self.states, self.episodes, self.journal)
        self._settings = Settings()
        tables = {"places": feature_places(envelope), "actions": action_table(envelope), "observing": True}
        for field, value in (tables | settings).items():
            setattr(self._settings, field, value)
        self._rows = np.arange(len(setups))
        self._shares = split(self._rows, threads)
        self._observed = (len(setups) if self._settings.observing else 0, len(feature_names(envelope)))
        self._masked = (len(setups), len(action_names(envelope)))
        check_arguments(Fights, self._fights)
        self.play_against(opponent)
        self.seed(None)

    @property
    def waiting(self) -> Ints:
        return self.episodes["waiting"]

    def play_against(self, opponent: Agent | None) -> None:
        """Baselines run inside the compiled step; any other agent is asked in batches."""
        self._opponent = opponent
        self._settings.opponent = opponent.style if isinstance(opponent, Scripted) else UNSCRIPTED

    def seed(self, seed: int | np.random.Generator | None) -> None:
        """Each episode has its own dice, so results don't depend on the number of threads or of episodes."""
        rng = np.random.default_rng(seed)
        self.rng = np.random.default_rng(rng.integers(2**63))
        self.episodes["dice_seed"], self.episodes["other_seed"] = rng.integers(2**63, size=(len(self._rows), 2)).T

    def new_result(self) -> Result:
        observations, size = np.empty(self._observed, np.float32), len(self._rows)
        last = np.empty(self._observed, np.float32) if self._settings.same_step else observations
        masks, flags = np.empty(self._masked, bool), np.zeros((3, size), bool)
        return Result(observations, masks, np.zeros(size), flags, np.empty(size, np.int64), last)

    def masks(self) -> NDArray[np.bool_]:
        masks = np.zeros(self._masked, bool)
        mask_all(self._settings.actions, Situations(self.setups, self._rows, self.states), masks)
        return masks

    def reset(self, into: Result | None = None) -> Result:
        self.waiting[:], self.journal[0] = FINISHED, 0
        return self.step(self._rows, into=into)

    def step(
        self, actions: NDArray[np.int64], rows: NDArray[np.int64] | None = None, into: Result | None = None
    ) -> Result:
        """Step every episode, or just `rows`. `actions` has an entry for each, whether stepped or not.

        A result to write `into` must have its rewards and flags at zero.
        """
        result = into or self.new_result()
        if rows is None and len(self._shares) > 1:
            waiting = share_out(partial(self._step, actions, result), self._shares)
        else:
            waiting = self._step(actions, result, self._rows if rows is None else rows)
        while waiting and self._opponent is not None:
            rows = np.flatnonzero(self.waiting == OPPONENT)
            choices = np.zeros(len(self._rows), np.int64)
            choices[rows] = choices_of(self._opponent, self.batch(rows))
            waiting = self._step(choices, result, rows)
        return result

    def batch(self, rows: NDArray[np.int64]) -> Batch:
        return Batch(self.rng, self.envelope, self.setups, rows, self.states.take(rows), self.fight)

    def _step(self, actions: NDArray[np.int64], result: Result, rows: NDArray[np.int64]) -> int:
        step = step_all.unchecked(self.constants)
        return step(self._settings, self._fights, actions, result, rows, scratch.roller, scratch.tables)
