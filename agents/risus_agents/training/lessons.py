"""Examples for distilling: states from solved fights, with what each action gives up."""

from typing import Any, NamedTuple

import numpy as np

from risus_agents.training.recipe import Recipe
from risus_gym.base.errors import TooLargeError
from risus_gym.encoding.decisions import Decisions, actions_for
from risus_gym.envs.spec import Spec
from risus_gym.game.fight import setup_of
from risus_gym.jit.records import Floats, Ints, stack
from risus_gym.solver.graph import MAX_STATES, Graph
from risus_gym.solver.links import CHANCE, spans
from risus_gym.solver.play import Play
from risus_gym.solver.walks import visited

_DRAWN_STATES = 400_000  # a larger drawn fight is skipped, being slow to solve for what it teaches
_SLOPPINESS = 0.03  # the loss of score that makes a move e times less likely, in the walks
_LEVEL = 1e-4  # a state in which all actions are this close teaches nothing


class Lessons(NamedTuple):
    observations: Any  # NumPy arrays, and later tensors
    losses: Any  # by action: the score given up, or infinity if it is illegal
    best: Any  # the action that the solver plays


def lessons_from(recipe: Recipe, spec: Spec, number: int) -> Lessons | None:
    """States of one fight: those that good but fallible play meets, from the opening and from anywhere."""
    rng = np.random.default_rng([recipe.seed, number, 2])
    fight = spec.drawn(rng)
    try:
        play = Play(Graph(setup_of(fight), _DRAWN_STATES if recipe.scenario is None else MAX_STATES), (None, None))
    except TooLargeError:
        if recipe.scenario is None:
            return None
        raise
    graph, links = play.graph, play.graph.links

    def own_scores(moves: Ints, nodes: Ints) -> Floats:
        return np.where(links.owner[nodes] == 1, -1, 1) * play.move_scores(moves)

    if not len(deciding := np.flatnonzero(links.owner < CHANCE)):
        return None
    walks = 1 + recipe.states_per_fight // 4
    starts = np.r_[np.zeros(walks, np.int64), rng.choice(deciding, walks)]
    walked = visited(graph, starts, lambda *at: own_scores(*at) / _SLOPPINESS, rng)
    met, visits = np.unique(walked.nodes, return_counts=True)
    nodes = met[np.argsort(-np.log(visits) - rng.gumbel(size=len(met)))[: recipe.states_per_fight]]

    setups, which = stack([setup_of(fight)]), np.zeros(len(nodes), np.int64)
    batch = Decisions(rng, spec.envelope, setups, which, graph.states(nodes))
    moves, rows = spans(links.first_move, nodes)
    scores = np.full(batch.mask.shape, -np.inf)
    actions = actions_for(batch, links.choice[moves], rows)
    scores[rows, actions] = own_scores(moves, nodes[rows])
    losses = scores.max(axis=1, keepdims=True) - scores
    kept = np.where(batch.mask, losses, 0).max(axis=1) > _LEVEL
    best = actions_for(batch, links.choice[play.picks[nodes]])
    return Lessons(batch.observation[kept].astype(np.float16), losses[kept].astype(np.float16), best[kept])
