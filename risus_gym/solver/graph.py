"""Every state of one fight, and the way from states to nodes and back."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from risus_gym.errors import TooLargeError
from risus_gym.jit import built_with
from risus_gym.limits import MAX_FIGHTERS
from risus_gym.rules.chances import amounts, initiative_orders
from risus_gym.rules.records import GEAR_SLOTS, STATE, Array, Setup, constants_of
from risus_gym.rules.setup import gear_dice, wave_rows
from risus_gym.rules.steps import reset, step
from risus_gym.rules.tables import new_tables
from risus_gym.solver.explore import INDEX_FULL, NO_ONE, OVER_BUDGET, WALK, Links, explore
from risus_gym.solver.keys import SLOT, Index, index_keys, key_layout, unpack_nodes
from risus_gym.solver.size import rolls_initiative, rough_size

MAX_STATES = 8_000_000
_MOVES_PER_STATE, _EDGES_PER_STATE, _TABLE_WORK_PER_STATE = 3, 8, 1000
_DOUBT = 2_000_000  # a fight whose rough size is this far past the budget, or five times it, is not even tried
_LEAST_ROOM = 50_000
_CHUNK = 1 << 13


class Graph:
    """The states reachable in a fight. Node 0 is its opening; choices with no alternative are skipped."""

    def __init__(self, setup: Setup, max_states: int = MAX_STATES) -> None:
        self.setup = setup
        expected = rough_size(setup)
        room = int(min(max_states, max(_LEAST_ROOM, 3 * expected)))
        found = worth_trying(expected, max_states) and self._explore(room, max_states)
        if not found and not (room < max_states and self._explore(max_states, max_states)):
            raise TooLargeError(f"This fight is past the exact solver's budget of {max_states:,} states.")

    def _explore(self, room: int, max_states: int) -> bool:
        """List the states, if there is room for them. Room costs nothing until it is written to."""
        setup, walk = self.setup, np.zeros(1, WALK)[0]
        walk["table_budget"] = _TABLE_WORK_PER_STATE * max_states
        reset(setup, walk["child"])
        step(setup, walk["child"], 0, 0, True)
        self.layout = key_layout(setup, walk["child"])
        moves, edges = _MOVES_PER_STATE * room, _EDGES_PER_STATE * room
        self.keys = np.empty((room, 2), np.int64)
        self.links = Links(
            owner=np.empty(room, np.int8),
            first_move=np.empty(room + 1, np.int32),
            choice=np.empty(moves, np.int8),
            takes=np.empty(moves, np.int8),
            first_edge=np.empty(moves + 1, np.int32),
            target=np.empty(edges, np.int32),
            chance=np.empty(edges, np.float64),
        )
        self.links.first_move[0] = self.links.first_edge[0] = 0
        slots = np.zeros(1 << 12, SLOT)
        fixed = (setup, self.layout, new_tables(), _gear_amounts(setup), *_initiative(setup), walk, self.keys)
        while (status := built_with(constants_of(setup), explore)(*fixed, slots, self.links)) == INDEX_FULL:
            indexed, slots = slots["node"][slots["node"] > 0] - 1, np.zeros(4 * len(slots), SLOT)
            index_keys(self.keys, indexed, slots)

        nodes, moves, edges = (int(walk[count]) for count in ("nodes", "moves", "edges"))
        self.keys.resize((nodes, 2), refcheck=False)
        for array, size in zip(self.links, (nodes, nodes + 1, moves, moves, moves + 1, edges, edges), strict=True):
            array.resize(size, refcheck=False)
        return status != OVER_BUDGET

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
    def endings(self) -> tuple[Array, Array, Array]:
        """The nodes at which the fight is over, their results, and what each side has left there."""
        chunks = self.owned_by(NO_ONE)
        results, left = [], []
        for states in map(self.states, chunks):
            results.append(states["result"].copy())
            left.append(remaining(self.setup, states))
        return np.concatenate(chunks), np.concatenate(results), np.concatenate(left)


def spans(first: Array, owners: Array) -> tuple[Array, Array]:
    """The members of each owner's span of `first`, one after another, and whose each is."""
    starts, sizes = first[owners], first[np.asarray(owners) + 1] - first[owners]
    whose = np.repeat(np.arange(len(starts)), sizes)
    return np.arange(len(whose)) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes), whose


def _chunks(nodes: Array) -> list[Array]:
    return [nodes[start : start + _CHUNK] for start in range(0, len(nodes), _CHUNK)]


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
