"""The figures of docs/judge.md. `python -m risus_lab.research.bench.judging --help` lists them."""

import json
from argparse import ArgumentParser
from collections import defaultdict
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from risus_agents.grading import EVEN, POINTS, drawn_fights, regret
from risus_agents.matches import play_out
from risus_agents.suites import read_suite
from risus_gym.analysis.adviser import Adviser
from risus_gym.analysis.estimate import Estimate
from risus_gym.analysis.solution import solve
from risus_gym.base.text import read_text
from risus_gym.envs.spec import Spec
from risus_gym.game.built_in import player
from risus_gym.game.fight import setup_of
from risus_gym.game.judged import DEFAULT_BUDGET, Trained
from risus_gym.judge.refining import Z_95
from risus_gym.solver.size import rough_size
from risus_gym.tactics.styles import STYLES

_LARGE_STATES = 1e8
_SEED = 3
_LONG = 10  # times the usual budget
_ASKED = 0.1  # the share of a fight's decisions at which its odds are compared


def _graded(scenario: dict[str, Any]) -> list[float]:
    """In points: the estimate's error, half its range, whether that holds the truth, and the regret of `trained`."""
    solution = solve(scenario)
    fight, truth = solution.fight, solution.score()
    odds = Adviser(fight, max_states=1).opening_odds()
    low, high = odds.interval or (0.0, 1.0)
    return [
        POINTS * abs(odds.score - truth),
        POINTS * (high - low) / 2,
        low <= truth <= high,
        regret(solution, Trained()),
    ]


def solvable(fights: list[dict[str, Any]]) -> None:
    by_kind: dict[str, list[list[float]]] = defaultdict(list)
    for fight in fights:
        by_kind[fight.get("kind") or fight.get("id", "fights").rpartition("-")[0]].append(_graded(fight["scenario"]))
    print("| kind | fights | error | worst | range | truth in range | regret | worst |\n|---|" + "--:|" * 7)
    for kind, rows in (*by_kind.items(), ("all", list(chain(*by_kind.values())))):
        error, half, inside, lost = np.transpose(rows)
        figures = f"{error.mean():.1f} | {error.max():.1f} | ±{half.mean():.1f} | {inside.sum():.0f}"
        print(f"| {kind} | {len(rows)} | {figures} | {lost.mean():.2f} | {lost.max():.1f} |")


def large(count: int) -> None:
    """On evenly matched default fights of Party-v1 that are far too large to solve."""
    rng, steps, against_long = np.random.default_rng(_SEED), [], []
    drawn = (fight for fight in drawn_fights("party-v1", _SEED) if rough_size(setup_of(fight)) > _LARGE_STATES)
    for fight in islice((f for f in drawn if EVEN[0] < Estimate(f, 1).score(f.start) < EVEN[1]), count):
        estimate, position = Estimate(fight, DEFAULT_BUDGET), fight.start
        odds, long = estimate.odds(position), Estimate(fight, _LONG * DEFAULT_BUDGET).odds(position)
        low, high = odds.interval or (0.0, 1.0)
        against_long.append(
            (POINTS * abs(odds.score - long.score), low <= long.score <= high, POINTS * (high - low) / 2)
        )
        while not position.over:
            if position.side is None:
                position = position.roll(rng)
            elif rng.random() < _ASKED and len(position.options) > 1:
                option, odds = estimate.ranked(position)[0]
                position = option.after
                steps.append(POINTS * abs(odds.score - estimate.odds(position).score))
            else:
                position = estimate.best(position).after
    gaps, inside, half = np.transpose(against_long)
    agreeing = np.mean(np.array(steps) <= 3)
    print(f"{len(steps)} decisions: {agreeing:.0%} agree within 3 points, and the worst differs by {max(steps):.1f}.")
    print(f"{count} openings, with ranges of ±{half.mean():.1f}: {_LONG} times the playouts move the score", end=" ")
    print(f"by {gaps.mean():.1f} points, at worst {gaps.max():.1f}, and {inside.sum():.0f} stay within the range.")


def parties(count: int) -> None:
    for name in STYLES[: STYLES.index("skirmisher")]:
        scores = POINTS * play_out(Spec("party-v1"), Trained(), player(name), count, _SEED)
        print(f"{name}: {scores.mean():.1f} ± {Z_95 * scores.std(ddof=1) / count**0.5:.1f}", flush=True)


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m risus_lab.research.bench.judging")
    parser.add_argument("figure", choices=("solvable", "large", "parties"))
    parser.add_argument("fights", type=int, help="how many")
    parser.add_argument("--suite", default="table", help="for solvable: a suite's name, or a file of the same form")
    asked = parser.parse_args()
    if asked.fights < 2:
        parser.error("it takes at least 2 fights")
    if asked.figure == "solvable":
        own = Path(asked.suite).is_file()
        solvable(
            (json.loads(read_text(asked.suite))["fights"] if own else read_suite(asked.suite).fights)[: asked.fights]
        )
    else:
        (large if asked.figure == "large" else parties)(asked.fights)
