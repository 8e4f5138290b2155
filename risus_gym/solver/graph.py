"""Every state of one fight, and the way from states to nodes and back."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from risus_gym.base.cancel import stop_if_cancelled
from risus_gym.base.errors import RisusError, TooLargeError
from risus_gym.base.limits import MAX_STATE_BUDGET
from risus_gym.base.platform import IN_BROWSER
from risus_gym.base.records import Ints, RecordArray, zeros
from risus_gym.jit.kernel import SMALL
from risus_gym.rules.order import rolls_initiative
from risus_gym.rules.outcomes import list_orders
from risus_gym.rules.records import Setup, State, is_advanced
from risus_gym.rules.steps import begin, settle
from risus_gym.rules.tables import PLAIN_TABLE_WORK, new_tables
from risus_gym.solver.components import ALONE, Order
from risus_gym.solver.duels.memory import DuelWalk, is_quick_duel, new_memory
from risus_gym.solver.duels.walk import explore_duel, list_backwards
from risus_gym.solver.explore import DONE, INDEX_FULL, OVER_BUDGET, Progress, Walk, explore
from risus_gym.solver.keys import Index, Slot, field_in, index_keys, key_layout, unpack_keys
from risus_gym.solver.links import CHANCE, NO_ONE, new_links, spans, trim
from risus_gym.solver.size import rough_size

MAX_STATES = 1_500_000 if IN_BROWSER else 8_000_000
_TABLE_WORK_PER_STATE = 1000
_DOUBT = 2_000_000  # a fight whose rough size is this far past the budget, or five times it, is not even tried
_LEAST_ROOM = 50_000
_SHORTFALL = 2  # a large fight seldom has more than this many times its rough size
_CHEAP_TRY = 1_000_000  # so many states are walked in a second or two
_BRIEF_TABLE_WORK = 1.5e9  # the most that is spent on tables without patience
_CHUNK = 1 << 13


class Graph:
    """The states reachable in a fight. Node 0 is its opening, and choices with no alternative are skipped.

    Making one raises `TooLargeError` if there are more than `max_states`.
    """

    def __init__(self, setup: Setup, max_states: int = MAX_STATES, patient: bool = True) -> None:
        """Unless `patient`, it soon gives up on a fight that may well turn out to be too large."""
        self.setup = setup
        self.order: Order | None = None  # of all its nodes, if the walk that found them knows one
        try:
            fits = any(self._explore(room, work) for room, work in _attempts(setup, max_states, patient))
        except MemoryError:
            raise TooLargeError("There is not enough memory to solve this fight exactly.") from None
        if not fits:
            raise TooLargeError(f"This fight is past the exact solver's budget of {max_states:,} states.")

    def _explore(self, room: int, table_budget: float) -> bool:
        """List the states, if there is room for them."""
        opening = State()
        begin(self.setup, opening)
        settle(self.setup, opening)
        self.layout = key_layout(self.setup, opening)
        self.keys = np.empty((room, 2), np.int64)
        self.links = new_links(room)
        used = self._walk_duel(table_budget) if is_quick_duel(self.setup) else self._walk(opening, table_budget)
        if used:
            self.keys.resize((used.nodes, 2), refcheck=False)
            trim(self.links, used.nodes, used.chances)
        return used is not None

    def _walk(self, opening: State, table_budget: float) -> Progress | None:
        setup = self.setup
        keys = self.keys
        walk = Walk()
        tables = new_tables()
        slots = zeros(Slot, 1 << 12)
        walk.progress.table_budget, walk.child = table_budget, opening
        list_orders(setup, tables, (wave for wave in range(setup.waves) if rolls_initiative(setup, wave)))
        while (status := explore.sized(len(keys))(setup, self.layout, tables, walk, keys, slots, self.links)) != DONE:
            stop_if_cancelled()
            if status == OVER_BUDGET:
                return None
            if status == INDEX_FULL:
                indexed = slots["node"][slots["node"] > 0] - 1
                slots = zeros(Slot, 2 * len(slots))
                index_keys(keys, indexed, slots)
        return walk.progress

    def _walk_duel(self, table_budget: float) -> Progress | None:
        setup = self.setup
        walk = DuelWalk()
        tables = new_tables()
        room = len(self.keys)
        walk.progress.table_budget = table_budget
        memory = new_memory(setup, walk, self.links)
        explore_on = explore_duel.sized(room)
        while (status := explore_on(setup, self.layout, tables, walk, memory, self.keys, self.links)) != DONE:
            stop_if_cancelled()
            if status == OVER_BUDGET:
                return None
        blocks = np.asarray(memory.blocks)[: walk.blocks]
        nodes = np.empty(walk.progress.nodes, np.int32)
        list_backwards.sized(room)(blocks.take(blocks["place"].argsort()), nodes)
        self.order = Order(nodes, np.full(len(nodes), ALONE, np.int8), nodes[:0])
        return walk.progress

    def __len__(self) -> int:
        return len(self.keys)

    def states(self, nodes: Ints) -> RecordArray:
        """Return the state of each node."""
        states = zeros(State, len(nodes))
        unpack_keys.sized(len(nodes))(self.setup, self.layout, self.keys[nodes], states)
        return states

    @cached_property
    def nodes(self) -> Index:
        """The node of each state, which must have no forced choice pending."""
        return Index(self.layout, self.keys)

    def phases(self, nodes: Ints) -> Ints:
        """Return the phase of each node, which is far quicker than its whole state."""
        return field_in(self.layout, self.keys[nodes], "phase")

    def choices_by_state(self, picks: Ints) -> Index:
        """The choice that these moves make in each state, in a form that keeps little of the graph alive."""
        deciding = np.flatnonzero(self.links.owner < CHANCE)
        return Index(self.layout, self.keys[deciding], self.links.choice[picks[deciding]])

    def owned_by(self, owner: int) -> list[Ints]:
        """An owner's nodes, in chunks small enough to unpack."""
        return _chunks(np.flatnonzero(self.links.owner == owner))

    def reached_by(self, side: int, pick: Ints, any_reply: bool = True) -> Iterator[Ints]:
        """Yield a side's nodes that can arise from its own moves, in chunks. The caller fills in `pick` for each.

        Unless `any_reply`, the other side keeps to its moves in `pick`.
        """
        links = self.links
        seen = np.zeros(len(self), bool)
        nodes = np.zeros(1, np.int64)
        while len(nodes):
            seen[nodes] = True
            ours = links.owner[nodes] == side
            yield from _chunks(nodes[ours])
            picked = ours if any_reply else links.owner[nodes] < CHANCE
            moves = np.r_[pick[nodes[picked]], spans(links.first_move, nodes[~picked])[0]]
            following = links.target[spans(links.first_edge, moves)[0]]
            nodes = np.unique(following[~seen[following]]).astype(np.int64)

    @cached_property
    def endings(self) -> tuple[Ints, Ints]:
        """The nodes at which the fight is over, and their results."""
        nodes = np.flatnonzero(self.links.owner == NO_ONE)
        return nodes, field_in(self.layout, self.keys[nodes], "result")

    @cached_property
    def left(self) -> tuple[Ints, Ints]:
        """By ending and side: the dice or health that it has left, and how much of that is with those who stand."""
        in_all, standing = [], []
        for nodes in _chunks(self.endings[0]):
            states = self.states(nodes)
            in_all.append(remaining(self.setup, states))
            standing.append(remaining(self.setup, states, only_standing=True))
        return np.concatenate(in_all), np.concatenate(standing)


