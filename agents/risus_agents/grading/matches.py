"""Matches between two agents with real dice, for fights that cannot be solved and pairs that cannot be worked out."""

import numpy as np

from risus_gym.base.records import Floats
from risus_gym.encoding.decisions import actions_for
from risus_gym.envs.spec import Spec
from risus_gym.envs.stepping import AGENT, TERMINATED, TRUNCATED
from risus_gym.game.agent import Agent, choices_of
from risus_gym.rules.records import OVER


def play_out(spec: Spec, agent: Agent, opponent: Agent, fights: int, seed: int) -> Floats:
    """The agent's score in each of so many fights: the mean of one play from each seat."""
    return (play_seat(spec, agent, opponent, fights, seed, 0) + play_seat(spec, agent, opponent, fights, seed, 1)) / 2


def play_seat(spec: Spec, agent: Agent, opponent: Agent, fights: int, seed: int, seat: int) -> Floats:
    """Return the agent's score in each of so many fights, from one seat. A fight that is truncated counts as a half.

    The same seed draws the same fights from either seat.
    """
    episodes = spec.episodes(fights, threads=1, observing=False, seat=seat)
    episodes.play_against([opponent])
    episodes.seed(seed)
    episodes.reset()
    scores, rows = np.zeros(fights), np.arange(fights)
    while len(rows):
        actions = np.zeros(fights, np.int64)
        if len(choosing := rows[episodes.states["phase"][rows] != OVER]):
            batch = episodes.batch(choosing)
            actions[choosing] = actions_for(batch, choices_of(agent, batch))
        result = episodes.step(actions, rows)
        ended = result.flags[TERMINATED] | result.flags[TRUNCATED]
        scores[ended] = (result.rewards[ended] + 1) / 2
        rows = rows[episodes.waiting[rows] == AGENT]
    return scores
