"""How often play comes to each of a side's decisions, in a fight that is solved."""

import numpy as np

from risus_gym.jit.records import Floats, Ints
from risus_gym.solver.links import NO_ONE, edges_of, spans
from risus_gym.solver.play import Play

_LONGEST = 300  # choices and rolls
_NEGLIGIBLE = 2e-5


def decisions_met(play: Play, side: int, foe_noise: float) -> tuple[Ints, Floats]:
    """The nodes, and the mean number of visits to each.

    With noise, the foe also tries moves that are nearly its best: e times less often for each `foe_noise` lost.
    """
    links, nodes, chances = play.graph.links, np.zeros(1, np.int64), np.ones(1)
    visits = np.zeros(len(play.graph))
    for _ in range(_LONGEST):
        going = (links.owner[nodes] != NO_ONE) & (chances > _NEGLIGIBLE)
        nodes, chances = nodes[going], chances[going]
        if not len(nodes):
            break
        visits[nodes] += chances
        moves, whose = spans(links.first_move, nodes)
        weights = (play.picks[nodes][whose] == moves).astype(float)
        if foe_noise and (foes := links.owner[nodes][whose] == 1 - side).any():
            lost = abs(play.move_scores(moves[foes]) - play.scores(nodes[whose[foes]]))
            weights[foes] = np.exp(-lost / foe_noise)
        flow = weights * (chances / np.bincount(whose, weights))[whose]
        taken = flow > _NEGLIGIBLE
        targets, shares, of_move = edges_of(links, moves[taken])
        nodes, of_edge = np.unique(targets, return_inverse=True)
        chances = np.bincount(of_edge, shares * flow[taken][of_move], len(nodes)).astype(float)
    met = np.flatnonzero((visits > 0) & (links.owner == side))
    return met, visits[met]
