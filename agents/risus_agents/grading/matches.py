"""Matches between two agents with real dice, for fights that cannot be solved and pairs that cannot be worked out."""

import numpy as np

from risus_gym.base.records import Floats
from risus_gym.envs.spec import Spec
from risus_gym.game.agent import Agent
from risus_gym.game.games import Games


def play_out(spec: Spec, agent: Agent, opponent: Agent, fights: int, seed: int) -> Floats:
    """The agent's score in each of so many fights: the mean of one play from each seat."""
    return (play_seat(spec, agent, opponent, fights, seed, 0) + play_seat(spec, agent, opponent, fights, seed, 1)) / 2


def play_seat(spec: Spec, agent: Agent, opponent: Agent, fights: int, seed: int, seat: int) -> Floats:
    """Return the agent's score in each of so many of an environment's fights, from one seat.

    The same seed draws the same fights from either seat.
    """
    episodes = spec.episodes(fights, threads=1, observing=False, seat=0)
    episodes.play_against([])
    episodes.seed(seed)
    episodes.reset()
    games = Games.begun(episodes.batch(np.arange(fights)), episodes.rng)
    return games.play((opponent, agent) if seat else (agent, opponent)).scores(seat)
