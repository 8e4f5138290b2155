"""The ways in which a classic duellist can declare a roll, which depend on nothing but its own condition."""

from typing import Annotated

from risus_gym.base.limits import MAX_CLICHES, MAX_DICE
from risus_gym.base.records import Int8, Int16, Int32, Int64, Record, Row
from risus_gym.jit.kernel import out_of_line
from risus_gym.rules.choices import cliche_of, first_of, how_many, rest_of
from risus_gym.rules.records import Setup, State, copy_state
from risus_gym.rules.steps import apply_choice, legal
from risus_gym.rules.turns import proceed
from risus_gym.solver.keys import Layout, pack

DECLARED = -1
CODE_BITS = 18
MOST_LINES = 6 * MAX_CLICHES * MAX_DICE
KeyChange = Annotated[Row[Int64], 2]  # to the key that the state had when this fighter's declaration began


class Menu(Record):
    """A tree of up to two levels, cliché and boost, without the choices that have no alternative.

    Its lines are the moves of its nodes, node by node. With no nodes it has one line, the only declaration.
    """

    start: Int32
    stop: Int32
    nodes: Int32
    declarations: Int32


class MenuLine(Record):
    """One move of a menu."""

    asked: KeyChange  # at the node that this is a move of
    declared: KeyChange
    code: Int32  # of a declaration: all that the exchange depends on, from this side
    leads_to: Int16  # a node of the menu, or DECLARED
    last: Int8  # of its node's moves
    choice: Int8
    cliche: Int8
    boost: Int8


class MenuWriter(Record):
    """How many lines have been written, and the states that writing a menu works in."""

    lines: Int64
    named: State
    declared: State


@out_of_line
def advance(setup: Setup, state: State) -> int:
    """Proceed, and return the legal choices, forced or not."""
    proceed(setup, state)
    return legal(setup, state)


@out_of_line
def make_choice(setup: Setup, state: State, choice: int) -> int:
    """Make a choice and proceed, and return the legal choices after it."""
    apply_choice(setup, state, choice)
    return advance(setup, state)


@out_of_line
def key_of(layout: Layout, state: State) -> tuple[int, int]:
    """Return a state's key. This is `pack`, compiled once and not at every use."""
    return pack(layout, state)


@out_of_line
def write_menu(
    setup: Setup, layout: Layout, state: State, writer: MenuWriter, lines: Row[MenuLine], menu: Menu
) -> None:
    """Try every declaration of the fighter who is about to name a cliché."""
    row = state.who[state.role]
    start = key_of(layout, state)
    cliches = advance(setup, state)
    asks_cliche = how_many(cliches) > 1
    menu.start = writer.lines
    menu.nodes = asks_cliche
    menu.declarations = 0
    top = writer.lines  # the next of the first node's lines, if that node is the choice of cliché
    if asks_cliche:
        writer.lines += how_many(cliches)
    while cliches:
        cliche, cliches = first_of(cliches), rest_of(cliches)
        copy_state(setup, writer.named, state)
        ways = make_choice(setup, writer.named, cliche)
        asks_boost = how_many(ways) > 1
        if asks_cliche:
            line = lines[top]
            line.choice = cliche
            line.leads_to = menu.nodes
            line.last = cliches == 0
            top += 1
        menu.nodes += asks_boost
        while ways:
            boost, ways = first_of(ways), rest_of(ways)
            line = lines[top - 1 if asks_cliche and not asks_boost else writer.lines]
            if asks_boost or not asks_cliche:
                line.choice = boost
                line.last = ways == 0
                low, high = key_of(layout, writer.named)
                line.asked[0], line.asked[1] = low - start[0], high - start[1]
                writer.lines += 1
            copy_state(setup, writer.declared, writer.named)
            make_choice(setup, writer.declared, boost)
            low, high = key_of(layout, writer.declared)
            line.declared[0], line.declared[1] = low - start[0], high - start[1]
            line.leads_to = DECLARED
            line.cliche = cliche
            line.boost = boost
            line.code = boost | row << 6 | cliche << 7 | state.fighters[row].dice[cliche_of(cliche)] << 12
            menu.declarations += 1
    menu.stop = writer.lines
