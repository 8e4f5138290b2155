"""The scorecard: each agent's regret on every frozen suite."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from risus_agents.grading.grades import FightGrade, as_agent, grade_fight, summed
from risus_agents.grading.parts import PARTS
from risus_agents.grading.regret import BOTH_SEATS
from risus_agents.grading.suites import Suite, read_suite, suite_names
from risus_agents.networks.policy import OutsideTrainingWarning
from risus_gym.analysis.solution import solve
from risus_gym.base.errors import OutsideEnvelopeError, at
from risus_lab.research.bench.contest import Entry
from risus_lab.research.bench.intervals import half_interval
from risus_lab.research.workers import Workers

FORMAT, VERSION = "risus-gym-scorecard", 1
TRAINING_DRAW = "duel"
UNSEEN = ("unseen-sheets", "unseen-rules")
ORDER = (
    *UNSEEN,
    "small-party",
    "advanced",
    TRAINING_DRAW,
    "gauntlet",
)  # the least like training first


@dataclass(frozen=True)
class Cell:
    """The mean regret of an agent's runs on some fights, and the least and the greatest, in points."""

    regret: float
    low: float
    high: float
    margin: float | None  # half the widest 95% interval, if any run's regret is sampled
    illegal: float  # a share of its actions
    interval: float | None  # half the 95% interval over fights and seeds; None for a single fight
    parts: dict[str, float]  # the regret by kind of choice


@dataclass(frozen=True)
class Row:
    """One agent, or its runs over several seeds. A cell is None if a fight there is outside the agent's envelope."""

    name: str
    runs: list[str]
    suites: dict[str, Cell | None]
    kinds: dict[str, Cell | None]  # for the fights that have a kind
    gaps: dict[str, float | None]  # by unseen suite: its regret less that on the training draw


@dataclass(frozen=True)
class Scorecard:
    """Each agent's regret on each suite."""

    fights: dict[str, int]  # by suite
    rows: list[Row]

    def to_dict(self) -> dict[str, Any]:
        """Return what `risus scorecard --json` prints."""
        return {"format": FORMAT, "version": VERSION, "fights": self.fights, "agents": list(map(asdict, self.rows))}


def suites_for(names: Sequence[str], most: int | None) -> list[Suite]:
    """Return the named suites or, given none, all of them. Each is cut to its first `most` fights."""
    every = [*ORDER, *(name for name in suite_names() if name not in ORDER)]
    suites = {suite.name: suite for suite in map(read_suite, names or every)}
    return [Suite(name, _kinds_in_turn(suite.fights)[:most]) for name, suite in suites.items()]


def _kinds_in_turn(fights: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """So that the first few are not all alike."""
    met: Counter[str | None] = Counter()

    def turn(fight: dict[str, Any]) -> int:
        met[fight.get("kind")] += 1
        return met[fight.get("kind")]

    return sorted(fights, key=turn)


def score(entry: Entry, suites: list[Suite], workers: Workers) -> Scorecard:
    """Grade every agent of the entry on every suite."""
    jobs = [(entry, number, fight["scenario"]) for suite in suites for number, fight in enumerate(suite.fights, 1)]
    labels = [(suite.name, fight.get("kind")) for suite in suites for fight in suite.fights]
    by_suite, by_kind = defaultdict(list), defaultdict(list)
    for (suite, kind), grades in zip(labels, workers.map(_one_fight, jobs, "Grading"), strict=True):
        by_suite[suite].append(grades)
        if kind:
            by_kind[kind].append(grades)
    rows = []
    for family, runs in families(entry.names).items():
        cells = {suite: _cell(runs, fights) for suite, fights in by_suite.items()}
        kinds = {kind: _cell(runs, fights) for kind, fights in by_kind.items()}
        rows.append(Row(family, runs, cells, kinds, _gaps(cells)))
    return Scorecard({suite.name: len(suite.fights) for suite in suites}, rows)


def families(names: Sequence[str]) -> dict[str, list[str]]:
    """Return the runs of each row, by its name. Agents whose names differ only in `seed-N` share one."""
    found = defaultdict(list)
    for name in names:
        found[re.sub(r"seed-\d+", "seed-*", name)].append(name)
    return {family if len(runs) > 1 else runs[0]: runs for family, runs in found.items()}


def _one_fight(entry: Entry, number: int, scenario: dict[str, Any]) -> dict[str, FightGrade]:
    """By agent, of those whose envelope holds the fight."""
    solution = solve(scenario)
    grades = {}
    for name in entry.names:
        with at(name), warnings.catch_warnings(action="ignore", category=OutsideTrainingWarning):
            try:
                agent = as_agent(entry.agent(name))
                grades[name] = grade_fight(solution, agent, number, BOTH_SEATS, exploitability=False, plays=entry.plays)
            except OutsideEnvelopeError:
                continue
    return grades


def _cell(runs: list[str], fights: list[dict[str, FightGrade]]) -> Cell | None:
    if not all(run in fight for run in runs for fight in fights):
        return None
    grades = [summed([fight[run] for fight in fights]) for run in runs]
    regrets = [each.regret for each in grades]
    return Cell(
        regret=fmean(regrets),
        low=min(regrets),
        high=max(regrets),
        margin=max((each.margin for each in grades if each.margin is not None), default=None),
        illegal=fmean(each.illegal for each in grades),
        interval=half_interval([each.regrets for each in grades]),
        parts={part: fmean(each.parts[part] for each in grades) for part in PARTS},
    )


def _gaps(cells: dict[str, Cell | None]) -> dict[str, float | None]:
    latest = suite_names()
    if latest[TRAINING_DRAW] not in cells:
        return {}
    seen = cells[latest[TRAINING_DRAW]]
    unseen = {name: cells[latest[name]] for name in UNSEEN if latest[name] in cells}
    return {name: cell.regret - seen.regret if cell and seen else None for name, cell in unseen.items()}
