"""Passing values up a tree from its leaves, pruning it by them, and following a tree down to one of them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Float32, Int8, Ints, Matrix, Record, Row
from risus_gym.base.sense import EQUAL_THRIFT, NEAR_ENOUGH, is_needless, thrift
from risus_gym.jit.hashing import Stream, random_below
from risus_gym.jit.kernel import ADVICE, kernel
from risus_gym.judge.strength import share_fallen, share_left
from risus_gym.judge.tree import ENDING, LEAF, ROLL, Edge, Tree
from risus_gym.rules.records import BOTH_FALL, WIN, Setup

# The columns of a value. Each is an expectation, for the rest of the fight.
SCORE = 0  # of side 0
DRAW_CHANCE = 1  # that both sides fall
EXCHANGES = 2
LEFT = 3  # and the next: by side, `share_left` at the end
FALLEN = 5  # and the next: by side, `share_fallen` at the end
COLUMNS = 7


def _own_score(values: Matrix[np.float32], node: int, side: int) -> float:
    return float(1.0 - values[node, SCORE] if side else values[node, SCORE])


def _appeal(values: Matrix[np.float32], edge: Edge, side: int, best_mild: float) -> float:
    """A choice's score for the side that makes it, less any price for stalling. A needless drastic one has none."""
    score = _own_score(values, edge.target, side)
    return -math.inf if edge.is_drastic and is_needless(score, best_mild) else score - edge.price


def _thrift(values: Matrix[np.float32], node: int, side: int) -> float:
    kept = values[node, LEFT + side] * (1.0 - values[node, FALLEN + side])
    return float(thrift(_own_score(values, node, side), kept, math.log(1.0 + values[node, EXCHANGES])))


def _best_mild_score(tree: Tree, values: Matrix[np.float32], at: int) -> float:
    """Of a decision's choices that are not drastic."""
    node = tree.nodes[at]
    top = -math.inf
    for edge in range(node.first_edge, node.stop_edge):
        if not tree.edges[edge].is_drastic:
            top = max(top, _own_score(values, tree.edges[edge].target, node.kind))
    return top


def _best_edge(tree: Tree, values: Matrix[np.float32], at: int) -> int:
    """With a table's sense. The first of equals wins, whatever rounding a batch brought."""
    node = tree.nodes[at]
    best_mild = _best_mild_score(tree, values, at)
    top = -math.inf
    for edge in range(node.first_edge, node.stop_edge):
        top = max(top, _appeal(values, tree.edges[edge], node.kind, best_mild))
    best = node.first_edge
    most = -1.0
    for edge in range(node.first_edge, node.stop_edge):
        if _appeal(values, tree.edges[edge], node.kind, best_mild) >= top - NEAR_ENOUGH:
            thrifty = _thrift(values, tree.edges[edge].target, node.kind)
            if thrifty * (1 - EQUAL_THRIFT) > most:
                best, most = edge, thrifty
    return best


def _value_node(setups: Row[Setup], tree: Tree, values: Matrix[np.float32], at: int) -> None:
    node = tree.nodes[at]
    node.price = 0.0
    if node.kind == ENDING:
        setup = setups[tree.which[at]]
        state = tree.states[at]
        values[at, SCORE] = state.result / WIN
        values[at, DRAW_CHANCE] = state.result == BOTH_FALL
        values[at, EXCHANGES] = 0.0
        for side in range(2):
            values[at, LEFT + side] = share_left(setup, state, side)
            values[at, FALLEN + side] = share_fallen(setup, state, side)
    elif node.kind == ROLL:
        for column in range(COLUMNS):
            total = 1.0 if node.is_exchange and column == EXCHANGES else 0.0
            for edge in range(node.first_edge, node.stop_edge):
                total += tree.edges[edge].chance * values[tree.edges[edge].target, column]
            values[at, column] = total
    elif node.kind != LEAF:
        best = tree.edges[_best_edge(tree, values, at)]
        node.price = best.price
        for column in range(COLUMNS):
            values[at, column] = values[best.target, column]


@kernel(ADVICE)
def pass_up(setups: Row[Setup], tree: Tree, values: Matrix[np.float32], nodes: NDArray[np.int64]) -> None:
    """Value these nodes in turn, from the values of the leaves."""
    for at in nodes:
        _value_node(setups, tree, values, at)


