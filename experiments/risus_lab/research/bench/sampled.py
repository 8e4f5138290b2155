"""The regret of an agent that can't be asked about every state, such as search."""

import numpy as np

from risus_gym.analysis.solution import Solution
from risus_gym.game.agent import Agent


def sampled_regret(solution: Solution, agent: Agent, plays: int, seed: int) -> list[float]:
    """The score given up against optimal play in each of so many plays, as the mean of both seats.

    The solver values each choice that the agent makes, so the luck of the dice drops out, and a few
    plays say as much as thousands of wins and losses would. A fight that stalls counts at its result.
    """
    rng = np.random.default_rng(seed)
    return [(_one_play(solution, agent, 0, rng) + _one_play(solution, agent, 1, rng)) / 2 for _ in range(plays)]


def _one_play(solution: Solution, agent: Agent, side: int, rng: np.random.Generator) -> float:
    position, given_up = solution.fight.start, 0.0
    while not position.over:
        if position.side is None:
            position = position.roll(rng)
            continue
        option = position.ask(agent, rng) if position.side == side else solution.best(position)
        given_up += solution.score(position) - solution.score(option.after)
        position = option.after
    return -given_up if side else given_up
