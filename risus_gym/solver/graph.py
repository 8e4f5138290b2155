"""Every state of one fight, and the way from states to nodes and back."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from risus_gym.base.errors import RisusError, TooLargeError
from risus_gym.base.limits import MAX_FIGHTERS, MAX_STATE_BUDGET
from risus_gym.jit import built_with
from risus_gym.rules.chances import amounts, initiative_orders
from risus_gym.rules.records import GEAR_SLOTS, STATE, Array, Setup, State, constants_of
from risus_gym.rules.setup import gear_dice, wave_rows
from risus_gym.rules.steps import reset, step
from risus_gym.rules.tables import new_tables
from risus_gym.solver.components import ALONE, Order
from risus_gym.solver.duels.memory import DUEL_WALK, is_quick_duel, new_memory
from risus_gym.solver.duels.walk import explore_duel, list_backwards
from risus_gym.solver.explore import DONE, INDEX_FULL, WALK, explore
from risus_gym.solver.keys import SLOT, Index, index_keys, key_layout, results_in, unpack_nodes
from risus_gym.solver.links import NO_ONE, new_links, spans, trim
from risus_gym.solver.size import rolls_initiative, rough_size

MAX_STATES = 8_000_000
_TABLE_WORK_PER_STATE = 1000
_DOUBT = 2_000_000  # a fight whose rough size is this far past the budget, or five times it, is not even tried
_LEAST_ROOM = 50_000
_CHUNK = 1 << 13


class Graph:
    """The states reachable in a fight. Node 0 is its opening; choices with no alternative are skipped."""

    def __init__(self, setup: Setup, max_states: int = MAX_STATES) -> None:
        self.setup, self._table_budget = setup, _TABLE_WORK_PER_STATE * max_states
        self.order: Order | None = None  # of all its nodes, if the walk that found them knows one
        expected = rough_size(setup)
        room = int(min(max_states, max(_LEAST_ROOM, 3 * expected)))
        found = worth_trying(expected, max_states) and self._explore(room)
        if not found and not (room < max_states and self._explore(max_states)):
            raise TooLargeError(f"This fight is past the exact solver's budget of {max_states:,} states.")

    def _explore(self, room: int) -> bool:
        """List the states, if there is room for them."""
        opening = np.zeros(1, STATE)[0]
        reset(self.setup, opening)
        step(self.setup, opening, 0, 0, True)
        self.layout = key_layout(self.setup, opening)
        self.keys, self.links = np.empty((room, 2), np.int64), new_links(room)
        used = self._walk_duel() if is_quick_duel(self.setup) else self._walk(opening)
        if used:
            self.keys.resize((used[0], 2), refcheck=False)
            trim(self.links, *used)
        return used is not None

    def _walk(self, opening: State) -> tuple[int, int] | None:
        """How many nodes and chances there are, if they fit."""
        setup, walk, slots = self.setup, np.zeros(1, WALK)[0], np.zeros(1 << 12, SLOT)
        walk["table_budget"], walk["child"] = self._table_budget, opening
        fixed = (setup, self.layout, new_tables(), _gear_amounts(setup), *_initiative(setup), walk, self.keys)
        while (status := built_with(constants_of(setup), explore)(*fixed, slots, self.links)) == INDEX_FULL:
            indexed, slots = slots["node"][slots["node"] > 0] - 1, np.zeros(4 * len(slots), SLOT)
            index_keys(self.keys, indexed, slots)
        return (int(walk["nodes"]), int(walk["edges"])) if status == DONE else None

    def _walk_duel(self) -> tuple[int, int] | None:
        setup, walk = self.setup, np.zeros(1, DUEL_WALK)[0]
        walk["table_budget"] = self._table_budget
        memory, explorer = new_memory(setup, walk, self.links), built_with(constants_of(setup), explore_duel)
        if not explorer(setup, self.layout, new_tables(), walk, memory, self.keys, self.links):
            return None
        blocks, nodes = memory.blocks[: walk["blocks"]], np.empty(walk["nodes"], np.int32)
        list_backwards(blocks.take(blocks["place"].argsort()), nodes)
        self.order = Order(nodes, np.full(len(nodes), ALONE, np.int8), nodes[:0])
        return len(nodes), int(walk["chances"])

    def __len__(self) -> int:
        return len(self.keys)

    def states(self, nodes: Array) -> Array:
        states = np.zeros(len(nodes), STATE)
        unpack_nodes(self.setup, self.layout, self.keys, np.asarray(nodes, np.int64), states)
        return states

    @cached_property
    def nodes(self) -> Index:
        """The node of each state, which must have no forced choice pending."""
        return Index(self.layout, self.keys)

    def owned_by(self, owner: int) -> list[Array]:
        """An owner's nodes, in chunks small enough to unpack."""
        return _chunks(np.flatnonzero(self.links.owner == owner))

    def reached_by(self, side: int, pick: Array) -> Iterator[Array]:
        """Likewise, a side's nodes that can arise from its own moves. The caller picks for each chunk in turn."""
        links, seen, nodes = self.links, np.zeros(len(self), bool), np.zeros(1, np.int64)
        while len(nodes):
            seen[nodes], ours = True, links.owner[nodes] == side
            yield from _chunks(nodes[ours])
            moves = np.r_[pick[nodes[ours]], spans(links.first_move, nodes[~ours])[0]]
            following = links.target[spans(links.first_edge, moves)[0]]
            nodes = np.unique(following[~seen[following]]).astype(np.int64)

    @cached_property
    def endings(self) -> tuple[Array, Array]:
        """The nodes at which the fight is over, and their results."""
        nodes = np.flatnonzero(self.links.owner == NO_ONE)
        return nodes, results_in(self.layout, self.keys[nodes])

    @cached_property
    def left(self) -> Array:
        """What each side has left at each of the `endings`."""
        return np.concatenate([remaining(self.setup, self.states(nodes)) for nodes in _chunks(self.endings[0])])


