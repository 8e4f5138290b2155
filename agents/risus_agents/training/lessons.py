"""Examples for distilling: states from solved fights, with what each action gives up."""

from typing import NamedTuple

import numpy as np

from risus_agents.training.recipe import Recipe
from risus_gym.base.errors import TooLargeError
from risus_gym.encoding.actions import action_table
from risus_gym.envs.spec import Spec
from risus_gym.game.agent import Batch
from risus_gym.rules.records import SETUP, Array
from risus_gym.solver.graph import MAX_STATES, Graph
from risus_gym.solver.links import DICE, spans
from risus_gym.solver.play import Play
from risus_gym.solver.walks import visited

_DRAWN_STATES = 400_000  # a larger drawn fight is skipped, being slow to solve for what it teaches
_SLOPPINESS = 0.03  # the loss of score that makes a move e times less likely, in the walks
_LEVEL = 1e-4  # a state in which all actions are this close teaches nothing


class Lessons(NamedTuple):
    observations: Array
    losses: Array  # by action: the score given up, or infinity if it is illegal
    best: Array  # the action that the solver plays


def lessons_from(recipe: Recipe, spec: Spec, number: int) -> Lessons | None:
    """States of one fight: those that good but fallible play meets, from the opening and from anywhere."""
    rng = np.random.default_rng([recipe.seed, number, 2])
    fight = spec.drawn(rng)
    try:
        play = Play(Graph(fight._setup, _DRAWN_STATES if recipe.scenario is None else MAX_STATES), (None, None))
    except TooLargeError:
        if recipe.scenario is None:
            return None
        raise
    graph, links = play.graph, play.graph.links

    def own_scores(moves: Array, nodes: Array) -> Array:
        return np.where(links.owner[nodes] == 1, -1, 1) * play.move_scores(moves)

    if not len(deciding := np.flatnonzero(links.owner < DICE)):
        return None
    walks = 1 + recipe.states_per_fight // 4
    starts = np.r_[np.zeros(walks, np.int64), rng.choice(deciding, walks)]
    walked = visited(graph, starts, lambda *at: own_scores(*at) / _SLOPPINESS, rng)
    met, visits = np.unique(walked.nodes, return_counts=True)
    nodes = met[np.argsort(-np.log(visits) - rng.gumbel(size=len(met)))[: recipe.states_per_fight]]

    setups, which = np.array([fight._setup], SETUP), np.zeros(len(nodes), np.int64)
    batch = Batch(rng, spec.envelope, setups, which, graph.states(nodes), lambda _: fight)
    moves, rows = spans(links.first_move, nodes)
    scores = np.full(batch.mask.shape, -np.inf)
    actions = action_table(spec.envelope)["action"][batch._states["phase"][rows], links.choice[moves]]
    scores[rows, actions] = own_scores(moves, nodes[rows])
    losses = scores.max(axis=1, keepdims=True) - scores
    kept = np.where(batch.mask, losses, 0).max(axis=1) > _LEVEL
    best = batch._actions(links.choice[play.picks[nodes]])
    return Lessons(batch.observation[kept].astype(np.float16), losses[kept].astype(np.float16), best[kept])
