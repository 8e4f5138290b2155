"""From the look-ahead's values to an estimate with a range, by playing the fight out.

The look-ahead is smooth but may be biased. Playouts have no such bias, but are noisy, and there is time for few.
So their verdict counts in proportion to how sure it is.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.jit.records import Floats, Ints
from risus_gym.judge.lookahead import Lookahead, forget_tables
from risus_gym.judge.playouts import hindsight, plies
from risus_gym.judge.values import COLUMNS, EXCHANGES, SCORE
from risus_gym.rules.records import Situations

# Standard errors of score in an even fight, which shrink as the odds lengthen. docs/judge.md says how they were set.
_LOOKAHEAD_ERROR, _PARTY_LOOKAHEAD_ERROR = 0.04, 0.055  # of one look ahead
_PLAY_ERROR, _PARTY_PLAY_ERROR = 0.009, 0.015  # of the judge playing both sides, against best play
_UNFAMILIAR = 4.0  # so many times as large, whatever the odds, in a fight unlike those that it learned from
_OTHER_ERRORS = 0.1  # of one look ahead in the other columns, which training weighs less
_LEAST_MARGIN = 0.003
Z_95 = 1.96

_FIRST_GAMES, _MOST_GAMES = 2, 600  # from each option, and then in all
_ROUNDS = (0.15, 1.0)  # after the first: the part of the remaining work, and of the most games, that each may take
_DEEPENING = 5  # many games of a small fight share most of their further looks
_FIRST_LOOK = 0.03  # the part of the work that goes into looking further ahead from the options themselves
_EACH_PLY = 300  # for each game, likewise. It is enough only at the start, where the games are still alike
_NEAR = 0.04  # an option that looks so much worse than the first gets a third as many games
_PLY_WORK = 6000  # what a ply costs besides its trees
_DECIDED = 0.004


class _Games(NamedTuple):
    option: NDArray[np.int64]  # that each was played from
    values: Floats  # by game and column, with hindsight
    plies: int
    work: float
    ended: float  # the share of them that there was time to finish


def _played(lookahead: Lookahead, start: Situations, games: Ints, work: float, seed: int) -> _Games:
    option = np.repeat(np.arange(len(games)), games)
    repeated = Situations(start.setups, start.which[option], np.asarray(start.states).take(option))
    played, spent = [], 0.0
    for ply in plies(lookahead, repeated, np.random.default_rng(seed), 0.0, _DECIDED):
        played.append(ply)
        if (spent := spent + ply.work + _PLY_WORK) > work:
            break
    ended = 1 - len(played[-1].fights) / len(option) * (spent > work)
    return _Games(option, hindsight(played, 1.0)[0], len(played), spent, ended)


def _games(lookahead: Lookahead, start: Situations, first_look: Floats, work: float) -> _Games:
    """Rounds of games, each of which shows what a game costs. Games share their trees, so many cost less each."""
    games = last = _played(lookahead, start, np.full(len(first_look), _FIRST_GAMES), work, 0)
    shares = 0.05 + np.exp(-abs(first_look[:, SCORE] - first_look[0, SCORE]) / _NEAR)
    for seed, part in enumerate(_ROUNDS, 1):
        left, overhead = work - games.work, _PLY_WORK * last.plies
        affordable = (part * left - overhead) / max(1.0, last.work - overhead) * len(last.option)
        counts = (np.clip(affordable, 0, _MOST_GAMES * part) * shares / shares.sum()).astype(np.int64)
        if counts.any():
            last = _played(replace(lookahead, budget=_EACH_PLY * counts.sum()), start, counts, 2 * left, seed)
            option, values = np.r_[games.option, last.option], np.vstack([games.values, last.values])
            games = _Games(option, values, last.plies, games.work + last.work, last.ended)
    if games.work > work / 4 or len(games.option) < _MOST_GAMES / 3:
        return games
    # Games that cost so little are played again, looking further ahead and so playing better.
    deeper = replace(lookahead, budget=_DEEPENING * work / games.plies)
    again = _played(deeper, start, np.bincount(games.option), work / 2, 0)
    return again if again.ended == 1 else games


def _weight(belief: Floats, noise: Floats) -> Floats:
    """What to give a measurement against a belief, from the variance of each."""
    return belief / (belief + noise + 1e-12)


def refined(lookahead: Lookahead, start: Situations, work: float, unfamiliar: bool) -> tuple[Floats, Floats]:
    """The values of one decision's options, the likeliest first, and a 95% margin for each score."""
    forget_tables()
    values = replace(lookahead, budget=_FIRST_LOOK * work / len(start.which)).values(start).astype(float)
    games = _games(lookahead, start, values, work)
    surprises = games.values - values[games.option]
    counts = np.bincount(games.option)[:, None]
    mean = np.array([surprises[games.option == option].mean(axis=0) for option in range(len(values))])
    noise = ((surprises - mean[games.option]) ** 2).sum(axis=0) / (counts.sum() - len(values)) / counts

    setups = np.asarray(start.setups)
    one_on_one = (setups["n"] == setups["waves"] + 1).all()
    look_error, play_error = (
        (_LOOKAHEAD_ERROR, _PLAY_ERROR) if one_on_one else (_PARTY_LOOKAHEAD_ERROR, _PARTY_PLAY_ERROR)
    )
    errors = np.full(values.shape, _OTHER_ERRORS)
    errors[:, SCORE] = look_error * _scale(values[:, SCORE] + mean[:, SCORE] / 2, unfamiliar)
    errors[:, EXCHANGES] *= 2 * values[:, EXCHANGES]
    half = errors**2 / 2  # of the look-ahead's error is taken to be common to the options, and half to be their own
    precision = 1 / (half + noise + 1e-12)
    common = np.average(mean, axis=0, weights=precision) * _weight(half.mean(axis=0), 1 / precision.sum(axis=0))
    values += common + _weight(half, noise) * (mean - common)

    doubt = (2 * half * (1 - games.ended * _weight(2 * half, noise)))[:, SCORE]
    doubt += (play_error * _scale(values[:, SCORE], unfamiliar)) ** 2
    return values.clip(0, np.where(np.arange(COLUMNS) == EXCHANGES, np.inf, 1)), _LEAST_MARGIN + Z_95 * np.sqrt(doubt)


def _scale(scores: Floats, unfamiliar: bool) -> Floats:
    scores = scores.clip(0.01, 0.99)
    return np.where(unfamiliar, _UNFAMILIAR, 2 * np.sqrt(scores * (1 - scores)))
