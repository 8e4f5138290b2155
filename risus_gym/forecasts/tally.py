"""What many games of a scenario or an adventure add up to, for the side listed first."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from risus_gym.base.intervals import Z_95
from risus_gym.base.records import Bools, Floats, Ints, RecordArray
from risus_gym.forecasts.journeys import Met, characters_in
from risus_gym.forecasts.parties import amounts, setting_out, stand, strength
from risus_gym.forecasts.sampling import Fought
from risus_gym.game.games import Plan
from risus_gym.rules.records import BOTH_FALL, WIN
from risus_gym.scenario.course import Course
from risus_gym.scenario.fighter import unhurt
from risus_gym.scenario.model import fighters_of


class Spread(NamedTuple):
    """A figure that varies from game to game. It lies from `low` to `high` at least 8 times in 10."""

    low: int  # the 10th percentile
    usual: int  # the median
    high: int  # the 90th percentile


@dataclass(frozen=True)
class FightTally:
    """One fight of an adventure. All but `reached` are over the games that reach it, and None if none does.

    It counts as the fight's own forecast does: with any allies and brevet dice, and without unusable clichés.
    """

    reached: float  # the share of all games that get so far
    win: float | None = None  # the chance to win it
    lost: float | None = None  # dice or health, in this fight
    someone_falls: float | None = None  # the chance that a character who stood at its start is out at its end
    standing: float | None = None  # how many of the party stand at its start
    strength: Spread | None = None  # the `Spread` of the dice or health that they have then
    plan: Plan | None = None  # the party's `Plan`, if it is `typical`


@dataclass(frozen=True)
class EncounterTally:
    """One encounter of any kind. It counts the party's own whole sheets, over the games that reach it."""

    name: str  # its own, or else that of its foes or its check
    reached: float  # the share of all games that get so far
    ends_here: float = 0.0  # the share of all games in which the party is beaten here
    standing: float | None = None  # how many of the party stand on arrival
    strength: Spread | None = None  # the `Spread` of the dice or health that they have then
    passed: float | None = None  # the share of the characters who pass its check
    win: float | None = None  # the chance to win its fight
    someone_falls: float | None = None  # the chance that a character falls in it
    lost: float | None = None  # the dice or health that it costs


@dataclass(frozen=True)
class Tally:
    """How a fight, or a whole adventure, went over many games."""

    win: float  # the chance to win every fight
    draw: float  # the chance that both sides fall
    loss: float  # the chance to lose
    margin: float  # each chance of the whole adventure is within this of the truth, at least 19 times in 20
    games: int  # how many were played
    exchanges: float  # the mean length
    length: Spread  # the `Spread` of the number of exchanges
    lost: float  # dice or health, by the end, net of what rests gave back
    whole: int  # the dice or health of the party when it is unhurt, or for a lone fight as it starts
    left: Spread | None  # the `Spread` of the dice or health of those who stand after a win, if any
    falls: dict[str, float]  # by name: each character's chance to fall in some fight
    someone_falls: float  # the chance that any character does
    all_fall: float  # the chance that all do, in one fight
    fights: tuple[FightTally, ...]  # a `FightTally` for each fight
    encounters: tuple[EncounterTally, ...]  # an `EncounterTally` for each encounter, fight or not
    undecided: float  # the share of games whose last fight ended with both sides standing
    called_off: float  # the share of games in which fruitless attacks went on until the aggressor was given the loss

    @property
    def fallen(self) -> float:
        """How many characters fall, on average."""
        return sum(self.falls.values())


class _Endings(NamedTuple):
    """Games that have ended, a row for each. Most of the fields are those of `Journeys`."""

    shares: Floats
    fell: Bools
    all_fell: Bools
    exchanges: Ints
    results: Ints
    undecided: Bools
    called_off: Bools
    lost: Ints
    left: Ints


