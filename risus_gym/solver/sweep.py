"""Answering a `Task`: one pass over the graph in dependency order."""

import numpy as np

from risus_gym.base.errors import TooLargeError
from risus_gym.compiler.intrinsics import prefetch
from risus_gym.jit import compiled
from risus_gym.rules.records import Array
from risus_gym.solver.components import ALONE, ENDS_CYCLE, Order
from risus_gym.solver.cycles import Scratch, new_scratch, solve_cycles
from risus_gym.solver.links import DICE, Links
from risus_gym.solver.task import PICKED, Task, back_up, move_value

_AHEAD = 12
_TIE = 1e-11  # moves this close in score are equal


def sweep(links: Links, task: Task, order: Order) -> None:
    ends = np.flatnonzero(order.kind == ENDS_CYCLE)
    largest = int(np.diff(ends, prepend=-1).max(initial=0))
    if not _sweep(links, task, order, new_scratch(largest)):
        raise TooLargeError("This fight has too many ways of going round in circles to solve exactly.")


@compiled
def _warm(links: Links, nodes: Array, place: int) -> None:
    """Fetch the links of the nodes to come, in three stages, since each says where the next is."""
    if place + 3 * _AHEAD < len(nodes):
        prefetch(links.first_move, 4 * nodes[place + 3 * _AHEAD])
        move = links.first_move[nodes[place + 2 * _AHEAD]]
        prefetch(links.first_edge, 4 * move)
        prefetch(links.first_chance, 4 * move)
        prefetch(links.takes, move)
        prefetch(links.target, 4 * links.first_edge[links.first_move[nodes[place + _AHEAD]]])


@compiled
def _sweep(links: Links, task: Task, order: Order, scratch: Scratch) -> bool:
    lo = 0
    for place in range(len(order.nodes)):
        _warm(links, order.nodes, place)
        if order.kind[place] == ALONE:
            back_up(links, task, order.nodes[place])
            lo = place + 1
        elif order.kind[place] == ENDS_CYCLE:
            if not solve_cycles(links, task, order, lo, place + 1, scratch):
                return False
            lo = place + 1
    return True


@compiled
def bar_inferior_moves(links: Links, task: Task, weight: Array) -> None:
    """After a sweep, give weight 0 to each freely chosen move that is worse than the best."""
    for node in range(len(links.owner)):
        owner = links.owner[node]
        if owner < DICE and task.play[owner] < PICKED:
            for move in range(links.first_move[node], links.first_move[node + 1]):
                best = move == task.pick[node] or abs(move_value(links, task, move) - task.value[node]) <= _TIE
                weight[move] = best
