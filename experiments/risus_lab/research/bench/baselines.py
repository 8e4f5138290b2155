"""Remaking the published scorecard: `python -m risus_lab.research.bench.baselines FOLDER`."""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from risus_agents.loading.names import load_agent
from risus_agents.mcts import MCTS
from risus_agents.training.recipe import load_recipe
from risus_agents.training.train import train
from risus_gym.game.built_in import TRAINED
from risus_gym.tactics.styles import STYLES
from risus_lab.research.bench import scorecard_report
from risus_lab.research.bench.contest import Entry
from risus_lab.research.bench.scorecard import ORDER, Row, Scorecard, score, suites_for
from risus_lab.research.workers import Workers


class Task(NamedTuple):
    """How MaskablePPO is trained in one environment, and the suites that it is graded on."""

    recipe: str
    suites: tuple[str, ...]


TASKS = {
    "duel": Task("duel-self-play", ("unseen-sheets", "unseen-rules", "duel")),
    "advanced": Task("advanced-self-play", ("advanced",)),
    "gauntlet": Task("gauntlet-self-play", ("gauntlet",)),
    "party": Task("party", ("small-party",)),
}
LEARNER = "MaskablePPO"
_STEPS = 4_000_000
_SEEDS = (0, 1, 2)
_PLAYS = 10  # from each seat. Over a whole suite, their error is far less than that of the choice of fights


def _runs_of(env: str, folder: Path) -> list[Path]:
    return [folder / f"ppo-{env}" / f"seed-{seed}" for seed in _SEEDS]


def _train_one(recipe: str, seed: int, steps: int, path: Path) -> None:
    train(load_recipe(recipe, seed=seed, steps=steps), path)


def _learner_row(envs: list[str], folder: Path, fights: int | None, workers: Workers) -> Row:
    """One row for all the environments, in which each suite has the runs of its own."""
    joined = Row(LEARNER, [f"seed-{seed}" for seed in _SEEDS], {}, {}, {})
    for env in envs:
        entry = Entry(tuple(map(str, _runs_of(env, folder))), allow_pickle=False, plays=_PLAYS)
        (row,) = score(entry, suites_for(TASKS[env].suites, fights), workers).rows
        joined.suites.update(row.suites)
        joined.gaps.update(row.gaps)
    return joined


def remake(folder: Path, envs: list[str], steps: int, fights: int | None, workers: Workers) -> Scorecard:
    """Train whatever runs the folder lacks, grade them beside the other agents, and write the scorecard there."""
    jobs = [
        (TASKS[env].recipe, seed, steps, path)
        for env in envs
        for seed, path in zip(_SEEDS, _runs_of(env, folder), strict=True)
    ]
    workers.map(_train_one, jobs, "Training")

    wanted = [suite for suite in ORDER if any(suite in TASKS[env].suites for env in envs)]
    untrained_here = Entry((TRAINED, MCTS, *STYLES), allow_pickle=False, plays=_PLAYS)
    others = score(untrained_here, suites_for(wanted, fights), workers)
    learner = _learner_row(envs, folder, fights, workers)
    in_order = {suite: learner.suites[suite] for suite in others.fights}
    card = replace(others, rows=[replace(learner, suites=in_order), *others.rows])

    on_all_out_map = {name: [load_agent(name)] for name in (MCTS, "underdog")}
    if "duel" in envs:
        on_all_out_map = {LEARNER: [load_agent(run) for run in _runs_of("duel", folder)], **on_all_out_map}
    scorecard_report.write(card, on_all_out_map, folder)
    return card


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m risus_lab.research.bench.baselines")
    parser.add_argument("out", type=Path, help="gets ppo-ENV/seed-N and the scorecard; runs that are there are kept")
    parser.add_argument("--envs", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--steps", type=int, default=_STEPS)
    parser.add_argument("--fights", type=int, help="just so many fights of each suite")
    parser.add_argument("--workers", type=int)
    asked = parser.parse_args()
    scorecard_report.show(remake(asked.out, asked.envs, asked.steps, asked.fights, Workers(asked.workers)))