def tally_of(course: Course, stages_met: Iterable[Met]) -> Tally:
    """Return the figures of the games of a course."""
    whole = int(strength(_when_unhurt(course), course.rules)[0])
    encounters, fights, ended, games, stood = [], [], [], [], set()
    for met in stages_met:
        encounters.append(_encounter(course, met))
        ended.append(_endings(course, met))
        games.append(len(met.leaving))
        if met.fought and met.stage.fight:
            fights.append(_fight(course, met, met.fought))
            ever_stands = np.asarray(stand(met.fought.arriving).any(axis=0))
            stood |= set(compress(fighters_of(met.stage.fight, 0), ever_stands))
    if _is_one_fight(course) and fights[0].strength:  # it is then counted as `_endings` counts what is left
        whole = fights[0].strength.usual
    encounters += [EncounterTally(stage.name, reached=0.0) for stage in course.stages[len(encounters) :]]
    fights += [FightTally(reached=0.0) for _ in course.fights[len(fights) :]]

    ends = _Endings(*map(np.concatenate, zip(*ended, strict=True)))
    weights = ends.shares / ends.shares.max()  # equal ones are then exactly 1, and add no rounding

    def mean(figures: ArrayLike) -> float:
        return float(np.average(np.asarray(figures), weights=weights))

    is_won = ends.results == WIN
    is_drawn = (ends.results == BOTH_FALL) & (len(course.stages) == 1)  # an adventure is lost by anything but a win
    return Tally(
        win=mean(is_won),
        draw=mean(is_drawn),
        loss=mean(~is_won & ~is_drawn),
        margin=Z_95 * 0.5 / math.sqrt(min(games)),  # for an even chance, which is the hardest to pin down
        games=min(games),
        exchanges=mean(ends.exchanges),
        length=_spread(ends.exchanges, weights),
        lost=mean(ends.lost),
        whole=whole,
        left=_spread(ends.left[is_won]) if is_won.any() else None,
        falls={name: mean(ends.fell[:, i]) for i, name in enumerate(characters_in(course)) if name in stood},
        someone_falls=mean(ends.fell.any(axis=1)),
        all_fall=mean(ends.all_fell),
        fights=tuple(fights),
        encounters=tuple(encounters),
        undecided=mean(ends.undecided),
        called_off=mean(ends.called_off),
    )


def _is_one_fight(course: Course) -> bool:
    return len(course.stages) == len(course.fights) == 1 and course.stages[0].check is None


def _when_unhurt(course: Course) -> RecordArray:
    return setting_out(replace(course, party=tuple(map(unhurt, course.party))), 1)


def _endings(course: Course, met: Met) -> _Endings:
    """What is lost and left in a lone fight is counted as in advice. Otherwise, against the unhurt sheets."""
    games = met.leaving
    if met.fought and _is_one_fight(course):
        before, after = met.fought.arriving, met.fought.leaving
    else:
        before, after = _when_unhurt(course)[:, : met.stage.joined], games.parties[:, : met.stage.joined]
    lost = (amounts(before, course.rules) - amounts(after, course.rules)).sum(axis=1)
    left = strength(after, course.rules)
    every = games.shares, games.fell, games.all_fell, games.exchanges, games.results, games.undecided, games.called_off
    has_ended = (games.results != WIN) | (met.stage is course.stages[-1])
    return _Endings(*(figures[has_ended] for figures in (*every, lost, left)))


def _encounter(course: Course, met: Met) -> EncounterTally:
    arriving = met.arriving[:, : met.stage.joined]
    leaving = met.leaving.parties[:, : met.stage.joined]
    is_won = met.leaving.results == WIN
    return EncounterTally(
        name=met.stage.name,
        reached=_reached(met),
        ends_here=_reached(met) * float((~is_won).mean()),
        standing=float(stand(arriving).sum(axis=1).mean()),
        strength=_spread(strength(arriving, course.rules)),
        passed=None if met.passed is None else float(met.passed.mean()),
        win=float(is_won.mean()) if met.fought else None,
        someone_falls=float(met.fought.fell.any(axis=1).mean()) if met.fought else None,
        lost=float((amounts(arriving, course.rules) - amounts(leaving, course.rules)).sum(axis=1).mean()),
    )


def _fight(course: Course, met: Met, fought: Fought) -> FightTally:
    arriving, leaving = fought.arriving, fought.leaving
    return FightTally(
        reached=_reached(met),
        win=float((fought.results == WIN).mean()),
        lost=float((amounts(arriving, course.rules) - amounts(leaving, course.rules)).sum(axis=1).mean()),
        someone_falls=float(fought.fell.any(axis=1).mean()),
        standing=float(stand(arriving).sum(axis=1).mean()),
        strength=_spread(strength(arriving, course.rules)),
        plan=met.plan,
    )


def _reached(met: Met) -> float:
    return round(float(met.leaving.shares.sum()), 12)


def _spread(figures: Ints, weights: Floats | None = None) -> Spread:
    return Spread(*np.quantile(figures, [0.1, 0.5, 0.9], method="inverted_cdf", weights=weights).astype(int).tolist())
