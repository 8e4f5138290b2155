"""The moves that a table would question. Advice and NPCs make one only for a real gain."""

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Bools
from risus_gym.jit.kernel import ADVICE, NPCS, kernel
from risus_gym.rules.choices import MAX_CHOICES, STAY_TOGETHER, first_of, gear_of, is_draw, only_if, rest_of
from risus_gym.rules.records import ATTACKER, REGROUP, TURN, Setup, Situations, State
from risus_gym.rules.steps import legal


def is_drastic(setup: Setup, state: State, choice: int) -> bool:
    """Whether a choice is to drop out, to disband, or to change to a weapon that is no better in damage or in reach."""
    if state.phase == TURN and is_draw(choice):
        row = state.who[ATTACKER]
        held = setup.sheets[row].gear[state.fighters[row].hand]
        drawn = setup.sheets[row].gear[gear_of(choice)]
        return drawn.mean <= held.mean and drawn.reach <= held.reach
    return state.phase == REGROUP and choice != STAY_TOGETHER


@kernel(ADVICE, NPCS)
def _find_drastic(situations: Situations, drastic: NDArray[np.int64]) -> None:
    for i in range(len(drastic)):
        setup = situations.setups[situations.which[i]]
        state = situations.states[i]
        choices = legal(setup, state)
        while choices:
            choice, choices = first_of(choices), rest_of(choices)
            drastic[i] |= only_if(is_drastic(setup, state, choice), choice)


def drastic_choices(situations: Situations) -> Bools:
    """Return, by situation and choice, whether that choice is legal there and drastic."""
    drastic = np.zeros(len(situations.states), np.int64)
    _find_drastic.sized(len(drastic))(situations, drastic)
    return np.asarray((drastic[:, None] >> np.arange(MAX_CHOICES)) & 1, bool)
