"""How often each kind of action is the best one in advanced combat, as the docs quote it."""

from argparse import ArgumentParser
from collections import Counter
from contextlib import suppress
from itertools import islice

import numpy as np

from risus_agents.grading.fight_kinds import drawn_fights
from risus_gym.analysis.solution import Solution, play_of, solve
from risus_gym.base.errors import TooLargeError
from risus_gym.rules.choices import PLAIN_ACTIONS, is_all_out, meaning_of
from risus_gym.rules.records import ATTACKER, CLICHE, TURN
from risus_gym.solver.links import spans
from risus_gym.solver.walks import visited
from risus_lab.research.bench.draws import MAX_STATES

_SEED = 2
_WALKS = 200
_STRICTLY = 1e-6
_ACTIONS = ("attack", "draw", "use", *PLAIN_ACTIONS)
_KINDS = np.array(
    [_ACTIONS.index(meaning_of(TURN, choice).action) for choice in range(max(PLAIN_ACTIONS.values()) + 1)]
)


def strictly_best(solution: Solution) -> Counter[str]:
    """Over sample plays of one fight under best play: how often each kind of action beats every other kind."""
    play = play_of(solution)
    graph = play.graph
    links = graph.links
    rng = np.random.default_rng(_SEED)
    met = visited(graph, np.zeros(_WALKS, np.int64), lambda moves, nodes: 99.0 * (play.picks[nodes] == moves), rng)
    states, (moves, whose) = graph.states(met.nodes), spans(links.first_move, met.nodes)
    turns = states["phase"] == TURN
    attacks = (states["phase"] == CLICHE) & (states["role"] == ATTACKER)
    kinds = np.where(turns[whose], _KINDS.take(links.choice[moves], mode="clip"), is_all_out(links.choice[moves]))
    scores = np.full((len(states), len(_ACTIONS)), -np.inf)
    np.maximum.at(scores, (whose, kinds), play.move_scores(moves) * (1 - 2 * states["side"][whose]))
    clear = np.diff(np.sort(scores, axis=1)[:, -2:], axis=1)[:, 0] > _STRICTLY
    names = np.array(_ACTIONS)[scores.argmax(axis=1)]
    counts = Counter(np.where(clear, names, "a tie")[turns].tolist())
    counts["turns"], counts["attacks"] = int(turns.sum()), int(attacks.sum())
    counts["all-out"] = int((attacks & clear & (scores.argmax(axis=1) == 1)).sum())
    return counts


def actions(fights: int) -> None:
    """Print how often each kind of action is strictly best, over so many of AdvancedDuel-v0's fights."""
    tallies: dict[bool, Counter[str]] = {False: Counter(), True: Counter()}
    somewhere: Counter[str] = Counter()
    for fight in islice(drawn_fights("advanced", _SEED), fights):
        with suppress(TooLargeError):
            counts = +strictly_best(solve(fight, max_states=MAX_STATES))
            tallies[bool(fight.scenario.rules.round_limit)] += counts
            somewhere.update(counts.keys())
    print(f"{somewhere['turns']} fights solved. Columns: no round limit, round limit, fights in which it ever is.")
    for name in (*_ACTIONS, "a tie", "all-out"):
        shares = (
            tally[name] / max(1, tally["attacks" if name == "all-out" else "turns"]) for tally in tallies.values()
        )
        print(name, *(f"{share:.1%}" for share in shares), f"{somewhere[name] / somewhere['turns']:.0%}")


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m risus_lab.research.bench.figures")
    parser.add_argument("figure", choices=["actions"])
    parser.add_argument("fights", type=int, nargs="?", default=40)
    asked = parser.parse_args()
    if asked.fights < 2:
        parser.error("it takes at least 2 fights")
    actions(asked.fights)
