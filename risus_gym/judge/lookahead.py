"""Looking ahead: the network's values at the leaves of a tree, passed up to its roots."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.cancel import stop_if_cancelled
from risus_gym.base.records import Floats, Matrix, RecordArray, Row
from risus_gym.judge.budget import CALL_WORK, TABLE_WORK, leaf_work, look_work, may_look_further, reach_of
from risus_gym.judge.memo import Memo
from risus_gym.judge.network import Network
from risus_gym.judge.tree import DAMAGE_AT_LEAVES, FULL, LEAF, Tree, grow, new_tree, nodes_under, sizes_under
from risus_gym.judge.values import COLUMNS, choice_values, pass_up, prune
from risus_gym.rules.choices import MAX_CHOICES
from risus_gym.rules.faces import new_roller
from risus_gym.rules.records import Setup, Situations
from risus_gym.rules.tables import new_tables
from risus_gym.tactics.styles import UNSCRIPTED

_FIRST_MARGIN, _LATER_MARGIN = 0.12, 0.04  # a choice that looks so much worse than the best is not looked at again


class _Memory(threading.local):
    def __init__(self) -> None:
        self.trees: dict[int, Tree] = defaultdict(new_tree)  # by depth
        self.tables = new_tables()  # the judge's own, as some of its tables are sampled
        self.roller = new_roller()


_memory = _Memory()


def forget_tables() -> None:
    """Empty the judge's outcome tables. A budget goes the same way twice only if it starts from none."""
    _memory.tables = new_tables()


class Look(NamedTuple):
    """A tree, valued under some of its roots. It is good until the next one is made."""

    rows: NDArray[np.int64]  # of the situations that were asked about
    roots: NDArray[np.int64]  # by row
    tree: Tree
    values: Matrix[np.float32]  # by node
    work: float  # about a tenth of a microsecond each


class ChoiceValues(NamedTuple):
    """What each choice leads to, by decision and choice."""

    values: NDArray[np.float32]  # and by column. A choice that is illegal, or was dropped as poor, has NaN
    prices: Matrix[np.float32]  # for stalling


