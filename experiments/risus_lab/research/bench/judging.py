"""Figures for docs/accuracy.md. `python -m risus_lab.research.bench.judging --help` lists them."""

import json
import time
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from types import SimpleNamespace
from typing import Any

import numpy as np

from risus_agents.grading.matches import play_out
from risus_agents.grading.regret import POINTS, regret
from risus_agents.grading.suites import read_suite
from risus_agents.grading.trials import margin_of
from risus_agents.networks.npc.agent import Exported
from risus_gym.analysis.adviser import Adviser
from risus_gym.analysis.estimate import JUDGE_DISTANCE, evenness
from risus_gym.analysis.solution import solve
from risus_gym.base.errors import TooLargeError
from risus_gym.envs.spec import Spec
from risus_gym.game.built_in import player
from risus_gym.game.fight import Fight
from risus_gym.game.judged import Trained
from risus_gym.rules.dice_rule import option_for
from risus_gym.scenario.load import bundled, load_scenario
from risus_gym.solver.graph import MAX_STATES
from risus_gym.tactics.styles import STYLES
from risus_lab.research.bench.laws import drastic_moves, laws

_SEED = 3

Solved = dict[str, Any]  # a fight with its `kind`, `scenario` and exact `score`


def large_fights(name: str) -> list[Solved]:
    """The fights of "large-test" or "large-tuning"."""
    return list(json.loads(bundled("solved")[name].read_text(encoding="utf-8"))["fights"])


def _print_by_kind(headings: str, graded: Iterable[tuple[str, list[float]]], summary: Callable[..., str]) -> None:
    """A Markdown table. `summary` is given each figure as an array over the fights of a kind."""
    by_kind: dict[str, list[list[float]]] = defaultdict(list)
    for kind, figures in graded:
        by_kind[kind].append(figures)
    by_kind["all"] = [figures for rows in by_kind.values() for figures in rows]
    print(f"| kind | fights | {headings} |\n|---|--:|" + "--:|" * len(headings.split("|")))
    for kind, rows in by_kind.items():
        print(f"| {kind} | {len(rows)} | {summary(*np.transpose(rows))} |")


def errors(fights: list[Solved], max_states: int) -> None:
    """Print how far the opening odds of advice are from the exact scores, in points."""

    def graded(fight: Solved) -> list[float]:
        start = time.process_time()
        played = Fight(fight["scenario"])
        odds = Adviser(played, max_states=max_states).odds(played.start)
        low, high = odds.interval or (odds.score, odds.score)
        inside = low - 1e-6 <= fight["score"] <= high + 1e-6
        error = POINTS * abs(odds.score - fight["score"])
        half = POINTS * (high - low) / 2
        return [odds.interval is None, error, half, inside, time.process_time() - start]

    def summary(solved: Any, error: Any, half: Any, inside: Any, seconds: Any) -> str:
        usual_range = f"±{half[solved == 0].mean():.1f}" if not solved.all() else ""
        accuracy = f"{error.mean():.1f} | {error.max():.1f} | {usual_range} | {inside.sum():.0f}"
        return f"{solved.sum():.0f} | {accuracy} | {seconds.mean():.1f} | {seconds.max():.1f}"

    headings = "solved | error | worst | range | truth in range | seconds | most"
    _print_by_kind(headings, ((fight["kind"], graded(fight)) for fight in fights), summary)


def _hits_by_margin(mine: int, theirs: int) -> int:
    return 0 if mine <= theirs else 1 + (mine - theirs) // 6


def _all_out_by_pairs(attack: tuple[int, ...], defence: tuple[int, ...]) -> tuple[int, int]:
    won = sum(mine > theirs for mine, theirs in zip(attack, defence, strict=False))
    return min(len(attack), len(defence)) - won, won


def _solved_under(options: dict[str, str], fights: list[Solved], seed: int) -> Iterator[Solved]:
    """Those of some fights that can be solved quickly under other rules, in a random order."""
    for place in np.random.default_rng(seed).permutation(len(fights)):
        scenario = load_scenario(fights[place]["scenario"]).with_rules(**options)
        with suppress(TooLargeError):
            yield {"scenario": scenario, "score": solve(scenario, max_states=2_000_000).score()}


def under_dice_rules(count: int) -> list[Solved]:
    """Return so many solved fights for each dice rule that the judge has not met. Up to a third are large ones."""
    rules = {word: {"compare": word} for word in ("boxcars", "best_set", "high_dice", "evens")}
    rules |= {word: {"crits": word} for word in ("double", "multiples")}
    rules["a user's best two dice"] = option_for(SimpleNamespace(score=lambda faces: sum(faces[:2])))
    rules["a user's hit for each 6 of margin"] = option_for(SimpleNamespace(hits=_hits_by_margin))
    rules["a user's all-out"] = option_for(SimpleNamespace(all_out=_all_out_by_pairs))
    found = []
    for seed, (kind, options) in enumerate(rules.items()):
        large = islice(_solved_under(options, large_fights("large-test"), seed), count // 3)
        small = _solved_under(options, list(read_suite("table").fights), seed)
        found += [fight | {"kind": kind} for fight in islice(chain(large, small), count)]
    return found


def distance(fights: list[Solved]) -> None:
    """Print the least `JUDGE_DISTANCE` with which nine ranges in ten would hold the truth."""
    scaled = []
    for fight in fights:
        played = Fight(fight["scenario"])
        odds = Adviser(played, max_states=1).odds(played.start)
        low, high = odds.interval or (odds.score, odds.score)
        margin = max(high - odds.score, odds.score - low)  # one end may have been cut off at 0 or 1
        outside = abs(odds.score - fight["score"]) - margin
        scaled.append(JUDGE_DISTANCE + outside / evenness(odds.score))
    print(f"{POINTS * np.quantile(scaled, 0.9):.1f} points, over {len(scaled)} fights")


def regrets(fights: list[Solved]) -> None:
    """Print what `trained` and `exported` give up against optimal play, in points."""

    def graded(fight: Solved) -> list[float]:
        solution = solve(fight["scenario"])
        return [regret(solution, Trained()), regret(solution, Exported())]

    def summary(*agents: Any) -> str:
        return " | ".join(f"{lost.mean():.2f} | {lost.max():.1f}" for lost in agents)

    _print_by_kind("`trained` | worst | `exported` | worst", ((f["kind"], graded(f)) for f in fights), summary)


def parties(count: int) -> None:
    """The score of `trained` against each baseline, in Party-v1's default fights."""
    for name in STYLES[: STYLES.index("skirmisher")]:
        scores = POINTS * play_out(Spec("party"), Trained(), player(name), count, _SEED)
        print(f"{name}: {scores.mean():.1f} ± {margin_of(scores):.1f}", flush=True)


_FIGURES: dict[str, Callable[[int], None]] = {
    "advice": lambda count: errors(large_fights("large-test")[:count], MAX_STATES),
    "estimates": lambda count: errors(large_fights("large-test")[:count], 1),
    "distance": lambda count: distance(large_fights("large-tuning")[:count]),
    "dice-rules": lambda count: errors(under_dice_rules(count), 1),
    "laws": laws,
    "regret": lambda count: regrets(read_suite("table").fights[:count]),
    "drastic": drastic_moves,
    "parties": parties,
}

if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m risus_lab.research.bench.judging")
    parser.add_argument("figure", choices=_FIGURES)
    parser.add_argument("fights", type=int, help="how many")
    asked = parser.parse_args()
    if asked.fights < 2:
        parser.error("it takes at least 2 fights")
    _FIGURES[asked.figure](asked.fights)
