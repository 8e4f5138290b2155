"""What the walk of a duel has learnt from the rules, and how it asks them for more."""

from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Int16, Int32, Int64, Matrix, Record, Row, columns, dtype_of, sparse_zeros
from risus_gym.jit.hashing import stir, top_bits
from risus_gym.jit.kernel import out_of_line
from risus_gym.rules.choices import attacking, only
from risus_gym.rules.outcomes import outcomes_of
from risus_gym.rules.records import ATTACKER, DEFENDER, OVER, TURN, Setup, State, copy_state
from risus_gym.rules.steps import apply_roll
from risus_gym.rules.tables import Tables
from risus_gym.solver.bounds import greatest_state
from risus_gym.solver.duels.menus import (
    MOST_LINES,
    Menu,
    MenuLine,
    MenuWriter,
    advance,
    key_of,
    make_choice,
    write_menu,
)
from risus_gym.solver.explore import Progress, allowance
from risus_gym.solver.keys import Layout
from risus_gym.solver.links import Links

_MAX_PLACES = 1 << 26
NO_ROOM = -1
ENDED = 2  # in place of the attacker's row

# The fields of a state that a place, or a line of a menu, accounts for. If any other can change, this walk is not used.
_UNDERSTOOD = {"phase", "side", "role", "all_out", "who", "cliche", "pump", "lucky", "hits", "result", "rounds_left"}
_UNDERSTOOD_OF_A_FIGHTER = {"health", "acted", "lucky", "dice"}


class KnownRoll(Record):
    """A pair of declarations, and the outcomes of their exchange."""

    key: Int64
    start: Int32
    stop: Int32


class KnownOutcome(Record):
    """Its chance is at the same index of `Links.chance`."""

    drop: Int32  # in place
    on_attacker: Int16
    on_defender: Int16


class Block(Record):
    """The nodes of a turn or an ending."""

    place: Int32
    node: Int32
    nodes: Int32


class DuelWalk(Record):
    """The progress of a duel's walk, and the states that it works in."""

    progress: Progress
    blocks: Int64
    blocks_done: Int64
    rolls: Int64
    conditions: Int64  # that the second fighter has
    rounds: Int64
    writer: MenuWriter
    turn: State
    declared: State
    child: State
    answering: State


class Memory(NamedTuple):
    """The answers of the rules that the walk has kept."""

    found: NDArray[np.int32]  # by place: its first node + 1, or 0
    blocks: Row[Block]  # in the order of their nodes
    menus: Row[Menu]  # by `menu_of`
    lines: Row[MenuLine]
    rolls: Row[KnownRoll]  # a hash table
    outcomes: Row[KnownOutcome]


def _extent(setup: Setup) -> tuple[list[int], int]:
    """How many conditions each fighter has, and how many rounds have to be told apart."""
    dice = [[cliche.dice for cliche in setup.sheets[row].cliches] for row in range(2)]
    conditions = [(setup.sheets[row].lucky + 1) * prod(each + 1 for each in dice[row]) for row in range(2)]
    return conditions, 1 + min(setup.rules.round_limit, sum(map(sum, dice)))


def _changing(record: Any) -> set[str]:
    return {field for field in record.dtype.names if field != "fighters" and record[field].any()}


def is_quick_duel(setup: Setup) -> bool:
    """Whether this walk can list the fight: a classic duel in which only what it understands can change."""
    top = columns(greatest_state(setup))
    if setup.n != 2 or _changing(top) - _UNDERSTOOD or _changing(top["fighters"]) - _UNDERSTOOD_OF_A_FIGHTER:
        return False
    conditions, rounds = _extent(setup)
    return 3 * rounds * prod(conditions) <= _MAX_PLACES


