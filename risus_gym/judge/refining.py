"""From the look-ahead's values to an estimate with a range, by playing the fight out.

The look-ahead is smooth but may be biased. Playouts have no such bias, but are noisy, and there is time for few.
So their verdict counts in proportion to how sure it is.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.jit.records import Floats, Ints
from risus_gym.judge.lookahead import Lookahead, forget_tables
from risus_gym.judge.playouts import hindsight, plies
from risus_gym.judge.values import COLUMNS, EXCHANGES, SCORE
from risus_gym.rules.records import Situations

# Standard errors of score in an even fight, which shrink as the odds lengthen. docs/judge.md says how they were set.
_LOOKAHEAD_ERROR = 0.04  # of one look ahead
_PLAY_ERROR = 0.007  # of the judge playing both sides, against best play
_UNFAMILIAR = 2.5  # both are so many times as large in a fight unlike those that it learned from
_OTHER_ERRORS = 0.1  # of one look ahead in the other columns, which training weighs less
_LEAST_MARGIN, _Z_95 = 0.003, 1.96

_FIRST_GAMES, _MOST_GAMES = 2, 1500  # from each option, and then in all
_NEAR = 0.04  # an option that looks so much worse than the first gets a third as many games
_PLY_WORK = 6000  # what a ply costs besides its trees
_DECIDED = 0.004


class _Games(NamedTuple):
    option: NDArray[np.int64]  # that each was played from
    surprises: Floats  # by game and column: what playing it out added to the first look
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
    return _Games(option, hindsight(played, 1.0)[0] - played[0].values, len(played), spent, ended)


def _games(lookahead: Lookahead, start: Situations, scores: Floats, work: float) -> _Games:
    """A few from each option, which show what a game costs; then as many as the rest of the work allows."""
    first = _played(lookahead, start, np.full(len(scores), _FIRST_GAMES), work, 0)
    each = max(1.0, first.work - _PLY_WORK * first.plies) / len(first.option)
    shares = 0.05 + np.exp(-abs(scores - scores[0]) / _NEAR)
    games = (min(_MOST_GAMES, max(0.0, work - 2 * first.work) / each) * shares / shares.sum()).astype(np.int64)
    if not games.any():
        return first
    more = _played(lookahead, start, games, 1.5 * work, 1)
    return more._replace(
        option=np.r_[first.option, more.option], surprises=np.vstack([first.surprises, more.surprises])
    )


def _weight(belief: Floats, noise: Floats) -> Floats:
    """What to give a measurement against a belief, from the variance of each."""
    return belief / (belief + noise + 1e-12)


def refined(lookahead: Lookahead, start: Situations, work: float, unfamiliar: bool) -> tuple[Floats, Floats]:
    """The values of one decision's options, the likeliest first, and a 95% margin for each score."""
    forget_tables()
    values = lookahead.values(start).astype(float)
    games = _games(lookahead, start, values[:, SCORE], work)
    counts = np.bincount(games.option)[:, None]
    mean = np.array([games.surprises[games.option == option].mean(axis=0) for option in range(len(values))])
    noise = ((games.surprises - mean[games.option]) ** 2).sum(axis=0) / (counts.sum() - len(values)) / counts

    errors = np.full(values.shape, _OTHER_ERRORS)
    errors[:, SCORE] = _LOOKAHEAD_ERROR * _scale(values[:, SCORE] + mean[:, SCORE] / 2, unfamiliar)
    errors[:, EXCHANGES] *= 2 * values[:, EXCHANGES]
    half = errors**2 / 2  # of the look-ahead's error is taken to be common to the options, and half to be their own
    precision = 1 / (half + noise + 1e-12)
    common = np.average(mean, axis=0, weights=precision) * _weight(half.mean(axis=0), 1 / precision.sum(axis=0))
    values += common + _weight(half, noise) * (mean - common)

    doubt = (2 * half * (1 - games.ended * _weight(2 * half, noise)))[:, SCORE]
    doubt += (_PLAY_ERROR * _scale(values[:, SCORE], unfamiliar)) ** 2
    return values.clip(0, np.where(np.arange(COLUMNS) == EXCHANGES, np.inf, 1)), _LEAST_MARGIN + _Z_95 * np.sqrt(doubt)


def _scale(scores: Floats, unfamiliar: bool) -> Floats:
    scores = scores.clip(0.01, 0.99)
    return 2 * np.sqrt(scores * (1 - scores)) * (_UNFAMILIAR if unfamiliar else 1.0)
