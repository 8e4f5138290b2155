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
    """A solved fight as sparse arrays. States have moves, and moves have outcomes. State 0 is the opening.

    Choices with no alternative are skipped, and an exchange is rolled as part of the move that completes it.
    `scipy.sparse.csr_array((chance, next_state, first_outcome))` is the matrix of moves by states. A fight that never
    ends is lost by the aggressor, so value iteration should start with every unfinished state as the aggressor's loss.
    """

    owner: Ints  # by state: the side that chooses, 2 if dice are next, or 3 if the fight is over
    score: Floats  # by state: side 0's score under the solution's play, or the result where the fight is over
    first_move: Ints  # the moves of state s run from `first_move[s]` up to `first_move[s + 1]`
    action: Ints  # by move: its number in the fight's environment, or -1 for a roll of the dice
    first_outcome: Ints  # the outcomes of move m run from `first_outcome[m]` up to `first_outcome[m + 1]`
    next_state: Ints  # by outcome: where it leads
    chance: Floats  # by outcome: how likely it is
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
