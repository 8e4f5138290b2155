"""How many dice a foe should have, or how many foes there should be."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from risus_gym.base.errors import TooLargeError
from risus_gym.game.agent import Agent
from risus_gym.game.fight import Fight
from risus_gym.scenario.model import Scenario, allows_all_out, by_the_book
from risus_gym.scenario.references import group_name
from risus_lab.gm.balance.aims import Aim, Candidate
from risus_lab.gm.balance.odds import MAX_STATES
from risus_lab.gm.balance.raters import Approach, rater_for
from risus_lab.gm.balance.sizes import Size, Vary, sizes_of

NEAREST = 3
_MOST_STUDIED = 6
_SHOWN = 0.001  # the least difference that the table shows


@dataclass(frozen=True)
class Question:
    """What is to be balanced, and for whom."""

    group: list[int]  # the places of the foes to change, among the scenario's fighters
    vary: Vary
    aim: Aim
    agents: tuple[Agent, Agent]  # who play the party and its foes
    max_states: int = MAX_STATES
    approach: Approach | None = None  # without one, the party is as the scenario has it


@dataclass(frozen=True)
class Balance:
    """The sizes of one foe or group that come nearest to an aim."""

    question: Question
    foe: str  # the name of the foe or the group that was varied
    nearest: list[Candidate]  # nearest first
    tried: list[Candidate]  # from the smallest up

    @property
    def easier_with_more(self) -> list[tuple[Candidate, Candidate]]:
        """Neighbouring sizes near the aim, of which the larger is certainly the easier to beat."""
        return [
            (fewer, more)
            for fewer, more in pairwise(self.tried)
            if fewer in self.nearest or more in self.nearest
            if _is_surely_easier(more, fewer)
        ]


def _is_surely_easier(one: Candidate, other: Candidate) -> bool:
    if one.tally and other.tally:
        return one.odds.win > other.odds.win + one.tally.margin + other.tally.margin
    return one.exact and other.exact and one.odds.win > other.odds.win + _SHOWN


def balance_both_ways(
    scenario: Scenario, question: Question, progress: Callable[[float], None]
) -> tuple[Balance, Balance | None]:
    """Return the balance under the scenario's rules, and the one with no all-out, or None if it has none anyway.

    `progress` is called with each share of the work, out of 1, as it is done.
    """
    if not allows_all_out(scenario):
        return _balance(scenario, question, progress), None

    def halved(share: float) -> None:
        progress(share / 2)

    calmly = question
    if question.approach:
        course, place = question.approach
        calmly = replace(question, approach=Approach(course.with_each_fight(by_the_book), place))
    return _balance(scenario, question, halved), _balance(by_the_book(scenario), calmly, halved)


def _within_the_dice_rule(sizes: list[Size]) -> list[Size]:
    """Leave out the sizes that are too large for a user's dice rule. The largest that is left tabulates it for all."""
    for most in range(len(sizes), 1, -1):
        with suppress(TooLargeError):
            Fight(sizes[most - 1].scenario)
            return sizes[:most]
    return sizes[:1]


def _balance(scenario: Scenario, question: Question, progress: Callable[[float], None]) -> Balance:
    """Take a glance at every size, since all-out can make a larger foe the easier one. Then study the nearest in full.

    A glance is a rough rating, by few games or a small solve. Each study may change which sizes are the nearest.
    """
    sizes = _within_the_dice_rule(sizes_of(scenario, question.group, question.vary))
    rate = rater_for(question.agents, question.aim, question.max_states, question.approach)
    tried = []
    for size in sizes:
        tried.append(rate(size, glance=True))
        progress(0.5 / len(sizes))
    studied = {i for i, candidate in enumerate(tried) if candidate.exact}

    def distance(i: int) -> tuple[tuple[int, float], int]:
        """Of sizes that miss by as much, such as sure wins, the nearest is the one that leans toward the aim."""
        is_too_easy = question.aim.ease(tried[i]) > 0
        return question.aim.miss(tried[i]), -i if is_too_easy else i

    def nearest(among: Iterable[int]) -> list[int]:
        return sorted(among, key=distance)[:NEAREST]

    for _ in range(_MOST_STUDIED):
        if rough := [i for i in nearest(range(len(tried))) if i not in studied]:
            tried[rough[0]] = rate(sizes[rough[0]], glance=False)
            studied.add(rough[0])
        progress(0.5 / _MOST_STUDIED)

    best = nearest(studied)
    first = question.group[0]
    name = group_name(scenario, first) if len(question.group) > 1 else scenario.names[first]
    return Balance(question, name, [tried[i] for i in best], tried)
