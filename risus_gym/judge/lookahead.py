"""Looking ahead: the network's values at the leaves of a tree, passed up to its roots."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.cancel import stop_if_cancelled
from risus_gym.jit.records import Matrix, RecordArray, sparse_record
from risus_gym.judge.network import Network
from risus_gym.judge.tree import DAMAGE_AT_LEAVES, FULL, LEAF, Tree, grow, new_tree
from risus_gym.judge.values import COLUMNS, choice_values, new_path, pass_up
from risus_gym.rules.choices import MAX_CHOICES
from risus_gym.rules.faces import Roller
from risus_gym.rules.records import Situations
from risus_gym.rules.tables import Tables
from risus_gym.tactics.styles import UNSCRIPTED

_DEEPEST = 3  # further looks
_LEAF_WORK = 10  # for each fighter, against 1 for an edge
_TABLE_WORK = 0.005


class _Memory(threading.local):
    def __init__(self) -> None:
        self.trees: dict[int, Tree] = defaultdict(new_tree)  # by depth
        self.tables, self.roller = sparse_record(Tables), Roller()  # the judge's own, as some of its tables are sampled


_memory = _Memory()


def forget_tables() -> None:
    """Work is counted as it is done, so a budget goes the same way twice only if it starts from no tables."""
    _memory.tables = sparse_record(Tables)


class Look(NamedTuple):
    """A valued tree. It is good until the next one is made."""

    rows: slice  # of the situations that were asked about
    roots: NDArray[np.int64]  # by row
    tree: Tree
    values: Matrix[np.float32]  # by node
    work: float  # about a tenth of a microsecond each


@dataclass(frozen=True)
class Lookahead:
    """For fights of the network's system."""

    network: Network
    width: int = FULL
    styles: tuple[int, int] = (UNSCRIPTED, UNSCRIPTED)  # a side with a style plays as that baseline
    budget: float = 0.0  # the work that further looks, from every leaf, may take for each root

    def looks(self, situations: Situations, depth: int = 0) -> Iterator[Look]:
        """As many trees as it takes to hold all the situations."""
        (setups, which, states), tree, tables, start = situations, _memory.trees[depth], _memory.tables, 0
        while start < len(states):
            stop_if_cancelled()
            roots, tables_before = np.empty(len(states) - start, np.int64), tables.work
            tree.growth.styles[0], tree.growth.styles[1] = self.styles
            rest = Situations(setups, which[start:], np.asarray(states)[start:])
            count = grow(rest, self.width, tree, roots, _memory.roller, tables)
            leaves = _leaves(tree)
            fighters = np.asarray(setups)["n"][tree.which[leaves]].sum(dtype=np.int64)
            work = (
                tree.growth.tried
                + _LEAF_WORK * (fighters + 2 * len(leaves))
                + _TABLE_WORK * (tables.work - tables_before)
            )
            values = np.empty((tree.growth.nodes, COLUMNS), np.float32)
            further = work / len(np.unique(roots[:count])) * len(leaves)  # what a look from every leaf would take
            if depth < _DEEPEST and 0 < further <= self.budget * count:
                deeper = replace(self, budget=(self.budget * count - further) / len(leaves))
                at_leaves = Situations(setups, tree.which[leaves], np.asarray(tree.states).take(leaves))
                for look in deeper.looks(at_leaves, depth + 1):
                    values[leaves[look.rows]], work = look.values[look.roots], work + look.work
            else:
                values[leaves] = self.network.values(Situations(setups, tree.which, tree.states), leaves)
            pass_up(setups, tree, values, new_path())
            yield Look(slice(start, start + count), roots[:count], tree, values, float(work))
            start += count

    def values(self, situations: Situations) -> Matrix[np.float32]:
        """A row for each situation, with the columns of `judge.values`."""
        return np.concatenate([look.values[look.roots] for look in self.looks(situations)])

    def by_choice(self, situations: Situations) -> NDArray[np.float32]:
        """By decision, choice and column. A choice that is illegal, or was not considered, has NaN."""
        found = np.full((len(situations.states), MAX_CHOICES * COLUMNS), np.nan, np.float32)
        for look in self.looks(situations):
            choice_values(look.tree, look.values, look.roots, found[look.rows])
        return found.reshape(len(found), MAX_CHOICES, COLUMNS)


def leaves_after(situations: Situations) -> RecordArray:
    """The states that a network would be asked about, for as many of these situations as one tree holds."""
    tree, roots = _memory.trees[0], np.empty(len(situations.which), np.int64)
    tree.growth.styles[0] = tree.growth.styles[1] = UNSCRIPTED
    grow(situations, DAMAGE_AT_LEAVES, tree, roots, _memory.roller, _memory.tables)
    return np.asarray(tree.states).take(_leaves(tree))


def _leaves(tree: Tree) -> NDArray[np.int64]:
    return np.flatnonzero(np.asarray(tree.nodes)["kind"][: tree.growth.nodes] == LEAF)
