"""A fight as a graph. A node has moves, and a move has edges: where it leads, and how likely that is."""

from collections.abc import Iterable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Floats, Ints

CHANCE, NO_ONE = 2, 3  # the owners of nodes that belong to neither side
TAKES_TURN, TAKES_EXCHANGE = 1, 2
_MOVES_PER_NODE, _EDGES_PER_NODE = 3, 8


class Links(NamedTuple):
    """The arrays of a graph. A node's moves lie side by side, and so do a move's edges."""

    owner: NDArray[np.int8]  # by node
    first_move: NDArray[np.int32]  # by node, with one more to mark the end
    choice: NDArray[np.int8]  # by move
    takes: NDArray[np.int8]  # by move: TAKES_TURN and TAKES_EXCHANGE
    drastic: NDArray[np.int8]  # by move
    first_edge: NDArray[np.int32]  # by move, with one more
    first_chance: NDArray[np.int32]  # by move: where the chances of its edges begin. Moves may share them
    target: NDArray[np.int32]  # by edge
    chance: NDArray[np.float64]


def new_links(nodes: int) -> Links:
    """Room for so many nodes, which costs nothing until it is written to."""
    moves, edges = _MOVES_PER_NODE * nodes, _EDGES_PER_NODE * nodes
    links = Links(
        owner=np.empty(nodes, np.int8),
        first_move=np.empty(nodes + 1, np.int32),
        choice=np.empty(moves, np.int8),
        takes=np.empty(moves, np.int8),
        drastic=np.zeros(moves, np.int8),
        first_edge=np.empty(moves + 1, np.int32),
        first_chance=np.empty(moves, np.int32),
        target=np.empty(edges, np.int32),
        chance=np.empty(edges + 1, np.float64),
    )
    links.first_move[0] = links.first_edge[0] = 0
    return links


def trim(links: Links, nodes: int, chances: int) -> None:
    """Give back the room that was not used."""
    moves = links.first_move[nodes]
    sizes = nodes, nodes + 1, moves, moves, moves, moves + 1, moves, links.first_edge[moves], chances
    for array, size in zip(cast(Iterable[NDArray[Any]], links), sizes, strict=True):
        array.resize(size, refcheck=False)


def spans(first: Ints, owners: Ints) -> tuple[Ints, Ints]:
    """The members of each owner's span of `first`, one after another, and whose each is."""
    starts = first[owners]
    sizes = first[np.asarray(owners) + 1] - first[owners]
    whose = np.repeat(np.arange(len(starts)), sizes)
    members_before = np.cumsum(sizes) - sizes
    return np.arange(len(whose)) + np.repeat(starts - members_before, sizes), whose


def edges_of(links: Links, moves: Ints) -> tuple[Ints, Floats, Ints]:
    """The edges of these moves, one after another: the node that each leads to, its chance, and whose it is."""
    edges, whose = spans(links.first_edge, moves)
    chances = links.chance[edges + (links.first_chance[moves] - links.first_edge[moves])[whose]]
    return links.target[edges].astype(np.int64), chances, whose


def moves_for(links: Links, nodes: Ints, choices: Ints) -> Ints:
    """Return the move that makes one of the engine's choices, at each of these nodes."""
    offered, whose = spans(links.first_move, nodes)
    return np.asarray(offered[links.choice[offered] == choices[whose]])
