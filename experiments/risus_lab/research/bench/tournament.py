"""Running a tournament and summing it up."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from risus_agents.grading import POINTS, points_given_up
from risus_gym.base.errors import TooLargeError
from risus_gym.judge.rollouts import Z_95
from risus_lab.research.bench.contest import Contest, Entry, one_fight, one_pair
from risus_lab.research.bench.mistakes import Mistake
from risus_lab.research.workers import Workers

FORMAT, VERSION = "risus-gym-bench", 1
OPTIMAL = "optimal"
_MISTAKES = 3
_ELO = 400 / math.log(10)


@dataclass(frozen=True)
class Figure:
    """In points. `margin` is half its 95% interval, or None if it is exact."""

    value: float
    margin: float | None = None


@dataclass(frozen=True)
class Standing:
    name: str
    method: str
    rating: float
    regret: Figure | None
    exploitability: float | None
    worst: dict[str, tuple[int, float]]  # by measure: the fight's number, and the points given up in it
    against: dict[str, Figure]
    mistakes: list[Mistake]


@dataclass(frozen=True)
class Results:
    title: str
    fights: int
    standings: list[Standing]  # best first
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        agents = [
            {
                "name": each.name,
                "method": each.method,
                "rating": each.rating,
                "regret": each.regret and each.regret.value,
                "regret_margin": each.regret and each.regret.margin,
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
        return {"format": FORMAT, "version": VERSION, "suite": self.title, "fights": self.fights, "agents": agents}


def on_fights(title: str, entry: Entry, scenarios: list[dict[str, Any]], workers: Workers) -> Results:
    """Of several fights, those too large to solve are left out, since one would leave every agent without a regret."""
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
    pairs, contest = list(combinations(range(len(entry.names)), 2)), Contest.among(len(entry.names))
    played = workers.map(one_pair, [(entry, rules, *pair) for pair in pairs], "Playing")
    for pair, scores in zip(pairs, played, strict=True):
        contest.sample(*pair, scores)
    return _summed(title, entry.plays, entry, {1: contest})


def ratings(scores: np.ndarray) -> np.ndarray:
    """Elo ratings that best explain a cross-table (Bradley and Terry's model), the highest being 0."""
    won, strength = np.clip(scores, 1e-4, 1 - 1e-4).sum(axis=1), np.ones(len(scores))
    for _ in range(2000):
        strength = won / (1 / (strength[:, None] + strength)).sum(axis=1)
        strength /= strength.max()
    return np.asarray(_ELO * np.log(strength))


def _summed(title: str, fights: int, entry: Entry, by_number: dict[int, Contest]) -> Results:
    numbers, contests = list(by_number), by_number.values()
    names, by_fight = entry.names, np.array([contest.scores for contest in contests])
    scores, exploitability = by_fight.mean(axis=0), np.array([contest.exploitability for contest in contests])
    margins = Z_95 * POINTS * np.sqrt(sum(contest.variances for contest in contests)) / len(contests)
    graded = OPTIMAL in names and not np.isnan(exploitability[:, names.index(OPTIMAL)]).any()
    standings = []
    for i, (name, rating) in enumerate(zip(names, ratings(scores).tolist(), strict=True)):
        against = {
            other: Figure(POINTS * float(scores[i, j]), float(margins[i, j]) or None) for j, other in enumerate(names)
        }
        exact, regret, worst = graded and not np.isnan(exploitability[:, i]).any(), None, {}
        if graded:
            mean = float(scores[i, names.index(OPTIMAL)])
            regret = Figure(points_given_up(mean) if exact else POINTS * (0.5 - mean), against[OPTIMAL].margin)
        if exact:
            each: dict[str, Any] = {
                "regret": [points_given_up(s) for s in by_fight[:, i, names.index(OPTIMAL)]],
                "exploitability": exploitability[:, i],
            }
            worst = {measure: (numbers[np.argmax(points)], float(np.max(points))) for measure, points in each.items()}
        mistakes = sorted((m for contest in contests for m in contest.mistakes.get(name, ())), reverse=True)
        exploited = float(exploitability[:, i].mean()) if exact else None
        del against[name]
        standings.append(
            Standing(name, entry.methods[i], rating, regret, exploited, worst, against, mistakes[:_MISTAKES])
        )
    standings.sort(key=lambda each: (round(each.regret.value, 6) if each.regret else 0, -each.rating))
    warnings = list(dict.fromkeys(warning for contest in contests for warning in contest.warnings))
    return Results(title, fights, standings, warnings[:5])
