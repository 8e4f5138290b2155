"""States as packed integers: two words that hold only the fields that a given fight can change."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.errors import RisusError, TooLargeError
from risus_gym.base.records import Int8, Int16, Int64, Ints, Matrix, Record, RecordArray, Row, zeros
from risus_gym.jit.hashing import stir, top_bits
from risus_gym.jit.kernel import ADVICE, kernel
from risus_gym.jit.primitives import read_int16, write_int16
from risus_gym.rules.records import TALLIES, Setup, State, copy_state
from risus_gym.solver.bounds import greatest_state

_WORD_BITS = 63


class KeyField(Record):
    """Where one number of a state goes in a key."""

    offset: Int16  # in a state, in bytes
    shift: Int8
    bits: Int8


class Layout(Record):
    """How the states of one fight are packed."""

    n_low: Int64  # the fields that are in the first word
    n_fields: Int64
    fields: Annotated[Row[KeyField], 2 * _WORD_BITS]
    blank: State  # the fields that never change


class Slot(Record):
    """A key and its node, in a hash table."""

    low: Int64
    high: Int64
    node: Int64  # plus 1; 0 is an empty slot


def key_layout(setup: Setup, start: State) -> Layout:
    """Return the layout for a fight that opens in `start`. Raises `TooLargeError` if two words cannot hold a state."""
    layout = Layout()
    layout.blank = start
    for tally in TALLIES:
        setattr(layout.blank, tally, 0)
    shift = 0
    for word, greatest in enumerate(memoryview(bytes(greatest_state(setup))).cast("h")):
        if not (bits := greatest.bit_length()):
            continue
        if shift + bits > _WORD_BITS:
            if layout.n_low:
                raise TooLargeError("This fight has too many states to solve exactly.")
            layout.n_low = layout.n_fields
            shift = 0
        field = layout.fields[layout.n_fields]
        field.offset = 2 * word
        field.shift = shift
        field.bits = bits
        layout.n_fields = layout.n_fields + 1
        shift = shift + bits
    layout.n_low = layout.n_low or layout.n_fields
    return layout


def pack(layout: Layout, state: State) -> tuple[int, int]:
    """Return the two words of a state's key."""
    low = high = 0
    for i in range(layout.n_low):
        low |= read_int16(state, layout.fields[i].offset) << layout.fields[i].shift
    for i in range(layout.n_low, layout.n_fields):
        high |= read_int16(state, layout.fields[i].offset) << layout.fields[i].shift
    return low, high


def unpack(setup: Setup, layout: Layout, low: int, high: int, state: State) -> None:
    """Write the state that a key stands for into `state`."""
    copy_state(setup, state, layout.blank)
    for i in range(layout.n_fields):
        field = layout.fields[i]
        word = low if i < layout.n_low else high
        mask = (1 << field.bits) - 1
        write_int16(state, field.offset, (word >> field.shift) & mask)


def slot_of(slots: Row[Slot], low: int, high: int) -> int:
    """Where a key is, or would go, in an open-addressed table of any size."""
    at = top_bits(stir(stir(0, low), high), 32) * len(slots) >> 32
    while slots[at].node and (slots[at].low != low or slots[at].high != high):
        at = at + 1 if at + 1 < len(slots) else 0
    return at


@kernel(ADVICE)
def index_keys(keys: Matrix[np.int64], nodes: NDArray[np.int64], slots: Row[Slot]) -> None:
    """Enter these nodes in an empty table."""
    for i in range(len(nodes)):
        node = nodes[i]
        slot = slots[slot_of(slots, keys[node, 0], keys[node, 1])]
        slot.low = keys[node, 0]
        slot.high = keys[node, 1]
        slot.node = node + 1


def look_up(layout: Layout, slots: Row[Slot], state: State) -> int:
    """What an index holds for a state, or -1."""
    low, high = pack(layout, state)
    return slots[slot_of(slots, low, high)].node - 1


@kernel(ADVICE)
def _find_nodes(layout: Layout, slots: Row[Slot], states: Row[State], nodes: NDArray[np.int64]) -> None:
    for i in range(len(states)):
        nodes[i] = look_up(layout, slots, states[i])


@kernel(ADVICE)
def unpack_keys(setup: Setup, layout: Layout, keys: Matrix[np.int64], states: Row[State]) -> None:
    """Write the state of each key into `states`."""
    for i in range(len(states)):
        unpack(setup, layout, keys[i, 0], keys[i, 1], states[i])


def field_in(layout: Layout, keys: Matrix[np.int64], name: str) -> Ints:
    """One field of the state, such as "result", from each key, without unpacking the rest."""
    offset = vars(State)[name].offset
    i, field = next((i, field) for i, field in enumerate(layout.fields) if field.offset == offset)
    words = keys[:, 0 if i < layout.n_low else 1]
    mask = (1 << field.bits) - 1
    return (words >> field.shift) & mask


class Index:
    """Finds a state's place among some keys or, given `answers`, the answer in that place."""

    def __init__(self, layout: Layout, keys: Matrix[np.int64], answers: Ints | None = None) -> None:
        self.layout = layout
        self.slots = zeros(Slot, 3 * len(keys) // 2 + 1)
        index_keys.sized(len(keys))(keys, np.arange(len(keys)), self.slots)
        if answers is not None:
            self.slots["node"] = np.r_[0, 1 + answers][self.slots["node"]]

    def find(self, states: RecordArray) -> NDArray[np.int64]:
        """Return each state's place or answer, or -1 for a state that is not among the keys."""
        places = np.empty(len(states), np.int64)
        _find_nodes.sized(len(states))(self.layout, self.slots, states, places)
        return places

    def __call__(self, states: RecordArray) -> NDArray[np.int64]:
        """As `find`, but raises `RisusError` for a state that is not among the keys."""
        places = self.find(states)
        if (places < 0).any():
            raise RisusError("This position cannot arise in the fight that was solved.")
        return places
