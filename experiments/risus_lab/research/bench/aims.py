"""Figures on aims, for docs/accuracy.md. `python -m risus_lab.research.bench.aims --help` lists them."""

import time
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from risus_agents.grading.estimates import GAMES, estimated_regret
from risus_agents.grading.fight_kinds import starting_character
from risus_agents.grading.regret import POINTS, regret
from risus_agents.grading.suites import read_suite
from risus_agents.grading.trials import best_possible, challenge_of, trial_of
from risus_agents.networks.npc.agent import Exported
from risus_agents.training.for_an_aim import train_for_an_aim
from risus_agents.training.recipe import recipe_for_an_aim
from risus_gym.analysis.estimate import Estimate
from risus_gym.analysis.solution import solve
from risus_gym.base.intervals import Z_95
from risus_gym.game.aims import KINDS
from risus_gym.game.built_in import player
from risus_gym.game.judged import DEFAULT_BUDGET
from risus_gym.scenario.load import load_scenario
from risus_gym.scenario.model import Scenario, fighters_of
from risus_lab.research.workers import Workers

_SMALL_KINDS = ("two on two", "party on one", "pumped pair", "armed pair", "veterans")
_PARTY_KINDS = ("two on two", "party on one", "pumped pair", "armed pair")
_HUNCHES = ("typical", "cautious", "berserker", "trickster")
_CHECKING_GAMES, _CHECKING_DICE = 10_000, (9,)  # which neither training nor its own trial has met


def _of_kinds(kinds: tuple[str, ...], how_many: int) -> list[Scenario]:
    """Fights of table-v1, with these kinds by turns."""
    by_kind = [[fight["scenario"] for fight in read_suite("table").fights if fight["kind"] == kind] for kind in kinds]
    return [load_scenario(each) for one_of_each in zip(*by_kind, strict=True) for each in one_of_each][:how_many]


def _four_on_four() -> Iterator[Scenario]:
    """Drawn fights in which the shipped NPC keeps its first fighter standing in 15 to 60 games in 100."""
    for seed in count():
        rng = Random(seed)
        party = [starting_character(rng) | {"name": name, "side": "Heroes"} for name in "ABCD"]
        sheets = [f"Priest: Chanter ({rng.randint(2, 4)}), Sneak (2)"]
        sheets += [f"Guard {i}: Brute ({rng.randint(3, 6)}), Thug ({rng.randint(1, 3)})" for i in range(1, 4)]
        scenario = load_scenario({"fighters": party + [{"cliches": sheet, "side": "Cult"} for sheet in sheets]})
        challenge = challenge_of(scenario, 1, "typical", "protect=Priest")
        if 0.15 < trial_of(Exported(), challenge, 300, _CHECKING_DICE).attained.mean() < 0.6:
            yield scenario


def _trained(scenario: dict[str, Any], kind: str) -> list[float]:
    """Train the second side. Returns the aim and its worth before and after, the best reply's worth, and seconds."""
    fight = load_scenario(scenario)
    names = {"protect": f"={next(iter(fighters_of(fight, 1)))}", "fell": f"={list(fighters_of(fight, 0))[-1]}"}
    started = time.perf_counter()
    with TemporaryDirectory() as folder:
        outcome = train_for_an_aim(recipe_for_an_aim(fight, 1, "typical", [kind + names.get(kind, "")]), Path(folder))
    seconds = time.perf_counter() - started
    trials = [trial_of(npc, outcome.challenge, _CHECKING_GAMES, _CHECKING_DICE) for npc in (Exported(), outcome.npc)]
    figures = [*(trial.attained.mean() for trial in trials), *(trial.worths.mean() for trial in trials)]
    return [*(POINTS * np.array([*figures, best_possible(outcome.challenge) or np.nan])).tolist(), seconds]


def training(fights: list[Scenario], kinds: tuple[str, ...]) -> None:
    """Print what default training gains against `typical`, and how far it ends from the exact best reply."""
    print("| aim | fights | before | after | least gain | short of the best reply | worst | seconds | most |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    for kind in kinds:
        rows = Workers().map(_trained, [(each.to_dict(), kind) for each in fights], kind)
        before, after, worth_before, worth_after, best, seconds = np.transpose(rows)
        short = best - worth_after
        figures = before.mean(), after.mean(), (worth_after - worth_before).min(), short.mean(), short.max()
        cells = [*(f"{figure:.1f}" for figure in figures), f"{seconds.mean():.0f}", f"{seconds.max():.0f}"]
        print(f"| `{kind}` | {len(fights)} | {' | '.join(cells)} |", flush=True)


def margins(how_many: int) -> None:
    """Print how often an estimated regret is within its margin of the exact one, with the solver turned off."""
    errors, widths = [], []
    for number, scenario in enumerate(_of_kinds(_PARTY_KINDS, how_many)):
        solution = solve(scenario)
        agent, side = player(_HUNCHES[number // len(_PARTY_KINDS) % len(_HUNCHES)]), number % 3 % 2
        estimate = Estimate(solution.fight, 4 * DEFAULT_BUDGET)
        estimated, _ = estimated_regret(estimate, solution.fight, agent, side, GAMES, number)
        errors.append(abs(estimated.points - regret(solution, agent, [side])))
        widths.append(Z_95 * (estimated.variance or 0) ** 0.5)
    inside = int((np.array(errors) <= widths).sum())
    print(f"{inside} of {len(errors)} inside. Error {np.mean(errors):.1f}, worst {max(errors):.1f}.", end=" ")
    print(f"Margin {np.mean(widths):.1f}.")


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m risus_lab.research.bench.aims")
    parser.add_argument("figure", choices=("small", "large", "margins"))
    parser.add_argument("fights", type=int, help="how many")
    parser.add_argument("aims", nargs="*", default=KINDS, help="which kinds of aim. Default: all")
    asked = parser.parse_args()
    if asked.figure == "margins":
        margins(asked.fights)
    elif asked.figure == "small":
        training(_of_kinds(_SMALL_KINDS, asked.fights), tuple(asked.aims))
    else:
        training(list(islice(_four_on_four(), asked.fights)), tuple(asked.aims))
