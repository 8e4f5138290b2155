"""Teaching from the solver: the positions that play meets in a small fight, with their true scores."""

import numpy as np

from risus_gym.base.errors import TooLargeError
from risus_gym.base.records import Floats, Ints, RecordArray, Row, stack
from risus_gym.jit.kernel import kernel
from risus_gym.judge.lookahead import leaves_after
from risus_gym.rules.records import Setup, Situations, State, is_advanced
from risus_gym.rules.steps import settle
from risus_gym.solver.graph import Graph
from risus_gym.solver.play import Play
from risus_gym.solver.size import rough_size
from risus_gym.solver.walks import visited

_MOST_STATES = 1_000_000
_LARGEST = {True: 600_000, False: 1_500_000}  # by `rough_size`, for a classic duel and for any other fight
_WALKS, _ROOTS, _SLOPPINESS = 24, 40, 0.04
_LEAST_LEAVES = 150
_STATES_PER_LEAF = {True: 500, False: 200}  # a fight that took longer to solve gives more


@kernel("teaching")
def _settle_all(setup: Setup, states: Row[State]) -> None:
    for i in range(len(states)):
        settle(setup, states[i])


def walked(setup: Setup, rng: np.random.Generator) -> tuple[Play, Ints] | None:
    """A fight's solution, and the nodes that some sloppy games meet, shuffled. None if it is too large."""
    if rough_size(setup) > _LARGEST[_is_classic_duel(setup)]:
        return None
    try:
        play = Play(Graph(setup, _MOST_STATES), (None, None))
    except TooLargeError:
        return None

    def appeal(moves: Ints, nodes: Ints) -> Floats:
        return np.where(play.graph.links.owner[nodes] == 1, -1, 1) * play.move_scores(moves) / _SLOPPINESS

    return play, rng.permutation(np.unique(visited(play.graph, np.zeros(_WALKS, np.int64), appeal, rng).nodes))


def true_scores(play: Play, states: RecordArray) -> Floats:
    """Return side 0's exact score in each state, or NaN for a state that the solver has no node for."""
    settled = states.copy()
    _settle_all(play.graph.setup, settled)  # the solver skips forced choices
    nodes = play.graph.nodes.find(settled)
    return np.where(nodes >= 0, play.scores(nodes), np.nan)


def solved_leaves(setup: Setup, rng: np.random.Generator) -> tuple[RecordArray, Floats] | None:
    """Leaves that a judge's look-ahead meets, and side 0's scores in them; None if the fight is too large."""
    if not (found := walked(setup, rng)):
        return None
    play, met = found
    roots = play.graph.states(np.r_[0, met[:_ROOTS]])
    leaves = leaves_after(Situations(stack([setup]), np.zeros(len(roots), np.int64), roots))
    wanted = _LEAST_LEAVES + len(play.graph) // _STATES_PER_LEAF[_is_classic_duel(setup)]
    leaves = leaves.take(rng.permutation(len(leaves))[:wanted])
    known = np.flatnonzero(np.isfinite(scores := true_scores(play, leaves)))
    return leaves.take(known), scores[known]


def _is_classic_duel(setup: Setup) -> bool:
    return setup.n == 2 and not is_advanced(setup)
