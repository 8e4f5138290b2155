"""Monte Carlo search, for fights that are too large to solve.

It plays the fight over and over from one state, keeping a table of the states it has met. Inside the
table both sides try promising choices; beyond it they play the greedy baseline. Values are passed up
from each state's best choice, so an experiment does not count against the choices that led to it.
"""

import math

import numpy as np

from risus_gym.compiler.intrinsics import HASH, count_bits, long_at, lowest_bit, scramble
from risus_gym.jit import compiled
from risus_gym.rules.faces import roll
from risus_gym.rules.records import (
    CHOICES,
    EXCHANGE,
    HEAD_BYTES,
    OVER,
    ROW_BYTES,
    STATE,
    TALLY_BYTES,
    TURN,
    WIN,
    Array,
    Record,
    Setup,
    State,
    record,
)
from risus_gym.rules.roster import copy_state
from risus_gym.rules.steps import legal, step
from risus_gym.tactics.choose import choose
from risus_gym.tactics.styles import GREEDY, UNSCRIPTED
from risus_gym.tactics.workbench import workbench

DEFAULT_BUDGET = 2_000_000  # steps of the rules for each search

NODE = record(key="i8", first="i4", visits="i4", count="i2", usual="i2", best="i2", side="i2")
BRANCH = record(value="f4", visits="i4", choice="i4")  # value: for the side that decides
PATH = record(node="i4", branch="i4", turn="i4")
_DEPTH = 400

_EXPLORATION = 1.0
_USUAL_SHARE = 0.4  # of exploration, for the baseline's choice
_DOUBT = 0.5  # standard errors by which another choice must beat the baseline's
_TRUST = 0.8  # in the result of a play, against the table's value, for each step that it is passed up
_FORGETTING = 2.0  # how much more the latest result weighs than the average one
_DELAY = 0.001  # the share of its score that the aggressor loses each turn, so that it presses on


@compiled
def _slot(setup: Setup, state: State, nodes: Array) -> tuple[int, int]:
    """The place and key of a state in the table."""
    size = HEAD_BYTES + setup.n * ROW_BYTES
    key = 0
    for offset in range(TALLY_BYTES, size, 8):
        key = (key + long_at(state, min(offset, size - 8))) * HASH
        key ^= key >> 29 & 0x7_FFFF_FFFF
    key = scramble(key) | 1
    at = (key >> 8) & (len(nodes) - 1)
    while nodes[at].key and nodes[at].key != key:
        at = (at + 1) & (len(nodes) - 1)
    return at, key


@compiled
def _select(node: Record, branches: Array) -> int:
    reach = _EXPLORATION * math.sqrt(node.visits)
    unknown = branches[node.first + node.best].value - 0.1
    chosen, top = 0, -1e300
    for i in range(node.count):
        branch = branches[node.first + i]
        share = (1 - _USUAL_SHARE) / node.count + _USUAL_SHARE * (i == node.usual)
        appeal = (branch.value if branch.visits else unknown) + share * reach / (1 + branch.visits)
        if appeal > top:
            chosen, top = i, appeal
    return chosen


@compiled
def _update(node: Record, branches: Array, taken: int, result: float) -> float:
    """Learn from a result, and return what to pass up."""
    was_best = taken == node.best
    branch = branches[node.first + taken]
    node.visits += 1
    branch.visits += 1
    branch.value += (result - branch.value) * _FORGETTING / (branch.visits + _FORGETTING - 1)
    top = -1e300
    for i in range(node.count):
        other = branches[node.first + i]
        if other.visits:
            assured = other.value - (_DOUBT if i == node.usual else 2 * _DOUBT) / math.sqrt(other.visits)
            if assured > top:
                node.best, top = i, assured
    value = branches[node.first + node.best].value
    return float(value + _TRUST * was_best * (result - value))


