"""Listing what can follow a position, as far as the next ones that the network can value.

Those *leaves* are the starts of turns, a team's choices and initiative. An exchange is always followed through,
with every declaration on both sides and the exact chances of the dice.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.platform import IN_BROWSER
from risus_gym.base.records import (
    Float32,
    Int8,
    Int16,
    Int32,
    Int64,
    Matrix,
    Record,
    Row,
    dtype_of,
    sparse_zeros,
    zeros,
)
from risus_gym.jit.hashing import stir, top_bits
from risus_gym.jit.kernel import ADVICE, kernel, out_of_line
from risus_gym.judge.stalling import price_of_stalling
from risus_gym.rules.choices import first_of, how_many, only, rest_of
from risus_gym.rules.faces import Roller, roll
from risus_gym.rules.options import HIGHEST_DIE
from risus_gym.rules.outcomes import outcomes_of
from risus_gym.rules.records import (
    DAMAGE,
    EXCHANGE,
    INITIATIVE,
    OVER,
    TURN,
    Setup,
    Situations,
    State,
    copy_state,
    is_advanced,
    is_choice,
    is_declaring,
    situation_digest,
)
from risus_gym.rules.scores import scoring_of
from risus_gym.rules.steps import apply_choice, apply_roll, legal
from risus_gym.rules.tables import Tables, sampled_table
from risus_gym.rules.turns import proceed
from risus_gym.tactics.choose import choose
from risus_gym.tactics.drastic import is_drastic
from risus_gym.tactics.styles import GREEDY, RANDOM, UNSCRIPTED

# How much is listed. A position that would take too many edges is listed again at the next width down.
NARROW = 0  # after the first choice, `greedy` completes the exchange
DAMAGE_AT_LEAVES = 1  # each damage roll is a leaf too
FULL = 2
_NOT_LISTED, _NARROW_ROOT = 3, 8

ROLL, LEAF, ENDING = 2, 3, 4  # the kinds of node besides a decision, whose kind is its side
MAX_NODES = 40_000 if IN_BROWSER else 1 << 17  # with fewer, more trees are grown to the same effect
MAX_EDGES = 1 << 19
_NODES_EACH, _EDGES_EACH = 1 << 15, 50_000  # the most for one position
_SLOT_BITS = 19
_EXACT_WORK, _SAMPLED_DICE = 7e5, 50_000  # an exchange that takes more work to count is sampled, with so many dice
_MOST_WORK = 5e7  # on tables, in one tree
_NEGLIGIBLE = 1e-4  # outcomes that are less likely are left out
_INITIATIVE_ROLLS = 2000  # divided by the square of the number of fighters


class TreeNode(Record):
    """A position in a tree."""

    key: Int64
    first_edge: Int32
    stop_edge: Int32
    listing: Int32  # the last one that met it
    price: Float32  # once it is valued: that of its best choice, for stalling
    kind: Int8
    is_exchange: Int8
    is_guessed: Int8  # in a narrow tree: `greedy` has stood in for whoever decides here


class Edge(Record):
    """A choice, or one result of a roll, and the node that it leads to."""

    target: Int32
    choice: Int16
    is_drastic: Int16
    chance: Float32
    price: Float32  # what a decision takes off this choice's score, for stalling


class Growth(Record):
    """How far a tree has grown, and may grow."""

    nodes: Int64
    edges: Int64
    tried: Int64  # edges, with those of the attempts that did not fit
    most_nodes: Int64
    most_edges: Int64
    width: Int64
    listing: Int64  # how many have been made of this tree
    styles: Annotated[Row[Int64], 2]  # by side: a baseline that it plays as, or UNSCRIPTED
    child: State


class Tree(NamedTuple):
    """Positions that lead to the same node share it. Nothing leads back to a root, so there are no cycles."""

    growth: Growth
    nodes: Row[TreeNode]
    edges: Row[Edge]
    slots: NDArray[np.int32]  # by the top bits of a key, the last node that had them
    states: Row[State]  # by node
    which: NDArray[np.int64]  # by node, its setup


def new_tree() -> Tree:
    """Return an empty tree. It takes memory only as it is used."""
    nodes, states = (sparse_zeros(dtype_of(kind), MAX_NODES) for kind in (TreeNode, State))
    slots = np.zeros(1 << _SLOT_BITS, np.int32)
    return Tree(Growth(), nodes, zeros(Edge, MAX_EDGES), slots, states, np.zeros(MAX_NODES, np.int64))


def _is_leaf(state: State, width: int) -> bool:
    if is_choice(state):
        return not is_declaring(state)
    return state.phase == INITIATIVE or (state.phase == DAMAGE and width < FULL)


def _node_for(setup: Setup, which: int, tree: Tree, is_root: bool) -> int:
    """The node of `growth.child`, which is added if it is new."""
    growth = tree.growth
    state = tree.growth.child
    # Like positions share a node only if they are to be listed in the same way.
    if state.phase == OVER:
        kind, way = ENDING, _NOT_LISTED
    elif _is_leaf(state, growth.width) and not is_root:
        kind, way = LEAF, _NOT_LISTED
    elif is_root and growth.width == NARROW:
        kind, way = ROLL, _NARROW_ROOT  # it keeps all its choices, where the same position further down keeps one
    else:
        kind, way = ROLL, growth.width  # a decision takes its side as its kind when it is expanded
    key = stir(stir(stir(situation_digest(setup, state), which), way), state.quiet_rounds)
    slot = top_bits(key, _SLOT_BITS)
    if tree.slots[slot] < growth.nodes and tree.nodes[tree.slots[slot]].key == key:
        return int(tree.slots[slot])
    at = tree.slots[slot] = growth.nodes
    growth.nodes += 1
    node = tree.nodes[at]
    tree.which[at] = which
    node.key = key
    node.kind = kind
    node.is_exchange = state.phase == EXCHANGE
    node.first_edge = node.stop_edge = node.listing = node.is_guessed = 0
    copy_state(setup, tree.states[at], state)
    return at


@out_of_line
def _link(setup: Setup, which: int, tree: Tree, at: int, choice: int, chance: float) -> None:
    """Add an edge from a node to `growth.child`, taken past any forced choices. A full tree just counts the edge."""
    growth = tree.growth
    child = tree.growth.child
    while True:
        proceed(setup, child)
        choices = legal(setup, child)
        if child.phase == TURN or how_many(choices) != 1:
            break
        apply_choice(setup, child, first_of(choices))
    if growth.nodes < growth.most_nodes and growth.edges < growth.most_edges:
        edge = tree.edges[growth.edges]
        edge.target = _node_for(setup, which, tree, False)
        edge.choice = choice
        edge.chance = chance
        edge.price = price_of_stalling(setup, tree.states[at], choice)  # a roll has none, and is not drastic
        edge.is_drastic = is_drastic(setup, tree.states[at], choice)
    growth.edges += 1


def _expand_choice(
    setup: Setup, which: int, tree: Tree, at: int, is_root: bool, roller: Roller, tables: Tables
) -> None:
    growth = tree.growth
    state = tree.states[at]
    choices = legal(setup, state)
    style = growth.styles[state.side]
    if style == UNSCRIPTED and growth.width == NARROW and not is_root:
        style = GREEDY
        tree.nodes[at].is_guessed = True
    if style not in (UNSCRIPTED, RANDOM):
        choices = only(choose(style, setup, state, choices, roller, tables))
    tree.nodes[at].kind = ROLL if style == RANDOM else state.side
    chance = 1 / how_many(choices)
    while choices:
        choice, choices = first_of(choices), rest_of(choices)
        copy_state(setup, growth.child, state)
        apply_choice(setup, growth.child, choice)
        _link(setup, which, tree, at, choice, chance)


def _expand_initiative(setup: Setup, which: int, tree: Tree, at: int, roller: Roller) -> None:
    """There may be far too many orders to list, so a sample stands for them."""
    child = tree.growth.child
    rolls = _INITIATIVE_ROLLS // (setup.n * setup.n)
    roller.dice.seed = situation_digest(setup, tree.states[at])
    for _ in range(rolls):
        copy_state(setup, child, tree.states[at])
        roll(setup, child, roller)
        apply_roll(setup, child, 0, 0)
        _link(setup, which, tree, at, 0, 1 / rolls)


def _expand_roll(setup: Setup, which: int, tree: Tree, at: int, roller: Roller, tables: Tables) -> None:
    state = tree.states[at]
    child = tree.growth.child
    # Highest dice are quick to count, and they may tie so often that rolling them would never end.
    by_highest_die = scoring_of(setup, state.all_out).compare == HIGHEST_DIE and not setup.rules.dice_rule
    start, stop = outcomes_of(setup, state, tables, math.inf if by_highest_die else _EXACT_WORK)
    if start == stop:
        table = tables.slots[sampled_table(setup, state, tables, roller, _SAMPLED_DICE)]
        start, stop = table.start, table.stop
    kept = 0.0
    for i in range(start, stop):
        kept += tables.outcomes[i].chance * (tables.outcomes[i].chance >= _NEGLIGIBLE)
    for i in range(start, stop):
        outcome = tables.outcomes[i]
        if outcome.chance >= _NEGLIGIBLE:
            copy_state(setup, child, state)
            apply_roll(setup, child, outcome.first, outcome.second)
            _link(setup, which, tree, at, 0, outcome.chance / kept)


def _grow_from(setup: Setup, which: int, state: State, tree: Tree, roller: Roller, tables: Tables) -> int:
    """The node of a state, with all that follows from it; -1 if that takes too much."""
    growth = tree.growth
    first = tree.growth.nodes
    work_before = tables.work
    copy_state(setup, growth.child, state)
    growth.child.round = growth.child.exchanges = 0
    root = _node_for(setup, which, tree, True)
    at = first
    while at < growth.nodes:
        node = tree.nodes[at]
        node.first_edge = growth.edges
        if node.kind == ROLL and is_choice(tree.states[at]):
            _expand_choice(setup, which, tree, at, at == root, roller, tables)
        elif node.kind == ROLL and tree.states[at].phase == INITIATIVE:
            _expand_initiative(setup, which, tree, at, roller)
        elif node.kind == ROLL:
            _expand_roll(setup, which, tree, at, roller, tables)
        node.stop_edge = growth.edges
        at = at + 1
        too_slow = growth.width > NARROW and tables.work - work_before > _MOST_WORK
        if growth.nodes >= growth.most_nodes or growth.edges > growth.most_edges or too_slow:
            return -1
    return root


@kernel(ADVICE)
def grow(
    situations: Situations, width: int, tree: Tree, roots: NDArray[np.int64], roller: Roller, tables: Tables
) -> int:
    """Start the tree afresh from as many of the situations as it has room for, and return how many that is."""
    growth, work_before = tree.growth, tables.work
    growth.nodes = growth.edges = growth.tried = growth.listing = 0
    for i in range(len(situations.states)):
        nodes = growth.nodes
        edges = growth.edges
        which = situations.which[i]
        growth.most_nodes, growth.most_edges = nodes + _NODES_EACH, edges + _EDGES_EACH
        is_full = growth.most_nodes > len(tree.nodes) or growth.most_edges > len(tree.edges)
        if is_full or tables.work - work_before > _MOST_WORK:
            return i
        setup = situations.setups[which]
        follows_damage = is_advanced(setup) and not setup.rules.pumps  # each pump would have its own chain of rolls
        growth.width = width if follows_damage else min(width, DAMAGE_AT_LEAVES)
        roots[i] = -1
        while roots[i] < 0:
            if growth.width < NARROW:
                raise RuntimeError("Even the narrowest look-ahead does not fit.")
            growth.nodes, growth.edges = nodes, edges
            roots[i] = _grow_from(setup, which, situations.states[i], tree, roller, tables)
            growth.tried += growth.edges - edges
            growth.width -= 1
    return len(situations.states)


_DEEPEST = 1024  # a declaration, then a damage roll for each hit


def _list_under(tree: Tree, root: int, listed: NDArray[np.int64], count: int, path: Matrix[np.int64]) -> int:
    """Add the nodes that this listing has not met, depth first. A row of `path` is a node and its next edge."""
    depth = 0
    path[0, 0] = root
    path[0, 1] = tree.nodes[root].first_edge
    listing = tree.growth.listing
    while tree.nodes[root].listing != listing:
        at, edge = path[depth, 0], path[depth, 1]
        while edge < tree.nodes[at].stop_edge and tree.nodes[tree.edges[edge].target].listing == listing:
            edge += 1
        if edge < tree.nodes[at].stop_edge:
            path[depth, 1] = edge
            below = tree.edges[edge].target
            depth += 1
            path[depth, 0] = below
            path[depth, 1] = tree.nodes[below].first_edge
        else:
            tree.nodes[at].listing, listed[count] = listing, at
            depth = depth - 1
            count = count + 1
    return count


@kernel(ADVICE)
def _list_all(tree: Tree, roots: NDArray[np.int64], listed: NDArray[np.int64], path: Matrix[np.int64]) -> int:
    tree.growth.listing += 1
    count = 0
    for root in roots:
        count = _list_under(tree, root, listed, count, path)
    return count


@kernel(ADVICE)
def _count_each(
    tree: Tree, roots: NDArray[np.int64], listed: NDArray[np.int64], path: Matrix[np.int64], counts: Matrix[np.int64]
) -> None:
    for i in range(len(roots)):
        tree.growth.listing += 1
        for place in range(_list_under(tree, roots[i], listed, 0, path)):
            node = tree.nodes[listed[place]]
            counts[0, i] += node.kind == LEAF
            counts[1, i] += node.stop_edge - node.first_edge


def _room(tree: Tree) -> tuple[NDArray[np.int64], Matrix[np.int64]]:
    return np.empty(tree.growth.nodes, np.int64), np.empty((_DEEPEST, 2), np.int64)


def nodes_under(tree: Tree, roots: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return the roots and all the nodes under them. Each node comes after all those that it leads to."""
    listed, path = _room(tree)
    return listed[: _list_all(tree, roots, listed, path)]


def sizes_under(tree: Tree, roots: NDArray[np.int64]) -> Matrix[np.int64]:
    """Return two rows: the leaves under each root and its edges, counted as if it had the tree to itself."""
    distinct, places = np.unique(roots, return_inverse=True)
    counts = np.zeros((2, len(distinct)), np.int64)
    _count_each(tree, distinct, *_room(tree), counts)
    return counts[:, places]
