"""Estimating the options of a decision by whole games, which the look-ahead plays for both sides.

The network chooses the moves and takes the luck out of each result. However wrong its values are, the mean of the
games is the score of that way of playing, and their spread says how well that mean is known. `playouts.py` says how
the luck is taken out.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from risus_gym.base.records import Floats, Ints
from risus_gym.judge.lookahead import Lookahead, forget_tables
from risus_gym.judge.playouts import plies
from risus_gym.judge.tree import DAMAGE_AT_LEAVES
from risus_gym.judge.values import COLUMNS, EXCHANGES, SCORE
from risus_gym.rules.records import Situations

Z_95 = 1.96

_FIRST_GAMES = 2  # from each option. Each later round is as large as the last one showed to be affordable
_GROWTH = 6  # but it has at most so many times the games played so far
_ENOUGH_GAMES, _ENOUGH_PRECISION = 150, 0.002  # for the leading option: with both, more games would be wasted
_STEPS_IN_BUDGET = 12_000  # each step of each game may spend this part of the budget on looking further
_BORROWED_GAMES = 4  # an option's spread is found as if it also had so many games with the spread of them all
_PLY_WORK = 4000  # what a step of all the games costs besides its trees
_TOO_ROUGH, _OVERTIME = 0.03, 2.5  # while the leader's error is above this, games may take so many times the budget
_MOST_WORK = 2e7  # games that have taken this long, and longer than overtime allows, are left unfinished


class Games(NamedTuple):
    """Games from the options of one decision."""

    option: Ints  # by game, the one that it was played from
    results: Floats  # by game and column, less the luck
    unfinished: Floats  # by game: 1 if there was no time to end it, so that its result is only the network's guess
    expected: Floats  # by game: the score by the first look alone
    work: float


class Rollouts(NamedTuple):
    """What the games found, by option."""

    values: Floats  # and by column
    errors: Floats  # of the score: 19 times in 20, endless such games would come within this of it
    games: Ints
    unfinished: Floats  # the share of those games
    expected: Floats  # the score by the first look alone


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
        work += ply.work + _PLY_WORK
        if work > most_work:
            break
    return Games(option, results, unfinished, expected, work)


def _for_games(lookahead: Lookahead, budget: float) -> Lookahead:
    """It stops short of damage rolls, which would make each step several times as slow."""
    return replace(lookahead, width=DAMAGE_AT_LEAVES, budget=budget / _STEPS_IN_BUDGET)


def _most_work(budget: float) -> float:
    return max(_MOST_WORK, _OVERTIME * budget)


def summary(rounds: list[Games]) -> Rollouts:
    """The mean of each option's games, and its error. Every option has had a game."""
    option, results, unfinished, expected = (np.concatenate(part) for part in list(zip(*rounds, strict=True))[:-1])
    games = np.bincount(option)
    means = np.column_stack([np.bincount(option, column) for column in results.T]) / games[:, None]

    # Most options have too few games to show their own spread, so each borrows a little from the rest.
    freedom = len(option) - len(games)
    squares = np.bincount(option, (results[:, SCORE] - means[option, SCORE]) ** 2)
    pooled = squares.sum() / freedom if freedom else np.inf
    variance = (squares + _BORROWED_GAMES * pooled) / (games - 1 + _BORROWED_GAMES)
    students_t = Z_95 + 2.4 / max(1, freedom) + 8 / max(1, freedom) ** 2  # near enough, and wide for few games
    left_off = np.bincount(option, unfinished) / games
    errors = students_t * np.sqrt(variance / games) + left_off  # an unfinished game might have gone either way

    greatest = np.where(np.arange(COLUMNS) == EXCHANGES, np.inf, 1)
    return Rollouts(means.clip(0, greatest), errors, games, left_off, np.bincount(option, expected) / games)


def roll_out(lookahead: Lookahead, start: Situations, side: int, prices: Floats, budget: float) -> Rollouts:
    """Estimate a side's options, each of which has a price that counts against it in the side's choice.

    The games are played in rounds. An option goes on to the next only while it may be the best, and from the third
    round on, only half as many do as before. So most games go to the options that end up in front.
    """
    forget_tables()
    lookahead = _for_games(lookahead, budget)
    rng = np.random.default_rng(0)
    counts = np.full(len(prices), _FIRST_GAMES)
    rounds = list[Games]()
    while True:
        last = play_games(lookahead, start, counts, _most_work(budget), rng)
        rounds.append(last)
        found = summary(rounds)

        appeal = (1 - found.values[:, SCORE] if side else found.values[:, SCORE]) - prices
        leader, *others = np.argsort(-appeal, kind="stable").tolist()
        if found.games[leader] >= _ENOUGH_GAMES and found.errors[leader] <= _ENOUGH_PRECISION:
            return found
        rivals = [each for each in others if appeal[each] + found.errors[each] > appeal[leader] - found.errors[leader]]
        places = max(2, len(prices) // 2 ** (len(rounds) - 1))
        contenders = [leader, *rivals][:places]

        allowed = _OVERTIME * budget if found.errors[leader] > _TOO_ROUGH else budget
        affordable = len(last.option) * (allowed - sum(each.work for each in rounds)) / last.work
        counts = np.zeros(len(prices), np.int64)
        counts[contenders] = min(affordable, _GROWTH * found.games.sum()) // len(contenders)
        if counts.sum() < max(1, found.games.sum() / 4):  # so few more games would change little
            return found


def roll_out_evenly(lookahead: Lookahead, start: Situations, shares: Floats, budget: float) -> Rollouts:
    """Estimate situations that are no rivals, with one game for each and the rest in proportion to these shares."""
    forget_tables()
    lookahead = _for_games(lookahead, budget)
    rng = np.random.default_rng(0)
    first = play_games(lookahead, start, np.ones(len(shares), np.int64), _most_work(budget), rng)
    affordable = max(0, len(shares) * (budget - first.work) / first.work)
    counts = (shares * min(affordable, _ENOUGH_GAMES * len(shares))).astype(np.int64)
    return summary([first, play_games(lookahead, start, counts, _most_work(budget), rng)])