def _chunks(nodes: Array) -> list[Array]:
    return [nodes[start : start + _CHUNK] for start in range(0, len(nodes), _CHUNK)]


def check_budget(max_states: int) -> None:
    if not 1 <= max_states <= MAX_STATE_BUDGET:
        raise RisusError(f"max_states must be from 1 to {MAX_STATE_BUDGET:,}, not {max_states}.")


def worth_trying(expected: float, max_states: int) -> bool:
    return expected <= min(5 * max_states, max_states + _DOUBT)


def remaining(setup: Setup, states: Array) -> Array:
    """By state and side: the dice left in classic combat, or the health left in advanced."""
    fighters = states["fighters"][:, : setup["n"]]
    left = fighters["health"] if setup["advanced"] else fighters["dice"].sum(axis=-1)
    return np.add.reduceat(left.astype(np.int32), setup["rows"][:2].astype(np.intp), axis=1)


def _gear_amounts(setup: Setup) -> Array:
    if not setup["advanced"]:
        return np.zeros((1, 1, 1))
    gear = setup["fighters"]["gear"][: setup["n"]]
    chances = np.array([[amounts(gear_dice(pieces[slot])) for slot in range(GEAR_SLOTS)] for pieces in gear])
    return chances[:, :, : np.flatnonzero(chances.any(axis=(0, 1)))[-1] + 1].copy()


def wave_orders(setup: Setup, wave: int) -> dict[tuple[int, ...], float]:
    """The chance of each order of rows, those who take no part in this wave coming last."""
    sheets = setup["fighters"][: setup["n"]]
    rows = wave_rows(setup, wave)
    absent = tuple(row for row in range(len(sheets)) if row not in rows)
    pools = tuple((int(sheets[row]["fast_dice"]), int(sheets[row]["fast_sides"])) for row in rows)
    return {(*(rows[i] for i in order), *absent): chance for order, chance in initiative_orders(pools).items()}


def _initiative(setup: Setup) -> tuple[Array, Array]:
    waves = [wave_orders(setup, w) if rolls_initiative(setup, w) else {} for w in range(setup["waves"])]
    orders = np.zeros((len(waves), max(map(len, waves)), MAX_FIGHTERS), np.int16)
    chances = np.zeros(orders.shape[:2])
    for wave, listed in enumerate(waves):
        for i, (order, chance) in enumerate(listed.items()):
            orders[wave, i, : len(order)], chances[wave, i] = order, chance
    return orders, chances
