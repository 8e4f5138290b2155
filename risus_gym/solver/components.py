"""Dependency order: the graph's strongly connected components, each after all that it leads to."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Int32, Record, Row, dtype_of
from risus_gym.jit.kernel import ADVICE, kernel
from risus_gym.solver.links import TAKES_TURN, Links
from risus_gym.solver.task import Task, candidates

ALONE, IN_CYCLE, ENDS_CYCLE = range(3)


class Order(NamedTuple):
    """Nodes in an order in which each comes after all that it leads to, unless they are in a cycle together."""

    nodes: NDArray[np.int32]
    kind: NDArray[np.int8]  # by place in `nodes`
    place: NDArray[np.int32]  # by node; only cycles need it


class _Step(Record):
    """A node on the path of the search."""

    node: Int32
    next_edge: Int32
    stop_edge: Int32
    lowest: Int32  # the lowest height in `open_nodes` that it is known to reach


def dependency_order(links: Links, task: Task, roots: NDArray[np.int64]) -> Order:
    """The nodes that can be reached from the roots, when play is as the task says."""
    n = len(links.owner)
    order = Order(np.empty(n, np.int32), np.empty(n, np.int8), np.zeros(n, np.int32))
    count = _tarjan.sized(n)(links, task, roots, order, np.empty(n, np.int32), np.empty(n, dtype_of(_Step)))
    return Order(order.nodes[:count], order.kind[:count], order.place)


@kernel(ADVICE)
def _tarjan(
    links: Links,
    task: Task,
    roots: NDArray[np.int64],
    order: Order,
    open_nodes: NDArray[np.int32],
    path: Row[_Step],
) -> int:
    """Tarjan's algorithm, without recursion.

    `order.place` doubles as the mark of a node: 0 if unseen, minus its height in `open_nodes` while it
    is open, and one more than its place once it is closed.
    """
    mark = order.place
    count = height = depth = 0
    for i in range(len(roots)):
        entering = roots[i] if mark[roots[i]] == 0 else -1
        while entering >= 0 or depth > 0:
            if entering >= 0:
                open_nodes[height] = entering
                height += 1
                mark[entering] = -height
                _enter(links, task, path[depth], entering, height)
                depth += 1
            step = path[depth - 1]
            entering = _next_unseen(links, mark, step)
            if entering >= 0:
                continue
            depth -= 1
            base = -mark[step.node]
            if step.lowest < base:
                path[depth - 1].lowest = min(path[depth - 1].lowest, step.lowest)
            else:
                count = _close(links, order, open_nodes, base, height, step.lowest == base, count)
                height = base - 1
    for i in range(count):
        mark[order.nodes[i]] = i
    return count


def _enter(links: Links, task: Task, step: _Step, node: int, height: int) -> None:
    start, stop = candidates(links, task, node, True)
    step.node = node
    step.next_edge = links.first_edge[start]
    step.stop_edge = links.first_edge[stop]
    step.lowest = height + 1


def _next_unseen(links: Links, mark: NDArray[np.int32], step: _Step) -> int:
    """Follow a step's edges to the next node that is unseen, or return -1 if there is none."""
    while step.next_edge < step.stop_edge:
        reached = links.target[step.next_edge]
        step.next_edge += 1
        if mark[reached] == 0:
            return int(reached)
        if mark[reached] < 0:
            step.lowest = min(step.lowest, -mark[reached])
    return -1


def _close(
    links: Links, order: Order, open_nodes: NDArray[np.int32], base: int, height: int, is_cycle: bool, count: int
) -> int:
    """Add the open nodes from the height `base` up to the order, and return how many it then has.

    In a cycle the turns go last, which keeps the elimination in `cycles` sparse.
    """
    for late in range(2):
        for i in range(height - 1, base - 2, -1):
            member = open_nodes[i]
            goes_late = is_cycle and links.takes[links.first_move[member]] & TAKES_TURN != 0
            if goes_late == late:
                order.nodes[count] = member
                order.kind[count] = IN_CYCLE
                count += 1
                order.place[member] = count
    order.kind[count - 1] = ENDS_CYCLE if is_cycle else ALONE
    return count
