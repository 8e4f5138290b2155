"""An agent's costliest mistakes, in words."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from risus_agents.grading.estimates import Choices
from risus_agents.grading.regret import POINTS
from risus_gym.analysis.estimate import Estimate
from risus_gym.analysis.solution import Solution, play_of
from risus_gym.base.records import Floats, Ints, view
from risus_gym.game.changes import situation
from risus_gym.game.fight import Fight, Option, Position, made_of, option_by, position_at
from risus_gym.rules.records import State
from risus_gym.solver.play import Play, Strategy
from risus_gym.solver.walks import visited

MOST_MISTAKES = 3
_WALKS = 100
_NOTICEABLE = 1e-4
_SURE_IF_ESTIMATED = 0.01  # the judge cannot be sure of a smaller loss
_MOST_TRIED = 30  # of the choices that seem costliest


class Mistake(NamedTuple):
    """A choice that gave up score, in words."""

    weight: float  # its cost times how often it comes up, by which mistakes are ranked
    points: float  # its cost, each time
    fight: int
    text: str


class _Found(NamedTuple):
    weight: float
    cost: float
    position: Position
    made: Option
    best: Option


def _log_chances(best: Play, strategy: Strategy, side: int, moves: Ints, nodes: Ints) -> Floats:
    """Of each move, when one side follows the strategy and the other plays best."""
    ours = strategy.chances(moves, nodes)
    return np.log(np.where(best.graph.links.owner[nodes] == side, ours, best.picks[nodes] == moves) + 1e-300)


def choices_met(solution: Solution, strategy: Strategy, side: int, seed: int) -> Choices:
    """Return the choices that sample plays against optimal play meet, with their exact costs."""
    play = play_of(solution)
    links = play.graph.links
    steer = partial(_log_chances, play, strategy, side)
    met = visited(play.graph, np.zeros(_WALKS, np.int64), steer, np.random.default_rng(seed))
    moves, visits = np.unique(met.moves[links.owner[met.nodes] == side], return_counts=True)
    nodes = np.searchsorted(links.first_move, moves, side="right") - 1
    costs = np.abs(play.move_scores(moves) - play.scores(nodes))
    return Choices(play.graph.states(nodes), links.choice[moves], visits / _WALKS, costs)


def costliest(
    valuation: Solution | Estimate, fight: Fight, by_seat: Iterable[Choices], number: int, most: int
) -> list[Mistake]:
    """Return the worst few mistakes among some choices. One that is made again and again is told just once."""
    told: dict[tuple[str, str], Mistake] = {}
    for choices in by_seat:
        for weight, cost, position, made, best in _worst_first(valuation, fight, choices):
            text = f"{situation(position)}. Chose to {made.label}; best was to {best.label}."
            told.setdefault((made.label, best.label), Mistake(weight, POINTS * cost, number, text))
            if sum(mistake.weight >= weight for mistake in told.values()) >= most:
                break
    return sorted(told.values(), reverse=True)[:most]


def _worst_first(valuation: Solution | Estimate, fight: Fight, met: Choices) -> Iterator[_Found]:
    weights = met.costs * met.visits
    for row in islice(np.argsort(-weights, kind="stable"), _MOST_TRIED):
        if weights[row] <= _NOTICEABLE:
            return
        position = position_at(fight, view(State, met.states[[row]]))
        made, best = _completed(valuation, position, int(met.choices[row])), valuation.best(position)
        cost = float(met.costs[row])
        if isinstance(valuation, Estimate):  # one look ahead is too rough to tell of
            fall = valuation.score(best.after) - valuation.score(made.after)
            cost = -fall if position.side else fall
        if isinstance(valuation, Solution) or cost >= _SURE_IF_ESTIMATED:
            yield _Found(cost * float(met.visits[row]), cost, position, made, best)


def _completed(valuation: Solution | Estimate, position: Position, choice: int) -> Option:
    """The mistake is completed as well as it can be, so that the words show only the choice at fault."""
    return option_by(position, lambda at: choice if at is position else made_of(valuation.best(at))[1][0])
