"""Estimating the options of a decision by whole games, which the look-ahead plays for both sides.

The network chooses the moves and takes the luck out of each result, as `playouts.py` explains. However wrong its values
are, the mean of the games is the score of that way of playing, and their spread says how well that mean is known.

The games are played in rounds, and most go to the options that may still be best. Where a team could form, they try up
to 8 ways to form it, and teaming up gets the odds of the best. In one of those, each member brings its largest cliché.
If there is time for one round only, the look-ahead ranks the options, and the games correct them all alike.

One question may take 6,000,000 steps of the rules for each fight to come, which is three times the `budget` of
`advise`.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from risus_gym.base.intervals import students_t
from risus_gym.base.records import Floats, Ints
from risus_gym.judge.budget import CALL_WORK
from risus_gym.judge.lookahead import Lookahead, forget_tables
from risus_gym.judge.memo import Memo
from risus_gym.judge.playouts import plies
from risus_gym.judge.tree import DAMAGE_AT_LEAVES
from risus_gym.judge.values import COLUMNS, EXCHANGES, LEFT, SCORE
from risus_gym.rules.records import Situations

LOOK_SHARE = 1 / 10_000  # the part of the budget that each step of each game may spend on looking further ahead
PRECISION = 0.005  # the games stop once the best option's score is known so well
LEAST_GAMES = 60  # they never stop so after fewer games than this, which may have missed a rare disaster
GROWTH = 4  # a round has at most so many times the games played before it. The first has two for each option
OVERRUN = 2e7  # games that have gone so many steps beyond the budget are left unfinished

_BORROWED_GAMES = 4  # an option's spread is found as if it also had so many games with the spread of them all


class Games(NamedTuple):
    """Games from the options of one decision. Each array has a row for each game."""

    option: Ints  # the one that it was played from
    results: Floats  # by column, less the luck
    endings: Floats  # by column, as the dice had it
    unfinished: Floats  # 1 if there was no time to end it, so that its result is only the network's guess
    expected: Floats  # the score by the first look alone
    work: float


class Rollouts(NamedTuple):
    """What the games found. Each array has a row for each option."""

    values: Floats  # by column
    errors: Floats  # of the score: 19 times in 20, endless such games would come within this of it
    games: Ints
    unfinished: Floats  # the share of those games
    expected: Floats  # the score by the first look alone
    left_if_beaten: float  # the share of its dice or health that side 0 ends with, in the games that it loses


def play_games(
    lookahead: Lookahead, start: Situations, counts: Ints, most_work: float, rng: np.random.Generator
) -> Games:
    """Play `counts[i]` whole games from situation i. Games are left unfinished once they have taken `most_work`."""
    option = np.repeat(np.arange(len(counts)), counts)
    repeated = Situations(start.setups, start.which[option], np.asarray(start.states).take(option))
    results, reached = np.zeros((2, len(option), COLUMNS))
    unfinished = np.ones(len(option))
    expected = np.zeros(len(option))
    work = 0.0
    for number, ply in enumerate(plies(lookahead, repeated, rng)):
        if number == 0:
            expected[:] = ply.values[:, SCORE]
        results[ply.games] += ply.values - reached[ply.games]  # the first value, and then each surprise
        reached[ply.games], unfinished[ply.games] = ply.reached, ply.going_on
        work += ply.work + CALL_WORK
        if work > most_work:
            break
    return Games(option, results, reached, unfinished, expected, work)


def summary(rounds: list[Games]) -> Rollouts:
    """The mean of each option's games, and its error. Every option has had a game."""
    *arrays, _ = zip(*rounds, strict=True)
    option, results, endings, unfinished, expected = map(np.concatenate, arrays)
    games = np.bincount(option)

    def mean(by_game: Floats) -> Floats:
        return np.asarray(np.bincount(option, by_game) / games)

    means = np.column_stack([mean(column) for column in results.T])
    # Most options have too few games to show their own spread, so each borrows a little from the rest.
    freedom = len(option) - len(games)
    squares = np.bincount(option, (results[:, SCORE] - means[option, SCORE]) ** 2)
    pooled = squares.sum() / freedom if freedom else np.inf
    variance = (squares + _BORROWED_GAMES * pooled) / (games - 1 + _BORROWED_GAMES)
    errors = students_t(max(1, freedom)) * np.sqrt(variance / games)
    errors += mean(unfinished)  # an unfinished game might have gone either way

    greatest = np.where(np.arange(COLUMNS) == EXCHANGES, np.inf, 1)
    beaten = endings[endings[:, SCORE] < 1]
    left_if_beaten = float((beaten if len(beaten) else endings)[:, LEFT].mean())
    return Rollouts(means.clip(0, greatest), errors, games, mean(unfinished), mean(expected), left_if_beaten)