@dataclass(frozen=True)
class Lookahead:
    """Values positions by listing what can follow them, and asking a network there. Fights must be of its system."""

    network: Network
    width: int = FULL
    styles: tuple[int, int] = (UNSCRIPTED, UNSCRIPTED)  # a side with a style plays as that baseline
    budget: float = 0.0  # the work that further looks may take for each root
    memo: Memo | None = None  # of the network's values, if it is always asked about the same setups
    further: int = 6  # the most of those, one after another. Choices compare fairly if all are looked at as far

    def looks(self, situations: Situations, shares: Floats | float = 1.0, depth: int = 0) -> Iterator[Look]:
        """Yield as many looks as it takes to cover all the situations.

        `shares` is each situation's share of the budget, and `depth` is how many looks have led to this one.
        """
        setups, which, states = situations
        start = 0
        budgets = np.broadcast_to(self.budget * shares, len(which))
        while start < len(which):
            stop_if_cancelled()
            rest = Situations(setups, which[start:], np.asarray(states)[start:])
            look = self._first_look(rest, start, _memory.trees[depth])
            if self.further and may_look_further(budgets[look.rows]):
                yield from self._further_looks(setups, look, budgets[look.rows], depth)
            else:
                yield look
            start += len(look.rows)

    def _first_look(self, situations: Situations, first_row: int, tree: Tree) -> Look:
        """From as many of the situations as the tree has room for, with the network's values at the leaves."""
        setups = situations.setups
        tables = _memory.tables
        tables_before = _memory.tables.work
        tree.growth.styles[0], tree.growth.styles[1] = self.styles
        roots = np.empty(len(situations.which), np.int64)
        roots = roots[: grow(situations, self.width, tree, roots, _memory.roller, tables)]
        nodes = nodes_under(tree, roots)
        values = np.empty((tree.growth.nodes, COLUMNS), np.float32)
        leaves = self._value_leaves(setups, tree, _leaves_among(tree, nodes), values)
        pass_up(setups, tree, values, nodes)
        growing = tree.growth.tried + TABLE_WORK * (tables.work - tables_before)
        valuing = float(leaf_work(setups, tree.which[leaves]).sum())
        return Look(first_row + np.arange(len(roots)), roots, tree, values, growing + valuing)

    def _value_leaves(
        self, setups: Row[Setup], tree: Tree, leaves: NDArray[np.int64], values: Matrix[np.float32]
    ) -> NDArray[np.int64]:
        """Write the values of these leaves, and return those that the network had to be asked about."""
        keys = np.asarray(tree.nodes)["key"]
        if self.memo:
            is_known, values[leaves] = self.memo.recall(keys[leaves])
            leaves = leaves[~is_known]
        values[leaves] = self.network.values(Situations(setups, tree.which, tree.states), leaves)
        if self.memo:
            self.memo.keep(keys[leaves], values[leaves])
        return leaves

    def _further_looks(self, setups: Row[Setup], first: Look, budgets: Floats, depth: int) -> Iterator[Look]:
        """Drop the choices that a first look finds poor, and look again from the leaves of the rest.

        How far depends on each root alone, so a decision goes the same way in any batch.
        """
        rows, roots, tree, values, _ = first
        one_look = look_work(setups, tree, roots)
        prune(tree, values, _LATER_MARGIN if depth else _FIRST_MARGIN)
        further, each_leaf = reach_of(budgets, one_look, sizes_under(tree, roots)[0], self.further)
        for times, budget in sorted(set(zip(further.tolist(), each_leaf.tolist(), strict=True))):
            alike = np.flatnonzero((further == times) & (each_leaf == budget))
            work = first.work * len(alike) / len(roots)
            if times:
                nodes = nodes_under(tree, roots[alike])
                deeper = replace(self, budget=budget, further=int(times) - 1)
                work += CALL_WORK + deeper._look_from(setups, tree, _leaves_among(tree, nodes), values, depth + 1)
                pass_up(setups, tree, values, nodes)
            yield Look(rows[alike], roots[alike], tree, values, work)

    def _look_from(
        self, setups: Row[Setup], tree: Tree, leaves: NDArray[np.int64], values: Matrix[np.float32], depth: int
    ) -> float:
        """Value another tree's leaves by looking ahead from them. Returns the work done."""
        at_leaves = Situations(setups, tree.which[leaves], np.asarray(tree.states).take(leaves))
        work = 0.0
        for look in self.looks(at_leaves, depth=depth):
            values[leaves[look.rows]] = look.values[look.roots]
            work = work + look.work
        return work

    def values(self, situations: Situations) -> Matrix[np.float32]:
        """Return the value of each situation, with the columns of `judge.values`."""
        found = np.empty((len(situations.states), COLUMNS), np.float32)
        for look in self.looks(situations):
            found[look.rows] = look.values[look.roots]
        return found

    def by_choice(self, situations: Situations, shares: Floats | float = 1.0) -> ChoiceValues:
        """Return what each choice leads to, in situations that are all decisions. Each has its share of the budget."""
        values = np.empty((len(situations.states), MAX_CHOICES, COLUMNS), np.float32)
        prices = np.empty((len(values), MAX_CHOICES), np.float32)
        for look in self.looks(situations, shares):
            values[look.rows], prices[look.rows] = choices_at(look, look.roots)
        return ChoiceValues(values, prices)


def choices_at(look: Look, nodes: NDArray[np.int64]) -> ChoiceValues:
    """Return what each choice leads to, at nodes of a look's tree that are all decisions."""
    values = np.full((len(nodes), MAX_CHOICES * COLUMNS), np.nan, np.float32)
    prices = np.zeros((len(nodes), MAX_CHOICES), np.float32)
    choice_values(look.tree, look.values, nodes, values, prices)
    return ChoiceValues(values.reshape(len(nodes), MAX_CHOICES, COLUMNS), prices)


def leaves_after(situations: Situations) -> RecordArray:
    """The states that a network would be asked about, for as many of these situations as one tree holds."""
    tree = _memory.trees[0]
    roots = np.empty(len(situations.which), np.int64)
    tree.growth.styles[0] = tree.growth.styles[1] = UNSCRIPTED
    grow(situations, DAMAGE_AT_LEAVES, tree, roots, _memory.roller, _memory.tables)
    return np.asarray(tree.states).take(_leaves_among(tree, np.arange(tree.growth.nodes)))


def _leaves_among(tree: Tree, nodes: NDArray[np.int64]) -> NDArray[np.int64]:
    return nodes[np.flatnonzero(np.asarray(tree.nodes)["kind"][nodes] == LEAF)]
