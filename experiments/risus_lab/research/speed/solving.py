"""The solver against a plain recursion, and its tables against icepool.

Parts:
    solver: the value of every state, with the compiled code already loaded. The time includes the dice tables. The
        baseline is the memoised recursion in `recursion.py`, which the tests also use as an oracle.
    tables: counting the outcomes of an all-out exchange, for every pair of pools.
"""

import math
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import product
from typing import Any

from risus_gym.analysis.solution import solve
from risus_gym.game.fight import Fight
from risus_gym.jit.kernel import kernel
from risus_gym.rules.pools import Pool
from risus_gym.rules.records import Setup, State
from risus_gym.rules.setup import rules_setup
from risus_gym.rules.tables import Tables, exchange_table, new_tables
from risus_gym.scenario.rules import Rules
from risus_lab.research.speed.measure import Measurement, by_turns, seconds
from risus_lab.research.speed.recursion import duel_score, hits_from_pairs

EVERYTHING = {
    "rules": {"pumps": True},
    "fighters": [
        {"cliches": "Red: Alpha (4), Bravo (3), Charlie (2)", "inappropriate": ["Bravo"], "lucky_shots": 3},
        {"cliches": "Blue: Alpha [3], Bravo (3)", "inappropriate": ["Bravo"], "lucky_shots": 3},
    ],
}
_PAIRS = list(product(range(1, 11), repeat=2))


def solver() -> Iterator[Measurement]:
    """Time the solver against a plain recursion."""
    fight = Fight(EVERYTHING)
    scores = []
    solve(fight)
    before = [seconds(lambda: solve(fight)) for _ in range(3)]
    theirs = seconds(lambda: scores.append(duel_score(fight.scenario)))
    ours = sorted(before + [seconds(lambda: scores.append(solve(fight).score())) for _ in range(4)])[3]
    if max(scores) - min(scores) > 1e-9:
        raise AssertionError(f"The solver and the recursion disagree: {scores}.")
    yield Measurement("solving a duel with every classic option", ours, theirs, "s", theirs / ours)


def tables() -> Iterator[Measurement]:
    """Time the counting of all-out outcomes against icepool, if that is installed."""
    if find_spec("icepool"):
        _our_tables()
        ours, theirs = by_turns(3, lambda: seconds(_our_tables), lambda: seconds(icepool_tables))
        yield Measurement("all-out tables up to 10 dice, against icepool", ours, theirs, "s", theirs / ours)


@kernel("timing tables")
def _count_tables(setup: Setup, state: State, tables: Tables, most_dice: int) -> None:
    for n in range(1, most_dice + 1):
        for m in range(1, most_dice + 1):
            exchange_table(setup, state, tables, Pool(n, 6, 0), Pool(m, 6, 0), True, math.inf)


def _our_tables() -> None:
    _count_tables(rules_setup(Rules()), State(), new_tables(), _PAIRS[-1][0])


def icepool_tables() -> dict[tuple[int, int], Any]:
    """Count the all-out outcomes of every pair of pools, face by face, with icepool."""
    import icepool

    class AllOut(icepool.MultisetEvaluator):  # type: ignore[misc]
        def initial_state(self, order: Any, *_: Any) -> tuple[int, int, int]:
            if order != icepool.Order.Descending:
                raise icepool.UnsupportedOrder
            return 0, 0, 0

        def next_state(
            self, state: tuple[int, int, int], order: Any, face: int, x: int, y: int
        ) -> tuple[int, int, int]:
            waiting, attacker_won, defender_won = state
            return (
                waiting + x - y,
                attacker_won + max(0, min(waiting, y - x)),
                defender_won + max(0, min(-waiting, x - y)),
            )

        def final_outcome(self, state: tuple[int, int, int], order: Any, faces: Any, n: int, m: int) -> Any:
            hits = hits_from_pairs(n, m, *state[1:])
            return hits if any(hits) else icepool.Reroll

    evaluator = AllOut()
    return {(n, m): evaluator(icepool.d6.pool(n), icepool.d6.pool(m)) for n, m in _PAIRS}
