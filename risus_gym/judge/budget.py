"""What looking ahead costs, and how far a budget goes.

*Work* is counted in steps of the rules, such as listing one edge of a tree. It never depends on the machine, so a
budget always goes the same way.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Floats, Row
from risus_gym.judge.tree import Tree, sizes_under
from risus_gym.rules.records import Setup

CALL_WORK = 2500  # what a batch of looks costs besides its tree
GUEST_WORK = 30_000  # what a step of many games costs besides, if one side is played from outside
TABLE_WORK = 0.005  # of one step in counting how the dice can fall
_LEAF_WORK = 10  # of asking the network about one position, for each fighter in it
_LEAST_WORK, _WAYS_IN_LEAST = 500, 6  # of any look, and the pairs of declarations that it covers
_SHARING = 5  # further looks meet the same positions again and again, so a budget goes about this many times as far


class Reach(NamedTuple):
    """How far to look from the leaves under each root."""

    looks: Floats  # how many further looks, one after another
    leaf_budget: Floats  # for each leaf, which takes fewer looks if its own turn out larger than the root's


def may_look_further(budgets: Floats) -> bool:
    """Whether any of these budgets would pay for the least further look, which is from two leaves."""
    return bool(_SHARING * budgets.max() >= 2 * _LEAST_WORK)


def reach_of(budgets: Floats, one_look: Floats, leaves: NDArray[np.int64], most_looks: int) -> Reach:
    """Return how far each root's budget goes, given the work of a look like its own, and the leaves that it has kept.

    A further look starts from every leaf of the one before. So the nth takes `one_look * leaves ** n`, and the answer
    is the greatest n for which the budget covers that.
    """
    leaves = leaves.clip(2)
    affordable = np.maximum(1, _SHARING * budgets / one_look)
    looks = (np.log(affordable) // np.log(leaves)).clip(0, most_looks)
    # Rounding down to a power of 2 gives many roots the same reach, and so lets them share a batch.
    leaf_budget = 2.0 ** (np.log(1 + budgets / leaves) // np.log(2.0))
    return Reach(looks, np.where(looks > 1, leaf_budget, 0.0))


def look_work(setups: Row[Setup], tree: Tree, roots: NDArray[np.int64]) -> Floats:
    """Of a look like each root's, and at least a turn's: a team's choice is small, but a turn follows it."""
    leaves, edges = sizes_under(tree, roots)
    own_work = edges + leaves * leaf_work(setups, tree.which[roots])
    return np.asarray(np.maximum(own_work, _turn_work(setups, tree, roots)))


def _turn_work(setups: Row[Setup], tree: Tree, roots: NDArray[np.int64]) -> Floats:
    """Roughly that of a look from the start of a turn, going by the ways in which each side could declare a roll."""
    fights = np.asarray(setups)
    which = tree.which[roots]
    fighters = np.asarray(tree.states)["fighters"]
    dice = fighters["dice"][roots]  # by root, fighter and cliché
    rows = np.arange(dice.shape[1])

    # A cliché can be declared in one way, or with pumps in one for each die. A Lucky Shot doubles that.
    may_pump = fights["rules"]["pumps"][which, None, None]
    ways = np.where(may_pump, dice, dice > 0).sum(axis=2)
    ways = np.where(fighters["lucky"][roots] > 0, 2 * ways, ways)
    is_standing = (fighters["health"][roots] > 0) & (rows < fights["n"][which, None])
    is_on_side_0 = rows < fights["rows"][which, 1, None]
    side_0_ways = ways.sum(axis=1, where=is_standing & is_on_side_0)
    side_1_ways = ways.sum(axis=1, where=is_standing & ~is_on_side_0)
    return np.asarray(_LEAST_WORK * np.maximum(1, side_0_ways * side_1_ways / _WAYS_IN_LEAST))


def leaf_work(setups: Row[Setup], which: NDArray[np.int64]) -> NDArray[np.int64]:
    """Of asking the network about one position of each of these fights. Long sheets count as several fighters."""
    fighters, cliches = (np.asarray(setups)[field][which].astype(np.int64) for field in ("n", "most_cliches"))
    return _LEAF_WORK * (fighters * np.maximum(1, cliches // 4) + 2)
