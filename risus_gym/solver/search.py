"""Monte Carlo search, for fights that are too large to solve.

It plays the fight over and over from one state, keeping a table of the states it has met. Inside the
table both sides try promising choices; beyond it they play the greedy baseline. Values are passed up
from each state's best choice, so an experiment does not count against the choices that led to it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from risus_gym.jit.hashing import top_bits
from risus_gym.jit.kernel import ADVICE, kernel
from risus_gym.jit.records import Float32, Int16, Int32, Int64, Record, RecordArray, Row, zeros
from risus_gym.rules.choices import MAX_CHOICES, all_below, first_of, how_many, rest_of
from risus_gym.rules.faces import Roller, roll
from risus_gym.rules.records import EXCHANGE, OVER, TURN, WIN, Setup, State, copy_state, situation_digest
from risus_gym.rules.scratch import scratch
from risus_gym.rules.steps import apply_choice, apply_roll, legal, settle
from risus_gym.rules.tables import Tables
from risus_gym.tactics.choose import choose
from risus_gym.tactics.styles import GREEDY, UNSCRIPTED

DEFAULT_BUDGET = 2_000_000  # steps of the rules for each search


class Node(Record):
    key: Int64
    first: Int32
    visits: Int32
    count: Int16
    usual: Int16
    best: Int16
    side: Int16


class Branch(Record):
    value: Float32  # for the side that decides
    visits: Int32
    choice: Int32


class Visit(Record):
    node: Int32
    branch: Int32
    turn: Int32


_DEPTH = 400

_EXPLORATION = 1.0
_USUAL_SHARE = 0.4  # of exploration, for the baseline's choice
_DOUBT = 0.5  # standard errors by which another choice must beat the baseline's
_TRUST = 0.8  # in the result of a play, against the table's value, for each step that it is passed up
_FORGETTING = 2.0  # how much more the latest result weighs than the average one
_DELAY = 0.001  # the share of its score that the aggressor loses each turn, so that it presses on


def _slot(setup: Setup, state: State, nodes: Row[Node]) -> tuple[int, int]:
    """The place and key of a state in the table."""
    key = situation_digest(setup, state)
    at = top_bits(key, 32) & (len(nodes) - 1)
    while nodes[at].key and nodes[at].key != key:
        at = (at + 1) & (len(nodes) - 1)
    return at, key


def _select(node: Node, branches: Row[Branch]) -> int:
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


def _update(node: Node, branches: Row[Branch], taken: int, result: float) -> float:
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


@kernel(ADVICE)
def _run(
    setup: Setup,
    root: State,
    styles: NDArray[np.int64],
    budget: int,
    nodes: Row[Node],
    branches: Row[Branch],
    path: Row[Visit],
    ends: Row[State],
    learning: bool,
    roller: Roller,
    tables: Tables,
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
                first, second = roll(setup, state, roller)
                apply_roll(setup, state, first, second)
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
                    first = choose(GREEDY if style == UNSCRIPTED else style, setup, state, choices, roller, tables)
                    taken = how_many(choices & all_below(first))
                    in_table = in_table and style != UNSCRIPTED
                    searching = searching and learning and 2 * known < len(nodes) and used + MAX_CHOICES < len(branches)
                    if searching:
                        node.key, node.first, node.side = key, used, state.side
                        node.count, node.usual, node.best = how_many(choices), taken, taken
                        known += 1
                        for _ in range(node.count):
                            branches[used].choice = first_of(choices)
                            choices = rest_of(choices)
                            used += 1
                if searching:
                    path[depth].node, path[depth].branch, path[depth].turn = at, taken, state.phase == TURN
                    depth += 1
                apply_choice(setup, state, first)
            choices = settle(setup, state)

        result = state.result / WIN if setup.aggressor == 0 else 1 - state.result / WIN  # for the aggressor
        for i in range(depth - 1 if learning else -1, -1, -1):
            node = nodes[path[i].node]
            result *= 1 - _DELAY * path[i].turn
            pressing = node.side == setup.aggressor
            passed = _update(node, branches, path[i].branch, result if pressing else 1 - result)
            result = passed if pressing else 1 - passed
        plays += 1
    return plays


@kernel(ADVICE)
def _find(setup: Setup, state: State, nodes: Row[Node]) -> int:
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
        self._setup, self._styles, self._rng = setup, np.array(styles), rng
        self._nodes = zeros(Node, 1 << min(22, max(10, (budget // 10).bit_length())))
        self._branches = zeros(Branch, 4 * len(self._nodes))
        self._play(root, budget, 1, learning=True)

    def branches(self, state: State) -> tuple[RecordArray, int]:
        """The choices at a state with their visits and values, and which is best; none if it wasn't met."""
        node = self._nodes[_find(self._setup, state, self._nodes)]
        return self._branches[node["first"] : node["first"] + node["count"]], int(node["best"])

    def follow(self, start: State, budget: int, most: int) -> RecordArray:
        """The last states of fresh plays from here, in which each side follows the plan as far as it goes."""
        return self._play(start, budget, most, learning=False)

    def _play(self, start: State, budget: int, most: int, learning: bool) -> RecordArray:
        ends, path = zeros(State, most), zeros(Visit, _DEPTH)
        fixed = self._setup, start, self._styles, budget, self._nodes, self._branches, path, ends
        return ends[: _run(*fixed, learning, scratch.seeded(self._rng), scratch.tables)]
