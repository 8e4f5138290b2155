"""An agent's costliest mistakes, in words."""

from functools import partial
from typing import NamedTuple

import numpy as np

from risus_agents.export.vocabulary import at_a_glance
from risus_agents.grading import POINTS, Seats
from risus_gym.analysis.solution import Solution
from risus_gym.game.fight import Position
from risus_gym.game.wording import Step, describe
from risus_gym.rules.records import ATTACKER, BOOST, CLICHE, Array
from risus_gym.rules.steps import legal
from risus_gym.solver.play import Play, Policy
from risus_gym.solver.walks import visited

_WALKS = 100
_NOTICEABLE = 1e-4


class Mistake(NamedTuple):
    weight: float  # its cost times how often it comes up, by which mistakes are ranked
    points: float  # its exact cost, each time
    fight: int
    text: str


def _log_chances(best: Play, policy: Policy, side: int, moves: Array, nodes: Array) -> Array:
    """Of each move, when one side follows the policy and the other plays best."""
    ours = policy.pick[nodes] == moves if policy.weight is None else policy.weight[moves]
    return np.log(np.where(best.graph.links.owner[nodes] == side, ours, best.picks[nodes] == moves) + 1e-300)


def costliest(solution: Solution, policies: Seats, fight: int) -> list[Mistake]:
    """The worst mistake, if any, among those met in sample plays from each seat against optimal play."""
    graph, play, links = solution._graph, solution._play, solution._graph.links
    rng, worst = np.random.default_rng(fight), (_NOTICEABLE, 0.0, 0, 0)
    for side, policy in enumerate(policies):
        met = visited(graph, np.zeros(_WALKS, np.int64), partial(_log_chances, play, policy, side), rng)
        moves, visits = np.unique(met.moves[links.owner[met.nodes] == side], return_counts=True)
        nodes = np.searchsorted(links.first_move, moves, side="right") - 1
        costs = np.abs(play.move_scores(moves) - play.scores(nodes))
        if len(costs):
            k = int(np.argmax(costs * visits))
            worst = max(worst, (float(costs[k] * visits[k] / _WALKS), float(costs[k]), int(nodes[k]), int(moves[k])))
    weight, cost, node, move = worst
    if not cost:
        return []
    state = graph.states(np.array([node]))[0]
    position = Position(solution.fight, state, legal(graph.setup, state))
    return [Mistake(weight, POINTS * cost, fight, _told(solution, position, int(links.choice[move])))]


def _told(solution: Solution, position: Position, choice: int) -> str:
    """The mistake is completed as well as it can be, so that the words show only the choice at fault."""
    made = solution.best(position._stepped(choice)) if position._goes_on(choice) else position._completing((choice,))
    standing = " against ".join(
        " and ".join(f"{f.name} [{summary}]" for f, summary in at_a_glance(position) if f.side == side)
        for side in (position.side, 1 - (position.side or 0))
    )
    moment = position.prompt + _attack_answered(position)
    return f"{standing}. {moment}. Chose to {made.label}; best was to {solution.best(position).label}."


def _attack_answered(position: Position) -> str:
    state = position._states()[0]
    if state["phase"] not in (CLICHE, BOOST) or state["role"] == ATTACKER:
        return ""
    state["phase"], state["role"] = BOOST, ATTACKER
    boost = int(2 * state["pump"][ATTACKER] + state["lucky"][ATTACKER])
    return f", who chose to {describe(position.fight._cast, Step(state, boost))[0]}"
