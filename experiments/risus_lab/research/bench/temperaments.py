"""What each temperament does, for docs/accuracy.md: `python -m risus_lab.research.bench.temperaments FIGHTS`."""

from argparse import ArgumentParser
from collections.abc import Sequence

import numpy as np

from risus_agents.grading.regret import BOTH_SEATS, POINTS
from risus_agents.grading.suites import load_suite
from risus_gym.analysis.solution import Solution, play_of, solve
from risus_gym.base.intervals import Z_95
from risus_gym.base.records import Floats, view
from risus_gym.game.agent import Agent, choices_of
from risus_gym.game.built_in import PERFECT, built_in
from risus_gym.game.games import Games
from risus_gym.game.players import Following
from risus_gym.game.temperaments import TEMPERAMENTS
from risus_gym.judge.strength import share_fallen, share_left
from risus_gym.rules.choices import is_all_out
from risus_gym.rules.records import ATTACKER, CLICHE, State
from risus_gym.scenario.load import ScenarioLike
from risus_gym.solver.links import moves_for

MEASURES = ("exchanges", "all-out, %", "own losses, %", "takes a foe with it, %", "points given up")
_GAMES = 200  # of each fight from each seat


def _played(solution: Solution, agent: Agent, side: int) -> list[float]:
    """The mean of each measure over games against optimal play."""
    best = play_of(solution)
    graph = best.graph
    games = Games.of(solution.fight, _GAMES, np.random.default_rng(side))
    attacks = all_out = given_up = 0.0
    for rows in games.decisions_of(side, Following(best)):
        batch = games.now[rows]
        choices = choices_of(agent, batch)
        games.choose(rows, choices)
        nodes = graph.nodes(batch.states)
        given_up += abs(best.move_scores(moves_for(graph.links, nodes, choices)) - best.scores(nodes)).sum()
        naming = (batch.states["phase"] == CLICHE) & (batch.states["role"] == ATTACKER)
        attacks += naming.sum()
        all_out += is_all_out(choices[naming]).sum()
    endings = [view(State, games.states, game) for game in range(_GAMES)]
    falls = [ending for ending in endings if share_fallen(graph.setup, ending, side) == 1]
    return [
        float(games.states["exchanges"].mean()),
        POINTS * all_out / max(attacks, 1),
        POINTS * float(np.mean([1 - share_left(graph.setup, ending, side) for ending in endings])),
        POINTS * sum(share_fallen(graph.setup, ending, 1 - side) > 0 for ending in falls) / max(len(falls), 1),
        POINTS * given_up / _GAMES,
    ]


def measured(names: Sequence[str], fights: Sequence[ScenarioLike]) -> Floats:
    """Return each of `MEASURES` by fight and agent, as the mean of both seats."""
    found = []
    for solution in map(solve, fights):
        found.append([[_played(solution, agent, side) for side in BOTH_SEATS] for agent in map(built_in, names)])
    return np.asarray(np.mean(found, axis=2))


def table(fights: Sequence[ScenarioLike]) -> str:
    """Perfect play's means, and how each temperament changes them, with a 95% interval over the fights."""
    found = measured([PERFECT, *TEMPERAMENTS], fights)
    changes = found[:, 1:] - found[:, :1]
    means = changes.mean(axis=0)
    margins = Z_95 * changes.std(axis=0, ddof=1) / len(fights) ** 0.5
    rows = [["", *MEASURES], ["---", *["--:"] * len(MEASURES)]]
    rows.append([f"`{PERFECT}`", *(f"{mean:.1f}" for mean in found[:, 0].mean(axis=0))])
    for name, changed, within in zip(TEMPERAMENTS, means, margins, strict=True):
        rows.append(
            [f"`{name}`", *(f"{mean:+.1f} ± {margin:.1f}" for mean, margin in zip(changed, within, strict=True))]
        )
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m risus_lab.research.bench.temperaments")
    parser.add_argument("fights", type=int, help="how many of table-v1")
    if (count := parser.parse_args().fights) < 2:
        parser.error("it takes at least 2 fights")
    print(table(load_suite("table")[:count]))
