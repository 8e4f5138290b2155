"""Fights in the form that the judge takes them."""

import numpy as np

from risus_gym import Fight
from risus_gym.base.records import stack
from risus_gym.encoding.decisions import situations_of
from risus_gym.game.fight import fight_batch, state_of
from risus_gym.rules.records import Situations


def situations(fight, states):
    return situations_of(fight_batch(fight, states, np.random.default_rng(0)))


def opening(fight):
    fight = Fight(fight)
    return situations(fight, stack([state_of(fight.start)]))


def repeated(start, games):
    return Situations(start.setups, start.which.repeat(games), start.states.repeat(games))
