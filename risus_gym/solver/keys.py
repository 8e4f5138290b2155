"""States as packed integers: two words that hold only the fields a given fight can change."""

import numpy as np

from risus_gym.base.errors import RisusError, TooLargeError
from risus_gym.compiler.intrinsics import HASH, scramble, words
from risus_gym.jit import compiled
from risus_gym.rules.records import OVER, REGROUP, STATE, WIN, Array, Record, Setup, State, record
from risus_gym.rules.roster import copy_state

FIELD = record(word="i2", shift="i1", bits="i1")
LAYOUT = record(
    # Where each run of fields ends. The first word of a key holds what lasts from turn to turn; the second
    # holds any more of that, and then what matters only during an exchange.
    low="i8",
    lasting="i8",
    all="i8",
    fields=(FIELD, (126,)),
    blank=STATE,  # the fields that never change
)
SLOT = record(low="i8", high="i8", node="i8")  # node + 1; 0 is an empty slot
_WORD_BITS = 63
_RESULT_WORD = dict(STATE.fields or ())["result"][1] // 2


def _greatest_lasting(setup: Setup) -> Array:
    """A state in which each field that can change between turns holds its greatest value."""
    top = np.zeros(1, STATE)
    state, n, advanced = top[0], int(setup["n"]), bool(setup["advanced"])
    waves = int(setup["waves"]) > 1
    state["phase"], state["side"], state["result"] = OVER, 1, WIN
    state["who"], state["rounds_left"], state["wave"] = n - 1, setup["round_limit"], setup["waves"] - 1
    if advanced or waves:
        state["order"][:n] = n - 1
    for side in range(2):
        rows = range(setup["rows"][side], setup["rows"][side + 1])
        waves_of = [int(setup["fighters"][row]["wave"]) for row in rows]
        teams = not advanced and len(set(waves_of)) < len(waves_of)
        if teams:
            state["teamed"][side], state["legacy"][side] = 1, 1
            state["leader"][side], state["due"][side] = n - 1, REGROUP
        for row in rows:
            sheet, fighter = setup["fighters"][row], state["fighters"][row]
            fighter["health"], fighter["acted"], fighter["lucky"] = sheet["max_health"], 1, sheet["lucky"]
            if waves or setup["pumps"] or not advanced:
                fighter["dice"] = sheet["cliches"]["rating"]
            if advanced:
                fighter["zone"], fighter["hand"] = setup["zones"] - 1, sheet["n_weapons"] - 1
                fighter["dodging"], fighter["uses"] = 1, sheet["gear"]["uses"]
            if teams:
                fighter["doubled"], fighter["contributed"] = 1, sheet["n_cliches"] - 1
    return top


def _greatest_passing(setup: Setup) -> Array:
    """The same for the fields of an exchange or a roll in progress."""
    top = np.zeros(1, STATE)
    state, sheets = top[0], setup["fighters"][: setup["n"]]
    state["role"] = state["all_out"] = 1
    state["cliche"], state["lucky"] = sheets["n_cliches"].max() - 1, sheets["lucky"].any()
    state["pump"] = (sheets["cliches"]["rating"].max() - 1) * setup["pumps"]
    state["hits"], state["item"] = 1023, max(0, sheets["n_items"].max() - 1)
    return top


def key_layout(setup: Setup, start: State) -> Record:
    layout = np.zeros(1, LAYOUT)[0]
    layout["blank"] = start
    for tally in ("round", "quiet_rounds", "exchanges"):
        layout["blank"][tally] = 0
    count = shift = 0
    in_second_word = False
    for passing, greatest in enumerate((_greatest_lasting(setup), _greatest_passing(setup))):
        flat = greatest.view(np.int16)
        for word in np.flatnonzero(flat):
            bits = int(flat[word]).bit_length()
            if not in_second_word and (passing or shift + bits > _WORD_BITS):
                layout["low"], shift, in_second_word = count, 0, True
            if shift + bits > _WORD_BITS:
                raise TooLargeError("This fight has too many states to solve exactly.")
            layout["fields"][count] = (word, shift, bits)
            count, shift = count + 1, shift + bits
        layout["all" if passing else "lasting"] = count
    return layout


@compiled
def pack(layout: Record, state: State, fields: int) -> tuple[int, int]:
    """The key of a state. `fields` is `layout.all`, or `layout.lasting` if the rest are known to be 0."""
    flat = words(state)
    low = high = 0
    for i in range(layout.low):
        low |= flat[layout.fields[i].word] << layout.fields[i].shift
    for i in range(layout.low, fields):
        high |= flat[layout.fields[i].word] << layout.fields[i].shift
    return low, high


@compiled
def unpack(setup: Setup, layout: Record, low: int, high: int, state: State) -> None:
    copy_state(setup, state, layout.blank)
    flat = words(state)
    for i in range(layout.all):
        field = layout.fields[i]
        flat[field.word] = ((low if i < layout.low else high) >> field.shift) & ((1 << field.bits) - 1)


@compiled
def slot_of(slots: Array, low: int, high: int) -> int:
    """Where a key is, or would go, in an open-addressed table whose size is a power of two."""
    mask = len(slots) - 1
    at = scramble(low + high * HASH) & mask
    while slots[at].node and (slots[at].low != low or slots[at].high != high):
        at = (at + 1) & mask
    return int(at)


@compiled
def index_keys(keys: Array, nodes: Array, slots: Array) -> None:
    """Enter these nodes in an empty table."""
    for node in nodes:
        slot = slots[slot_of(slots, keys[node, 0], keys[node, 1])]
        slot.low, slot.high, slot.node = keys[node, 0], keys[node, 1], node + 1


@compiled
def _find_nodes(layout: Record, slots: Array, states: Array, nodes: Array) -> None:
    """The node of each state, or -1."""
    for i in range(len(states)):
        low, high = pack(layout, states[i], layout.all)
        nodes[i] = slots[slot_of(slots, low, high)].node - 1


@compiled
def unpack_nodes(setup: Setup, layout: Record, keys: Array, nodes: Array, states: Array) -> None:
    for i in range(len(nodes)):
        unpack(setup, layout, keys[nodes[i], 0], keys[nodes[i], 1], states[i])


def results_in(layout: Record, keys: Array) -> Array:
    """The `result` of each key. It is among the first fields, so it is in the first word."""
    fields = layout["fields"][: layout["low"]]
    ((_, shift, bits),) = fields[fields["word"] == _RESULT_WORD].tolist()
    return keys[:, 0] >> shift & (1 << bits) - 1


class Index:
    """Finds a state's place among some keys."""

    def __init__(self, layout: Record, keys: Array) -> None:
        self._layout = layout
        self._slots = np.zeros(1 << (3 * len(keys) // 2).bit_length(), SLOT)
        index_keys(keys, np.arange(len(keys)), self._slots)

    def __call__(self, states: Array) -> Array:
        places = np.empty(len(states), np.int64)
        _find_nodes(self._layout, self._slots, states, places)
        if (places < 0).any():
            raise RisusError("This position cannot arise in the fight that was solved.")
        return places
