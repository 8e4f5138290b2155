"""Random walks through a solved graph, to find the states that play really visits."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from risus_gym.base.records import Floats, Ints
from risus_gym.solver.graph import Graph
from risus_gym.solver.links import CHANCE, NO_ONE, Links, edges_of, spans

_LONGEST = 80


class Visits(NamedTuple):
    """The decisions that some walks met."""

    nodes: Ints
    moves: Ints  # taken at each


def _sampled(members: Ints, whose: Ints, log_weights: Floats, rng: np.random.Generator) -> Ints:
    """One member of each span, in proportion to its weight."""
    ranked = np.lexsort((log_weights + rng.gumbel(size=len(members)), whose))
    return members[ranked[np.flatnonzero(np.diff(whose, append=-1))]]


def _followed(links: Links, moves: Ints, rng: np.random.Generator) -> Ints:
    """Where each move leads, as the dice fall."""
    targets, chances, whose = edges_of(links, moves)
    return _sampled(targets, whose, np.log(chances), rng)


def visited(
    graph: Graph, starts: Ints, log_weights: Callable[[Ints, Ints], Floats], rng: np.random.Generator
) -> Visits:
    """The decisions met by a walk from each start, with repeats. `log_weights(moves, their nodes)` steers it."""
    links = graph.links
    nodes = starts
    met = [(starts[:0], starts[:0])]
    for _ in range(_LONGEST):
        nodes = nodes[links.owner[nodes] != NO_ONE]
        if not len(nodes):
            break
        moves, whose = spans(links.first_move, nodes)
        taken = _sampled(moves, whose, log_weights(moves, nodes[whose]), rng)
        deciding = links.owner[nodes] < CHANCE
        met.append((nodes[deciding], taken[deciding]))
        nodes = _followed(links, taken, rng)
    return Visits(*map(np.concatenate, zip(*met, strict=True)))
