"""Many episodes side by side: the state and the stepping behind every environment."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Ints, zeros
from risus_gym.encoding.actions import action_map, action_names, mask_all
from risus_gym.encoding.envelope import Envelope
from risus_gym.encoding.features import feature_names, feature_places
from risus_gym.envs.constants import check_constants
from risus_gym.envs.stepping import FINISHED, OPPONENT, TERMINATED, Episode, Fights, Result, Settings, step_all
from risus_gym.envs.supply import Supply
from risus_gym.envs.threads import Threads
from risus_gym.game.agent import Agent, choices_of
from risus_gym.game.aims import Aim, worth
from risus_gym.game.fight import Batch, Fight, setup_of
from risus_gym.game.players import Optimal, Scripted
from risus_gym.jit.constants import Constants, interned
from risus_gym.jit.signatures import check_arguments
from risus_gym.rules.records import Situations, State
from risus_gym.rules.tables import scratch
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
        aim: Aim | None = None,
        **settings: Any,
    ) -> None:
        """`settings` are fields of `Settings`, and `journal` is how many choices to keep for narration."""
        self._supply = supply
        self.aim = aim
        self.envelope = envelope
        self.constants = interned(constants)
        self.setups = setups = supply.setups
        self.states, self.episodes = zeros(State, len(setups)), zeros(Episode, len(setups))
        self.journal = np.zeros(1 + journal, np.int32)
        self._fights = Fights(self.setups, self.states, self.episodes, self.journal, zeros(Slot, 1))
        self._settings = Settings()
        defaults = {"places": feature_places(envelope), "actions": action_map(envelope), "observing": True}
        for field, value in (defaults | settings).items():
            setattr(self._settings, field, value)
        self._rows = np.arange(len(setups))
        self._threads = Threads(self._rows, threads)
        self._observed = (len(setups) if self._settings.observing else 0, len(feature_names(envelope)))
        self._masked = (len(setups), len(action_names(envelope)))
        self._has_begun = False
        check_arguments(Fights, self._fights)
        self.seed(None)
        self.play_against(opponents)

    @property
    def waiting(self) -> Ints:
        """What each episode is waiting for: FINISHED, AGENT or OPPONENT."""
        return self.episodes["waiting"]

    @cached_property
    def asking_rng(self) -> np.random.Generator:
        """For agents that are asked about the learner's seat, so that asking changes no episode."""
        return self.rng.spawn(1)[0]

    def fight(self, row: int) -> Fight:
        """Return the fight that one episode is playing."""
        return self._supply.fight(self._supply.which[row])

    def play_against(self, opponents: Sequence[Agent], of_row: Ints | None = None) -> None:
        """Set the opponents. Each episode meets one at random, unless `of_row` says which.

        A lone baseline runs inside the compiled step, as does optimal play of one fight. Others are asked in batches.
        """
        self._opponents = opponents
        self._draws_opponents = of_row is None and len(opponents) > 1
        self._opponent_of = np.zeros(len(self._rows), np.int64) if of_row is None else of_row
        self._deals = self._supply.deals or self._draws_opponents
        lone = opponents[0] if len(opponents) == 1 else None
        self._settings.opponent = lone.style if isinstance(lone, Scripted) else UNSCRIPTED
        fixed = self._supply.fixed
        replies = lone.choices_for(setup_of(fixed)) if fixed and isinstance(lone, Optimal) else None
        self._settings.looks_up = replies is not None
        if replies:
            self._settings.layout = replies.layout
            self._fights = self._fights._replace(replies=replies.slots)

    def seed(self, seed: int | np.random.Generator | None) -> None:
        """Seed the episodes. Each has its own dice, so results don't depend on the number of threads or of episodes."""
        rng = np.random.default_rng(seed)
        self.rng = np.random.default_rng(rng.integers(2**63))
        vars(self).pop("asking_rng", None)
        self.episodes["dice_seed"], self.episodes["other_seed"] = rng.integers(2**63, size=(len(self._rows), 2)).T

    def seed_each(self, seeds: Sequence[int | None]) -> None:
        """Give each episode the dice that a lone one has with its seed. One whose seed is None keeps its own."""
        for row, seed in enumerate(seeds):
            if seed is not None:
                rng = np.random.default_rng(seed)
                rng.integers(2**63)  # as `seed` draws first, for the generator that the episodes share
                self.episodes["dice_seed"][row], self.episodes["other_seed"][row] = rng.integers(2**63, size=2)

    def new_result(self) -> Result:
        """Return empty arrays for a step to write into."""
        observations = np.empty(self._observed, np.float32)
        size = len(self._rows)
        masks = np.empty(self._masked, bool)
        flags = np.zeros((3, size), bool)
        return Result(observations, masks, np.zeros(size), flags, np.empty(size, np.int64))

    def new_endings(self) -> Endings:
        """Return empty arrays for the endings of episodes that start again within a step."""
        return Endings(np.zeros(self._observed, np.float32), np.zeros(self._masked, bool), np.zeros_like(self._rows))

    def masks(self) -> NDArray[np.bool_]:
        """Return which actions are legal now, a row for each episode."""
        masks = np.zeros(self._masked, bool)
        mask_all(self._settings.actions, Situations(self.setups, self._rows, self.states), masks)
        return masks

    def reset(self, into: Result | None = None) -> Result:
        """Start every episode afresh, and return what the agent first sees."""
        self.waiting[:] = FINISHED
        self.journal[0] = 0
        result = self.step(self._rows, into=into)
        if not self._has_begun:  # just once, since a lone episode is reset all the time
            check_constants(self.constants, self.setups, self.states)
            self._has_begun = True
        return result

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
        result = into or self.new_result()
        stepped = self._rows if rows is None else rows
        if self._deals:
            self._deal(stepped[self.waiting[stepped] == FINISHED])
        if rows is None:
            waiting = self._threads.total(partial(self._step, actions, result))
        else:
            waiting = self._step(actions, result, stepped)
        while True:
            if self.aim:
                self._pay_for_aim(self.aim, result)
            if restarting:
                waiting += self._restart(result, restarting)
            if not (waiting and self._opponents):
                return result
            rows = np.flatnonzero(self.waiting == OPPONENT)
            waiting = self._step(self._replies(rows), result, rows)

    def batch(self, rows: NDArray[np.int64], rng: np.random.Generator | None = None) -> Batch:
        """Return the decisions of these episodes, as an agent is shown them."""
        supply = self._supply
        states = self.states.take(rows)
        return Batch(rng or self.rng, self.envelope, supply.distinct, supply.which[rows], states, supply.fight)

    def _pay_for_aim(self, aim: Aim, result: Result) -> None:
        """Replace the usual reward of each episode that has just been terminated."""
        has_ended = result.flags[TERMINATED] & (self.waiting == FINISHED)
        for seat in range(2):
            if len(rows := np.flatnonzero(has_ended & (self.episodes["seat"] == seat))):
                result.rewards[rows] = worth(aim, seat, self.batch(rows))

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
        choices = np.zeros(len(self._rows), np.int64)
        facing = self._opponent_of[rows]
        for number, opponent in enumerate(self._opponents):
            if len(asked := rows[facing == number]):
                choices[asked] = choices_of(opponent, self.batch(asked))
        return choices

    def _step(self, actions: NDArray[np.int64], result: Result, rows: NDArray[np.int64]) -> int:
        step = step_all.unchecked(self.constants)
        return step(self._settings, self._fights, actions, result, rows, scratch.roller, scratch.tables)
