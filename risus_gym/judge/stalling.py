"""A price on stalling, which keeps a fighter from going round in circles.

To wait or to dodge often loses next to nothing, so the least error in a value could have a fighter do it for ever. Each
side's champion therefore takes a little off the score of such a move when it chooses. A move that gains more than that
is still made, and the values themselves carry no price.
"""

from risus_gym.judge.strength import champion_of
from risus_gym.rules.choices import DODGE, RETREAT, WAIT, gear_of, is_draw
from risus_gym.rules.records import ATTACKER, TURN, Setup, State, is_advanced

STALLING_PRICE = 0.015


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
        held, drawn = setup.sheets[row].gear[state.fighters[row].hand], setup.sheets[row].gear[gear_of(choice)]
        return drawn.mean < held.mean or (drawn.mean == held.mean and drawn.reach <= held.reach)
    return choice in (WAIT, DODGE, RETREAT)


def price_of_stalling(setup: Setup, state: State) -> float:
    """For whoever decides now. The aggressor's rises with each round in which nobody could have been hurt."""
    if not is_untimed_turn(setup, state) or state.who[ATTACKER] != champion_of(setup, state, state.side):
        return 0.0
    return STALLING_PRICE * max(1, state.quiet_rounds if state.side == setup.aggressor else 0)