class _Rounds:
    """Rounds of games from some situations, within one budget. The same ones always go the same way."""

    def __init__(self, lookahead: Lookahead, start: Situations, budget: float) -> None:
        forget_tables()
        # To follow damage rolls would make each step several times as slow.
        self._lookahead = replace(lookahead, width=DAMAGE_AT_LEAVES, budget=LOOK_SHARE * budget, memo=Memo())
        self._start = start
        self._work_left = budget
        self._rng = np.random.default_rng(0)
        self.played: list[Games] = []

    def play(self, counts: Ints) -> Rollouts:
        """Play so many more games from each situation, and return what all the rounds have found."""
        self.played.append(play_games(self._lookahead, self._start, counts, self._work_left + OVERRUN, self._rng))
        self._work_left -= self.played[-1].work
        return summary(self.played)

    @property
    def affordable(self) -> float:
        """How many more games the budget allows, going by the last round."""
        last = self.played[-1]
        return max(0.0, self._work_left * len(last.option) / last.work)


def roll_out(lookahead: Lookahead, start: Situations, side: int, prices: Floats, budget: float) -> Rollouts:
    """Estimate a side's options, each of which has a price that counts against it in the side's choice.

    An option goes on to the next round only while it may be the best, and from the third round on, only half as many
    do as before. So most games go to the options that end up in front.
    """
    rounds = _Rounds(lookahead, start, budget)
    counts = np.full(len(prices), 2)
    while True:
        found = rounds.play(counts)
        appeal = (1 - found.values[:, SCORE] if side else found.values[:, SCORE]) - prices
        leader, *others = np.argsort(-appeal, kind="stable").tolist()
        if found.games.sum() >= LEAST_GAMES and found.errors[leader] <= PRECISION:
            return found
        rivals = [each for each in others if appeal[each] + found.errors[each] > appeal[leader] - found.errors[leader]]
        places = max(2, len(prices) // 2 ** (len(rounds.played) - 1))
        contenders = [leader, *rivals][:places]

        counts = np.zeros(len(prices), np.int64)
        counts[contenders] = min(rounds.affordable, GROWTH * found.games.sum()) // len(contenders)
        if counts.sum() < max(1, found.games.sum() / 4):  # so few more games would change little
            return _by_the_first_look(found) if len(rounds.played) == 1 and others else found


def _by_the_first_look(found: Rollouts) -> Rollouts:
    """Two games each cannot rank options, and the luckiest would pass for the best.

    So the first look ranks them, and all the games together say how far it is out.
    """
    surprises = found.values[:, SCORE] - found.expected
    values = found.values.copy()
    values[:, SCORE] = (found.expected + surprises.mean()).clip(0, 1)
    spread = students_t(len(surprises) - 1) * surprises.std(ddof=1)
    return found._replace(values=values, errors=np.maximum(found.errors, spread))


def roll_out_evenly(lookahead: Lookahead, start: Situations, shares: Floats, budget: float) -> Rollouts:
    """Estimate situations that are no rivals, with one game for each and the rest in proportion to these shares."""
    rounds = _Rounds(lookahead, start, budget)
    rounds.play(np.ones(len(shares), np.int64))
    games = min(rounds.affordable, LEAST_GAMES * len(shares))
    return rounds.play((shares * games).astype(np.int64))
