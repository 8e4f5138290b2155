"""A baseline's answer to any choice."""

import numpy as np
from numpy.typing import NDArray

from risus_gym.jit.hashing import random_below
from risus_gym.jit.kernel import ADVICE, AGENTS, in_line, kernel, out_of_line
from risus_gym.rules.choices import first_of, how_many, offers, placing, rest_of
from risus_gym.rules.faces import Roller
from risus_gym.rules.fighters import rows_of
from risus_gym.rules.records import ATTACKER, BLOW, CONTRIBUTE, TURN, Setup, Situations, State, is_declaring
from risus_gym.rules.steps import legal
from risus_gym.rules.tables import Tables
from risus_gym.tactics.declare import best_cliche, declare_by_rule
from risus_gym.tactics.greedy import declare_greedily
from risus_gym.tactics.manoeuvre import basic_action
from risus_gym.tactics.styles import CAUTIOUS, GREEDY, RANDOM, TURTLE


def _take_the_blow(style: int, setup: Setup, state: State, choices: int) -> int:
    """The helper who can best spare the dice, else the weakest helper; it volunteers if it can survive that."""
    (first, stop), hits = rows_of(setup, state.side), state.hits[state.role]
    victim, top, left_if_doubled = state.leader[state.side] - first, -1000, 0
    for row in range(first, stop):
        member = state.fighters[row]
        if member.health > 0 and row != state.leader[state.side]:
            left = member.dice[member.contributed] - hits
            worth = left if left > 0 else -left - 500
            if worth > top:
                victim, top, left_if_doubled = row - first, worth, left - hits
    bold = style not in (CAUTIOUS, TURTLE) and not state.fighters[state.leader[state.side]].doubled
    return placing(victim, bold and left_if_doubled > 0 and offers(choices, placing(victim, True)))


@out_of_line
def _choose_by_rule(style: int, setup: Setup, state: State, choices: int, roller: Roller) -> int:
    if style == RANDOM:
        for _ in range(random_below(roller.other, how_many(choices))):
            choices = rest_of(choices)
    elif state.phase == TURN:
        return basic_action(style, setup, state, choices)
    elif is_declaring(state):
        return declare_by_rule(style, setup, state, choices)
    elif state.phase == CONTRIBUTE:
        return best_cliche(setup, state, state.who[ATTACKER])
    elif state.phase == BLOW:
        return _take_the_blow(style, setup, state, choices)
    return first_of(choices)  # team up, let the first of equals lead, stay together


@in_line
def choose(style: int, setup: Setup, state: State, choices: int, roller: Roller, tables: Tables) -> int:
    if style == GREEDY and is_declaring(state):
        return declare_greedily(setup, state, choices, tables)
    return _choose_by_rule(style, setup, state, choices, roller)


@kernel(AGENTS, ADVICE)
def choose_all(style: int, situations: Situations, roller: Roller, tables: Tables, out: NDArray[np.int64]) -> None:
    for i in range(len(out)):
        setup, state = situations.setups[situations.which[i]], situations.states[i]
        out[i] = choose(style, setup, state, legal(setup, state), roller, tables)
