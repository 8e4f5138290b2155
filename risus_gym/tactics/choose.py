"""A baseline's answer to any choice: how it spends a turn, and what it does in a team. `declare` has its rolls."""

import numpy as np
from numpy.typing import NDArray

from risus_gym.jit.hashing import random_below
from risus_gym.jit.kernel import ADVICE, AGENTS, in_line, kernel, out_of_line
from risus_gym.rules.choices import (
    ADVANCE,
    DODGE,
    RETREAT,
    WAIT,
    attacking,
    first_of,
    how_many,
    offers,
    placing,
    rest_of,
    taking_up,
)
from risus_gym.rules.faces import Roller
from risus_gym.rules.fighters import distance, reaches, rows_of
from risus_gym.rules.records import (
    ATTACKER,
    BLOW,
    CONTRIBUTE,
    FIRST_ITEM,
    TURN,
    Setup,
    Situations,
    State,
    is_advanced,
    is_declaring,
)
from risus_gym.rules.steps import legal
from risus_gym.rules.tables import Tables
from risus_gym.tactics.declare import best_cliche, declare_by_rule, declare_greedily
from risus_gym.tactics.styles import CAUTIOUS, GREEDY, RANDOM, SKIRMISHER, TURTLE, TYPICAL
from risus_gym.tactics.typical import declare_typically

_WORTH_A_TURN = 0.6  # the gain in mean damage for which a fighter stops to change weapons


def _weakest_target(setup: Setup, state: State, choices: int) -> int:
    """Focus fire: the attack on whoever is nearest to falling, or WAIT if nobody is in reach."""
    first, stop = rows_of(setup, 1 - state.side)
    target = WAIT
    least = 1 << 30
    for row in range(first, stop):
        if offers(choices, attacking(row - first)):
            enemy = state.fighters[row]
            strength = enemy.health * enemy.dice[best_cliche(setup, state, row)] if stop - first > 1 else 0
            if strength < least:
                target = attacking(row - first)
                least = strength
    return target


def _weapon_for(style: int, setup: Setup, state: State, choices: int, gap: int) -> int:
    """The hardest hitter that reaches, else the hardest hitter. A skirmisher wants reach above all."""
    sheet = setup.sheets[state.who[ATTACKER]]
    hand = state.fighters[state.who[ATTACKER]].hand
    best = hand
    top = -1.0
    for weapon in range(setup.most_weapons):
        if weapon == hand or offers(choices, taking_up(weapon)):
            gear = sheet.gear[weapon]
            worth = gear.mean + (1000.0 if gear.reach >= gap else 0.0)
            if weapon == hand:
                worth += _WORTH_A_TURN
            if style == SKIRMISHER and gap > 0:
                worth += 250.0 * min(gear.reach, gap + 1)
            if worth > top:
                best, top = weapon, worth
    return best


def basic_action(style: int, setup: Setup, state: State, choices: int) -> int:
    """Return what a baseline of this `style` does with its turn, out of the legal `choices`."""
    attack = _weakest_target(setup, state, choices)
    if not is_advanced(setup):
        return attack
    row = state.who[ATTACKER]
    sheet, me = setup.sheets[row], state.fighters[row]
    gap = 1 << 30
    their_reach = 0
    threatened = False
    first, stop = rows_of(setup, 1 - state.side)
    for other in range(first, stop):
        if state.fighters[other].health > 0:
            gap = min(gap, distance(state, row, other))
            their_reach = max(their_reach, setup.sheets[other].gear[state.fighters[other].hand].reach)
            threatened |= reaches(setup, state, other, row)

    hurt = 2 * me.health <= sheet.max_health
    heals_early = style == TURTLE or (style != TYPICAL and not threatened)
    for item in range(FIRST_ITEM, FIRST_ITEM + setup.most_items):
        worth_using = sheet.max_health - me.health >= sheet.gear[item].mean
        if offers(choices, taking_up(item)) and (hurt or (heals_early and worth_using)):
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


def _take_the_blow(style: int, setup: Setup, state: State, choices: int) -> int:
    """The helper who can best spare the dice, else the weakest helper; it volunteers if it can survive that."""
    first, stop = rows_of(setup, state.side)
    hits = state.hits[state.role]
    victim = state.leader[state.side] - first
    top = -1000
    left_if_doubled = 0
    for row in range(first, stop):
        member = state.fighters[row]
        if member.health > 0 and row != state.leader[state.side]:
            left = member.dice[member.contributed] - hits
            worth = left if left > 0 else -left - 500
            if worth > top:
                victim = row - first
                top = worth
                left_if_doubled = left - hits
    bold = style not in (CAUTIOUS, TURTLE, TYPICAL) and not state.fighters[state.leader[state.side]].doubled
    return placing(victim, bold and left_if_doubled > 0 and offers(choices, placing(victim, True)))


def at_random(choices: int, roller: Roller) -> int:
    """Return any one of a set of choices, each as likely as the others."""
    for _ in range(random_below(roller.other, how_many(choices))):
        choices = rest_of(choices)
    return first_of(choices)


@out_of_line
def _choose_by_rule(style: int, setup: Setup, state: State, choices: int, roller: Roller) -> int:
    if style == RANDOM:
        return at_random(choices, roller)
    if state.phase == TURN:
        return basic_action(style, setup, state, choices)
    if is_declaring(state) and style == TYPICAL:
        return declare_typically(setup, state, choices, True, False)  # it goes all-out, but never pumps
    if is_declaring(state):
        return declare_by_rule(style, setup, state, choices)
    if state.phase == CONTRIBUTE:
        return best_cliche(setup, state, state.who[ATTACKER])
    if state.phase == BLOW:
        return _take_the_blow(style, setup, state, choices)
    return first_of(choices)  # team up, let the first of equals lead, stay together


@in_line
def choose(style: int, setup: Setup, state: State, choices: int, roller: Roller, tables: Tables) -> int:
    """Return the choice that a baseline of this `style` makes, out of the legal `choices`."""
    if style == GREEDY and is_declaring(state):
        return declare_greedily(setup, state, choices, tables)
    return _choose_by_rule(style, setup, state, choices, roller)


@kernel(AGENTS, ADVICE)
def choose_all(style: int, situations: Situations, roller: Roller, tables: Tables, out: NDArray[np.int64]) -> None:
    """Write into `out` the choice that a baseline of this `style` makes in each situation."""
    for i in range(len(out)):
        setup = situations.setups[situations.which[i]]
        state = situations.states[i]
        out[i] = choose(style, setup, state, legal(setup, state), roller, tables)
