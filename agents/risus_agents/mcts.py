"""Plain Monte Carlo tree search, as a baseline: UCT with random rollouts, and nothing learned.

Dice are rolled afresh on each descent, and a situation that is reached in several ways has one node.
"""

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Float32, Int8, Int32, Int64, Ints, Record, Row, size_of
from risus_gym.encoding.decisions import Decisions, situations_of
from risus_gym.game.agent import EngineAgent
from risus_gym.jit.hashing import top_bits
from risus_gym.jit.kernel import kernel
from risus_gym.jit.primitives import clear_bytes
from risus_gym.rules.choices import MAX_CHOICES, first_of, rest_of
from risus_gym.rules.faces import Roller, roll
from risus_gym.rules.records import OVER, WIN, Setup, Situations, State, copy_state, is_roll, situation_digest
from risus_gym.rules.steps import apply_choice, apply_roll, legal, settle
from risus_gym.rules.tables import scratch
from risus_gym.tactics.choose import at_random

MCTS = "mcts"
SIMULATIONS = 1000  # for each decision
_EXPLORATION = math.sqrt(2)  # that of UCB1, for scores from 0 to 1
_LONGEST = 400  # choices and rolls in a simulation, after which the aggressor is taken to have lost
_NODE_BITS = (2 * SIMULATIONS).bit_length()  # each simulation adds at most one node, so the table stays half empty


class Node(Record):
    """A situation in the tree."""

    digest: Int64  # 0 while the node is unused
    visits: Int32
    tries: Annotated[Row[Int32], MAX_CHOICES]
    scores: Annotated[Row[Float32], MAX_CHOICES]  # summed over those tries, for the side that chooses


class Step(Record):
    """One choice of a descent."""

    node: Int32
    choice: Int8
    side: Int8


class Tree(Record):
    """The search for one decision."""

    state: State
    depth: Int32
    path: Annotated[Row[Step], _LONGEST]
    nodes: Annotated[Row[Node], 1 << _NODE_BITS]


_TREE_BYTES = size_of(Tree)


def _node_of(setup: Setup, state: State, tree: Tree) -> int:
    """Find a situation's node, or add it."""
    digest = situation_digest(setup, state)
    place = top_bits(digest, _NODE_BITS)
    while tree.nodes[place].digest != 0 and tree.nodes[place].digest != digest:
        place = (place + 1) % (1 << _NODE_BITS)
    tree.nodes[place].digest = digest
    return place


def _most_promising(node: Node, choices: int, roller: Roller) -> int:
    """A choice that has not been tried, or else the one with the highest upper confidence bound."""
    untried = 0
    best = 0
    highest = -1.0
    while choices:
        choice = first_of(choices)
        choices = rest_of(choices)
        tries = node.tries[choice]
        if tries == 0:
            untried |= 1 << choice
            continue
        bound = node.scores[choice] / tries + _EXPLORATION * math.sqrt(math.log(node.visits) / tries)
        if bound > highest:
            best = choice
            highest = bound
    return at_random(untried, roller) if untried else best


def _simulate(setup: Setup, tree: Tree, roller: Roller) -> float:
    """Descend the tree, add one node, and play on at random. Returns the score for side 0."""
    state = tree.state
    tree.depth = 0
    in_tree = True
    for _ in range(_LONGEST):
        choices = settle(setup, state)
        if state.phase == OVER:
            return state.result / WIN
        if is_roll(state):
            first, second = roll(setup, state, roller)
            apply_roll(setup, state, first, second)
        elif in_tree:
            step = tree.path[tree.depth]
            tree.depth += 1
            step.node = _node_of(setup, state, tree)
            step.side = state.side
            step.choice = _most_promising(tree.nodes[step.node], choices, roller)
            in_tree = tree.nodes[step.node].visits > 0
            apply_choice(setup, state, step.choice)
        else:
            apply_choice(setup, state, at_random(choices, roller))
    return float(setup.aggressor)


def _back_up(tree: Tree, score: float) -> None:
    for depth in range(tree.depth):
        step = tree.path[depth]
        node = tree.nodes[step.node]
        node.visits += 1
        node.tries[step.choice] += 1
        node.scores[step.choice] += 1 - score if step.side else score


def _search(setup: Setup, root: State, tree: Tree, roller: Roller) -> int:
    """Return the choice that was tried most."""
    best = first_of(legal(setup, root))
    if not rest_of(legal(setup, root)):
        return best
    clear_bytes(tree, _TREE_BYTES)
    for _ in range(SIMULATIONS):
        copy_state(setup, tree.state, root)
        _back_up(tree, _simulate(setup, tree, roller))
    node = tree.nodes[_node_of(setup, root, tree)]
    for choice in range(MAX_CHOICES):
        if node.tries[choice] > node.tries[best]:
            best = choice
    return best


@kernel("tree search")
def _search_all(situations: Situations, tree: Tree, roller: Roller, choices: NDArray[np.int64]) -> None:
    for i in range(len(choices)):
        choices[i] = _search(situations.setups[situations.which[i]], situations.states[i], tree, roller)


class TreeSearch(EngineAgent):
    """The agent `mcts`."""

    repeatable = False

    def choose(self, batch: Decisions) -> Ints:
        """Return the engine's choice for each row."""
        choices = np.empty(len(batch), np.int64)
        _search_all(situations_of(batch), Tree(), scratch.seeded(batch.rng), choices)
        return choices
