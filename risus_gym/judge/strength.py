"""Rough measures of who is stronger, from which the network starts."""

import math
from typing import NamedTuple

from risus_gym.rules.fighters import dice_in, distance, rows_of, side_of
from risus_gym.rules.options import HIGHEST_DIE
from risus_gym.rules.pools import helper_dice, is_inappropriate, own_dice, rolled_dice
from risus_gym.rules.records import Setup, State, is_advanced


class Strength(NamedTuple):
    """What a pool can be expected to roll, in the terms that an ordinary exchange compares."""

    mean: float
    variance: float
    size: float  # the dice that it brings to an all-out exchange
    face: float  # the mean of one of those
    inappropriate: float


def squash(amount: float, half: float) -> float:
    """Map an amount to between -1 and 1, so that `half` becomes a half."""
    return amount / (abs(amount) + half)


def lead(mine: float, theirs: float) -> float:
    """Return how far one amount leads another, from -1 to 1. It is 0 between equals."""
    return (mine - theirs) / (mine + theirs + 1e-9)


def strength_of(setup: Setup, dice: int, sides: int, helpers: int, inappropriate: bool) -> Strength:
    """Return the strength of a pool of so many dice, with so many helpers' dice."""
    size = dice + helpers / 6
    face = (sides + 1) / 2
    if setup.rules.compare == HIGHEST_DIE:
        count = dice + 1.0 + helpers
        variance = sides * sides * (count - 1) / (count * count * (count + 1))
        return Strength(sides * (1 - 1 / count) + 0.5, variance, size, face, 1.0 * inappropriate)
    variance = dice * (sides * sides - 1) / 12 + 5 * helpers
    return Strength(dice * face + helpers, variance, size, face, 1.0 * inappropriate)


def chance_to_hit(mine: Strength, theirs: Strength) -> float:
    """Return roughly the chance that one pool hits another in an ordinary exchange."""
    gap = mine.mean - theirs.mean
    return 0.5 + 0.5 * gap / math.sqrt(gap * gap + 1.1 * (mine.variance + theirs.variance) + 0.1)


def cliche_strength(setup: Setup, state: State, row: int, cliche: int, extra: int) -> Strength:
    """Return the strength of a fighter's cliché, with `extra` dice. A foe who is waiting has the dice on its sheet."""
    rated = setup.sheets[row].cliches[cliche]
    dice = rolled_dice(rated, dice_in(setup, state, row, cliche), False)
    return strength_of(setup, dice + extra, rated.sides, 0, rated.inappropriate != 0)


def strongest_cliche(setup: Setup, state: State, row: int) -> int:
    """Return a fighter's cliché with the highest mean; of equals, an inappropriate one."""
    best = 0
    top = -1.0
    for cliche in range(setup.sheets[row].n_cliches):
        strength = cliche_strength(setup, state, row, cliche, 0)
        if strength.mean + 0.01 * strength.inappropriate > top:
            best = cliche
            top = strength.mean + 0.01 * strength.inappropriate
    return best


def champion_of(setup: Setup, state: State, side: int) -> int:
    """The row that the other side is measured against: a team's leader, or else whoever rolls highest."""
    if state.teamed[side]:
        return state.leader[side]
    first, stop = rows_of(setup, side)
    best = first
    top = -1.0
    for row in range(first, stop):
        if state.fighters[row].health > 0:
            worth = cliche_strength(setup, state, row, strongest_cliche(setup, state, row), 0).mean
            worth += 0.001 * state.fighters[row].health
            if worth > top:
                best, top = row, worth
    return best


def side_strength(setup: Setup, state: State, side: int, doubled: bool) -> Strength:
    """Return the strength of a side's champion or team. With `doubled`, any doubled pool that it holds counts."""
    row = champion_of(setup, state, side)
    cliche = state.fighters[row].contributed if state.teamed[side] else strongest_cliche(setup, state, row)
    dice = own_dice(setup, state, row, cliche, doubled and state.fighters[row].doubled != 0)
    sides = setup.sheets[row].cliches[cliche].sides
    helpers = helper_dice(setup, state, side)
    return strength_of(setup, dice, sides, helpers, is_inappropriate(setup, state, row, cliche))


def is_usable(setup: Setup, state: State, row: int, weapon: int) -> bool:
    """Whether a fighter's weapon has a use left."""
    sheet = setup.sheets[row]
    return sheet.gear[weapon].uses == 0 or state.fighters[row].uses[weapon] > 0 or sheet.wave > state.wave


def best_damage(setup: Setup, state: State, row: int, gap: int) -> float:
    """The mean of the hardest hitter that a fighter carries and that reaches so far; 0 if none does."""
    sheet = setup.sheets[row]
    best = 0.0
    for weapon in range(sheet.n_weapons):
        if sheet.gear[weapon].reach >= gap and is_usable(setup, state, row, weapon):
            best = max(best, sheet.gear[weapon].mean)
    return best


def nearest_enemy(setup: Setup, state: State, row: int) -> int:
    """Return the distance from a fighter to the nearest foe who stands."""
    first, stop = rows_of(setup, 1 - side_of(setup, row))
    gap = setup.rules.zones - 1
    for other in range(first, stop):
        if state.fighters[other].health > 0:
            gap = min(gap, distance(state, row, other))
    return gap


def share_left(setup: Setup, state: State, side: int) -> float:
    """Return the share that a side has left of its dice, or in advanced combat of its health."""
    first, stop = rows_of(setup, side)
    left = 0
    for row in range(first, stop):
        left += state.fighters[row].health if is_advanced(setup) else 0
        for cliche in range(0 if is_advanced(setup) else setup.sheets[row].n_cliches):
            left += state.fighters[row].dice[cliche]
    return left / when_whole(setup, side)


def share_fallen(setup: Setup, state: State, side: int) -> float:
    """Return the share of a side's fighters who are out. A foe who is still waiting in a gauntlet has not fallen."""
    first, stop = rows_of(setup, side)
    fallen = 0
    for row in range(first, stop):
        fallen += state.fighters[row].health == 0 and setup.sheets[row].wave <= state.wave
    return fallen / (stop - first)


def when_whole(setup: Setup, side: int) -> int:
    """Return the dice, or in advanced combat the health, that a side has when it is unhurt."""
    first, stop = rows_of(setup, side)
    whole = 0
    for row in range(first, stop):
        whole += setup.sheets[row].max_health if is_advanced(setup) else 0
        for cliche in range(0 if is_advanced(setup) else setup.sheets[row].n_cliches):
            whole += setup.sheets[row].cliches[cliche].rating
    return whole
