"""Many episodes side by side: the state and the stepping behind every environment."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from risus_gym.compiler.constants import Constants
from risus_gym.encoding.actions import action_names, action_table
from risus_gym.encoding.envelope import Envelope
from risus_gym.encoding.features import feature_names, feature_places
from risus_gym.encoding.observe import mask_all
from risus_gym.envs.crew import new_board, share_out
from risus_gym.envs.stepping import EPISODE, FINISHED, OPPONENT, SETTINGS, Result, advance
from risus_gym.game.agent import Agent, Batch, choices_of
from risus_gym.game.fight import Fight
from risus_gym.game.players import Scripted
from risus_gym.jit import built_with
from risus_gym.rules.records import STATE, Array, Record
from risus_gym.tactics.styles import UNSCRIPTED
from risus_gym.tactics.workbench import workbench


class Arena:
    """An agent's episodes against an opponent. Without an opponent, the caller plays both seats."""

    def __init__(
        self,
        setups: Array,
        fight: Callable[[int], Fight],
        envelope: Envelope,
        opponent: Agent | None,
        constants: Constants,
        threads: int | None = None,
        journal: int = 0,
        **settings: Any,
    ) -> None:
        """`settings` are fields of `SETTINGS`, and `journal` is how many choices to keep for narration."""
        self.setups, self.fight, self.envelope = setups, fight, envelope
        self.states, self.episodes = np.zeros(len(setups), STATE), np.zeros(len(setups), EPISODE)
        self.journal = np.zeros(1 + journal, np.int32)
        self._settings = np.zeros(1, SETTINGS)
        tables = {"places": feature_places(envelope), "actions": action_table(envelope), "observing": True}
        for key, value in (tables | settings).items():
            self._settings[key] = value
        self._rows = np.arange(len(setups))
        self._board = new_board(len(setups), threads)
        self._observed = (len(setups) if self._settings["observing"][0] else 0, len(feature_names(envelope)))
        self._masked = (len(setups), len(action_names(envelope)))
        self._same_step = bool(self._settings["same_step"][0])
        self._constants = constants
        self.play_against(opponent)
        self.seed(None)

    @property
    def waiting(self) -> Array:
        return self.episodes["waiting"]

    @property
    def settings(self) -> Record:
        return self._settings[0]

    def play_against(self, opponent: Agent | None) -> None:
        """Baselines run inside the compiled step; any other agent is asked in batches."""
        self._opponent = opponent
        self._settings["opponent"] = opponent._style if isinstance(opponent, Scripted) else UNSCRIPTED

    def seed(self, seed: int | np.random.Generator | None) -> None:
        """Each episode has its own dice, so results don't depend on the number of threads or of episodes."""
        rng = np.random.default_rng(seed)
        self.rng = np.random.default_rng(rng.integers(2**63))
        self.episodes["seed"], self.episodes["whim"] = rng.integers(2**63, size=(len(self.episodes), 2)).T

    def _new_result(self) -> Result:
        observations, size = np.empty(self._observed, np.float32), len(self._rows)
        last = np.empty(self._observed, np.float32) if self._same_step else observations
        masks, flags = np.empty(self._masked, bool), np.zeros((3, size), bool)
        return Result(observations, masks, np.zeros(size), flags, np.empty(size, np.int64), last)

    def masks(self) -> NDArray[np.bool_]:
        masks = np.zeros(self._masked, bool)
        mask_all(self.settings["actions"], self.setups, self._rows, self.states, masks)
        return masks

    def reset(self) -> Result:
        self.waiting[:] = FINISHED
        return self.step(self._rows)

    def step(self, actions: Array, rows: Array | None = None) -> Result:
        """Step every episode, or just `rows`. `actions` has an entry for each, whether stepped or not."""
        result = self._new_result()
        waiting = self._advance(rows, actions, result)
        while waiting and self._opponent is not None:
            rows = np.flatnonzero(self.waiting == OPPONENT)
            choices = np.zeros(len(self._rows), np.int64)
            choices[rows] = choices_of(self._opponent, self.batch(rows))
            waiting = self._advance(rows, choices, result)
        return result

    def batch(self, rows: Array) -> Batch:
        return Batch(self.rng, self.envelope, self.setups, rows, self.states[rows], self.fight)

    def _advance(self, rows: Array | None, actions: Array, result: Result) -> int:
        board, rows = (self._board, self._rows) if rows is None else (new_board(len(rows), 1), rows)
        mine = self._settings, self.setups, self.states, self.episodes, self.journal
        return share_out(self._work, board, *mine, rows, actions, *result)

    def _work(self, *arguments: Any) -> None:
        arguments += (workbench.trays, workbench.tables)
        built_with(self._constants, advance)(*arguments)
