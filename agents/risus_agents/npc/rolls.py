"""Rough measures of what fighters roll, simple enough to be worked out again in any language."""

import math
from typing import NamedTuple

from risus_agents.npc.records import RollFacts
from risus_gym.rules.fighters import dice_in, is_waiting, rows_of, side_of
from risus_gym.rules.pools import Pool, declared_pool, helper_dice, is_inappropriate, rolled_dice
from risus_gym.rules.records import ATTACKER, BOOST, CONTRIBUTE, DEFENDER, Setup, State, is_declaring


class Roll(NamedTuple):
    size: float
    mean: float
    variance: float
    inappropriate: bool


def roll_of(pool: Pool, inappropriate: bool) -> Roll:
    dice, sides, helpers = pool
    variance = dice * (sides * sides - 1) / 12 + 5 * helpers
    return Roll(dice + helpers / 6, dice * (sides + 1) / 2 + helpers, variance, inappropriate)


def write_roll(mine: Roll, theirs: Roll, out: RollFacts) -> None:
    out.size, out.mean, out.inappropriate = mine.size, mine.mean / 3.5, mine.inappropriate
    out.size_lead = mine.size - theirs.size
    out.edge = 2 * (mine.mean - theirs.mean) / math.sqrt(mine.variance + theirs.variance + 1)


def is_defending(state: State) -> bool:
    return is_declaring(state) and state.role == DEFENDER


def cliche_roll(setup: Setup, state: State, row: int, cliche: int, helpers: int) -> Roll:
    rated, dice = setup.sheets[row].cliches[cliche], dice_in(setup, state, row, cliche)
    pool = Pool(rolled_dice(rated, dice, False), rated.sides, helpers)
    return roll_of(pool, rated.inappropriate != 0)


def usual_roll(setup: Setup, state: State, row: int) -> Roll:
    """What a member of a team has brought to it, and for its leader the whole team's; else the highest."""
    side = side_of(setup, row)
    if state.teamed[side] and not is_waiting(setup, state, row):
        cliche, helpers = state.fighters[row].contributed, helper_dice(setup, state, side) * (row == state.leader[side])
        roll = cliche_roll(setup, state, row, cliche, helpers)
        return Roll(roll.size, roll.mean, roll.variance, is_inappropriate(setup, state, row, cliche))
    best = cliche_roll(setup, state, row, 0, 0)
    for cliche in range(1, setup.sheets[row].n_cliches):
        roll = cliche_roll(setup, state, row, cliche, 0)
        if roll.mean + 0.1 * roll.inappropriate > best.mean + 0.1 * best.inappropriate:
            best = roll
    return best


def strongest_of(setup: Setup, state: State, side: int) -> int:
    """A team's leader, or else whoever rolls highest, and of those the healthiest."""
    if state.teamed[side]:
        return state.leader[side]
    first, stop = rows_of(setup, side)
    best, top = first, 0.0
    for row in range(first, stop):
        worth = 1000 * usual_roll(setup, state, row).mean + state.fighters[row].health
        if state.fighters[row].health > 0 and worth > top:
            best, top = row, worth
    return best


def front_of(setup: Setup, state: State, side: int) -> int:
    if is_defending(state):
        return state.who[DEFENDER if side == state.side else ATTACKER]
    if side == state.side and (state.phase <= BOOST or state.phase == CONTRIBUTE):
        return state.who[ATTACKER]
    return strongest_of(setup, state, side)


def front_roll(setup: Setup, state: State, side: int) -> Roll:
    row = front_of(setup, state, side)
    if is_defending(state) and side != state.side:
        inappropriate = is_inappropriate(setup, state, row, state.cliche[ATTACKER])
        return roll_of(declared_pool(setup, state, ATTACKER), inappropriate)
    return usual_roll(setup, state, row)
