"""Describing a fighter, its clichés and its rolls to the NPC's network.

The measures are simple enough to be worked out again in any language.
"""

import math
from typing import NamedTuple

from risus_agents.networks.npc.records import ClicheFacts, FighterFacts, RollFacts
from risus_gym.judge.strength import best_damage, nearest_enemy
from risus_gym.rules.fighters import dice_in, is_waiting, rows_of, side_of, zones_behind
from risus_gym.rules.options import ALWAYS_ALL_OUT, NEVER_ALL_OUT
from risus_gym.rules.pools import Pool, declared_pool, helper_dice, is_inappropriate, rolled_dice
from risus_gym.rules.records import (
    ATTACKER,
    BOOST,
    CONTRIBUTE,
    DEFENDER,
    FIRST_ITEM,
    Setup,
    State,
    is_advanced,
    is_declaring,
)
from risus_gym.rules.teams import has_contributed


class Roll(NamedTuple):
    """What a pool can be expected to roll."""

    size: float
    mean: float
    variance: float
    inappropriate: bool


def roll_of(pool: Pool, inappropriate: bool) -> Roll:
    """Return the size, mean and variance of a pool."""
    dice, sides, helpers = pool
    variance = dice * (sides * sides - 1) / 12 + 5 * helpers
    return Roll(dice + helpers / 6, dice * (sides + 1) / 2 + helpers, variance, inappropriate)


def write_roll(mine: Roll, theirs: Roll, out: RollFacts) -> None:
    """Describe one roll, as measured against another."""
    out.size = mine.size
    out.mean = mine.mean / 3.5
    out.inappropriate = mine.inappropriate
    out.size_lead = mine.size - theirs.size
    out.edge = 2 * (mine.mean - theirs.mean) / math.sqrt(mine.variance + theirs.variance + 1)


def is_defending(state: State) -> bool:
    """Whether the defender is declaring its part of an exchange."""
    return is_declaring(state) and state.role == DEFENDER


def cliche_roll(setup: Setup, state: State, row: int, cliche: int, helpers: int) -> Roll:
    """Return what a fighter's cliché rolls now, with so many helpers' dice."""
    rated = setup.sheets[row].cliches[cliche]
    dice = dice_in(setup, state, row, cliche)
    pool = Pool(rolled_dice(rated, dice, False), rated.sides, helpers)
    return roll_of(pool, rated.inappropriate != 0)


def usual_roll(setup: Setup, state: State, row: int) -> Roll:
    """Return a fighter's highest roll. In a team it is what the fighter brought, or for the leader the team's."""
    side = side_of(setup, row)
    if state.teamed[side] and not is_waiting(setup, state, row):
        cliche = state.fighters[row].contributed
        helpers = helper_dice(setup, state, side) if row == state.leader[side] else 0
        roll = cliche_roll(setup, state, row, cliche, helpers)
        return Roll(roll.size, roll.mean, roll.variance, is_inappropriate(setup, state, row, cliche))
    best = cliche_roll(setup, state, row, 0, 0)
    for cliche in range(1, setup.sheets[row].n_cliches):
        roll = cliche_roll(setup, state, row, cliche, 0)
        if roll.mean + 0.1 * roll.inappropriate > best.mean + 0.1 * best.inappropriate:
            best = roll
    return best


def strongest_of(setup: Setup, state: State, side: int) -> int:
    """Return the row of a side's leader, or else of whoever rolls highest, and of those the healthiest."""
    if state.teamed[side]:
        return state.leader[side]
    first, stop = rows_of(setup, side)
    best = first
    top = 0.0
    for row in range(first, stop):
        worth = 1000 * usual_roll(setup, state, row).mean + state.fighters[row].health
        if state.fighters[row].health > 0 and worth > top:
            best, top = row, worth
    return best


def front_of(setup: Setup, state: State, side: int) -> int:
    """Return the row of a side's front, as `records.py` defines it."""
    if is_defending(state):
        return state.who[DEFENDER if side == state.side else ATTACKER]
    if side == state.side and (state.phase <= BOOST or state.phase == CONTRIBUTE):
        return state.who[ATTACKER]
    return strongest_of(setup, state, side)


