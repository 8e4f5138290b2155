"""How the baselines spend a turn: whom to attack, or whether to heal, draw, move or dodge instead."""

from risus_gym.rules.choices import ADVANCE, DODGE, RETREAT, WAIT, attacking, offers, taking_up
from risus_gym.rules.fighters import distance, reaches, rows_of
from risus_gym.rules.records import ATTACKER, FIRST_ITEM, Setup, State, is_advanced
from risus_gym.tactics.declare import best_cliche
from risus_gym.tactics.styles import SKIRMISHER, TURTLE

_WORTH_A_TURN = 0.6  # the gain in mean damage for which a fighter stops to change weapons


def _weakest_target(setup: Setup, state: State, choices: int) -> int:
    """Focus fire: the attack on whoever is nearest to falling, or WAIT if nobody is in reach."""
    first, stop = rows_of(setup, 1 - state.side)
    target, least = WAIT, 1 << 30
    for row in range(first, stop):
        if offers(choices, attacking(row - first)):
            enemy = state.fighters[row]
            strength = enemy.health * enemy.dice[best_cliche(setup, state, row)] if stop - first > 1 else 0
            if strength < least:
                target, least = attacking(row - first), strength
    return target


def _weapon_for(style: int, setup: Setup, state: State, choices: int, gap: int) -> int:
    """The hardest hitter that reaches, else the hardest hitter. A skirmisher wants reach above all."""
    sheet, hand = setup.sheets[state.who[ATTACKER]], state.fighters[state.who[ATTACKER]].hand
    best, top = hand, -1.0
    for weapon in range(setup.most_weapons):
        if weapon == hand or offers(choices, taking_up(weapon)):
            gear = sheet.gear[weapon]
            worth = gear.mean + 1000.0 * (gear.reach >= gap) + _WORTH_A_TURN * (weapon == hand)
            if style == SKIRMISHER and gap > 0:
                worth += 250.0 * min(gear.reach, gap + 1)
            if worth > top:
                best, top = weapon, worth
    return best


def basic_action(style: int, setup: Setup, state: State, choices: int) -> int:
    attack = _weakest_target(setup, state, choices)
    if not is_advanced(setup):
        return attack
    row = state.who[ATTACKER]
    sheet, me = setup.sheets[row], state.fighters[row]
    gap, their_reach, threatened = 1 << 30, 0, False
    first, stop = rows_of(setup, 1 - state.side)
    for other in range(first, stop):
        if state.fighters[other].health > 0:
            gap = min(gap, distance(state, row, other))
            their_reach = max(their_reach, setup.sheets[other].gear[state.fighters[other].hand].reach)
            threatened |= reaches(setup, state, other, row)

    hurt = 2 * me.health <= sheet.max_health
    for item in range(FIRST_ITEM, FIRST_ITEM + setup.most_items):
        worth_using = sheet.max_health - me.health >= sheet.gear[item].mean
        if offers(choices, taking_up(item)) and ((worth_using and (style == TURTLE or not threatened)) or hurt):
            return taking_up(item)
    holding = state.side != setup.aggressor
    if style == TURTLE and holding and threatened and (hurt or setup.rules.round_limit > 0):
        return DODGE
    weapon = _weapon_for(style, setup, state, choices, gap)
    if weapon != me.hand:
        return taking_up(weapon)
    if (
        style == SKIRMISHER
        and threatened
        and offers(choices, RETREAT)
        and their_reach <= gap < sheet.gear[weapon].reach
    ):
        return RETREAT
    if attack != WAIT:
        return attack
    return WAIT if style == TURTLE and holding and not threatened else ADVANCE
