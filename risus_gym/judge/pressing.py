"""Keeping a fighter from going round in circles.

Waiting is often worth exactly as much as attacking, so the least error in a value could have the aggressor wait,
or swap weapons, for ever. So its champion, who stays the same until someone is hurt, may only do things that
cannot be undone. That costs little: the other side can always answer a wait by waiting too.

The other side's champion may not dodge. That is seldom better than attacking, and usually loses so little that a small
error would have it dodge until it fell.
"""

from risus_gym.judge.strength import champion_of, nearest_enemy
from risus_gym.rules.choices import (
    ADVANCE,
    DODGE,
    first_of,
    gear_of,
    is_attack,
    is_draw,
    is_use,
    only,
    only_if,
    rest_of,
)
from risus_gym.rules.records import ATTACKER, TURN, Setup, State, is_advanced


def _may_draw(setup: Setup, state: State, row: int, weapon: int) -> bool:
    """A harder hitter, unless it gives up an attack; or any that reaches, if an attack is two moves away."""
    sheet, gap = setup.sheets[row], nearest_enemy(setup, state, row)
    held, other = sheet.gear[state.fighters[row].hand], sheet.gear[weapon]
    if other.mean > held.mean or (other.mean == held.mean and other.reach > held.reach):
        return other.reach >= gap or held.reach < gap
    return held.reach + 2 <= gap <= other.reach


def is_untimed_turn(setup: Setup, state: State) -> bool:
    """Whether this is a turn in a fight that could go on for ever."""
    return state.phase == TURN and is_advanced(setup) and not setup.rules.round_limit


def champions_choices(setup: Setup, state: State, choices: int) -> int:
    """Those of such a turn's choices that a side's strongest fighter may make."""
    if state.side != setup.aggressor:
        return choices & ~only(DODGE)
    row, kept = state.who[ATTACKER], 0
    while choices:
        choice, choices = first_of(choices), rest_of(choices)
        if is_draw(choice):
            kept |= only_if(_may_draw(setup, state, row, gear_of(choice)), choice)
        else:
            kept |= only_if(is_attack(choice) or is_use(choice) or choice == ADVANCE, choice)
    return kept


def pressing_choices(setup: Setup, state: State, choices: int) -> int:
    """Those of the legal choices that the judge will consider."""
    presses = is_untimed_turn(setup, state) and state.who[ATTACKER] == champion_of(setup, state, state.side)
    return champions_choices(setup, state, choices) if presses else choices
