"""Listing each side in a fresh order for each game, so that the order of typing changes no forecast.

The order settles turns and ties. An *order* here has, for each row of a game, the row of that fighter in the fight as
it was typed. So [1, 0, 2] swaps the first two fighters. *Twins* are fighters who differ only in name.
"""

from functools import cache

import numpy as np

from risus_gym.base.records import Ints, Matrix, RecordArray, Row, distinct_rows, view, zeros
from risus_gym.encoding.envelope import envelope_for
from risus_gym.forecasts.parties import write_conditions
from risus_gym.game.fight import Batch, Fight, names_of, relisted_fight, setup_of
from risus_gym.jit.kernel import ADVICE, FORECASTS, kernel
from risus_gym.rules.records import OPENING, Setup, State


def fresh_orders(fight: Fight, games: int, most: int, rng: np.random.Generator) -> Ints:
    """Return an order for each game, such that they give no more than `most` different setups.

    A fight that is under way keeps the order that it has.
    """
    setup = setup_of(fight)
    if setup.progress.under_way:
        return np.tile(np.arange(setup.n), (games, 1))
    # Shuffling starts from an order that owes nothing to the typed one, so that even the luck is the same.
    kinds = _kinds(setup)
    rows = np.array(sorted(range(setup.n), key=lambda row: (kinds[row], names_of(fight).fighters[row])))
    groups = np.array([setup.sheets[row].side + setup.sheets[row].wave for row in rows])  # the party's wave is 0
    shuffles = _shuffled_within(groups, games, rng)
    if most < games and len(np.unique(kinds[rows][shuffles], axis=0)) > most:
        shuffles = shuffles[np.arange(games) % most]
    twins_swapped = rows[_shuffled_within(kinds[rows], games, rng)]  # which makes no new setup
    return np.take_along_axis(twins_swapped, shuffles, axis=1)


def _kinds(setup: Setup) -> Ints:
    """A number for each row, which twins share. The numbers rise with the side, and then with the wave."""
    descriptions = []
    for row in range(setup.n):
        sheet = setup.sheets[row]
        leads = bool(setup.formed[sheet.side]) and row == setup.leader[sheet.side]
        turn = list(setup.order).index(row) if setup.ordered and sheet.wave == 0 else -1
        descriptions.append((sheet.side, sheet.wave, bytes(sheet), row == setup.first, leads, turn))
    distinct = sorted(set(descriptions))
    return np.array([distinct.index(each) for each in descriptions])


def _shuffled_within(groups: Ints, games: int, rng: np.random.Generator) -> Ints:
    """For each game, the places of a sorted list of groups, with each group's shuffled among themselves."""
    return np.argsort(groups + rng.random((games, len(groups))), axis=1)


def games_in(fight: Fight, orders: Ints, side: RecordArray, tell_twins_apart: bool, rng: np.random.Generator) -> Batch:
    """Return a game in each of these orders, about to open with the first side in the conditions that `side` gives.

    Games share a setup where they can, so that an agent is asked less. One that goes by names must `tell_twins_apart`.
    """
    setup = setup_of(fight)
    relisted = np.take_along_axis(side, orders[:, : side.shape[1]], axis=1)
    likenesses = orders if tell_twins_apart else _kinds(setup)[orders]
    firsts, which = distinct_rows(np.hstack([likenesses.astype(np.int16), relisted.view(np.int16)]))
    setups = zeros(Setup, len(firsts))
    _relist(setup, orders[firsts].astype(np.int64), setups)
    write_conditions(setups, relisted[firsts])

    states = zeros(State, len(orders))
    states["phase"] = OPENING

    @cache
    def fight_at(place: int) -> Fight:
        return relisted_fight(fight, orders[firsts[place]].tolist(), view(Setup, setups, place))

    return Batch(rng, envelope_for(setup), setups, which, states, fight_at)


@kernel(FORECASTS, ADVICE)
def _relist(typed: Setup, orders: Matrix[np.int64], setups: Row[Setup]) -> None:
    for i in range(len(setups)):
        setups[i] = typed
        for row in range(typed.n):
            _move(typed, orders[i, row], setups[i], row)


def _move(typed: Setup, typed_row: int, setup: Setup, row: int) -> None:
    """A fighter takes with it whatever the GM gave it: the first turn, its team's lead, its place in a fixed order."""
    side = typed.sheets[typed_row].side
    setup.sheets[row] = typed.sheets[typed_row]
    if typed.first == typed_row:
        setup.first = row
    if typed.formed[side] and typed.leader[side] == typed_row:
        setup.leader[side] = row
    for place in range(typed.n):
        if typed.ordered and typed.order[place] == typed_row:
            setup.order[place] = row
