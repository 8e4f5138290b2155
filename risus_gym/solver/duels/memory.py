"""What the walk of a duel has learnt from the rules, and how it asks them for more."""

from math import prod
from typing import NamedTuple

import numpy as np

from risus_gym.compiler.intrinsics import HASH
from risus_gym.jit import compiled, out_of_line
from risus_gym.rules.pools import declared_pool
from risus_gym.rules.records import (
    ATTACK,
    ATTACKER,
    DEFENDER,
    OVER,
    STATE,
    TURN,
    Array,
    Record,
    Setup,
    State,
    record,
    sparse_zeros,
)
from risus_gym.rules.roster import copy_state
from risus_gym.rules.tables import TOO_COSTLY, find_table
from risus_gym.solver.duels.menus import LINE, MENU, MOST_LINES, WRITER, apply, key_of, write_menu
from risus_gym.solver.links import Links

_MAX_PLACES = 1 << 26
NO_ROOM = -1
ENDED = 2  # in place of the attacker's row

ROLL = record(key="i8", start="i4", stop="i4")  # a pair of declarations, and the outcomes of their exchange
OUTCOME = record(drop="i4", on_attacker="i2", on_defender="i2")  # beside `Links.chance`. drop: in place
BLOCK = record(place="i4", node="i4", nodes="i4")  # a turn or an ending
DUEL_WALK = record(
    nodes="i8",
    blocks="i8",
    rolls="i8",
    chances="i8",
    conditions="i8",  # that the second fighter has
    rounds="i8",
    table_budget="f8",
    writer=WRITER,
    turn=STATE,
    declared=STATE,
    child=STATE,
    answering=STATE,
)


class Memory(NamedTuple):
    found: Array  # by place: its first node + 1, or 0
    blocks: Array  # in the order of their nodes
    menus: Array  # by 4 * condition + 2 * row + role
    lines: Array
    rolls: Array  # a hash table
    outcomes: Array


def _extent(setup: Setup) -> tuple[list[int], int]:
    """How many conditions each fighter has, and how many rounds have to be told apart."""
    sheets = setup["fighters"][:2]
    dice = sheets["cliches"]["dice"].tolist()
    conditions = [(lucky + 1) * prod(d + 1 for d in dice[row]) for row, lucky in enumerate(sheets["lucky"].tolist())]
    return conditions, 1 + min(int(setup["round_limit"]), sum(map(sum, dice)))


def is_quick_duel(setup: Setup) -> bool:
    if setup["n"] != 2 or setup["advanced"]:
        return False
    conditions, rounds = _extent(setup)
    return 3 * rounds * prod(conditions) <= _MAX_PLACES


def new_memory(setup: Setup, walk: Record, links: Links) -> Memory:
    (conditions, rounds), room = _extent(setup), len(links.owner)
    walk["conditions"], walk["rounds"], places = conditions[1], rounds, 3 * rounds * prod(conditions)
    return Memory(
        found=sparse_zeros(places, np.dtype(np.int32)),
        blocks=sparse_zeros(min(places, room), BLOCK),
        menus=sparse_zeros(4 * max(conditions), MENU),
        lines=sparse_zeros(min(2 * sum(conditions) * MOST_LINES, len(links.choice) + 2 * room) + 2 * MOST_LINES, LINE),
        rolls=sparse_zeros(1 << min(18, max(10, (room // 64).bit_length())), ROLL),
        outcomes=sparse_zeros(len(links.chance), OUTCOME),
    )


@compiled
def _condition(setup: Setup, state: State, row: int) -> int:
    sheet, fighter = setup.fighters[row], state.fighters[row]
    condition = fighter.lucky + 0
    for c in range(sheet.n_cliches):
        condition = condition * (sheet.cliches[c].dice + 1) + fighter.dice[c]
    return int(condition)


@compiled
def _place(setup: Setup, walk: Record, state: State) -> int:
    both = _condition(setup, state, 0) * walk.conditions + _condition(setup, state, 1)
    rounds_gone = setup.round_limit - state.rounds_left
    return int(3 * (both * walk.rounds + rounds_gone) + (ENDED if state.phase == OVER else state.who[ATTACKER]))


@compiled
def menu_of(setup: Setup, turn: State, role: int) -> int:
    return int(4 * _condition(setup, turn, turn.who[role]) + 2 * turn.who[role] + role)


@compiled
def _declare(setup: Setup, state: State, line: Record) -> None:
    apply(setup, state, line.cliche, 0)
    apply(setup, state, line.boost, 0)


@compiled
@out_of_line
def play_out(setup: Setup, walk: Record, on_attacker: int, on_defender: int) -> None:
    """Take `walk.declared` to `walk.child`: the next attacker about to name a cliché, or the end."""
    copy_state(setup, walk.child, walk.declared)
    apply(setup, walk.child, on_attacker, on_defender)
    if walk.child.phase == TURN:
        apply(setup, walk.child, ATTACK, 0)


@compiled
@out_of_line
def declare_both(setup: Setup, walk: Record, attack: Record, defence: Record) -> None:
    copy_state(setup, walk.declared, walk.turn)
    _declare(setup, walk.declared, attack)
    _declare(setup, walk.declared, defence)


@compiled
@out_of_line
def add_block(setup: Setup, layout: Record, walk: Record, memory: Memory, keys: Array) -> int:
    """Set nodes aside for `walk.child`, and return the first, which holds its key until they are filled in."""
    child, node, nodes = walk.child, walk.nodes + 0, 1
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
    block.place, block.node, block.nodes = _place(setup, walk, child), node, nodes
    keys[node, 0], keys[node, 1] = key_of(layout, child)
    memory.found[block.place] = node + 1
    walk.nodes += nodes
    walk.blocks += 1
    return int(node)


@compiled
def roll_slot(rolls: Array, key: int) -> int:
    slot = key * HASH >> 40 & len(rolls) - 1
    while rolls[slot].key != key and rolls[slot].key:
        slot = (slot + 1) & len(rolls) - 1
    return slot


@compiled
@out_of_line
def add_roll(setup: Setup, tables: Record, walk: Record, memory: Memory, chances: Array, key: int) -> int:
    """List the outcomes of `walk.declared`, and return their slot."""
    pools = declared_pool(setup, walk.declared, ATTACKER), declared_pool(setup, walk.declared, DEFENDER)
    found = find_table(setup, tables, pools[0], pools[1], walk.declared.all_out, walk.table_budget - tables.work)
    if found == TOO_COSTLY or walk.chances + tables.slots[found].stop - tables.slots[found].start > len(chances):
        return NO_ROOM
    if 2 * walk.rolls > len(memory.rolls):
        for slot in range(len(memory.rolls)):
            memory.rolls[slot].key = 0
        walk.rolls = 0
    slot, place = roll_slot(memory.rolls, key), _place(setup, walk, walk.turn)
    start = stop = walk.chances + 0
    for i in range(tables.slots[found].start, tables.slots[found].stop):
        listed = tables.outcomes[i]
        play_out(setup, walk, listed.on_attacker, listed.on_defender)
        drop = place - _place(setup, walk, walk.child)
        if stop > start and memory.outcomes[stop - 1].drop == drop:
            chances[stop - 1] += listed.chance
        else:
            outcome, chances[stop] = memory.outcomes[stop], listed.chance
            outcome.drop, outcome.on_attacker, outcome.on_defender = drop, listed.on_attacker, listed.on_defender
            stop += 1
    roll = memory.rolls[slot]
    roll.key, roll.start, roll.stop = key, start, stop
    walk.rolls += 1
    walk.chances = stop
    return slot
