"""Cutting a run of fights at each rest that restores everything.

Nothing that happens before such a rest bears on what comes after it, so each *stretch* between two of them can be
valued alone. The judge plays a fight far better when it has no later ones to think of.
"""

from collections.abc import Sequence

import numpy as np

from risus_gym.base.records import stack
from risus_gym.game.fight import Position, position_at, setup_of, state_of
from risus_gym.rules.choices import each_of
from risus_gym.rules.records import OPENING, Setup, Situations, State, is_advanced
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


def _stretch_of(setup: Setup, wave: int) -> range:
    """The fights from this one up to the next full rest."""
    last = setup.waves - 1
    return range(wave, 1 + next((each for each in range(wave, last) if _restores_everything(setup, each)), last))


def _rows_in(setup: Setup, stretch: range) -> list[int]:
    return [row for row in range(setup.n) if setup.sheets[row].side == 0 or setup.sheets[row].wave in stretch]


def _setup_alone(whole: Setup, stretch: range) -> Setup:
    """The setup that a stretch would have by itself. It is not fit to open the stretch's first fight."""
    rows = _rows_in(whole, stretch)
    setup = whole.copy()
    setup.n = setup.rows[2] = len(rows)
    setup.waves = len(stretch)
    setup.ordered = whole.ordered and stretch.start == 0
    setup.progress.fights_won += whole.waves - len(stretch)  # as part of a gauntlet, it is lost if both sides fall
    for place, wave in enumerate(stretch):
        setup.teams[place] = whole.teams[wave]
        setup.rules.recover[place] = whole.rules.recover[wave]
    for place, row in enumerate(rows):
        setup.sheets[place] = whole.sheets[row]
        setup.sheets[place].wave = max(0, whole.sheets[row].wave - stretch.start)
    return setup


def _state_alone(position: Position) -> State:
    """The state without the foes of other stretches, to go with `_setup_alone`."""
    whole = state_of(position)
    setup = setup_of(position.fight)
    rows = _rows_in(setup, _stretch_of(setup, whole.wave))
    state = whole.copy()
    state.wave = 0
    for place, row in enumerate(rows):
        state.fighters[place] = whole.fighters[row]
    for pair in (state.who, state.leader):
        pair[0], pair[1] = rows.index(pair[0]), rows.index(pair[1])
    order = [rows.index(row) for row in whole.order if row in rows]
    for place in range(setup.n):
        state.order[place] = order[place] if place < len(rows) else 0
    return state


def to_end_of_stretch(positions: Sequence[Position]) -> Situations:
    """Return positions of one fight as the judge is asked about them: as if nothing followed the next full rest."""
    whole = setup_of(positions[0].fight)
    waves, which = np.unique([state_of(position).wave for position in positions], return_inverse=True)
    setups = stack(_setup_alone(whole, _stretch_of(whole, wave)) for wave in waves.tolist())
    return Situations(setups, which.astype(np.int64), stack(map(_state_alone, positions)))


def choices_alone(position: Position) -> list[int]:
    """Return the legal choices as the judge numbers them, in the same order as the position's own.

    A choice that names a foe goes by that foe's place on its side, which changes when others are left out.
    """
    whole = setup_of(position.fight)
    return each_of(legal(_setup_alone(whole, _stretch_of(whole, state_of(position).wave)), _state_alone(position)))


def next_stretch(position: Position) -> Position | None:
    """Return the start of the fight after the next full rest, or None if there is no such rest."""
    setup = setup_of(position.fight)
    following = _stretch_of(setup, state_of(position).wave).stop
    if following == setup.waves or position.over:
        return None
    state = State()
    state.wave, state.phase = following, OPENING  # with no dice and no health, which the rest then restores
    return position_at(position.fight, state)
