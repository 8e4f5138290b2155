"""An agent's costliest mistakes, in words."""

from functools import partial
from typing import NamedTuple

import numpy as np

from risus_agents.grading.regret import POINTS
from risus_gym.analysis.solution import Solution, play_of
from risus_gym.base.records import Floats, Ints, view
from risus_gym.game.changes import summaries
from risus_gym.game.fight import Position, made_of, names_of, option_by, position_at, state_of
from risus_gym.game.wording import describe
from risus_gym.rules.choices import boosting
from risus_gym.rules.records import ATTACKER, BOOST, State, is_declaring
from risus_gym.solver.play import Play, Strategy
from risus_gym.solver.walks import visited

_WALKS = 100
_NOTICEABLE = 1e-4


class Mistake(NamedTuple):
    """A choice that gave up score, in words."""

    weight: float  # its cost times how often it comes up, by which mistakes are ranked
    points: float  # its exact cost, each time
    fight: int
    text: str


def _log_chances(best: Play, strategy: Strategy, side: int, moves: Ints, nodes: Ints) -> Floats:
    """Of each move, when one side follows the strategy and the other plays best."""
    ours = strategy.chances(moves, nodes)
    return np.log(np.where(best.graph.links.owner[nodes] == side, ours, best.picks[nodes] == moves) + 1e-300)


def costliest(solution: Solution, strategies: dict[int, Strategy], fight: int) -> list[Mistake]:
    """The worst mistake, if any, among those met in sample plays from each seat against optimal play."""
    play = play_of(solution)
    graph = play.graph
    links = graph.links
    rng = np.random.default_rng(fight)
    worst = (_NOTICEABLE, 0.0, 0, 0)
    for side, strategy in strategies.items():
        met = visited(graph, np.zeros(_WALKS, np.int64), partial(_log_chances, play, strategy, side), rng)
        moves, visits = np.unique(met.moves[links.owner[met.nodes] == side], return_counts=True)
        nodes = np.searchsorted(links.first_move, moves, side="right") - 1
        costs = np.abs(play.move_scores(moves) - play.scores(nodes))
        if len(costs):
            k = int(np.argmax(costs * visits))
            worst = max(worst, (float(costs[k] * visits[k] / _WALKS), float(costs[k]), int(nodes[k]), int(moves[k])))
    weight, cost, node, move = worst
    if not cost:
        return []
    position = position_at(solution.fight, view(State, graph.states(np.array([node]))))
    return [Mistake(weight, POINTS * cost, fight, _told(solution, position, int(links.choice[move])))]


def _told(solution: Solution, position: Position, choice: int) -> str:
    """The mistake is completed as well as it can be, so that the words show only the choice at fault."""
    made = option_by(position, lambda at: choice if at is position else made_of(solution.best(at))[1][0])
    side = position.side or 0
    standing = f"{_side_summary(position, side)} against {_side_summary(position, 1 - side)}"
    moment = position.prompt + _attack_answered(position)
    return f"{standing}. {moment}. Chose to {made.label}; best was to {solution.best(position).label}."


def _side_summary(position: Position, side: int) -> str:
    return " and ".join(f"{name} [{summary}]" for name, summary in summaries(position, side).items())


def _attack_answered(position: Position) -> str:
    state = state_of(position).copy()
    if not is_declaring(state) or state.role == ATTACKER:
        return ""
    state.phase, state.role = BOOST, ATTACKER
    boost = boosting(state.pump[ATTACKER], state.lucky[ATTACKER])
    return f", who chose to {describe(names_of(position.fight), state, boost)[0]}"