def _attempts(setup: Setup, max_states: int, patient: bool) -> Iterator[tuple[int, float]]:
    """The room and the work on tables to try with. Small room is quicker, and the least needs no compiler."""
    expected = rough_size(setup)
    work = float(_TABLE_WORK_PER_STATE * max_states)
    if expected <= SMALL < max_states:
        yield SMALL, PLAIN_TABLE_WORK
    if worth_trying(setup, max_states, patient):
        for room in sorted({int(min(max_states, max(_LEAST_ROOM, 3 * expected))), max_states}):
            yield room, work if patient or max_states > MAX_STATES else min(work, _BRIEF_TABLE_WORK)


def worth_trying(setup: Setup, max_states: int, patient: bool = False) -> bool:
    """Whether the fight may fit. Without patience it must be likely to fit, unless to fail would cost little."""
    expected = rough_size(setup)
    is_duel = setup.n == 2  # whose states are quicker to list than a party's
    if patient or max_states <= _CHEAP_TRY or is_duel:
        return expected <= min(5 * max_states, max_states + _DOUBT)
    return _SHORTFALL * expected <= max_states


def _chunks(nodes: Ints) -> list[Ints]:
    return [nodes[start : start + _CHUNK] for start in range(0, len(nodes), _CHUNK)]


def check_budget(max_states: int) -> None:
    """Raise `RisusError` unless the solver can be given this many states."""
    if not 1 <= max_states <= MAX_STATE_BUDGET:
        raise RisusError(f"max_states must be from 1 to {MAX_STATE_BUDGET:,}, not {max_states}.")


def remaining(setup: Setup, states: RecordArray, only_standing: bool = False) -> Ints:
    """By state and side: the dice left in classic combat, or the health left in advanced."""
    fighters = states["fighters"][:, : setup.n]
    left = fighters["health"] if is_advanced(setup) else fighters["dice"].sum(axis=-1)
    if only_standing:
        left = np.where(fighters["health"] > 0, left, 0)
    return np.add.reduceat(left.astype(np.int32), [0, setup.rows[1]], axis=1)
