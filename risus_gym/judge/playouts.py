"""Playing fights out by the look-ahead, with the luck of the dice taken out of the result.

At each step the look-ahead values a position, and play moves on to one of its leaves. The next step values that leaf
again, one step further on, and the difference is a *surprise*. The first value plus all the surprises has the same mean
as the fight's result, but varies far less. That is what the network learns from, and what an estimate averages.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.jit.hashing import Stream
from risus_gym.jit.records import Matrix, RecordArray
from risus_gym.judge.lookahead import Lookahead
from risus_gym.judge.values import COLUMNS, SCORE, descend
from risus_gym.rules.records import OVER, Situations


class Ply(NamedTuple):
    """One step of each fight that is still going."""

    fights: NDArray[np.int64]  # their places among those that were started
    states: RecordArray
    values: Matrix[np.float32]  # of those states, by looking ahead
    reached: Matrix[np.float32]  # the values of the leaves that play moved on to
    given_up: NDArray[np.float64]  # by sloppy choices on the way
    work: float


def plies(
    lookahead: Lookahead,
    start: Situations,
    rng: np.random.Generator,
    sloppiness: float,
    decided: float,
    least_share: float = 0.0,
) -> Iterator[Ply]:
    """Play from each situation until the fight ends or, more often the nearer its score is to 0 or 1, is left off.

    Within `decided` of either, a fight is left off at one step in three. A position's share of the look-ahead's
    budget is the chance of the rolls that led to it, since a mistake matters as much as it is likely to be met.
    So the play is the same however many fights there are.
    """
    fights, states, stream = np.arange(len(start.which)), np.asarray(start.states), Stream()
    stream.seed, chances = int(rng.integers(2**63)), np.ones(len(fights))
    while len(fights):
        values, reached = np.empty((2, len(fights), COLUMNS), np.float32)
        following, given_up, work = np.empty_like(states), np.zeros(len(fights)), 0.0
        situations = Situations(start.setups, start.which[fights], states)
        for look in lookahead.looks(situations, np.maximum(chances[fights], least_share)):
            rows, nodes = look.rows, look.roots.copy()
            lost, chance = np.zeros(len(rows)), np.ones(len(rows))
            descend(look.tree, look.values, nodes, lost, chance, sloppiness, stream)
            values[rows], reached[rows], given_up[rows] = look.values[look.roots], look.values[nodes], lost
            following.put(rows, np.asarray(look.tree.states).take(nodes))
            chances[fights[rows]] *= chance
            work += look.work
        yield Ply(fights, states, values, reached, given_up, work)
        left_off = (abs(reached[:, SCORE] - 0.5) > 0.5 - decided) & (rng.random(len(fights)) < 1 / 3)
        going = np.flatnonzero((following["phase"] != OVER) & ~left_off)
        fights, states = fights[going], following.take(going)


def hindsight(played: Sequence[Ply], trust: float, forgiveness: float = 1.0) -> list[Matrix[np.float32]]:
    """For each ply, its values with the later surprises added, each `trust` times as much as the one before.

    After choices that gave up about `forgiveness`, what happened says little about best play, and counts for less.
    """
    surprises = np.zeros((len(played[0].fights), COLUMNS), np.float32)
    found: list[Matrix[np.float32]] = []
    later = None
    for ply in reversed(played):
        if later is not None:
            surprises[later.fights] = found[-1] - ply.reached[np.searchsorted(ply.fights, later.fights)]
        weight = trust * np.exp(-ply.given_up / forgiveness)
        found.append((ply.values + weight[:, None] * surprises[ply.fights]).astype(np.float32))
        later = ply
    return found[::-1]
