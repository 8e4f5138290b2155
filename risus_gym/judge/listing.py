"""Listing the nodes that lie under some of a tree's roots."""

import numpy as np
from numpy.typing import NDArray

from risus_gym.jit.kernel import ADVICE, kernel
from risus_gym.jit.records import Matrix
from risus_gym.judge.tree import LEAF, Tree

_DEEPEST = 1024  # a declaration, then a damage roll for each hit


def _list_under(tree: Tree, root: int, listed: NDArray[np.int64], count: int, path: Matrix[np.int64]) -> int:
    """Add the nodes that this listing has not met, depth first. A row of `path` is a node and its next edge."""
    depth, path[0, 0], path[0, 1], listing = 0, root, tree.nodes[root].first_edge, tree.growth.listing
    while tree.nodes[root].listing != listing:
        at, edge = path[depth, 0], path[depth, 1]
        while edge < tree.nodes[at].stop_edge and tree.nodes[tree.edges[edge].target].listing == listing:
            edge += 1
        if edge < tree.nodes[at].stop_edge:
            path[depth, 1], below = edge, tree.edges[edge].target
            depth += 1
            path[depth, 0], path[depth, 1] = below, tree.nodes[below].first_edge
        else:
            tree.nodes[at].listing, listed[count] = listing, at
            depth, count = depth - 1, count + 1
    return count


@kernel(ADVICE)
def _list_all(tree: Tree, roots: NDArray[np.int64], listed: NDArray[np.int64], path: Matrix[np.int64]) -> int:
    tree.growth.listing += 1
    count = 0
    for root in roots:
        count = _list_under(tree, root, listed, count, path)
    return count


@kernel(ADVICE)
def _count_each(
    tree: Tree, roots: NDArray[np.int64], listed: NDArray[np.int64], path: Matrix[np.int64], counts: Matrix[np.int64]
) -> None:
    for i in range(len(roots)):
        tree.growth.listing += 1
        for place in range(_list_under(tree, roots[i], listed, 0, path)):
            node = tree.nodes[listed[place]]
            counts[0, i] += node.kind == LEAF
            counts[1, i] += node.stop_edge - node.first_edge


def _room(tree: Tree) -> tuple[NDArray[np.int64], Matrix[np.int64]]:
    return np.empty(tree.growth.nodes, np.int64), np.empty((_DEEPEST, 2), np.int64)


def nodes_under(tree: Tree, roots: NDArray[np.int64]) -> NDArray[np.int64]:
    """The roots included. Each node comes after all those that it leads to."""
    listed, path = _room(tree)
    return listed[: _list_all(tree, roots, listed, path)]


def sizes_under(tree: Tree, roots: NDArray[np.int64]) -> Matrix[np.int64]:
    """The leaves under each root, and then the edges, as if it had the tree to itself."""
    distinct, places = np.unique(roots, return_inverse=True)
    counts = np.zeros((2, len(distinct)), np.int64)
    _count_each(tree, distinct, *_room(tree), counts)
    return counts[:, places]
