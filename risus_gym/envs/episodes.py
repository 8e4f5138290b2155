"""Many episodes side by side: the state and the stepping behind every environment."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.encoding.actions import action_names, action_table, mask_all
from risus_gym.encoding.envelope import Envelope
from risus_gym.encoding.features import feature_names, feature_places
from risus_gym.envs.stepping import FINISHED, OPPONENT, Episode, Fights, Result, Settings, step_all
from risus_gym.envs.supply import Supply
from risus_gym.envs.threads import share_out, split
from risus_gym.game.agent import Agent, choices_of
from risus_gym.game.fight import Batch, Fight, setup_of
from risus_gym.game.players import Optimal, Scripted
from risus_gym.jit.constants import Constants, interned
from risus_gym.jit.records import Ints, zeros
from risus_gym.jit.signatures import check_arguments
from risus_gym.rules.records import Situations, State
from risus_gym.rules.scratch import scratch
from risus_gym.solver.keys import Slot
from risus_gym.tactics.styles import UNSCRIPTED


class Endings(NamedTuple):
    """By episode, how it ended before it started again within the step; zeros if it did not."""

    observations: NDArray[np.float32]
    masks: NDArray[np.bool_]
    seats: NDArray[np.int64]


class Episodes:
    """An agent's episodes, each against one of some opponents. Without any, the caller plays both seats."""

    def __init__(
        self,
        supply: Supply,
        envelope: Envelope,
        opponents: Sequence[Agent],
        constants: Constants,
        threads: int | None = None,
        journal: int = 0,
        **settings: Any,
    ) -> None:
        """`settings` are fields of `Settings`, and `journal` is how many choices to keep for narration."""
        self._supply, self.envelope, self.constants = supply, envelope, interned(constants)
        self.setups = setups = supply.setups
        self.states, self.episodes = zeros(State, len(setups)), zeros(Episode, len(setups))
        self.journal = np.zeros(1 + journal, np.int32)
        self._fights = Fights(self.setups, self.states, self.episodes, self.journal, zeros(Slot, 1))
        self._settings = Settings()
        tables = {"places": feature_places(envelope), "actions": action_table(envelope), "observing": True}
        for field, value in (tables | settings).items():
            setattr(self._settings, field, value)
        self._rows = np.arange(len(setups))
        self._shares = split(self._rows, threads)
        self._observed = (len(setups) if self._settings.observing else 0, len(feature_names(envelope)))
        self._masked = (len(setups), len(action_names(envelope)))
        check_arguments(Fights, self._fights)
        self.seed(None)
        self.play_against(opponents)

    @property
    def waiting(self) -> Ints:
        return self.episodes["waiting"]

    @cached_property
    def asking_rng(self) -> np.random.Generator:
        """For agents that are asked about the learner's seat, so that asking changes no episode."""
        return self.rng.spawn(1)[0]

    def fight(self, row: int) -> Fight:
        return self._supply.fight(self._supply.which[row])

    def play_against(self, opponents: Sequence[Agent], of_row: Ints | None = None) -> None:
        """Each episode meets one at random, unless `of_row` says which.

        A lone baseline runs inside the compiled step, as does optimal play of one fight. Others are asked in batches.
        """
        self._opponents, self._draws_opponents = opponents, of_row is None and len(opponents) > 1
        self._opponent_of = np.zeros(len(self._rows), np.int64) if of_row is None else of_row
        self._deals = self._supply.deals or self._draws_opponents
        lone = opponents[0] if len(opponents) == 1 else None
        self._settings.opponent = lone.style if isinstance(lone, Scripted) else UNSCRIPTED
        fixed = self._supply.fixed
        table = lone.table(setup_of(fixed)) if fixed and isinstance(lone, Optimal) else None
        self._settings.looks_up = table is not None
        if table:
            self._settings.layout, self._fights = table.layout, self._fights._replace(replies=table.slots)

    def seed(self, seed: int | np.random.Generator | None) -> None:
        """Each episode has its own dice, so results don't depend on the number of threads or of episodes."""
        rng = np.random.default_rng(seed)
        self.rng = np.random.default_rng(rng.integers(2**63))
        vars(self).pop("asking_rng", None)
        self.episodes["dice_seed"], self.episodes["other_seed"] = rng.integers(2**63, size=(len(self._rows), 2)).T

    def new_result(self) -> Result:
        observations, size = np.empty(self._observed, np.float32), len(self._rows)
        masks, flags = np.empty(self._masked, bool), np.zeros((3, size), bool)
        return Result(observations, masks, np.zeros(size), flags, np.empty(size, np.int64))

    def new_endings(self) -> Endings:
        return Endings(np.zeros(self._observed, np.float32), np.zeros(self._masked, bool), np.zeros_like(self._rows))

    def masks(self) -> NDArray[np.bool_]:
        masks = np.zeros(self._masked, bool)
        mask_all(self._settings.actions, Situations(self.setups, self._rows, self.states), masks)
        return masks

    def reset(self, into: Result | None = None) -> Result:
        self.waiting[:], self.journal[0] = FINISHED, 0
        return self.step(self._rows, into=into)

    def step(
        self,
        actions: NDArray[np.int64],
        rows: NDArray[np.int64] | None = None,
        into: Result | None = None,
        restarting: Endings | None = None,
    ) -> Result:
        """Step every episode, or just `rows`. `actions` has an entry for each, whether stepped or not.

        A result to write `into` must have its rewards and flags at zero. An episode that ends starts again at the
        next step, or within this one if there is somewhere to put its ending.
        """
        result, stepped = into or self.new_result(), self._rows if rows is None else rows
        if self._deals:
            self._deal(stepped[self.waiting[stepped] == FINISHED])
        if rows is None and len(self._shares) > 1:
            waiting = share_out(partial(self._step, actions, result), self._shares)
        else:
            waiting = self._step(actions, result, stepped)
        while True:
            if restarting:
                waiting += self._restart(result, restarting)
            if not (waiting and self._opponents):
                return result
            rows = np.flatnonzero(self.waiting == OPPONENT)
            waiting = self._step(self._replies(rows), result, rows)

    def batch(self, rows: NDArray[np.int64], rng: np.random.Generator | None = None) -> Batch:
        supply, states = self._supply, self.states.take(rows)
        return Batch(rng or self.rng, self.envelope, supply.distinct, supply.which[rows], states, supply.fight)

    def _deal(self, rows: NDArray[np.int64]) -> None:
        """Give these episodes their next fights and opponents."""
        if self._supply.deals and len(rows):
            self._supply.deal(rows, self.rng)
        if self._draws_opponents:
            self._opponent_of[rows] = self.rng.integers(len(self._opponents), size=len(rows))

    def _restart(self, result: Result, endings: Endings) -> int:
        ended = np.flatnonzero(self.waiting == FINISHED)
        endings.observations[ended], endings.masks[ended] = result.observations[ended], result.masks[ended]
        endings.seats[ended] = result.seats[ended]
        self._deal(ended)
        return self._step(self._rows, result, ended)

    def _replies(self, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        """By episode, the opponent's choice in each of these."""
        choices, facing = np.zeros(len(self._rows), np.int64), self._opponent_of[rows]
        for number, opponent in enumerate(self._opponents):
            if len(asked := rows[facing == number]):
                choices[asked] = choices_of(opponent, self.batch(asked))
        return choices

    def _step(self, actions: NDArray[np.int64], result: Result, rows: NDArray[np.int64]) -> int:
        step = step_all.unchecked(self.constants)
        return step(self._settings, self._fights, actions, result, rows, scratch.roller, scratch.tables)