@compiled
def _run(
    setup: Setup,
    root: State,
    styles: tuple[int, int],
    budget: int,
    nodes: Array,
    branches: Array,
    path: Array,
    ends: Array,
    learning: bool,
    tray: Record,
    tables: Record,
) -> int:
    """Play from the root until the budget is spent, and return the number of plays.

    If `learning`, grow the table; otherwise follow it, and leave each play's last state in `ends`.
    """
    plays = known = used = 0
    while (budget > 0 or plays == 0) and (learning or plays < len(ends)):
        state = ends[0 if learning else plays]
        copy_state(setup, state, root)
        choices = legal(setup, state)
        depth, in_table = 0, True
        while state.phase != OVER:
            budget -= 1 + (setup.n > 2)
            first = second = 0
            if state.phase >= EXCHANGE:
                first, second = roll(setup, state, tray)
            else:
                style, at, key = styles[state.side], 0, 0
                searching = in_table and style == UNSCRIPTED and depth < len(path)
                if searching:
                    at, key = _slot(setup, state, nodes)
                node = nodes[at]
                if searching and node.key:
                    taken = _select(node, branches) if learning else node.best
                    first = branches[node.first + taken].choice
                else:
                    first = choose(GREEDY if style == UNSCRIPTED else style, setup, state, choices, tray, tables)
                    taken = count_bits(choices & ((1 << first) - 1))
                    in_table = in_table and style != UNSCRIPTED
                    searching = searching and learning and 2 * known < len(nodes) and used + CHOICES < len(branches)
                    if searching:
                        node.key, node.first, node.side = key, used, state.side
                        node.count, node.usual, node.best = count_bits(choices), taken, taken
                        known += 1
                        for _ in range(node.count):
                            branches[used].choice = lowest_bit(choices)
                            choices &= choices - 1
                            used += 1
                if searching:
                    path[depth].node, path[depth].branch, path[depth].turn = at, taken, state.phase == TURN
                    depth += 1
            choices = step(setup, state, first, second, True)

        result = state.result / WIN if setup.aggressor == 0 else 1 - state.result / WIN  # for the aggressor
        for i in range(depth - 1 if learning else -1, -1, -1):
            node = nodes[path[i].node]
            result *= 1 - _DELAY * path[i].turn
            pressing = node.side == setup.aggressor
            passed = _update(node, branches, path[i].branch, result if pressing else 1 - result)
            result = passed if pressing else 1 - passed
        plays += 1
    return plays


@compiled
def _find(setup: Setup, state: State, nodes: Array) -> int:
    return _slot(setup, state, nodes)[0]


class Plan:
    """What one search found. A side with a style plays that way; an `UNSCRIPTED` side is searched for."""

    def __init__(
        self,
        setup: Setup,
        root: State,
        rng: np.random.Generator,
        budget: int = DEFAULT_BUDGET,
        styles: tuple[int, int] = (UNSCRIPTED, UNSCRIPTED),
    ) -> None:
        self._setup, self._styles, self._rng = setup, styles, rng
        self._nodes = np.zeros(1 << min(22, max(10, (budget // 10).bit_length())), NODE)
        self._branches = np.zeros(4 * len(self._nodes), BRANCH)
        self._play(root, budget, 1, learning=True)

    def branches(self, state: State) -> tuple[Array, int]:
        """The choices at a state with their visits and values, and which is best; none if it wasn't met."""
        node = self._nodes[_find(self._setup, state, self._nodes)]
        return self._branches[node["first"] : node["first"] + node["count"]], int(node["best"])

    def follow(self, start: State, budget: int, most: int) -> Array:
        """The last states of fresh plays from here, in which each side follows the plan as far as it goes."""
        return self._play(start, budget, most, learning=False)

    def _play(self, start: State, budget: int, most: int, learning: bool) -> Array:
        ends, path = np.zeros(most, STATE), np.zeros(_DEPTH, PATH)
        fixed = self._setup, start, self._styles, budget, self._nodes, self._branches, path, ends
        return ends[: _run(*fixed, learning, *workbench.seeded(self._rng))]
