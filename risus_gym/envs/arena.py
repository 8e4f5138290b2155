"""Many episodes side by side: the state and the stepping behind every environment."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.agent import Agent, Batch, choices_of
from risus_gym.envs.actions import action_names, action_table
from risus_gym.envs.envelope import Envelope
from risus_gym.envs.features import feature_names, feature_places
from risus_gym.envs.observe import mask_all
from risus_gym.envs.stepping import EPISODE, FINISHED, OPPONENT, SETTINGS, advance
from risus_gym.fight import Fight
from risus_gym.jit import built_for
from risus_gym.players import Scripted
from risus_gym.rules.records import STATE, Array, Record, kind_of_fight
from risus_gym.tactics.styles import UNSCRIPTED
from risus_gym.tactics.workbench import workbench

_ROWS_PER_THREAD = 768  # with fewer, waking a thread costs more than it saves


class Result(NamedTuple):
    """What a step gives."""

    observations: Array
    masks: Array
    rewards: Array
    flags: Array  # TERMINATED, TRUNCATED and ILLEGAL
    last_observations: Array  # with same-step resets: valid for the episodes that ended


class Arena:
    """An agent's episodes against an opponent. Without an opponent, the caller plays both seats."""

    def __init__(
        self,
        setups: Array,
        fight: Callable[[int], Fight],
        envelope: Envelope,
        opponent: Agent | None,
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
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._shares = np.array_split(self._rows, threads or max(1, min(cores, len(setups) // _ROWS_PER_THREAD)))
        self._observed = (len(setups) if self._settings["observing"][0] else 0, len(feature_names(envelope)))
        self._masked = (len(setups), len(action_names(envelope)))
        self._same_step = bool(self._settings["same_step"][0])
        self._kind = kind_of_fight(setups[0])  # they all start as copies of one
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

    def new_result(self) -> Result:
        observations, size = np.empty(self._observed, np.float32), len(self._rows)
        last = np.empty(self._observed, np.float32) if self._same_step else observations
        return Result(observations, np.zeros(self._masked, bool), np.zeros(size), np.zeros((3, size), bool), last)

    def masks(self) -> NDArray[np.bool_]:
        masks = np.zeros(self._masked, bool)
        mask_all(self.settings["actions"], self.setups, self._rows, self.states, masks)
        return masks

    def reset(self, result: Result | None = None) -> Result:
        self.waiting[:] = FINISHED
        return self.step(self._rows, None, result)

    def step(self, actions: Array, rows: Array | None = None, result: Result | None = None) -> Result:
        """Step every episode, or just `rows`. `actions` has an entry for each, whether stepped or not."""
        result = result or self.new_result()
        waiting = self._in_threads(self._shares if rows is None else [rows], actions, result)
        while waiting and self._opponent is not None:
            rows = np.flatnonzero(self.waiting == OPPONENT)
            choices = np.zeros(len(self._rows), np.int64)
            choices[rows] = choices_of(self._opponent, self.batch(rows))
            waiting = self._advance(rows, choices, result)
        return result

    def batch(self, rows: Array) -> Batch:
        return Batch(self.rng, self.envelope, self.setups, rows, self.states[rows], self.fight)

    def _in_threads(self, shares: Sequence[Array], actions: Array, result: Result) -> int:
        if len(shares) == 1:
            return self._advance(shares[0], actions, result)
        others = [_threads(os.getpid()).submit(self._advance, share, actions, result) for share in shares[1:]]
        return self._advance(shares[0], actions, result) + sum(other.result() for other in others)

    def _advance(self, rows: Array, actions: Array, result: Result) -> int:
        mine = self._settings, self.setups, self.states, self.episodes, self.journal
        return built_for(self._kind, advance)(*mine, workbench.trays, workbench.tables, rows, actions, *result)


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since a forked child inherits none of its parent's threads."""
    return ThreadPoolExecutor(thread_name_prefix="risus-gym")
