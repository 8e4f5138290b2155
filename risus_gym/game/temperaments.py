"""Temperaments: what an NPC wants besides winning, laid over the values of its choices."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.encoding.decisions import Decisions
from risus_gym.game.judged import Judged
from risus_gym.game.levels import Noisy, softmax
from risus_gym.jit.records import Floats
from risus_gym.judge.values import EXCHANGES, FALLEN, LEFT
from risus_gym.solver.graph import MAX_STATES


class Temperament(NamedTuple):
    haste: float = 0.0  # a win that takes n times as long is worth n to this power times less
    caution: float = 0.0  # what keeping all of its side's dice or health is worth, where a win is worth 1
    malice: float = 0.0  # what taking out every foe is worth, besides any win


TEMPERAMENTS = {
    "reckless": Temperament(haste=0.8),
    "cowardly": Temperament(caution=1.5),
    "vicious": Temperament(malice=4.0),
}


class Prospects(NamedTuple):
    """What each choice is expected to lead to, for the side that chooses. The last axis is the choices'."""

    score: Floats  # minus infinity if the choice is not open
    length: Floats  # the logarithm of 1 more than the exchanges to come
    kept: Floats  # the share of its dice or health that the side has at the end
    felled: Floats  # the share of its foes who are out at the end


def blend(names: Iterable[str]) -> Temperament:
    """All of these temperaments at once."""
    return Temperament(*map(sum, zip(Temperament(), *(TEMPERAMENTS[name] for name in names), strict=True)))


def preferences(prospects: Prospects, temperament: Temperament) -> Floats:
    """How much each choice is wanted, on the scale of a score."""
    score, length, kept, felled = prospects
    is_open = np.isfinite(score)
    delay = np.where(is_open, length - length.min(axis=-1, keepdims=True, initial=np.inf, where=is_open), 0)
    wanted = score * np.exp(-temperament.haste * delay) + temperament.caution * kept + temperament.malice * felled
    # Dividing keeps a level's noise about as large, beside the differences between choices, as it is without them.
    return np.where(is_open, wanted / (1 + temperament.caution + temperament.malice), -np.inf)


def prospects_from(values: NDArray[np.float32], scores: Floats, sides: NDArray[np.int16]) -> Prospects:
    """From the judge's values, by row, choice and column, and a score for each choice."""
    rows = np.arange(len(values))
    scores = np.where(np.isnan(values[:, :, EXCHANGES]), -np.inf, scores)  # the judge would never make that choice
    others = np.log1p(values[:, :, EXCHANGES]), values[rows, :, LEFT + sides], values[rows, :, FALLEN + 1 - sides]
    return Prospects(scores, *(np.nan_to_num(each).astype(float) for each in others))


class Tempered(Noisy):
    """A difficulty level with a temperament. The score is the solver's where it can be; the rest is the judge's."""

    def __init__(self, temperament: Temperament, temperature: float, max_states: int = MAX_STATES) -> None:
        super().__init__(temperature, max_states)
        self.temperament = temperament

    def preferences(self, batch: Decisions) -> Floats:
        """By row and choice. A choice that it would never make has minus infinity."""
        prospects = prospects_from(Judged().values(batch), self.scores(batch), batch.states["side"])
        return preferences(prospects, self.temperament)

    def _chances(self, batch: Decisions) -> Floats:
        return softmax(self.preferences(batch), self._temperature)
