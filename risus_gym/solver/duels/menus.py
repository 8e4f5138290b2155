"""The ways in which a classic duellist can declare a roll, which depend on nothing but its own condition."""

from risus_gym.base.limits import MAX_CLICHES, MAX_DICE
from risus_gym.compiler.intrinsics import count_bits, lowest_bit
from risus_gym.jit import compiled, out_of_line
from risus_gym.rules.records import STATE, Array, Record, Setup, State, record
from risus_gym.rules.roster import copy_state
from risus_gym.rules.steps import legal, step
from risus_gym.solver.keys import pack

DECLARED = -1
_CHANGE = ("i8", (2,))  # to the key that the state had when this fighter's declaration began

# A menu is a tree of up to two levels, cliché and boost, without the choices that have no alternative.
# Its lines are the moves of its nodes, node by node. With no nodes it has one line, the only declaration.
MENU = record(start="i4", stop="i4", nodes="i4", declarations="i4")
LINE = record(
    asked=_CHANGE,  # at the node that this is a move of
    declared=_CHANGE,
    code="i4",  # of a declaration: all that the exchange depends on, from this side
    leads_to="i2",  # a node of the menu, or DECLARED
    last="i1",  # of its node's moves
    choice="i1",
    cliche="i1",
    boost="i1",
)
WRITER = record(lines="i8", named=STATE, declared=STATE)
CODE_BITS = 18
MOST_LINES = 6 * MAX_CLICHES * MAX_DICE


@compiled
@out_of_line
def apply(setup: Setup, state: State, first: int, second: int) -> int:
    """One `step`, forced or not."""
    return step(setup, state, first, second, False)


@compiled
@out_of_line
def key_of(layout: Record, state: State) -> tuple[int, int]:
    return pack(layout, state, layout.all)


@compiled
def _note_change(change: Array, before: tuple[int, int], after: tuple[int, int]) -> None:
    change[0], change[1] = after[0] - before[0], after[1] - before[1]


@compiled
@out_of_line
def write_menu(setup: Setup, layout: Record, state: State, writer: Record, lines: Array, menu: Record) -> None:
    """Try every declaration of the fighter who is about to name a cliché."""
    row, start = state.who[state.role], key_of(layout, state)
    cliches = legal(setup, state)
    naming = count_bits(cliches) > 1
    menu.start, menu.nodes, menu.declarations = writer.lines, naming, 0
    top = writer.lines  # the next of the first node's lines, if that node is the choice of cliché
    writer.lines += count_bits(cliches) * naming
    while cliches:
        cliche = lowest_bit(cliches)
        cliches &= cliches - 1
        copy_state(setup, writer.named, state)
        boosts = apply(setup, writer.named, cliche, 0)
        boosting = count_bits(boosts) > 1
        if naming:
            line = lines[top]
            line.choice, line.leads_to, line.last = cliche, menu.nodes, cliches == 0
            top += 1
        menu.nodes += boosting
        while boosts:
            boost = lowest_bit(boosts)
            boosts &= boosts - 1
            line = lines[top - 1 if naming and not boosting else writer.lines]
            if boosting or not naming:
                line.choice, line.last = boost, boosts == 0
                _note_change(line.asked, start, key_of(layout, writer.named))
                writer.lines += 1
            copy_state(setup, writer.declared, writer.named)
            apply(setup, writer.declared, boost, 0)
            _note_change(line.declared, start, key_of(layout, writer.declared))
            line.leads_to, line.cliche, line.boost = DECLARED, cliche, boost
            line.code = boost | row << 6 | cliche << 7 | state.fighters[row].dice[cliche >> 1] << 12
            menu.declarations += 1
    menu.stop = writer.lines
