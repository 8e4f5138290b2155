"""Ranking every legal starting build against a field of foes."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from risus_gym.base.phrases import count
from risus_gym.scenario.builds import Build, starting_builds
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.model import Scenario, fighters_of
from risus_gym.sheets.sheet import Cliche
from risus_gym.solver.play import Odds
from risus_lab.gm.balance.odds import opening_odds

CLAIMED_BEST = Build((4, 4, 2), (False,) * 3, 0)
_TIE = 1e-9


@dataclass(frozen=True)
class Entry:
    """A starting build, and how it does against the field."""

    build: Build
    odds: tuple[Odds, ...]  # against each foe

    @property
    def score(self) -> float:
        """The mean over the foes."""
        return fmean(odds.score for odds in self.odds)

    @property
    def exact(self) -> bool:
        """Whether every one of its fights was solved."""
        return not any(odds.interval for odds in self.odds)

    @property
    def interval(self) -> tuple[float, float]:
        """The mean of the foes' intervals, which errs on the wide side."""
        lows, highs = zip(*(odds.interval or (odds.score, odds.score) for odds in self.odds), strict=True)
        return fmean(lows), fmean(highs)

    @property
    def label(self) -> str:
        """The build in short, such as "4/[3] + 3 Lucky Shots"."""
        dice, double_pump, shots = self.build
        ratings = "/".join(f"[{d}]" if double else str(d) for d, double in zip(dice, double_pump, strict=True))
        return f"{ratings} + {count(shots, 'Lucky Shot')}" if shots else ratings

    def rank(self, among: list["Entry"]) -> int:
        """Return its place among these entries, from 1. Builds with the same score share a rank."""
        return 1 + sum(other.score > self.score + _TIE for other in among)


def rank_builds(
    field: Scenario, appropriate: int | None, max_states: int, progress: Callable[[float], None]
) -> list[Entry]:
    """Return every build, best first. Each takes the first fighter's place and gear, and meets each of its foes alone.

    Only a build's `appropriate` highest clichés are appropriate. Given None, all of them are. `progress` is
    called with each share of the work, out of 1, as it is done.
    """
    foes = [
        fighter.to_dict() | {"name": "Foe", "side": None, "wave": 1, "zone": None, "contributes": None, "leads": False}
        for fighter in fighters_of(field, 1).values()
    ]

    def odds(hero: dict[str, Any], foe: dict[str, Any]) -> Odds:
        return opening_odds({"rules": field.rules.to_dict(), "fighters": [hero, foe]}, max_states, brief=True)

    builds = starting_builds(field.rules.pumps)
    entries = []
    for build in builds:
        hero = _fighter(build, field.fighters[0], appropriate)
        entries.append(Entry(build, tuple(odds(hero, foe) for foe in foes)))
        progress(1 / len(builds))
    return sorted(entries, key=lambda entry: -round(entry.score, 9))


def _fighter(build: Build, like: Fighter, appropriate: int | None) -> dict[str, Any]:
    names = [f"Trade {letter}" for letter in "ABCDEFGHIJ"[: len(build.dice)]]
    cliches = tuple(
        Cliche(name, dice, double_pump=double)
        for name, dice, double in zip(names, build.dice, build.double_pump, strict=True)
    )
    gear = {key: value for key, value in like.to_dict().items() if key in ("weapons", "items", "all_out")}
    return gear | {
        "name": "Build",
        "cliches": cliches,
        "lucky_shots": build.lucky_shots,
        "inappropriate": [] if appropriate is None else names[appropriate:],
    }
