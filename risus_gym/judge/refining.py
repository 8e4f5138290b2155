"""From the look-ahead's values to an estimate with a range, by playing the fight out.

The look-ahead is smooth but may be biased. Playouts have no such bias, but are noisy, and there is time for few.
So their verdict counts in proportion to how sure it is.
"""

from dataclasses import replace

import numpy as np

from risus_gym.jit.records import Floats
from risus_gym.judge.lookahead import Lookahead, forget_tables
from risus_gym.judge.rounds import games_from
from risus_gym.judge.values import COLUMNS, EXCHANGES, SCORE
from risus_gym.rules.records import Situations

# Standard errors of score in an even fight, which shrink as the odds lengthen. docs/judge.md says how they were set.
_LOOKAHEAD_ERROR, _PARTY_LOOKAHEAD_ERROR = 0.04, 0.055  # of one look ahead
_PLAY_ERROR, _PARTY_PLAY_ERROR = 0.009, 0.015  # of the judge playing both sides, against best play
_UNFAMILIAR = 4.0  # so many times as large, whatever the odds, in a fight unlike those that it learned from
_OTHER_ERRORS = 0.1  # of one look ahead in the other columns, which training weighs less
_LEAST_MARGIN = 0.003
Z_95 = 1.96

_FIRST_LOOK = 0.03  # the part of the work that goes into looking further ahead from the options themselves


def _weight(belief: Floats, noise: Floats) -> Floats:
    """What to give a measurement against a belief, from the variance of each."""
    return belief / (belief + noise + 1e-12)


def refined(lookahead: Lookahead, start: Situations, side: int, work: float, unfamiliar: bool) -> tuple[Floats, Floats]:
    """The values of a side's options, and a 95% margin for each score."""
    forget_tables()
    values = replace(lookahead, budget=_FIRST_LOOK * work / len(start.which)).values(start).astype(float)
    games = games_from(lookahead, start, values[:, SCORE], side, work)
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
