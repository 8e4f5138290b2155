"""A solved fight as sparse arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from risus_gym.base.records import Floats, Ints
from risus_gym.encoding.decisions import actions_for
from risus_gym.game.fight import Batch, Fight, fight_batch
from risus_gym.solver.graph import Graph
from risus_gym.solver.links import edges_of, spans
from risus_gym.solver.play import Play


@dataclass(frozen=True, eq=False, repr=False)
class Transitions:
    """States have moves, and moves have outcomes. State 0 is the opening.

    `(chance, next_state, first_outcome)` is a matrix of moves by states, in compressed sparse rows.
    """

    owner: Ints  # by state: the side that chooses, 2 if dice are next, or 3 if the fight is over
    score: Floats  # by state, for side 0
    first_move: Ints  # by state, with one more to mark the end
    action: Ints  # by move: its number in the fight's environment, or -1 for a roll of the dice
    first_outcome: Ints  # by move, with one more
    next_state: Ints  # by outcome
    chance: Floats  # by outcome
    _fight: Fight
    _graph: Graph

    def batch(self, states: ArrayLike) -> Batch:
        """Some states as an agent sees them."""
        return fight_batch(self._fight, self._graph.states(np.atleast_1d(states)), np.random.default_rng(0))


def transitions_of(fight: Fight, play: Play) -> Transitions:
    """Return a solved fight as sparse arrays."""
    graph = play.graph
    links = play.graph.links
    action = np.full(len(links.choice), -1)
    for nodes in (*graph.owned_by(0), *graph.owned_by(1)):
        moves, rows = spans(links.first_move, nodes)
        batch = fight_batch(fight, graph.states(nodes), np.random.default_rng(0))
        action[moves] = actions_for(batch, links.choice[moves], rows)
    next_state, chance, _ = edges_of(links, np.arange(len(links.choice)))
    owner = links.owner.copy()
    first_move = links.first_move.copy()
    first_outcome = links.first_edge.copy()
    score = play.scores(np.arange(len(graph)))
    return Transitions(owner, score, first_move, action, first_outcome, next_state, chance, fight, graph)
