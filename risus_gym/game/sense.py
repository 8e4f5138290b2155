"""Choosing with a table's sense, given what each choice is expected to lead to. `base/sense.py` states it.

In every array here the last axis is that of the choices, and a score of minus infinity marks one that is not open.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Bools, Floats, Ints
from risus_gym.base.sense import EQUAL_THRIFT, NEAR_ENOUGH, is_needless, thrift
from risus_gym.judge.values import EXCHANGES, FALLEN, LEFT, SCORE


class Prospects(NamedTuple):
    """What each choice is expected to lead to, for the side that chooses."""

    score: Floats
    length: Floats  # the logarithm of 1 more than the exchanges to come
    kept: Floats  # at the end: the share of its dice or health that is left, times the share of its fighters who stand
    felled: Floats  # the share of its foes who are out at the end


class Temperament(NamedTuple):
    """The weights of what an NPC wants besides winning."""

    haste: float = 0.0  # a win that takes n times as long is worth n to this power times less
    caution: float = 0.0  # what keeping all of its side's dice or health is worth, where a win is worth 1
    malice: float = 0.0  # what taking out every foe is worth, besides any win


def prospects_from(values: NDArray[np.float32] | Floats, sides: Ints) -> Prospects:
    """From the judge's values, by decision, choice and column, and the side that makes each decision."""
    rows = np.arange(len(values))
    score = np.where(sides[:, None] == 0, values[:, :, SCORE], 1 - values[:, :, SCORE])
    length = np.log1p(values[:, :, EXCHANGES])
    kept = values[rows, :, LEFT + sides] * (1 - values[rows, :, FALLEN + sides])
    felled = values[rows, :, FALLEN + 1 - sides]
    others = (np.nan_to_num(each).astype(float) for each in (length, kept, felled))
    return Prospects(np.nan_to_num(score.astype(float), nan=-np.inf), *others)


def unless_needless(scores: Floats, drastic: Bools) -> Floats:
    """The scores, with any drastic choice closed that does not gain enough over the best of the others."""
    best_mild = np.where(drastic, -np.inf, scores).max(axis=-1, keepdims=True)
    return np.where(drastic & is_needless(scores, best_mild), -np.inf, scores)


def _preferences(prospects: Prospects, temperament: Temperament) -> Floats:
    """How much each choice is wanted, on the scale of a score."""
    score, length, kept, felled = prospects
    is_open = np.isfinite(score)
    delay = np.where(is_open, length - length.min(axis=-1, keepdims=True, initial=np.inf, where=is_open), 0)
    wanted = score * np.exp(-temperament.haste * delay) + temperament.caution * kept + temperament.malice * felled
    # Dividing keeps a level's noise about as large, beside the differences between choices, as it is without them.
    return np.where(is_open, wanted / (1 + temperament.caution + temperament.malice), -np.inf)


def weighed(
    prospects: Prospects, drastic: Bools, prices: Floats, temperament: Temperament | None = None
) -> tuple[Floats, Floats]:
    """Return how much each choice is wanted, on the scale of a score, and its `thrift`.

    `prices` are the score that is taken off each choice for stalling.
    """
    wanted = unless_needless(prospects.score, drastic)
    if temperament:
        wanted = _preferences(prospects._replace(score=wanted), temperament)
    return wanted - prices, thrift(prospects.score.clip(0), prospects.kept, prospects.length)


def favourite(wanted: Floats, thrifty: Floats, near_enough: float = NEAR_ENOUGH) -> Ints:
    """Of the choices that are wanted nearly as much as any, the thriftiest. The first of equals wins."""
    candidates = np.where(wanted >= wanted.max(axis=-1, keepdims=True) - near_enough, thrifty, -np.inf)
    most = candidates.max(axis=-1, keepdims=True)
    return np.asarray((candidates >= most * (1 - EQUAL_THRIFT)).argmax(axis=-1))


def softmax(values: Floats, temperature: float) -> Floats:
    """Return chances that fall e times for each `temperature` of value that a choice gives up."""
    weights = np.exp((values - values.max(axis=-1, keepdims=True)) / temperature)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def chances_of(wanted: Floats, thrifty: Floats, temperature: float) -> Floats:
    """The chance of each choice, for a player who errs as far as `temperature`, or at 0 not at all.

    Whenever the player gets near enough to the best, it takes the favourite.
    """
    is_mistake = wanted < wanted.max(axis=-1, keepdims=True) - NEAR_ENOUGH
    mistakes = softmax(wanted, temperature) * is_mistake if temperature else np.zeros(wanted.shape)
    is_favourite = np.arange(wanted.shape[-1]) == favourite(wanted, thrifty)[..., None]
    return np.asarray(mistakes + is_favourite * (1 - mistakes.sum(axis=-1, keepdims=True)))


def drawn_by(chances: Floats, rng: np.random.Generator) -> Ints:
    """One choice for each row of chances."""
    running = chances.cumsum(axis=1)
    return np.asarray((running > rng.random((len(chances), 1)) * running[:, -1:]).argmax(axis=1))
