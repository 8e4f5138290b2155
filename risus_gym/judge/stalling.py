"""A price on stalling, which keeps a fighter from going round in circles.

To wait or to dodge often loses next to nothing, so the least error in a value could have a fighter do it for ever. Each
side's champion therefore takes a little off the score of such a move when it chooses. A move that gains more than that
is still made, and the look-ahead's values carry no price.

A side's champion is its strongest fighter. There is no price under a round limit.

Prices:
    A dodge by the side that only has to hold its ground: 1.5 points, or 25 if it is alone and no foe holds a weapon
        with limited uses.
    The aggressor's wait, dodge, retreat, or draw of a weapon that is no better: 3 points for each round in which nobody
        could be hurt, and at least 3.
    A lone aggressor's wait or dodge: 25 points more, since its foes can answer by waiting too.
"""

from risus_gym.judge.strength import champion_of
from risus_gym.rules.choices import DODGE, RETREAT, WAIT, gear_of, is_draw
from risus_gym.rules.fighters import count_standing, rows_of
from risus_gym.rules.records import ATTACKER, TURN, Setup, State, is_advanced

DEFENDERS_PRICE, AGGRESSORS_PRICE = 0.015, 0.03  # the aggressor's is higher, since it loses a fight that never ends
REPEATING_PRICE = 0.25


def is_untimed_turn(setup: Setup, state: State) -> bool:
    """Whether this is a turn in a fight that could go on for ever."""
    return state.phase == TURN and is_advanced(setup) and not setup.rules.round_limit


def is_stalling(setup: Setup, state: State, choice: int) -> bool:
    """Whether a turn's choice puts the fight off. The side that only has to hold its ground can stall only by dodging.

    An aggressor cannot come back to the same position without one of these, since any other move is a step forward.
    """
    if state.side != setup.aggressor:
        return choice == DODGE
    if is_draw(choice):
        row = state.who[ATTACKER]
        held = setup.sheets[row].gear[state.fighters[row].hand]
        drawn = setup.sheets[row].gear[gear_of(choice)]
        return drawn.mean < held.mean or (drawn.mean == held.mean and drawn.reach <= held.reach)
    return choice in (WAIT, DODGE, RETREAT)


def is_repeating(setup: Setup, state: State, choice: int) -> bool:
    """Whether a lone aggressor waits or dodges. Best play never needs that: if its foes wait, the position repeats."""
    is_alone = state.side == setup.aggressor and count_standing(setup, state, state.side) == 1
    return is_alone and choice in (WAIT, DODGE)


def _dodges_in_vain(setup: Setup, state: State) -> bool:
    """Whether a dodge only puts off a loss: the fighter is alone, and no foe holds a weapon that could run out."""
    if count_standing(setup, state, state.side) > 1:
        return False
    first, stop = rows_of(setup, 1 - state.side)
    for row in range(first, stop):
        foe = state.fighters[row]
        if foe.health > 0 and setup.sheets[row].gear[foe.hand].uses:
            return False
    return True


def price_of_stalling(setup: Setup, state: State, choice: int) -> float:
    """Return what the side that decides takes off a choice's score.

    The aggressor's price rises with each round in which nobody could have been hurt.
    """
    if not is_untimed_turn(setup, state) or not is_stalling(setup, state, choice):
        return 0.0
    if state.who[ATTACKER] != champion_of(setup, state, state.side):
        return 0.0
    if state.side != setup.aggressor:
        return REPEATING_PRICE if _dodges_in_vain(setup, state) else DEFENDERS_PRICE
    price = AGGRESSORS_PRICE * max(1, state.quiet_rounds)
    return price + REPEATING_PRICE if is_repeating(setup, state, choice) else price
