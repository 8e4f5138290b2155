"""Playing fights out by the look-ahead, with the luck of the dice taken out of the result.

At each step the look-ahead values a position, and play moves on to one of its leaves. The next step values that leaf
again, one step further on, and the difference is a *surprise*. The first value plus all the surprises has the same mean
as the game's result, but varies far less. That is what the network learns from, and what an estimate averages.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Ints, Matrix, RecordArray
from risus_gym.jit.hashing import Stream, stir
from risus_gym.jit.kernel import ADVICE, kernel
from risus_gym.judge.lookahead import Lookahead
from risus_gym.judge.stalling import AGGRESSORS_PRICE
from risus_gym.judge.values import COLUMNS, SCORE, Players, descend, walks_from
from risus_gym.rules.records import OVER, Situations, situation_digest


class Ply(NamedTuple):
    """One step of each game that is still going."""

    games: NDArray[np.int64]  # their places among those that were started
    states: RecordArray
    values: Matrix[np.float32]  # of those states, by looking ahead
    reached: Matrix[np.float32]  # the values of the leaves that play moved on to
    stalled: NDArray[np.bool_]  # whether the best choice in the state has a price for stalling
    given_up: NDArray[np.float64]  # by sloppy choices on the way
    going_on: NDArray[np.bool_]  # false where the game has now ended
    work: float


@kernel(ADVICE)
def _write_keys(situations: Situations, keys: NDArray[np.int64]) -> None:
    """Games that have the same key are in the same position."""
    for i in range(len(keys)):
        which, state = situations.which[i], situations.states[i]
        keys[i] = stir(stir(situation_digest(situations.setups[which], state), which), state.quiet_rounds)


def plies(lookahead: Lookahead, start: Situations, rng: np.random.Generator, sloppiness: float = 0.0) -> Iterator[Ply]:
    """Play a game from each situation to its end, all side by side.

    Games that are in the same position share one look, and pool their budgets for it. So the look-ahead goes deepest
    where a mistake would be met most often. `sloppiness` is about the score that a choice may give up at random.
    """
    games = np.arange(len(start.which))
    states = np.asarray(start.states)
    stream = Stream()
    stream.seed = int(rng.integers(2**63))
    players = Players()
    players.sloppiness = sloppiness
    while len(games):
        keys = np.empty(len(games), np.int64)
        _write_keys(Situations(start.setups, start.which[games], states), keys)
        _, firsts, position_of, visits = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        positions = Situations(start.setups, start.which[games[firsts]], states.take(firsts))

        values, reached = np.empty((2, len(games), COLUMNS), np.float32)
        following = np.empty_like(states)
        given_up = np.zeros(len(games))
        work = 0.0
        stalled = np.zeros(len(games), bool)
        for look in lookahead.looks(positions, visits.astype(float)):
            root_of = np.full(len(firsts), -1)
            root_of[look.rows] = look.roots
            rows = np.flatnonzero(root_of[position_of] >= 0)
            walks = walks_from(root_of[position_of[rows]])
            values[rows] = look.values[walks.nodes]
            stalled[rows] = np.asarray(look.tree.nodes)["price"][walks.nodes] > 0
            descend(look.tree, look.values, walks, players, stream)
            reached[rows] = look.values[walks.nodes]
            given_up[rows] = walks.given_up
            following.put(rows, np.asarray(look.tree.states).take(walks.nodes))
            work += look.work

        going_on = following["phase"] != OVER
        yield Ply(games, states, values, reached, stalled, given_up, going_on, work)
        games = games[going_on]
        states = following.take(np.flatnonzero(going_on))


def charged_for_stalling(ply: Ply, aggressors: Ints) -> Ply:
    """The ply as a network should learn it: where a game's aggressor stalls, its score falls by the price.

    Otherwise any value would seem right for a position to which the aggressor can come back. A network could then
    believe for ever that it is no use to dodge a pistol, since the foe need not fire yet.
    """
    aggressor_stalls = ply.stalled & (ply.states["side"] == aggressors)
    charge = np.where(aggressor_stalls, AGGRESSORS_PRICE, 0.0)
    values = ply.values.copy()
    values[:, SCORE] += np.where(aggressors == 0, -charge, charge)
    return ply._replace(values=values)


def hindsight(played: Sequence[Ply], trust: float, forgiveness: float) -> list[Matrix[np.float32]]:
    """Return each ply's values with the later surprises added, each `trust` times as much as the one before.

    After choices that gave up about `forgiveness`, what happened says little about best play, and counts for less.
    """
    surprises = np.zeros((len(played[0].games), COLUMNS), np.float32)
    found: list[Matrix[np.float32]] = []
    later = None
    for ply in reversed(played):
        if later is not None:
            surprises[later.games] = found[-1] - ply.reached[ply.going_on]
        weight = trust * np.exp(-ply.given_up / forgiveness)
        found.append((ply.values + weight[:, None] * surprises[ply.games]).astype(np.float32))
        later = ply
    return found[::-1]