@kernel(ADVICE)
def choice_values(
    tree: Tree,
    values: Matrix[np.float32],
    nodes: NDArray[np.int64],
    out: Matrix[np.float32],
    prices: Matrix[np.float32],
) -> None:
    """Write each considered choice's value into its node's row of `out`, at `COLUMNS * choice`, and its price."""
    for row in range(len(nodes)):
        node = tree.nodes[nodes[row]]
        for place in range(node.first_edge, node.stop_edge):
            edge = tree.edges[place]
            prices[row, edge.choice] = edge.price
            for column in range(COLUMNS):
                out[row, COLUMNS * edge.choice + column] = values[edge.target, column]


class Choosing(Record):
    """How the two sides choose on the way down a tree. With no sloppiness or temperature, they take the best choice."""

    sloppiness: Float32  # about the score that a choice gives up. Now and then any choice is tried
    temperature: Float32  # of a difficulty level, whose choices are e times rarer for each such loss of score
    paused_side: Int8  # one that leaves its choices to the caller, or NOBODY


class Walks(NamedTuple):
    """Games on their way down a tree, with an entry for each game."""

    nodes: NDArray[np.int64]  # where they are
    given_up: NDArray[np.float64]  # the score that the choices so far have cost those who made them
    luck: NDArray[np.float64]  # what the rolls so far have added to the score of side 0


def walks_from(nodes: Ints) -> Walks:
    """Return games that start at these nodes."""
    return Walks(nodes.astype(np.int64), np.zeros(len(nodes)), np.zeros(len(nodes)))


def _uniform(stream: Stream) -> float:
    return (random_below(stream, 1 << 15) + 0.5) / (1 << 15)


def _rolled_edge(tree: Tree, at: int, stream: Stream) -> int:
    node = tree.nodes[at]
    left = _uniform(stream)
    for edge in range(node.first_edge, node.stop_edge):
        left -= tree.edges[edge].chance
        if left < 0:
            return edge
    return node.stop_edge - 1


def _chosen_edge(tree: Tree, values: Matrix[np.float32], at: int, choosing: Choosing, stream: Stream) -> int:
    if choosing.sloppiness == 0 and choosing.temperature == 0:
        return _best_edge(tree, values, at)
    node = tree.nodes[at]
    best = 0
    top = -math.inf
    for edge in range(node.first_edge, node.stop_edge):
        drawn = _uniform(stream)
        gumbel = -math.log(-math.log(drawn))
        noise = choosing.sloppiness / drawn + choosing.temperature * gumbel
        liking = _own_score(values, tree.edges[edge].target, node.kind) - tree.edges[edge].price + noise
        if liking > top:
            best, top = edge, liking
    return best


@kernel(ADVICE)
def descend(tree: Tree, values: Matrix[np.float32], walks: Walks, choosing: Choosing, stream: Stream) -> None:
    """Take each game down to a leaf or an ending, by the dice and by the players' choices.

    A game stops early at a choice of a paused side, and at one that was only guessed, which needs a look of its own.
    """
    for i in range(len(walks.nodes)):
        at = walks.nodes[i]
        while tree.nodes[at].kind < LEAF and not tree.nodes[at].is_guessed:
            if tree.nodes[at].kind == choosing.paused_side:
                break
            if tree.nodes[at].kind == ROLL:
                after = tree.edges[_rolled_edge(tree, at, stream)].target
                walks.luck[i] += values[after, SCORE] - values[at, SCORE]
            else:
                after = tree.edges[_chosen_edge(tree, values, at, choosing, stream)].target
                walks.given_up[i] += abs(values[after, SCORE] - values[at, SCORE])
            at = after
        walks.nodes[i] = at


def node_after(tree: Tree, at: int, choice: int) -> int | None:
    """Return the node that a choice leads to, or None if the tree has left that choice out."""
    node = np.asarray(tree.nodes)[at]
    edges = np.asarray(tree.edges)[node["first_edge"] : node["stop_edge"]]
    targets = edges["target"][edges["choice"] == choice]
    return int(targets[0]) if len(targets) else None


@kernel(ADVICE)
def prune(tree: Tree, values: Matrix[np.float32], margin: float) -> None:
    """Drop every choice that is worse than the best beside it by over the margin, which shrinks as odds lengthen.

    The best choice that is not drastic is never dropped, since a drastic step has to be weighed against it.
    """
    for at in range(tree.growth.nodes):
        node = tree.nodes[at]
        if node.kind < ROLL:
            best = _own_score(values, at, node.kind)
            best_mild = _best_mild_score(tree, values, at)
            kept = node.first_edge
            least = best - margin * 2 * math.sqrt(abs(best * (1 - best))) - NEAR_ENOUGH
            for edge in range(node.first_edge, node.stop_edge):
                if _own_score(values, tree.edges[edge].target, node.kind) >= min(least, best_mild):
                    tree.edges[kept] = tree.edges[edge]
                    kept += 1
            node.stop_edge = kept
