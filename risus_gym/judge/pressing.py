"""Keeping a fighter from going round in circles.

Waiting is often worth exactly as much as attacking, so the least error in a value could have the aggressor wait,
or swap weapons, for ever. So its champion, who stays the same until someone is hurt, may only do things that
cannot be undone. That costs little: the other side can always answer a wait by waiting too.
"""

from risus_gym.judge.strength import champion_of, nearest_enemy
from risus_gym.rules.choices import ADVANCE, DODGE, first_of, gear_of, is_attack, is_draw, is_use, only_if, rest_of
from risus_gym.rules.fighters import count_standing
from risus_gym.rules.records import ATTACKER, TURN, Setup, State, is_advanced


def _may_draw(setup: Setup, state: State, row: int, weapon: int) -> bool:
    """A harder hitter, unless it gives up an attack; or any that reaches, if an attack is two moves away."""
    sheet, gap = setup.sheets[row], nearest_enemy(setup, state, row)
    held, other = sheet.gear[state.fighters[row].hand], sheet.gear[weapon]
    if other.mean > held.mean or (other.mean == held.mean and other.reach > held.reach):
        return other.reach >= gap or held.reach < gap
    return held.reach + 2 <= gap <= other.reach


def has_to_press(setup: Setup, state: State) -> bool:
    """Whether this is the aggressor's turn in a fight that could go on for ever."""
    return state.phase == TURN and is_advanced(setup) and not setup.rules.round_limit and state.side == setup.aggressor


def forward_choices(setup: Setup, state: State, choices: int) -> int:
    """Those of a turn's choices that cannot be undone."""
    row, kept = state.who[ATTACKER], 0
    while choices:
        choice, choices = first_of(choices), rest_of(choices)
        if is_draw(choice):
            kept |= only_if(_may_draw(setup, state, row, gear_of(choice)), choice)
        else:
            kept |= only_if(is_attack(choice) or is_use(choice) or choice == ADVANCE, choice)
    return kept


def without_vain_dodge(setup: Setup, state: State, choices: int) -> int:
    """With no ally to fight on and no round limit to outlast, a dodge only gives the foe a free attack.

    Each one loses so little that a small error would have a fighter dodge until it fell.
    """
    is_vain = state.phase == TURN and not setup.rules.round_limit and count_standing(setup, state, state.side) == 1
    return choices & ~only_if(is_vain, DODGE)


def pressing_choices(setup: Setup, state: State, choices: int) -> int:
    """Those of the legal choices that the judge will consider."""
    presses = has_to_press(setup, state) and state.who[ATTACKER] == champion_of(setup, state, state.side)
    return forward_choices(setup, state, choices) if presses else without_vain_dodge(setup, state, choices)
