"""Describing a fighter and its clichés to the NPC's network."""

from risus_agents.npc.records import ClicheFacts, FighterFacts
from risus_agents.npc.rolls import (
    Roll,
    cliche_roll,
    front_of,
    is_defending,
    usual_roll,
    write_roll,
)
from risus_gym.judge.strength import best_damage, nearest_enemy
from risus_gym.judge.teaming import has_contributed
from risus_gym.rules.fighters import dice_in, is_waiting, rows_of
from risus_gym.rules.options import ALWAYS_ALL_OUT, NEVER_ALL_OUT
from risus_gym.rules.records import ATTACKER, FIRST_ITEM, Setup, State, is_advanced


def _most_of_an_ally(setup: Setup, state: State, row: int) -> int:
    side, most = setup.sheets[row].side, 0
    first, stop = rows_of(setup, side)
    for other in range(first, stop):
        ally = state.fighters[other]
        for cliche in range(setup.sheets[other].n_cliches if other != row and ally.health > 0 else 0):
            if cliche == ally.contributed or not has_contributed(state, other, side):
                most = max(most, ally.dice[cliche])
    return most


def write_cliche(setup: Setup, state: State, row: int, cliche: int, foe: Roll, out: ClicheFacts) -> None:
    sheet, dice = setup.sheets[row], dice_in(setup, state, row, cliche)
    rated, ally = sheet.cliches[cliche], _most_of_an_ally(setup, state, row)
    out.dice, out.last_die, out.extra_sides = dice, dice == 1, (rated.sides - 6) / 2
    out.double_pump = rated.double_pump * setup.rules.pumps
    heard = is_defending(state) and row == state.who[ATTACKER] and cliche == state.cliche[ATTACKER]
    out.in_use = heard or (has_contributed(state, row, sheet.side) and cliche == state.fighters[row].contributed)
    if sheet.side == 0 and state.wave + 1 < setup.waves:
        out.recovery = min(rated.rating - dice, setup.rules.recover)
    if ally > 0 and not is_advanced(setup):
        out.over_allies = dice - ally
    write_roll(cliche_roll(setup, state, row, cliche, 0), foe, out.roll)


def _write_body(setup: Setup, state: State, row: int, out: FighterFacts) -> None:
    sheet, fighter, waiting = setup.sheets[row], state.fighters[row], is_waiting(setup, state, row)
    health, foe = sheet.health if waiting else fighter.health, front_of(setup, state, 1 - sheet.side)
    out.health, out.wounds = health / 3, (sheet.max_health - health) / 3
    out.hits_to_fall = health / (best_damage(setup, state, foe, 0) + 0.5)
    out.best_damage = best_damage(setup, state, row, 0)
    if waiting:
        return
    gap, held = nearest_enemy(setup, state, row), sheet.gear[fighter.hand]
    out.gap, out.dodging, out.best_damage_now = gap, fighter.dodging, best_damage(setup, state, row, gap)
    out.room_behind = fighter.zone if sheet.side == setup.aggressor else setup.rules.zones - 1 - fighter.zone
    out.damage, out.uses = held.mean, fighter.uses[fighter.hand]
    out.reach = min(held.reach, setup.rules.zones - 1) - gap
    for item in range(FIRST_ITEM, FIRST_ITEM + sheet.n_items):
        out.healing += fighter.uses[item] * sheet.gear[item].mean / 3


def write_fighter(setup: Setup, state: State, row: int, foe: Roll, out: FighterFacts) -> None:
    sheet, fighter, waiting = setup.sheets[row], state.fighters[row], is_waiting(setup, state, row)
    out.ally, out.fights_away = sheet.side == state.side, max(0, sheet.wave - state.wave)
    out.acted, out.doubled, out.lucky_shots = fighter.acted, fighter.doubled, sheet.lucky if waiting else fighter.lucky
    out.never_all_out, out.always_all_out = sheet.all_out == NEVER_ALL_OUT, sheet.all_out == ALWAYS_ALL_OUT
    if state.teamed[sheet.side] and not waiting:
        out.leader, out.helper = row == state.leader[sheet.side], row != state.leader[sheet.side]
    for cliche in range(sheet.n_cliches):
        out.spare_dice += (dice_in(setup, state, row, cliche) - 1) / 2
    write_roll(usual_roll(setup, state, row), foe, out.roll)
    if is_advanced(setup):
        _write_body(setup, state, row, out)