def new_memory(setup: Setup, walk: DuelWalk, links: Links) -> Memory:
    """Return an empty memory with room for this duel, and tell the walk how places are numbered."""
    conditions, rounds = _extent(setup)
    room = len(links.owner)
    walk.conditions = conditions[1]
    walk.rounds = rounds
    places = 3 * rounds * prod(conditions)
    return Memory(
        found=sparse_zeros(np.dtype(np.int32), places),
        blocks=sparse_zeros(dtype_of(Block), min(places, room)),
        menus=sparse_zeros(dtype_of(Menu), 4 * max(conditions)),
        lines=sparse_zeros(
            dtype_of(MenuLine), min(2 * sum(conditions) * MOST_LINES, len(links.choice) + 2 * room) + 2 * MOST_LINES
        ),
        rolls=sparse_zeros(dtype_of(KnownRoll), 1 << min(18, max(10, (room // 64).bit_length()))),
        outcomes=sparse_zeros(dtype_of(KnownOutcome), len(links.chance)),
    )


def _condition(setup: Setup, state: State, row: int) -> int:
    sheet, fighter = setup.sheets[row], state.fighters[row]
    condition = fighter.lucky
    for c in range(sheet.n_cliches):
        condition = condition * (sheet.cliches[c].dice + 1) + fighter.dice[c]
    return condition


def _place(setup: Setup, walk: DuelWalk, state: State) -> int:
    both = _condition(setup, state, 0) * walk.conditions + _condition(setup, state, 1)
    rounds_gone = setup.rules.round_limit - state.rounds_left
    return 3 * (both * walk.rounds + rounds_gone) + (ENDED if state.phase == OVER else state.who[ATTACKER])


def menu_of(setup: Setup, turn: State, role: int) -> int:
    """Return the number of the menu that a role has in this turn."""
    return 4 * _condition(setup, turn, turn.who[role]) + 2 * turn.who[role] + role


def _declare(setup: Setup, state: State, line: MenuLine) -> None:
    make_choice(setup, state, line.cliche)
    make_choice(setup, state, line.boost)


@out_of_line
def next_attack(setup: Setup, state: State) -> None:
    """Proceed until an attacker is about to name a cliché, or to the end."""
    choices = advance(setup, state)
    if state.phase == TURN:
        if choices != only(attacking(0)):
            raise NotImplementedError("A duellist may do more than attack, so `is_quick_duel` must be false.")
        make_choice(setup, state, attacking(0))


def apply_hits(setup: Setup, walk: DuelWalk, on_attacker: int, on_defender: int) -> None:
    """Take `walk.declared` through its roll to `walk.child`."""
    copy_state(setup, walk.child, walk.declared)
    apply_roll(setup, walk.child, on_attacker, on_defender)
    next_attack(setup, walk.child)


@out_of_line
def declare_both(setup: Setup, walk: DuelWalk, attack: MenuLine, defence: MenuLine) -> None:
    """Take `walk.turn` through both declarations to `walk.declared`."""
    copy_state(setup, walk.declared, walk.turn)
    _declare(setup, walk.declared, attack)
    _declare(setup, walk.declared, defence)


@out_of_line
def add_block(setup: Setup, layout: Layout, walk: DuelWalk, memory: Memory, keys: Matrix[np.int64]) -> int:
    """Set nodes aside for `walk.child`, and return the first, which holds its key until they are filled in."""
    child = walk.child
    node = walk.progress.nodes
    nodes = 1
    if walk.writer.lines + 2 * MOST_LINES > len(memory.lines):
        return NO_ROOM
    if child.phase != OVER:
        attacks, defences = memory.menus[menu_of(setup, child, ATTACKER)], memory.menus[menu_of(setup, child, DEFENDER)]
        if attacks.stop == 0:
            write_menu(setup, layout, child, walk.writer, memory.lines, attacks)
        if defences.stop == 0:
            copy_state(setup, walk.answering, child)
            _declare(setup, walk.answering, memory.lines[attacks.stop - 1])
            write_menu(setup, layout, walk.answering, walk.writer, memory.lines, defences)
        nodes = max(1, attacks.nodes + attacks.declarations * defences.nodes)
    if node + nodes > len(keys):
        return NO_ROOM
    block = memory.blocks[walk.blocks]
    block.place = _place(setup, walk, child)
    block.node = node
    block.nodes = nodes
    keys[node, 0], keys[node, 1] = key_of(layout, child)
    memory.found[block.place] = node + 1
    walk.progress.nodes += nodes
    walk.blocks += 1
    return node


def roll_slot(rolls: Row[KnownRoll], key: int) -> int:
    """Return where a pair of declarations is, or would go, in the hash table."""
    mask = len(rolls) - 1
    slot = top_bits(stir(0, key), 24) & mask
    while rolls[slot].key != key and rolls[slot].key:
        slot = (slot + 1) & mask
    return slot


@out_of_line
def add_roll(
    setup: Setup, tables: Tables, walk: DuelWalk, memory: Memory, chances: NDArray[np.float64], key: int
) -> int:
    """List the outcomes of `walk.declared`, and return their slot."""
    first, last = outcomes_of(setup, walk.declared, tables, allowance(walk.progress, tables))
    if first == last or walk.progress.chances + last - first > len(chances):
        return NO_ROOM
    if 2 * walk.rolls > len(memory.rolls):
        for slot in range(len(memory.rolls)):
            memory.rolls[slot].key = 0
        walk.rolls = 0
    slot = roll_slot(memory.rolls, key)
    place = _place(setup, walk, walk.turn)
    start = stop = walk.progress.chances
    for i in range(first, last):
        listed = tables.outcomes[i]
        apply_hits(setup, walk, listed.first, listed.second)
        drop = place - _place(setup, walk, walk.child)
        if stop > start and memory.outcomes[stop - 1].drop == drop:
            chances[stop - 1] += listed.chance
        else:
            outcome = memory.outcomes[stop]
            chances[stop] = listed.chance
            outcome.drop = drop
            outcome.on_attacker = listed.first
            outcome.on_defender = listed.second
            stop += 1
    roll = memory.rolls[slot]
    roll.key = key
    roll.start = start
    roll.stop = stop
    walk.rolls += 1
    walk.progress.chances = stop
    return slot
