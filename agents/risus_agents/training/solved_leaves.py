"""Teaching a judge from the solver: the leaves that its look-ahead meets in a small fight, with their true scores."""

import numpy as np

from risus_gym.base.errors import TooLargeError
from risus_gym.jit.kernel import kernel
from risus_gym.jit.records import Floats, Ints, RecordArray, Row, stack
from risus_gym.judge.lookahead import leaves_after
from risus_gym.rules.records import Setup, Situations, State, is_advanced
from risus_gym.rules.steps import settle
from risus_gym.solver.graph import Graph
from risus_gym.solver.play import Play
from risus_gym.solver.size import rough_size
from risus_gym.solver.walks import visited

_MOST_STATES = 500_000
_LARGEST = {True: 600_000, False: 300_000}  # by `rough_size`, for a classic duel and for any other fight
_WALKS, _ROOTS, _SLOPPINESS = 24, 40, 0.04
_LEAST_LEAVES, _STATES_PER_LEAF = 150, {True: 250, False: 50}  # a fight that took longer to solve gives more


@kernel("teaching")
def _settle_all(setup: Setup, states: Row[State]) -> None:
    for i in range(len(states)):
        settle(setup, states[i])


def solved_leaves(setup: Setup, rng: np.random.Generator) -> tuple[RecordArray, Floats] | None:
    """States and side 0's scores in them; None if the fight is too large."""
    is_duel = setup.n == 2 and not is_advanced(setup)
    if rough_size(setup) > _LARGEST[is_duel]:
        return None
    try:
        play = Play(Graph(setup, _MOST_STATES), (None, None))
    except TooLargeError:
        return None
    graph = play.graph

    def appeal(moves: Ints, nodes: Ints) -> Floats:
        return np.where(graph.links.owner[nodes] == 1, -1, 1) * play.move_scores(moves) / _SLOPPINESS

    met = np.unique(np.r_[0, visited(graph, np.zeros(_WALKS, np.int64), appeal, rng).nodes])
    roots = graph.states(rng.permutation(met)[:_ROOTS])
    leaves = leaves_after(Situations(stack([setup]), np.zeros(len(roots), np.int64), roots))
    leaves = leaves.take(rng.permutation(len(leaves))[: _LEAST_LEAVES + len(graph) // _STATES_PER_LEAF[is_duel]])
    nodes = leaves.copy()
    _settle_all(setup, nodes)  # the solver skips forced choices, and has no node at all for some
    found = graph.nodes.find(nodes)
    return leaves.take(np.flatnonzero(found >= 0)), play.scores(found[found >= 0])
