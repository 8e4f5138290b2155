"""Taking many parties through a course, one stage at a time.

After each fight the parties that won are copied until there are as many as before. So a late encounter is known as well
as the first, and each of its games stands for a smaller share of those that set out.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from typing import NamedTuple, Self

import numpy as np

from risus_gym.base.errors import RisusError
from risus_gym.base.records import Bools, Floats, Ints, RecordArray
from risus_gym.forecasts.checks import make_check
from risus_gym.forecasts.parties import entering, leave_fight, setting_out, stand, take_rest
from risus_gym.forecasts.plans import characters_of
from risus_gym.forecasts.sampling import Fought, as_played, play_fight
from risus_gym.game.fight import Fight
from risus_gym.game.games import Agents, Plan
from risus_gym.rules.records import WIN
from risus_gym.scenario.course import Course, Stage
from risus_gym.scenario.model import fighters_of

_FIGHTS, _CHECKS, _COPIES = range(3)  # each has dice of its own, so that an added check changes no fight's luck


@dataclass
class Journeys:
    """How far some games have got. Each array has a row for each game."""

    shares: Floats  # of all the games that set out, which it stands for
    parties: RecordArray
    fell: Bools  # by each of `characters_in` the course, in any fight so far
    all_fell: Bools  # in one fight
    exchanges: Ints
    results: Ints  # of the last fight
    undecided: Bools  # likewise
    called_off: Bools

    def __len__(self) -> int:
        return len(self.shares)

    def take(self, rows: Ints) -> Self:
        """Return copies of some of the games."""
        return type(self)(*(getattr(self, field.name).take(rows, axis=0) for field in fields(self)))

    def resized(self, rows: Ints) -> Self:
        """Return some of the games, which then stand for as much as all of these did."""
        return replace(self.take(rows), shares=np.full(len(rows), self.shares.sum() / len(rows)))


class Met(NamedTuple):
    """One stage, in the games that reached it."""

    stage: Stage
    arriving: RecordArray  # the parties
    leaving: Journeys  # before any rest
    passed: Floats | None = None  # the share of each party that passed the check, if there is one
    fought: Fought | None = None
    plan: Plan | None = None


def characters_in(course: Course) -> list[str]:
    """Return the name of everyone who counts toward "someone falls" in some fight."""
    names = []
    for fight in course.fights:
        names += [name for name, counts in zip(fighters_of(fight, 0), characters_of(fight), strict=True) if counts]
    return list(dict.fromkeys(names))


def travel(
    course: Course,
    agents: Agents,
    parties: RecordArray,
    seed: int,
    advance: Callable[[float], None],
) -> Iterator[Met]:
    """Yield each stage that some game reaches. `advance` is told of each share of a fight's games as it is done."""
    games = len(parties)
    characters = characters_in(course)
    going = Journeys(
        shares=np.full(games, 1 / games),
        parties=parties.copy(),
        fell=np.zeros((games, len(characters)), bool),
        all_fell=np.zeros(games, bool),
        exchanges=np.zeros(games, np.int64),
        results=np.full(games, WIN),
        undecided=np.zeros(games, bool),
        called_off=np.zeros(games, bool),
    )
    fights = 0
    for place, stage in enumerate(course.stages):
        met = Met(stage, arriving=going.parties.copy(), leaving=going)  # a check changes those that leave
        if stage.check:
            rng = np.random.default_rng([seed, place, _CHECKS])
            passed = make_check(going.parties, course.party[: stage.joined], stage.check, course.rules, rng)
            met = met._replace(passed=passed)
        if stage.fight:
            fight = Fight(as_played(stage.fight, agents))
            rng = np.random.default_rng([seed, fights, _FIGHTS])
            fought, plan = play_fight(fight, entering(going.parties, stage, fight), agents, rng, advance)
            met = _after_fight(met._replace(plan=plan), course, fight, fought, characters)
            fights += 1
        yield met

        winners = np.flatnonzero(met.leaving.results == WIN)
        if not len(winners) or stage is course.stages[-1]:
            return
        going = met.leaving.take(winners)
        if len(going) < games:
            shuffled = np.random.default_rng([seed, fights, _COPIES]).permutation(len(going))
            going = going.resized(np.resize(shuffled, games))
        take_rest(going.parties, course, stage)


def _after_fight(met: Met, course: Course, fight: Fight, fought: Fought, characters: list[str]) -> Met:
    played = np.arange(len(fought.results))  # all of the games, unless the fight was too long to play so many
    going = met.leaving.resized(played)
    leave_fight(going.parties, course, met.stage, fight, fought.leaving)

    is_character = characters_of(fight.scenario)
    for row, name in enumerate(fighters_of(fight.scenario, 0)):
        if is_character[row]:
            going.fell[:, characters.index(name)] |= fought.fell[:, row]
    sitting_out = [member for member in range(met.stage.joined) if member not in met.stage.members]
    is_anyone_left = (stand(fought.leaving) & is_character).any(axis=1) | stand(going.parties[:, sitting_out]).any(
        axis=1
    )
    going.all_fell |= fought.fell.any(axis=1) & ~is_anyone_left
    going.exchanges += fought.exchanges
    going.results = fought.results
    going.undecided = fought.undecided
    going.called_off |= fought.called_off
    return met._replace(arriving=met.arriving[played], leaving=going, fought=fought)


def arriving_at(course: Course, place: int, agents: Agents, games: int) -> RecordArray:
    """Return the parties that reach the fight of a stage, after any check of its own.

    Raises `RisusError` if none does.
    """
    before = (*course.stages[:place], replace(course.stages[place], fight=None))
    for met in travel(replace(course, stages=before), agents, setting_out(course, games), 0, lambda _: None):
        if met.stage is before[-1]:
            return met.leaving.parties
    raise RisusError(f'No party gets past "{met.stage.name}", so make that easier first.')
