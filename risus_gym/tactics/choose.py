"""A baseline's answer to any choice."""

from risus_gym.compiler.intrinsics import count_bits, lowest_bit
from risus_gym.jit import compiled, in_line, out_of_line
from risus_gym.rules.faces import whim
from risus_gym.rules.records import (
    ATTACKER,
    BLOW,
    BOOST,
    CONTRIBUTE,
    TURN,
    Array,
    Record,
    Setup,
    State,
)
from risus_gym.rules.steps import legal
from risus_gym.tactics.declare import best_cliche, declare_by_rule, declare_greedily
from risus_gym.tactics.manoeuvre import basic_action
from risus_gym.tactics.styles import CAUTIOUS, GREEDY, RANDOM, TURTLE


@compiled
def _take_the_blow(style: int, setup: Setup, state: State, choices: int) -> int:
    """The helper who can best spare the dice, else the weakest helper; it volunteers if it can survive that."""
    first, hits = setup.rows[state.side], state.hits[state.role]
    best, top, spare = 0, -1000, 0
    for row in range(first, setup.rows[state.side + 1]):
        member = state.fighters[row]
        if member.health > 0 and row != state.leader[state.side]:
            left = member.dice[member.contributed] - hits
            worth = left if left > 0 else -left - 500
            if worth > top:
                best, top, spare = 2 * (row - first), worth, left - hits
    bold = style not in (CAUTIOUS, TURTLE) and not state.fighters[state.leader[state.side]].doubled
    return int(best + (bold and spare > 0 and choices >> (best + 1) & 1 != 0))


@compiled
@out_of_line
def _choose_by_rule(style: int, setup: Setup, state: State, choices: int, tray: Record) -> int:
    if style == RANDOM:
        for _ in range(whim(tray, count_bits(choices))):
            choices &= choices - 1
    elif state.phase == TURN:
        return basic_action(style, setup, state, choices)
    elif state.phase <= BOOST:
        return declare_by_rule(style, setup, state, choices)
    elif state.phase == CONTRIBUTE:
        return best_cliche(setup, state, state.who[ATTACKER])
    elif state.phase == BLOW:
        return _take_the_blow(style, setup, state, choices)
    return int(lowest_bit(choices))  # team up, let the first of equals lead, stay together


@compiled
@in_line
def choose(style: int, setup: Setup, state: State, choices: int, tray: Record, tables: Record) -> int:
    if style == GREEDY and TURN < state.phase <= BOOST:
        return declare_greedily(setup, state, choices, tables)
    return _choose_by_rule(style, setup, state, choices, tray)


@compiled
def choose_all(
    style: int, setups: Array, which: Array, states: Array, tray: Record, tables: Record, out: Array
) -> None:
    for i in range(len(states)):
        setup = setups[which[i]]
        out[i] = choose(style, setup, states[i], legal(setup, states[i]), tray, tables)
