"""Temperaments: what an NPC wants besides winning, laid over the values of its choices.

To a `reckless` NPC, a win that takes twice as long is worth 43% less. To a `cowardly` one, keeping all its dice or
health is worth one and a half wins, and what the fallen have left does not count. To a `vicious` one, felling every foe
is worth four wins, even if it falls too.

The chance of winning comes from the solver, or from the judge in a fight that is too large. The rest is what the judge
expects at the end of the fight, so a temperament works under any rules.
"""

from collections.abc import Iterable

from risus_gym.base.records import Floats
from risus_gym.encoding.decisions import Decisions, situations_of
from risus_gym.game.judged import Judged
from risus_gym.game.levels import Noisy, exact_scores
from risus_gym.game.sense import Temperament, prospects_from, weighed
from risus_gym.solver.graph import MAX_STATES
from risus_gym.tactics.drastic import drastic_choices

TEMPERAMENTS = {
    "reckless": Temperament(haste=0.8),
    "cowardly": Temperament(caution=1.5),
    "vicious": Temperament(malice=4.0),
}


def blend(names: Iterable[str]) -> Temperament:
    """Return the temperament that has all of the named ones at once."""
    return Temperament(*map(sum, zip(Temperament(), *(TEMPERAMENTS[name] for name in names), strict=True)))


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
        return weighed(prospects, drastic_choices(situations_of(batch)), prices, self.temperament)
