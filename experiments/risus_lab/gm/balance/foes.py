"""How many dice a foe should have, or how many foes there should be."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from risus_gym.scenario.model import Scenario
from risus_gym.scenario.references import group_name
from risus_gym.solver.play import Odds
from risus_lab.gm.balance.odds import MAX_STATES, opening_odds
from risus_lab.gm.balance.sizes import Size, Vary, foes_to_resize, sizes_of

NEAREST = 3
_MOST_STUDIED = 6
_GLANCE_STATES = 70_000


class Candidate(NamedTuple):
    """One size of the foe, and the party's odds against it."""

    size: Size
    odds: Odds

    @property
    def exact(self) -> bool:
        """Whether the fight was solved."""
        return self.odds.interval is None


@dataclass(frozen=True)
class Balance:
    """The sizes of one foe or group that come nearest to a wanted chance to win."""

    foe: str  # the name of the foe or the group that was varied
    place: int  # of its first member, among the scenario's fighters
    vary: Vary
    target: float
    nearest: list[Candidate]  # nearest first
    tried: list[Candidate]  # every size in order; the estimates among them are brief, unless they came near

    @property
    def easier_with_more(self) -> list[tuple[Candidate, Candidate]]:
        """Neighbouring sizes near the target, of which the larger is certainly the easier to beat."""
        return [
            (fewer, more)
            for fewer, more in pairwise(self.tried)
            if fewer in self.nearest or more in self.nearest
            if fewer.exact and more.exact and more.odds.win > fewer.odds.win + 0.001
        ]


class _Sizer:
    """Finds the odds of one size after another, and stops trying to solve those that must be too large."""

    def __init__(self, sizes: list[Size], max_states: int, brief: bool) -> None:
        self._sizes = sizes
        self._max_states = max_states
        self._brief = brief
        self._too_large = len(sizes)  # the first size that was

    def __call__(self, i: int) -> Candidate:
        size = self._sizes[i]
        odds = opening_odds(size.scenario, self._max_states if i < self._too_large else 1, self._brief)
        if odds.interval:
            self._too_large = min(i, self._too_large)
        return Candidate(size, odds)


def balance_foe(
    scenario: Scenario, target: float, foe: str | None = None, max_states: int = MAX_STATES, vary: Vary = "dice"
) -> Balance:
    """Find the sizes of a foe at which the first side's chance to win is nearest the target.

    `foe` names a fighter or a group, and by default is the highest rated. `vary` says whether its dice change, or its
    number. Every size gets at least a glance, because all-out can make a larger foe the easier one.
    """
    group = foes_to_resize(scenario, foe)
    sizes = sizes_of(scenario, group, vary)
    glance = _Sizer(sizes, min(_GLANCE_STATES, max_states), brief=True)
    study = _Sizer(sizes, max_states, brief=False)
    tried = [glance(i) for i in range(len(sizes))]
    settled = {i for i, candidate in enumerate(tried) if candidate.exact}

    def miss(i: int) -> tuple[float, int]:
        return round(abs(tried[i].odds.win - target), 9), i

    for _ in range(_MOST_STUDIED):
        if rough := [i for i in sorted(range(len(sizes)), key=miss)[:NEAREST] if i not in settled]:
            tried[rough[0]] = study(rough[0])
            settled.add(rough[0])
    name = group_name(scenario, group[0]) if group[1:] else scenario.names[group[0]]
    return Balance(name, group[0], vary, target, [tried[i] for i in sorted(settled, key=miss)[:NEAREST]], tried)
