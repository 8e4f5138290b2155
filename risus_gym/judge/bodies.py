"""Describing health, ground and gear to the network, in advanced combat."""

import math

from risus_gym.base.limits import MAX_DICE_TERMS
from risus_gym.base.records import size_of
from risus_gym.jit.primitives import clear_bytes
from risus_gym.judge.records import BodyFacts
from risus_gym.judge.strength import best_damage, lead, nearest_enemy, squash
from risus_gym.rules.fighters import reaches, zones_behind
from risus_gym.rules.records import DAMAGE, FIRST_ITEM, GEAR_SLOTS, INITIATIVE, Gear, Setup, State

_BODY_BYTES = size_of(BodyFacts)


def _variance(gear: Gear) -> float:
    variance = 0.0
    for term in range(MAX_DICE_TERMS):
        variance += abs(gear.counts[term]) * (gear.sides[term] * gear.sides[term] - 1) / 12
    return variance


def _chance_to_fall(health: float, gear: Gear, hits: int) -> float:
    excess = hits * gear.mean + 0.5 - health
    return 0.5 + 0.5 * excess / math.sqrt(excess * excess + 0.8 * hits * _variance(gear) + 0.01)


def _expected_health(setup: Setup, state: State, row: int) -> float:
    """Once the hits due have landed. It stays above 0, since the fighter may yet survive them."""
    sheet = setup.sheets[row]
    health = 1.0 * (sheet.health if sheet.wave > state.wave else state.fighters[row].health)
    for role in range(2):
        if state.phase == DAMAGE and row == state.who[role]:
            striker = state.who[1 - role]
            health -= state.hits[role] * setup.sheets[striker].gear[state.fighters[striker].hand].mean
    return max(0.3, health)


def _write_gear(setup: Setup, state: State, row: int, gap: int, out: BodyFacts) -> None:
    sheet, fighter = setup.sheets[row], state.fighters[row]
    waiting = sheet.wave > state.wave
    held = sheet.gear[sheet.hand if waiting else fighter.hand]
    out.damage = squash(held.mean, 4.0)
    out.damage_now = squash(held.mean, 4.0) if held.reach >= gap else 0.0
    out.spread = squash(_variance(held), 6.0)
    out.limited = held.uses > 0
    out.reach = squash(min(held.reach, setup.rules.zones - 1) - gap, 1.0)
    out.best_damage = squash(best_damage(setup, state, row, 0), 4.0)
    out.best_damage_now = squash(best_damage(setup, state, row, gap), 4.0)
    out.best_damage_at_range = squash(best_damage(setup, state, row, 1), 4.0) if setup.rules.zones > 1 else 0.0
    lasting = healing = one_use = spare_uses = 0.0
    for slot in range(GEAR_SLOTS):
        gear = sheet.gear[slot]
        uses = gear.uses if waiting else fighter.uses[slot]
        if sheet.n_weapons <= slot < FIRST_ITEM or slot >= FIRST_ITEM + sheet.n_items:
            continue
        if slot >= FIRST_ITEM:
            healing = healing + uses * gear.mean
            one_use = max(one_use, gear.mean if uses else 0.0)
        else:
            lasting = max(lasting, 0.0 if gear.uses else gear.mean)
            spare_uses = spare_uses + uses
    out.lasting_damage = squash(lasting, 4.0)
    out.spare_uses = squash(spare_uses, 2.0)
    out.healing = squash(healing, 8.0)
    out.useful_healing = squash(min(one_use, sheet.max_health - _expected_health(setup, state, row)), 4.0)


def write_body(setup: Setup, state: State, row: int, foe: int, chance: float, out: BodyFacts) -> tuple[float, float]:
    """Describe a fighter's health, ground and gear, and return its expected health and the damage that it can do.

    `foe` is the row that it is measured against, and `chance` is its chance to hit that foe.
    """
    clear_bytes(out, _BODY_BYTES)
    sheet, fighter = setup.sheets[row], state.fighters[row]
    health, gap = _expected_health(setup, state, row), nearest_enemy(setup, state, row)
    out.health = 2 * squash(health, 8.0) - 1
    out.low_health = 1 / (1 + health)
    out.much_health = squash(health, 50.0)
    out.wounds = 1 - health / sheet.max_health
    out.dodging = fighter.dodging
    for role in range(2):
        if state.phase == DAMAGE and row == state.who[role] and state.hits[role]:
            striker = state.who[1 - role]
            weapon = setup.sheets[striker].gear[state.fighters[striker].hand]
            out.hits_due = squash(state.hits[role], 2.0)
            out.chance_to_fall = _chance_to_fall(fighter.health, weapon, state.hits[role])

    mine, theirs = best_damage(setup, state, row, 0) + 0.1, best_damage(setup, state, foe, 0) + 0.1
    to_fall = 0.5 + health / theirs
    to_fell = 0.5 + _expected_health(setup, state, foe) / mine
    out.hits_to_fall, out.hits_to_fell = 2 * squash(to_fall, 3.0) - 1, 2 * squash(to_fell, 3.0) - 1
    out.race = lead(to_fall * (chance + 0.02), to_fell * (1.02 - chance))
    out.falls_to_one_hit = _chance_to_fall(health, setup.sheets[foe].gear[state.fighters[foe].hand], 1)

    if state.phase == INITIATIVE or state.wave + 1 < setup.waves:
        out.initiative = squash(sheet.fast_dice * (sheet.fast_sides + 1) / 7 - 1, 2.0)
    behind = zones_behind(setup, state, row)
    out.gap = squash(gap, 2.0)
    out.face_to_face = gap == 0
    out.room_behind = squash(behind, 1.0)
    for other in range(setup.rows[1 - sheet.side], setup.rows[2 - sheet.side]):
        if state.fighters[other].health > 0 and reaches(setup, state, other, row):
            out.threatened = 1
    _write_gear(setup, state, row, gap, out)
    return health, mine
