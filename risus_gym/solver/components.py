"""Dependency order: the graph's strongly connected components, each after all that it leads to."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Matrix
from risus_gym.jit.kernel import ADVICE, kernel
from risus_gym.solver.links import TAKES_TURN, Links
from risus_gym.solver.task import Task, candidates

ALONE, IN_CYCLE, ENDS_CYCLE = range(3)


class Order(NamedTuple):
    nodes: NDArray[np.int32]
    kind: NDArray[np.int8]  # by place in `nodes`
    place: NDArray[np.int32]  # by node; only cycles need it


def dependency_order(links: Links, task: Task, roots: NDArray[np.int64]) -> Order:
    """The nodes that can be reached from the roots, when play is as the task says."""
    n = len(links.owner)
    order = Order(np.empty(n, np.int32), np.empty(n, np.int8), np.zeros(n, np.int32))
    count = _tarjan.sized(n)(links, task, roots, order, np.empty(n, np.int32), np.empty((n, 4), np.int32))
    return Order(order.nodes[:count], order.kind[:count], order.place)


@kernel(ADVICE)
def _tarjan(
    links: Links,
    task: Task,
    roots: NDArray[np.int64],
    order: Order,
    open_nodes: NDArray[np.int32],
    path: Matrix[np.int32],
) -> int:
    """Tarjan's algorithm, without recursion.

    `order.place` doubles as the mark of a node: 0 if unseen, minus its height in `open_nodes` while it
    is open, and one more than its place once it is closed. Each row of `path` is (node, next edge, last
    edge, lowest height that it reaches).
    """
    mark = order.place
    count = height = depth = 0
    for i in range(len(roots)):
        root = roots[i]
        entering = root if mark[root] == 0 else -1
        while entering >= 0 or depth > 0:
            if entering >= 0:
                open_nodes[height] = entering
                height += 1
                mark[entering] = -height
                start, stop = candidates(links, task, entering, True)
                path[depth, 0], path[depth, 3] = entering, height + 1
                path[depth, 1], path[depth, 2] = links.first_edge[start], links.first_edge[stop]
                depth += 1
            node, edge, lowest = path[depth - 1, 0], path[depth - 1, 1], path[depth - 1, 3]
            entering = -1
            while edge < path[depth - 1, 2] and entering < 0:
                reached = links.target[edge]
                edge += 1
                if mark[reached] == 0:
                    entering = reached
                elif mark[reached] < 0:
                    lowest = min(lowest, -mark[reached])
            path[depth - 1, 1], path[depth - 1, 3] = edge, lowest
            if entering >= 0:
                continue
            depth -= 1
            base = -mark[node]
            if lowest < base:
                path[depth - 1, 3] = min(path[depth - 1, 3], lowest)
                continue
            # Close a component. Turns go last in it, which keeps the elimination in `cycles` sparse.
            for turns in range(2):
                for i in range(height - 1, base - 2, -1):
                    member = open_nodes[i]
                    if turns == (lowest == base and links.takes[links.first_move[member]] & TAKES_TURN):
                        order.nodes[count], order.kind[count] = member, IN_CYCLE
                        count += 1
                        mark[member] = count
            order.kind[count - 1] = ENDS_CYCLE if lowest == base else ALONE
            height = base - 1
    for i in range(count):
        mark[order.nodes[i]] = i
    return count
