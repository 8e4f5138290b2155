"""Temperaments: what an NPC wants besides winning, laid over the values of its choices."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from risus_gym.base.records import Floats
from risus_gym.encoding.decisions import Decisions, situations_of
from risus_gym.game.judged import Judged
from risus_gym.game.levels import Noisy, exact_scores
from risus_gym.game.sense import Prospects, prospects_from, thrift, unless_needless
from risus_gym.solver.graph import MAX_STATES
from risus_gym.tactics.drastic import drastic_choices


class Temperament(NamedTuple):
    """The weights of what an NPC wants besides winning."""

    haste: float = 0.0  # a win that takes n times as long is worth n to this power times less
    caution: float = 0.0  # what keeping all of its side's dice or health is worth, where a win is worth 1
    malice: float = 0.0  # what taking out every foe is worth, besides any win


TEMPERAMENTS = {
    "reckless": Temperament(haste=0.8),
    "cowardly": Temperament(caution=1.5),
    "vicious": Temperament(malice=4.0),
}


def blend(names: Iterable[str]) -> Temperament:
    """Return the temperament that has all of the named ones at once."""
    return Temperament(*map(sum, zip(Temperament(), *(TEMPERAMENTS[name] for name in names), strict=True)))


def preferences(prospects: Prospects, temperament: Temperament) -> Floats:
    """How much each choice is wanted, on the scale of a score."""
    score, length, kept, felled = prospects
    is_open = np.isfinite(score)
    delay = np.where(is_open, length - length.min(axis=-1, keepdims=True, initial=np.inf, where=is_open), 0)
    wanted = score * np.exp(-temperament.haste * delay) + temperament.caution * kept + temperament.malice * felled
    # Dividing keeps a level's noise about as large, beside the differences between choices, as it is without them.
    return np.where(is_open, wanted / (1 + temperament.caution + temperament.malice), -np.inf)


class Tempered(Noisy):
    """A difficulty level with a temperament. The score is the solver's where it can be; the rest is the judge's."""

    def __init__(self, temperament: Temperament, temperature: float, max_states: int = MAX_STATES) -> None:
        super().__init__(temperature, max_states)
        self.temperament = temperament

    def weighed(self, batch: Decisions) -> tuple[Floats, Floats]:
        """Return how much each choice is wanted and how thrifty it is, by row and choice."""
        values, prices = Judged().look(batch)
        prospects = prospects_from(values, batch.states["side"])
        for rows, best in self.solved.groups(batch):
            if best is not None:
                prospects.score[rows] = exact_scores(best, best.graph.nodes(batch.states[rows]))
        drastic = drastic_choices(situations_of(batch))
        sensible = prospects._replace(score=unless_needless(prospects.score, drastic))
        return preferences(sensible, self.temperament) - prices, thrift(prospects)
