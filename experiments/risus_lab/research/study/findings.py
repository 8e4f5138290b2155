"""Solving the study's fights."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from statistics import fmean
from typing import NamedTuple

from risus_gym.scenario.rules import Rules
from risus_lab.research.study.duel import Habit, Outcome, SolvedDuel
from risus_lab.research.study.pairs import solved_pairs
from risus_lab.research.study.parties import PartyFight, party_fights
from risus_lab.research.study.scope import Ratings, Scope, Variant, duel, variants, written
from risus_lab.research.study.thumbs import ALWAYS, NEVER, THUMBS, TIP, Thumb, easiest_good

PERMISSIONS: dict[str, tuple[Habit, Habit]] = {
    "nobody": (NEVER, NEVER),
    "players only": (None, NEVER),
    "NPCs only": (NEVER, None),
    "both": (None, None),
    "every exchange": (ALWAYS, ALWAYS),
}
GROUPS = (
    "one cliché each",
    "starting character against NPC",
    "NPC against starting character",
    "two starting characters",
)

Costs = dict[Thumb, float]  # the score that each rule gives up against best play


class Pair(NamedTuple):
    """One cliché against another."""

    gain: float  # from going all-out at the first attack
    never: Outcome
    best: Outcome
    always: Outcome
    tip: Outcome  # against a foe who never goes all-out


class Trial(NamedTuple):
    """Every rule of thumb in one fight."""

    group: str
    fight: str
    costs: Costs


class Encounter(NamedTuple):
    """A starting character against one foe, or against several in a row."""

    starter: Ratings
    waves: tuple[Ratings, ...]
    outcomes: dict[str, Outcome]  # by who may go all-out


class Change(NamedTuple):
    """The smaller table of pairs, under one variant."""

    variant: Variant
    gains: dict[tuple[int, int], float]
    costs: Costs


@dataclass(frozen=True)
class Findings:
    """All that the study found under one set of rules."""

    rules: Rules
    scope: Scope
    pairs: dict[tuple[int, int], Pair]
    trials: list[Trial]
    encounters: list[Encounter]
    changes: list[Change]
    parties: list[PartyFight]

    @cached_property
    def group_costs(self) -> dict[str, Costs]:
        """What each rule of thumb gives up, by group of fights."""
        return {group: _mean([t.costs for t in self.trials if t.group == group]) for group in GROUPS}

    @cached_property
    def costs(self) -> Costs:
        """Each group of fights counts the same, so that the many lopsided pairs don't drown the rest."""
        return _mean(list(self.group_costs.values()))

    @cached_property
    def thumb(self) -> Thumb:
        """The rule of thumb that the study recommends."""
        return easiest_good(self.costs)

    @cached_property
    def players(self) -> dict[tuple[Ratings, ...], dict[str, float]]:
        """By foes and by who may go all-out, the mean chance that a starting character wins."""
        return {
            waves: {who: fmean(e.outcomes[who].win for e in self.encounters if e.waves == waves) for who in PERMISSIONS}
            for waves in dict.fromkeys(e.waves for e in self.encounters)
        }


def run_study(rules: Rules, scope: Scope) -> Findings:
    """Solve every fight in the scope, under these rules."""
    pairs = {}
    trials = []
    encounters = []

    def tried(group: str, mine: Ratings, theirs: Ratings, solved_duel: SolvedDuel | None = None) -> SolvedDuel:
        solved_duel = solved_duel or SolvedDuel(duel(rules, mine, theirs))
        trials.append(Trial(group, f"{written(mine)} against {written(theirs)}", _costs(solved_duel)))
        return solved_duel

    def meet(solved_duel: SolvedDuel, starter: Ratings, *waves: Ratings) -> None:
        outcomes = {who: solved_duel.outcome(*habits) for who, habits in PERMISSIONS.items()}
        encounters.append(Encounter(starter, waves, outcomes))

    for (mine, theirs), solved_duel in solved_pairs(rules, scope.top):
        tried(GROUPS[0], (mine,), (theirs,), solved_duel)
        ways = (NEVER, NEVER), (None, None), (ALWAYS, ALWAYS), (TIP, NEVER)
        pairs[mine, theirs] = Pair(solved_duel.opening_gain(), *(solved_duel.outcome(*habits) for habits in ways))
    for starter, foe in product(scope.starters, scope.foes):
        meet(tried(GROUPS[1], starter, (foe,)), starter, (foe,))
        tried(GROUPS[2], (foe,), starter)
    for starter, rival in product(scope.starters, repeat=2):
        solved_duel = tried(GROUPS[3], starter, rival)
        if rival == scope.starters[0]:
            meet(solved_duel, starter, rival)
    for starter, gauntlet in product(scope.starters, scope.gauntlets):
        waves = [(foe,) for foe in gauntlet]
        meet(SolvedDuel(duel(rules, starter, *waves)), starter, *waves)
    changes = [_change(variant, scope.variant_top) for variant in variants(rules)]
    return Findings(rules, scope, pairs, trials, encounters, changes, party_fights(rules, scope))


def _change(variant: Variant, top: int) -> Change:
    gains = {}
    costs = []
    for pairing, solved_duel in solved_pairs(variant.rules, top, variant.inappropriate):
        gains[pairing] = solved_duel.opening_gain()
        costs.append(_costs(solved_duel))
    return Change(variant, gains, _mean(costs))


def _costs(solved_duel: SolvedDuel) -> Costs:
    return {thumb: solved_duel.score() - solved_duel.score(thumb) for thumb in THUMBS}


def _mean(costs: list[Costs]) -> Costs:
    return {thumb: fmean(each[thumb] for each in costs) for thumb in THUMBS}
