"""Exact grades: what an agent gives up against optimal play, and against its own best response."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Any

import numpy as np

from risus_agents.difficulty import Noisy
from risus_gym.analysis.solution import Solution, play_of, solve, strategy_of
from risus_gym.base.errors import TooLargeError
from risus_gym.envs.spec import Spec
from risus_gym.game.agent import Agent
from risus_gym.game.fight import Fight
from risus_gym.game.players import Optimal
from risus_gym.solver.play import Play, Strategy

EVEN = (0.2, 0.8)  # the optimal scores of the fights that are worth grading on
POINTS = 100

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


def seats(solution: Solution, agent: Agent) -> Seats:
    """How an agent plays each side of a fight."""
    if isinstance(agent, Optimal):
        return (Strategy(pick=play_of(solution).picks),) * 2
    if isinstance(agent, Noisy):
        return (agent.strategy_in(play_of(solution)),) * 2
    first, second = (
        strategy_of(agent, solution.fight, play_of(solution).graph, side, everywhere=False) for side in range(2)
    )
    return first, second


def match(solution: Solution, ours: Seats, theirs: Seats | tuple[None, None]) -> float:
    """Our mean score over both seats. Against None it is against the best response."""
    first = Play(play_of(solution).graph, (ours[0], theirs[1]), everywhere=False).score()
    second = Play(play_of(solution).graph, (theirs[0], ours[1]), everywhere=False).score()
    return (first + 1 - second) / 2


def points_given_up(score: float) -> float:
    """Best play scores exactly a half over both seats of any fight."""
    return max(0.0, round(POINTS * (0.5 - score), 9))


def regret(solution: Solution, agent: Agent) -> float:
    return points_given_up(match(solution, seats(solution, agent), seats(solution, Optimal())))
