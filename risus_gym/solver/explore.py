"""The walk that lists every state of a fight, with its moves and their outcomes."""

import numpy as np

from risus_gym.base.records import Float64, Int64, Matrix, Record, Row
from risus_gym.jit.kernel import ADVICE, kernel, out_of_line
from risus_gym.rules.choices import first_of, only_if, rest_of
from risus_gym.rules.outcomes import apply_outcome, outcomes_of
from risus_gym.rules.records import EXCHANGE, TURN, Setup, State, copy_state, is_choice, is_declaring, is_roll
from risus_gym.rules.steps import apply_choice, legal, settle
from risus_gym.rules.tables import Tables
from risus_gym.solver.keys import Layout, Slot, pack, slot_of, unpack
from risus_gym.solver.links import CHANCE, NO_ONE, TAKES_EXCHANGE, TAKES_TURN, Links
from risus_gym.tactics.drastic import is_drastic

# How a stretch of a walk ended.
DONE, PAUSED, INDEX_FULL, OVER_BUDGET = range(4)
_PAUSE_EDGES, _PAUSE_WORK = 2_000_000, 3e8  # a few tenths of a second of each
_MOST_WORK = 1e9  # on one table


class Progress(Record):
    """How far a walk has come, so that it can stop and go on."""

    nodes: Int64
    expanded: Int64
    moves: Int64
    edges: Int64
    chances: Int64
    table_budget: Float64


class Walk(Record):
    """A walk's progress, and the states that it works in."""

    progress: Progress
    indexed: Int64
    parent: State
    chosen: State
    child: State


def allowance(progress: Progress, tables: Tables) -> float:
    """Return the work that the next table of outcomes may take."""
    return min(_MOST_WORK, progress.table_budget - tables.work)


def is_time_to_pause(edges: int, work: float) -> bool:
    """Whether a stretch of a walk has done enough that it should ask if the answer is still wanted."""
    return edges > _PAUSE_EDGES or work > _PAUSE_WORK


def _node_for(walk: Walk, layout: Layout, keys: Matrix[np.int64], slots: Row[Slot], surely_new: bool) -> int:
    """The node of `walk.child`, added if it is new; -1 if there is no room."""
    low, high = pack(layout, walk.child)
    node = walk.progress.nodes
    if not surely_new:
        slot = slots[slot_of(slots, low, high)]
        if slot.node:
            return slot.node - 1
        if walk.indexed + 1 == len(slots) or node == len(keys):
            return -1
        slot.low = low
        slot.high = high
        slot.node = node + 1
        walk.indexed += 1
    elif node == len(keys):
        return -1
    keys[node, 0], keys[node, 1] = low, high
    walk.progress.nodes += 1
    return node


def _owner(state: State) -> int:
    if is_choice(state):
        return state.side
    return CHANCE if is_roll(state) else NO_ONE


@out_of_line
def _settle(setup: Setup, state: State) -> None:
    settle(setup, state)


@kernel(ADVICE)
def explore(
    setup: Setup, layout: Layout, tables: Tables, walk: Walk, keys: Matrix[np.int64], slots: Row[Slot], links: Links
) -> int:
    """Expand nodes, beginning with `walk.child`. A node that is interrupted is expanded again from its start."""
    progress = walk.progress
    parent = walk.parent
    chosen = walk.chosen
    child = walk.child
    edges_before, work_before = progress.edges, tables.work
    if progress.nodes == 0:
        _node_for(walk, layout, keys, slots, False)
    while progress.expanded < progress.nodes:
        if 2 * walk.indexed > len(slots):
            return INDEX_FULL
        node = progress.expanded
        move = progress.moves
        edge = progress.edges
        unpack(setup, layout, keys[node, 0], keys[node, 1], parent)
        deciding = is_choice(parent)
        links.owner[node] = _owner(parent)
        choices = legal(setup, parent) if deciding else only_if(is_roll(parent), 0)
        while choices:
            choice, choices = first_of(choices), rest_of(choices)
            copy_state(setup, chosen, parent)
            if deciding:
                apply_choice(setup, chosen, choice)
                _settle(setup, chosen)
            # An exchange that follows a choice at once is rolled as part of that move.
            rolling = chosen.phase == EXCHANGE or not deciding
            start, stop = outcomes_of(setup, chosen, tables, allowance(progress, tables)) if rolling else (0, 1)
            if start == stop or move == len(links.choice) or edge + stop - start > len(links.target):
                return OVER_BUDGET
            links.choice[move], links.first_chance[move] = choice, edge
            links.drastic[move] = is_drastic(setup, parent, choice)
            links.takes[move] = TAKES_TURN if parent.phase == TURN else 0
            if chosen.phase == EXCHANGE:
                links.takes[move] += TAKES_EXCHANGE

            for i in range(start, stop):
                copy_state(setup, child, chosen)
                if rolling:
                    apply_outcome(setup, child, tables.outcomes[i])
                    _settle(setup, child)
                # There is only one way to be part of the way through declaring an exchange.
                surely_new = not rolling and (parent.phase == TURN or is_declaring(parent)) and is_declaring(child)
                reached = _node_for(walk, layout, keys, slots, surely_new)
                if reached < 0:
                    return OVER_BUDGET if progress.nodes == len(keys) else INDEX_FULL
                chance = tables.outcomes[i].chance if rolling else 1.0
                if edge > links.first_edge[move] and links.target[edge - 1] == reached:
                    links.chance[edge - 1] += chance
                else:
                    links.target[edge], links.chance[edge] = reached, chance
                    edge += 1
            move += 1
            links.first_edge[move] = edge
        links.first_move[node + 1] = move
        progress.expanded = node + 1
        progress.moves = move
        progress.edges = edge
        progress.chances = edge
        if is_time_to_pause(edge - edges_before, tables.work - work_before):
            return PAUSED
    return DONE
