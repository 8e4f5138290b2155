"""Running a tournament and summing it up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np

from risus_agents.grading.parts import shared_out
from risus_agents.grading.regret import BOTH_SEATS, POINTS
from risus_gym.base.errors import TooLargeError
from risus_gym.base.intervals import Z_95
from risus_lab.research.bench.contest import Contest, Entry, one_fight, one_pair
from risus_lab.research.bench.mistakes import MOST_MISTAKES, Mistake
from risus_lab.research.workers import Workers

FORMAT, VERSION = "risus-gym-bench", 1
_ELO = 400 / math.log(10)


@dataclass(frozen=True)
class Figure:
    """A figure in points. `margin` is half its 95% interval, or None if it is exact."""

    value: float
    margin: float | None = None


@dataclass(frozen=True)
class Standing:
    """One agent's row of the leaderboard."""

    name: str
    method: str
    rating: float
    regret: Figure | None
    parts: dict[str, float] | None  # that regret, by kind of choice
    exploitability: float | None
    worst: dict[str, tuple[int, float]]  # by measure: the fight's number, and the points given up in it
    against: dict[str, Figure]
    mistakes: list[Mistake]


@dataclass(frozen=True)
class Results:
    """A tournament's leaderboard and cross-table."""

    title: str
    fights: int
    standings: list[Standing]  # best first
    warnings: list[str]
    seat: int | None = None  # if the agents played from just one, and so did not meet
    is_estimated: bool = False  # whether the regrets are against the judge, since the fight cannot be solved

    def to_dict(self) -> dict[str, Any]:
        """Return what `risus bench --json` prints."""
        agents = [
            {
                "name": each.name,
                "method": each.method,
                "rating": each.rating,
                "regret": each.regret and each.regret.value,
                "regret_margin": each.regret and each.regret.margin,
                "parts": each.parts,
                "exploitability": each.exploitability,
                "worst": {measure: {"fight": n, "points": points} for measure, (n, points) in each.worst.items()},
                "against": {
                    name: {"score": f.value, "exact": f.margin is None, "margin": f.margin}
                    for name, f in each.against.items()
                },
                "mistakes": [{"fight": m.fight, "points": m.points, "text": m.text} for m in each.mistakes],
            }
            for each in self.standings
        ]
        terms = {"suite": self.title, "fights": self.fights, "seat": self.seat, "estimated": self.is_estimated}
        return {"format": FORMAT, "version": VERSION, **terms, "agents": agents}


def on_fights(title: str, entry: Entry, scenarios: list[dict[str, Any]], workers: Workers) -> Results:
    """Run a tournament on these fights. Raises `TooLargeError` if there are several and none can be solved.

    Of several fights, those too large to solve are left out, since one would leave every agent without a regret.
    """
    jobs = [(entry, number, scenario, len(scenarios) > 1) for number, scenario in enumerate(scenarios, start=1)]
    played = workers.map(one_fight, jobs, "Grading")
    contests = {number: contest for number, contest in enumerate(played, start=1) if contest}
    if not contests:
        raise TooLargeError("Under these rules, none of the fights can be solved.")
    results = _summed(title, len(contests), entry, contests)
    if left_out := [f"#{number}" for number, contest in enumerate(played, start=1) if not contest]:
        results.warnings.append(f"Left out, as too large to solve under these rules: {', '.join(left_out)}.")
    return results


def on_parties(title: str, entry: Entry, rules: dict[str, Any], workers: Workers) -> Results:
    """Run a tournament on Party-v1's default fights, under these rules."""
    pairs = list(combinations(range(len(entry.names)), 2))
    contest = Contest.among(len(entry.names))
    played = workers.map(one_pair, [(entry, rules, *pair) for pair in pairs], "Playing")
    for pair, scores in zip(pairs, played, strict=True):
        contest.sample(*pair, scores)
    return _summed(title, entry.plays, entry, {1: contest})


def ratings(scores: np.ndarray) -> np.ndarray:
    """Elo ratings that best explain a cross-table (Bradley and Terry's model), the highest being 0."""
    won = np.clip(scores, 1e-4, 1 - 1e-4).sum(axis=1)
    strength = np.ones(len(scores))
    for _ in range(2000):
        strength = won / (1 / (strength[:, None] + strength)).sum(axis=1)
        strength /= strength.max()
    return np.asarray(_ELO * np.log(strength))


def _regret_of(agent: int, contests: Sequence[Contest]) -> Figure | None:
    """The mean over the fights, or None unless all were solved."""
    if not all(contest.regrets for contest in contests):
        return None
    regrets = [contest.regrets[agent] for contest in contests]
    variances = [regret.variance for regret in regrets if regret.variance is not None]
    margin = Z_95 * math.sqrt(sum(variances)) / len(regrets) if variances else None
    return Figure(fmean(regret.points for regret in regrets), margin)


def _parts_of(agent: int, regret: Figure, contests: Sequence[Contest]) -> dict[str, float]:
    return shared_out(regret.value, np.sum([contest.regrets[agent].losses for contest in contests], axis=0))


def _worst_fights(agent: int, by_number: dict[int, Contest]) -> dict[str, tuple[int, float]]:
    regrets = {number: contest.regrets[agent].points for number, contest in by_number.items()}
    exploited = {number: float(contest.exploitability[agent]) for number, contest in by_number.items()}
    measures = {"regret": regrets, "exploitability": exploited}
    return {measure: max(points.items(), key=lambda fight: fight[1]) for measure, points in measures.items()}


def _summed(title: str, fights: int, entry: Entry, by_number: dict[int, Contest]) -> Results:
    contests = list(by_number.values())
    scores = np.mean([contest.scores for contest in contests], axis=0)
    margins = Z_95 * POINTS * np.sqrt(sum(contest.variances for contest in contests)) / len(contests)
    exploitability = np.mean([contest.exploitability for contest in contests], axis=0)
    seat = None if entry.sides == BOTH_SEATS else entry.sides[0]
    is_estimated = any(regret.is_estimated for contest in contests for regret in contest.regrets)

    standings = []
    for i, (name, rating) in enumerate(zip(entry.names, ratings(scores).tolist(), strict=True)):
        against = {
            other: Figure(POINTS * float(scores[i, j]), float(margins[i, j]) or None)
            for j, other in enumerate(entry.names)
            if j != i and seat is None
        }
        is_exact = not np.isnan(exploitability[i])
        mistakes = sorted((each for contest in contests for each in contest.mistakes.get(name, ())), reverse=True)
        regret = _regret_of(i, contests)
        standing = Standing(
            name=name,
            method=entry.methods[i],
            rating=rating,
            regret=regret,
            parts=_parts_of(i, regret, contests) if regret and not is_estimated else None,
            exploitability=float(exploitability[i]) if is_exact else None,
            worst=_worst_fights(i, by_number) if is_exact else {},
            against=against,
            mistakes=mistakes[:MOST_MISTAKES],
        )
        standings.append(standing)
    standings.sort(key=lambda each: (round(each.regret.value, 6) if each.regret else 0, -each.rating))
    warnings = list(dict.fromkeys(warning for contest in contests for warning in contest.warnings))
    return Results(title, fights, standings, warnings[:5], seat, is_estimated)
