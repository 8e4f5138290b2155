"""Listing whole moves. The engine asks for an attack in three steps, but the NPC weighs them together."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Ints, Row, dtype_of, zeros
from risus_gym.game.games import Games
from risus_gym.jit.kernel import EXPORTS, NPCS, kernel
from risus_gym.rules.choices import first_of, opens_an_option, rest_of
from risus_gym.rules.records import Situations, State, copy_state
from risus_gym.rules.steps import apply_choice, legal

_STEPS = 3


class Moves(NamedTuple):
    """The whole moves of some decisions. Each array has an entry for each move, in the order of their decisions."""

    decision: NDArray[np.int64]
    first_choice: NDArray[np.int64]
    last_choice: NDArray[np.int64]
    last_state: Row[State]  # in which that last choice is made


@kernel(NPCS, EXPORTS)
def _list(situations: Situations, steps: Row[State], untried: NDArray[np.int64], moves: Moves) -> int:
    """Depth first. Returns how many there are, whether or not `moves` has room for them."""
    count = first = 0
    for decision in range(len(situations.states)):
        setup = situations.setups[situations.which[decision]]
        depth = 0
        copy_state(setup, steps[0], situations.states[decision])
        untried[0] = legal(setup, steps[0])
        while depth > 0 or untried[0]:
            if not untried[depth]:
                depth -= 1
                continue
            choice, untried[depth] = first_of(untried[depth]), rest_of(untried[depth])
            first = choice if depth == 0 else first
            if opens_an_option(steps[depth].phase, choice):
                depth += 1
                copy_state(setup, steps[depth], steps[depth - 1])
                apply_choice(setup, steps[depth], choice)
                untried[depth] = legal(setup, steps[depth])
                continue
            if count < len(moves.decision):
                moves.decision[count] = decision
                moves.first_choice[count] = first
                moves.last_choice[count] = choice
                copy_state(setup, moves.last_state[count], steps[depth])
            count += 1
    return count


def moves_in(situations: Situations) -> Moves:
    """List the moves of these decisions. In the middle of a declaration, they are the ways to finish it."""

    def room(count: int) -> Moves:
        decision, first, last = np.empty((3, count), np.int64)
        return Moves(decision, first, last, np.empty(count, dtype_of(State)))

    steps = zeros(State, _STEPS)
    untried = np.zeros(_STEPS, np.int64)
    moves = room(_list(situations, steps, untried, room(0)))
    _list(situations, steps, untried, moves)
    return moves


def some_of(moves: Moves, rows: Ints) -> Moves:
    """Return just these rows of some moves."""
    states = np.asarray(moves.last_state).take(rows)
    return Moves(moves.decision[rows], moves.first_choice[rows], moves.last_choice[rows], states)


def make_moves(games: Games, rows: Ints, moves: Moves) -> None:
    """Make a whole move in each of these games."""
    games.states.put(rows, np.asarray(moves.last_state))
    games.choose(rows, moves.last_choice)
