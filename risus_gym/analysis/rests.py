"""Cutting a run of fights at each rest that restores everything.

Nothing that happens before such a rest bears on what comes after it, so the fights before it can be valued
alone. The judge plays a fight far better when it has no later ones to think of.

No rest restores everything while the party's sheets have a Lucky Shot or gear with limited uses, since those stay
spent. In a run with no such rest, the games try several ways to form a team for the first fight only, and the odds tend
to be a point or a few too low.
"""

from collections.abc import Sequence

import numpy as np

from risus_gym.base.records import stack
from risus_gym.game.fight import Position, position_at, setup_of, state_of
from risus_gym.rules.choices import each_of
from risus_gym.rules.records import OPENING, OVER, WIN, Setup, Situations, State, is_advanced
from risus_gym.rules.steps import legal


def _restores_everything(setup: Setup, wave: int) -> bool:
    """Whether the rest after this fight does. No rest brings back a Lucky Shot, or a use of a weapon or an item."""
    rest = setup.rules.recover[wave]
    for row in range(setup.rows[1]):
        sheet = setup.sheets[row]
        if sheet.lucky or any(piece.uses for piece in sheet.gear):
            return False
        if rest < max(cliche.rating for cliche in sheet.cliches) or (is_advanced(setup) and rest < sheet.max_health):
            return False
    return True


class Stretch:
    """The fight that a position is in, and those after it up to the next full rest. The judge is shown no others."""

    def __init__(self, position: Position) -> None:
        self._fight = position.fight
        self._run = run = setup_of(position.fight)
        first = last = state_of(position).wave
        while last + 1 < run.waves and not _restores_everything(run, last):
            last += 1
        self.waves = range(first, last + 1)
        self._rows = [row for row in range(run.n) if run.sheets[row].side == 0 or run.sheets[row].wave in self.waves]
        self._setup = self._setup_alone()

    def situations(self, positions: Sequence[Position]) -> Situations:
        """Return positions as the judge is asked about them. One that has got beyond the stretch is a win."""
        states = stack(map(self._state_alone, positions))
        return Situations(stack([self._setup]), np.zeros(len(positions), np.int64), states)

    def choices(self, position: Position) -> list[int]:
        """Return the legal choices as the judge numbers them, in the same order as the position's own.

        A choice that names a foe goes by that foe's place on its side, which changes when others are left out.
        """
        return each_of(legal(self._setup, self._state_alone(position)))

    def following(self) -> Position | None:
        """Return the start of the fight after the full rest, or None if the run ends with this stretch."""
        if self.waves.stop == self._run.waves:
            return None
        state = State()
        state.wave, state.phase = self.waves.stop, OPENING  # with no dice and no health, which the rest then restores
        return position_at(self._fight, state)

    def _setup_alone(self) -> Setup:
        """The fields that only open a run, such as `first` and `order`, keep their old rows, since it has opened."""
        run = self._run
        setup = run.copy()
        setup.n = setup.rows[2] = len(self._rows)
        setup.waves = len(self.waves)
        setup.ordered = run.ordered and self.waves.start == 0
        setup.progress.fights_won += run.waves - len(self.waves)  # as part of a gauntlet, it is lost if both sides fall
        for place, wave in enumerate(self.waves):
            setup.teams[place] = run.teams[wave]
            setup.rules.recover[place] = run.rules.recover[wave]
        for place, row in enumerate(self._rows):
            setup.sheets[place] = run.sheets[row]
            setup.sheets[place].wave = max(0, run.sheets[row].wave - self.waves.start)
        return setup

    def _state_alone(self, position: Position) -> State:
        given, rows = state_of(position), self._rows
        state = given.copy()
        for place, row in enumerate(rows):
            state.fighters[place] = given.fighters[row]
        if given.wave not in self.waves:
            state.wave, state.phase, state.result = len(self.waves) - 1, OVER, WIN
            return state
        state.wave -= self.waves.start
        for pair in (state.who, state.leader):
            pair[0], pair[1] = rows.index(pair[0]), rows.index(pair[1])
        order = [rows.index(row) for row in given.order if row in rows]
        for place in range(self._run.n):
            state.order[place] = order[place] if place < len(rows) else 0
        return state
