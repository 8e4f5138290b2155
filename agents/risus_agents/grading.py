"""One solved fight's exact grades: what an agent gives up against optimal play, and against its best response."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from statistics import fmean
from typing import Any

import numpy as np

from risus_gym.analysis.solution import Solution, play_of, solve, strategy_of
from risus_gym.base.errors import TooLargeError
from risus_gym.envs.spec import Spec
from risus_gym.game.agent import Agent
from risus_gym.game.fight import Fight
from risus_gym.game.levels import Noisy
from risus_gym.game.players import Optimal
from risus_gym.solver.play import Play, Strategy

EVEN = (0.2, 0.8)  # the optimal scores of the fights that are worth grading on
POINTS = 100
BOTH_SEATS = (0, 1)

Seats = tuple[Strategy, Strategy]


def drawn_fights(kind: str, seed: int, rules: Mapping[str, Any] | None = None) -> Iterator[Fight]:
    """An environment's default fights, without end."""
    spec = Spec(kind, rules=rules)
    for number in count():
        yield spec.drawn(np.random.default_rng([seed, number]))


def even_fights(fights: Iterable[Fight], max_states: int) -> Iterator[Solution]:
    """Those that are solvable and evenly matched."""
    for fight in fights:
        try:
            solution = solve(fight, max_states=max_states)
        except TooLargeError:
            continue
        if EVEN[0] <= solution.score() <= EVEN[1]:
            yield solution


def strategy_at(solution: Solution, agent: Agent, side: int, against_anyone: bool = True) -> Strategy:
    """How an agent plays one side of a fight: against anyone, or just against optimal play."""
    best = play_of(solution)
    if isinstance(agent, Optimal):
        return Strategy(pick=agent.picks_in(best))
    if type(agent) is Noisy:
        return agent.strategy_in(best)
    replies = None if against_anyone else best.picks
    return strategy_of(agent, solution.fight, best.graph, side, everywhere=False, replies=replies)


def seats(solution: Solution, agent: Agent) -> Seats:
    return strategy_at(solution, agent, 0), strategy_at(solution, agent, 1)


def match(solution: Solution, ours: Seats, theirs: Seats | tuple[None, None]) -> float:
    """Our mean score over both seats. Against None it is against the best response."""
    first = Play(play_of(solution).graph, (ours[0], theirs[1]), everywhere=False).score()
    second = Play(play_of(solution).graph, (theirs[0], ours[1]), everywhere=False).score()
    return (first + 1 - second) / 2


def points_given_up(score: float) -> float:
    """Best play scores exactly a half over both seats of any fight."""
    return max(0.0, round(POINTS * (0.5 - score), 9))


def given_up_at(solution: Solution, side: int, ours: Strategy, theirs: Strategy | None) -> float:
    """In points, from one seat. Against None it is against the best response."""
    score = Play(play_of(solution).graph, (theirs, ours) if side else (ours, theirs), everywhere=False).score()
    return max(0.0, round(POINTS * (solution.score() - score) * (1 - 2 * side), 9))


def regret(solution: Solution, agent: Agent, sides: Sequence[int] = BOTH_SEATS) -> float:
    """The mean over these seats."""
    best = Strategy(pick=play_of(solution).picks)
    ours = {side: strategy_at(solution, agent, side, against_anyone=False) for side in sides}
    return fmean(given_up_at(solution, side, ours[side], best) for side in sides)
