"""Answering a `Task`: one pass over the graph in dependency order."""

import math

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.cancel import stop_if_cancelled
from risus_gym.base.errors import TooLargeError
from risus_gym.base.sense import NEAR_ENOUGH, is_needless
from risus_gym.jit.kernel import ADVICE, kernel
from risus_gym.solver.components import ALONE, ENDS_CYCLE, IN_CYCLE, Order
from risus_gym.solver.cycles import Equations, new_equations, solve_cycles
from risus_gym.solver.links import CHANCE, Links
from risus_gym.solver.task import MINIMISE, PICKED, Task, back_up, move_value

_SLICE = 1 << 19  # nodes, between looks at whether the answer is still wanted
_TIE = 1e-11  # moves this close in score are equal


def sweep(links: Links, task: Task, order: Order) -> None:
    """Write the task's values and free picks. Raises `TooLargeError` if a cycle is too tangled to solve."""
    ends = np.flatnonzero(order.kind == ENDS_CYCLE)
    equations = new_equations(int(np.diff(ends, prepend=-1).max(initial=0)))
    done = 0
    while done < len(order.nodes):
        stop_if_cancelled()
        done = _sweep.sized(len(order.nodes))(links, task, order, equations, done)
        if done < 0:
            raise TooLargeError("This fight has too many ways of going round in circles to solve exactly.")


@kernel(ADVICE)
def _sweep(links: Links, task: Task, order: Order, equations: Equations, start: int) -> int:
    """Value about one slice of the nodes, and return where the next starts; -1 if a component is too tangled."""
    done = start
    for place in range(start, len(order.nodes)):
        if order.kind[place] == ALONE:
            back_up(links, task, order.nodes[place])
        elif order.kind[place] == IN_CYCLE:
            continue
        elif not solve_cycles(links, task, order, done, place + 1, equations):
            return -1
        done = place + 1
        if done - start > _SLICE:
            break
    return done


@kernel(ADVICE)
def bar_inferior_moves(links: Links, task: Task, weight: NDArray[np.float64]) -> None:
    """After a sweep, give weight 0 to each freely chosen move that is worse than the best."""
    for node in range(len(links.owner)):
        owner = links.owner[node]
        if owner < CHANCE and task.play[owner] < PICKED:
            for move in range(links.first_move[node], links.first_move[node + 1]):
                best = move == task.pick[node] or abs(move_value(links, task, move) - task.value[node]) <= _TIE
                weight[move] *= best


@kernel(ADVICE)
def bar_senseless_moves(links: Links, task: Task, weight: NDArray[np.float64], pick: NDArray[np.int32]) -> None:
    """After a sweep, give weight 0 to each freely chosen move that is needlessly drastic or too far from the best.

    The best move that is left goes into `pick`.
    """
    for node in range(len(links.owner)):
        owner = links.owner[node]
        if owner >= CHANCE or task.play[owner] >= PICKED:
            continue
        first = links.first_move[node]
        stop = links.first_move[node + 1]
        sign = -1.0 if task.play[owner] == MINIMISE else 1.0
        best = mildest = -math.inf
        for move in range(first, stop):
            weight[move] = sign * move_value(links, task, move)  # its score, until that is turned into 0 or 1 below
            best = max(best, weight[move])
            if not links.drastic[move]:
                mildest = max(mildest, weight[move])
        top = mildest if is_needless(best, mildest) else best
        for move in range(first, stop):
            needless = links.drastic[move] != 0 and is_needless(weight[move], mildest)
            if weight[move] == top and not needless:
                pick[node] = move
            weight[move] = weight[move] >= top - NEAR_ENOUGH and not needless
