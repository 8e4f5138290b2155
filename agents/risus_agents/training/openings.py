"""Choosing which drawn fights to learn from."""

import numpy as np

from risus_agents.training.wide_fights import WideFights
from risus_gym.jit.records import stack
from risus_gym.judge.network import Network
from risus_gym.judge.values import SCORE
from risus_gym.rules.records import Situations, State
from risus_gym.rules.steps import begin
from risus_gym.rules.turns import proceed


def even_openings(network: Network, draws: WideFights, rng: np.random.Generator, count: int) -> Situations:
    """Drawn fights, most of them from among those that the network thinks could go either way."""
    setups = [draws.draw() for _ in range(2 * count)]
    states = [State() for _ in setups]
    for setup, state in zip(setups, states, strict=True):
        begin(setup, state)
        proceed(setup, state)
    drawn = Situations(stack(setups), np.arange(len(setups)), stack(states))
    scores = network.values(drawn, drawn.which)[:, SCORE].astype(float)
    appeal = 0.03 + scores * (1 - scores)
    kept = rng.choice(len(setups), count, replace=False, p=appeal / appeal.sum())
    return Situations(stack(setups[i] for i in kept), np.arange(count), stack(states[i] for i in kept))