def front_roll(setup: Setup, state: State, side: int) -> Roll:
    """Return what a side's front rolls: its declared attack if that is being answered, or else its usual roll."""
    row = front_of(setup, state, side)
    if is_defending(state) and side != state.side:
        inappropriate = is_inappropriate(setup, state, row, state.cliche[ATTACKER])
        return roll_of(declared_pool(setup, state, ATTACKER), inappropriate)
    return usual_roll(setup, state, row)


def _most_of_an_ally(setup: Setup, state: State, row: int) -> int:
    side = setup.sheets[row].side
    most = 0
    first, stop = rows_of(setup, side)
    for other in range(first, stop):
        ally = state.fighters[other]
        for cliche in range(setup.sheets[other].n_cliches if other != row and ally.health > 0 else 0):
            if cliche == ally.contributed or not has_contributed(state, other, side):
                most = max(most, ally.dice[cliche])
    return most


def write_cliche(setup: Setup, state: State, row: int, cliche: int, foe: Roll, out: ClicheFacts) -> None:
    """Describe one cliché of a fighter, as measured against the foe's roll."""
    sheet = setup.sheets[row]
    dice = dice_in(setup, state, row, cliche)
    rated = sheet.cliches[cliche]
    ally = _most_of_an_ally(setup, state, row)
    out.dice = dice
    out.last_die = dice == 1
    out.extra_sides = (rated.sides - 6) / 2
    out.double_pump = rated.double_pump * setup.rules.pumps
    heard = is_defending(state) and row == state.who[ATTACKER] and cliche == state.cliche[ATTACKER]
    out.in_use = heard or (has_contributed(state, row, sheet.side) and cliche == state.fighters[row].contributed)
    if sheet.side == 0 and state.wave + 1 < setup.waves:
        out.recovery = min(rated.rating - dice, setup.rules.recover[state.wave])
    if ally > 0 and not is_advanced(setup):
        out.over_allies = dice - ally
    write_roll(cliche_roll(setup, state, row, cliche, 0), foe, out.roll)


def _write_body(setup: Setup, state: State, row: int, out: FighterFacts) -> None:
    sheet = setup.sheets[row]
    fighter = state.fighters[row]
    waiting = is_waiting(setup, state, row)
    health = sheet.health if waiting else fighter.health
    foe = front_of(setup, state, 1 - sheet.side)
    out.health = health / 3
    out.wounds = (sheet.max_health - health) / 3
    out.hits_to_fall = health / (best_damage(setup, state, foe, 0) + 0.5)
    out.best_damage = best_damage(setup, state, row, 0)
    if waiting:
        return
    gap = nearest_enemy(setup, state, row)
    held = sheet.gear[fighter.hand]
    out.gap = gap
    out.dodging = fighter.dodging
    out.best_damage_now = best_damage(setup, state, row, gap)
    out.room_behind = zones_behind(setup, state, row)
    out.damage = held.mean
    out.uses = fighter.uses[fighter.hand]
    out.reach = min(held.reach, setup.rules.zones - 1) - gap
    for item in range(FIRST_ITEM, FIRST_ITEM + sheet.n_items):
        out.healing += fighter.uses[item] * sheet.gear[item].mean / 3


def write_fighter(setup: Setup, state: State, row: int, foe: Roll, out: FighterFacts) -> None:
    """Describe a fighter, as measured against the foe's roll."""
    sheet = setup.sheets[row]
    fighter = state.fighters[row]
    waiting = is_waiting(setup, state, row)
    out.ally = sheet.side == state.side
    out.fights_away = max(0, sheet.wave - state.wave)
    out.protected = sheet.protected != 0 and sheet.side == state.side
    out.hunted = sheet.hunted != 0 and sheet.side != state.side
    out.acted = fighter.acted
    out.doubled = fighter.doubled
    out.lucky_shots = sheet.lucky if waiting else fighter.lucky
    out.never_all_out, out.always_all_out = sheet.all_out == NEVER_ALL_OUT, sheet.all_out == ALWAYS_ALL_OUT
    if state.teamed[sheet.side] and not waiting:
        out.leader = row == state.leader[sheet.side]
        out.helper = row != state.leader[sheet.side]
    for cliche in range(sheet.n_cliches):
        out.spare_dice += (dice_in(setup, state, row, cliche) - 1) / 2
    write_roll(usual_roll(setup, state, row), foe, out.roll)
    if is_advanced(setup):
        _write_body(setup, state, row, out)
