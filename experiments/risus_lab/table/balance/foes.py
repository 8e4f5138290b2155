"""How many dice a foe should have."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from risus_gym.analysis.adviser import Adviser
from risus_gym.base.errors import at
from risus_gym.base.limits import MAX_DICE
from risus_gym.base.names import find
from risus_gym.game.fight import Fight
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter, marked
from risus_gym.scenario.model import Scenario
from risus_gym.solver.play import Odds
from risus_gym.solver.search import DEFAULT_BUDGET

MAX_STATES = 1_000_000  # lower than for advice, since several fights are solved
NEAREST = 3
_MOST_STUDIED = 6
_GLANCE_STATES, _GLANCE_BUDGET = 70_000, 100_000


class Candidate(NamedTuple):
    dice: int
    scenario: Scenario
    odds: Odds

    @property
    def exact(self) -> bool:
        return self.odds.interval is None


@dataclass(frozen=True)
class Balance:
    foe: int  # its place among the scenario's fighters
    target: float
    nearest: list[Candidate]  # nearest first
    tried: list[Candidate]  # every size in order; the estimates among them are rough, unless they came near

    @property
    def easier_with_more(self) -> list[tuple[Candidate, Candidate]]:
        """Neighbouring sizes near the target, of which the larger is certainly the easier to beat."""
        near = {candidate.dice for candidate in self.nearest}
        return [
            (fewer, more)
            for fewer, more in pairwise(self.tried)
            if {fewer.dice, more.dice} & near and fewer.exact and more.exact and more.odds.win > fewer.odds.win + 0.001
        ]


class _Judge:
    """Judges one size after another, and stops trying to solve those that must be too large."""

    def __init__(self, max_states: int, budget: int) -> None:
        self._max_states, self._budget, self._too_many = max_states, budget, MAX_DICE + 1

    def __call__(self, dice: int, scenario: Scenario) -> Candidate:
        fight = Fight(scenario)
        adviser = Adviser(fight, max_states=self._max_states if dice < self._too_many else 1, budget=self._budget)
        if not adviser.exact:
            self._too_many = min(dice, self._too_many)
        return Candidate(dice, scenario, adviser.judge.odds(fight.start))


def balance_foe(scenario: Scenario, target: float, foe: str | None = None, max_states: int = MAX_STATES) -> Balance:
    """The sizes of one foe at which the first side's win chance is nearest the target.

    Every size gets at least a glance, because all-out can make a larger foe the easier one.
    """
    place = _place_of(scenario, foe)
    glance, study = _Judge(min(_GLANCE_STATES, max_states), _GLANCE_BUDGET), _Judge(max_states, DEFAULT_BUDGET)
    tried = {dice: glance(dice, resized(scenario, place, dice)) for dice in range(1, MAX_DICE + 1)}
    settled = {dice for dice, candidate in tried.items() if candidate.exact}
    bias: dict[int, float] = {}  # a glance misjudges neighbouring sizes by much the same ratio of odds

    def miss(dice: int) -> tuple[float, int]:
        win = tried[dice].odds.win
        if bias and dice not in settled:
            ratio = _for_and_against(win) * bias[min(bias, key=lambda studied: abs(studied - dice))]
            win = ratio / (1 + ratio)
        return round(abs(win - target), 9), dice

    for _ in range(_MOST_STUDIED):
        if rough := [dice for dice in sorted(tried, key=miss)[:NEAREST] if dice not in settled]:
            dice, fight, glanced = tried[rough[0]]
            tried[dice] = study(dice, fight)
            bias[dice] = _for_and_against(tried[dice].odds.win) / _for_and_against(glanced.win)
            settled.add(dice)
    return Balance(place, target, [tried[dice] for dice in sorted(settled, key=miss)[:NEAREST]], list(tried.values()))


def resized(scenario: Scenario, place: int, dice: int) -> Scenario:
    """The fight with one fighter unhurt, its best usable cliché at so many dice, and no usable one above that."""
    fighter = scenario.fighters[place]
    cliches = list(fighter.sheet.cliches)
    usable = _usable(fighter)
    best = max(usable, key=lambda i: cliches[i].dice)
    for i in usable:
        cliches[i] = replace(cliches[i], dice=dice if i == best else min(dice, cliches[i].dice))
    data = scenario.to_dict()
    sheet = replace(fighter.sheet, cliches=tuple(cliches))
    data["fighters"][place] |= {"cliches": str(sheet), "dice": {}, "health": None}
    return parse(Scenario, data)


def _usable(fighter: Fighter) -> dict[int, int]:
    """The dice of each usable cliché, by its place on the sheet."""
    return {i: cliche.dice for i, cliche in enumerate(fighter.sheet.cliches) if i not in marked(fighter, "unusable")}


def _for_and_against(chance: float) -> float:
    """Odds, kept finite for a sample that was all wins or all losses."""
    return (chance + 0.002) / (1.002 - chance)


def _place_of(scenario: Scenario, foe: str | None) -> int:
    foes = [place for place, side in enumerate(scenario.sides) if side == 1]
    if foe is None:
        return max(foes, key=lambda place: max(_usable(scenario.fighters[place]).values()))
    with at("--resize"):
        return foes[find(foe, [scenario.names[place] for place in foes], "foe")]
