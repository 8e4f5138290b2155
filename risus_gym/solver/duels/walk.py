"""Writing out the graph of a duel, turn by turn."""

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Matrix, Row
from risus_gym.jit.kernel import ADVICE, kernel
from risus_gym.rules.records import ATTACKER, DEFENDER, Setup
from risus_gym.rules.steps import begin
from risus_gym.rules.tables import Tables
from risus_gym.solver.duels.memory import (
    ENDED,
    NO_ROOM,
    Block,
    DuelWalk,
    Memory,
    add_block,
    add_roll,
    apply_hits,
    declare_both,
    menu_of,
    next_attack,
    roll_slot,
)
from risus_gym.solver.duels.menus import CODE_BITS, DECLARED, MenuLine
from risus_gym.solver.explore import DONE, OVER_BUDGET, PAUSED, is_time_to_pause
from risus_gym.solver.keys import Layout, unpack
from risus_gym.solver.links import CHANCE, NO_ONE, TAKES_EXCHANGE, Links


def _link_exchange(
    setup: Setup,
    layout: Layout,
    tables: Tables,
    walk: DuelWalk,
    memory: Memory,
    keys: Matrix[np.int64],
    links: Links,
    place: int,
    move: int,
    edge: int,
    attack: MenuLine,
    defence: MenuLine,
) -> int:
    """Give a move the edges of this exchange in `walk.turn`, and return the next free edge."""
    key = (walk.turn.rounds_left == 1) << 2 * CODE_BITS | attack.code << CODE_BITS | defence.code
    slot = roll_slot(memory.rolls, key)
    if memory.rolls[slot].key != key:
        declare_both(setup, walk, attack, defence)
        slot = add_roll(setup, tables, walk, memory, links.chance, key)
        if slot == NO_ROOM:
            return NO_ROOM
    start, stop = memory.rolls[slot].start, memory.rolls[slot].stop
    if edge + stop - start > len(links.target):
        return NO_ROOM
    links.takes[move], links.first_chance[move] = TAKES_EXCHANGE, start
    for i in range(start, stop):
        outcome = memory.outcomes[i]
        reached = memory.found[place - outcome.drop] - 1
        if reached < 0:
            declare_both(setup, walk, attack, defence)
            apply_hits(setup, walk, outcome.on_attacker, outcome.on_defender)
            reached = add_block(setup, layout, walk, memory, keys)
            if reached == NO_ROOM:
                return NO_ROOM
            if memory.found[place - outcome.drop] != reached + 1:
                raise NotImplementedError(
                    "An exchange depends on more than its dice, so `is_quick_duel` must be false."
                )
        links.target[edge] = reached
        edge += 1
    return edge


@kernel(ADVICE)
def explore_duel(
    setup: Setup, layout: Layout, tables: Tables, walk: DuelWalk, memory: Memory, keys: Matrix[np.int64], links: Links
) -> int:
    """List nodes, as `explore` does."""
    lines = memory.lines
    turn = walk.turn
    progress = walk.progress
    if walk.blocks == 0:
        links.chance[0], progress.chances = 1.0, 1  # for every move that rolls nothing
        begin(setup, walk.child)
        next_attack(setup, walk.child)
        if add_block(setup, layout, walk, memory, keys) == NO_ROOM:
            return OVER_BUDGET
    node = progress.expanded
    move = progress.moves
    edge = progress.edges
    edges_before = edge
    work_before = tables.work
    while walk.blocks_done < walk.blocks:
        place = memory.blocks[walk.blocks_done].place
        low = keys[node, 0]
        high = keys[node, 1]
        walk.blocks_done += 1
        if place % 3 == ENDED:
            links.owner[node], links.first_move[node + 1] = NO_ONE, move
            node += 1
            continue
        unpack(setup, layout, low, high, turn)
        attacks, defences = memory.menus[menu_of(setup, turn, ATTACKER)], memory.menus[menu_of(setup, turn, DEFENDER)]
        answers = node + attacks.nodes  # the first node of the next copy of the defender's menu

        # First the attacker's menu, then the defender's in answer to each line of it that is a declaration.
        for heard in range(attacks.start - 1, attacks.stop):
            defending = heard >= attacks.start
            menu = defences if defending else attacks
            attack = lines[max(heard, attacks.start)]
            first = node
            only_dice = defending and attacks.nodes + defences.nodes == 0
            if (defending and attack.leads_to != DECLARED) or (menu.nodes == 0 and not only_dice):
                continue
            asked = (low + attack.declared[0], high + attack.declared[1]) if defending else (low, high)
            decider = CHANCE if only_dice else turn.who[int(defending)]
            for at in range(menu.start, menu.stop):
                line = lines[at]
                if move == len(links.choice) or edge == len(links.target):
                    return OVER_BUDGET
                if line.leads_to == DECLARED and (defending or defences.nodes == 0):
                    struck = attack if defending else line
                    met = line if defending else lines[defences.start]
                    edge = _link_exchange(
                        setup, layout, tables, walk, memory, keys, links, place, move, edge, struck, met
                    )
                    if edge == NO_ROOM:
                        return OVER_BUDGET
                else:
                    links.takes[move] = links.first_chance[move] = 0
                    links.target[edge] = answers if line.leads_to == DECLARED else first + line.leads_to
                    if line.leads_to == DECLARED:
                        answers += defences.nodes
                    edge += 1
                links.choice[move] = 0 if only_dice else line.choice
                links.first_edge[move + 1] = edge
                move += 1
                change = line.declared if only_dice else line.asked
                keys[node, 0], keys[node, 1] = asked[0] + change[0], asked[1] + change[1]
                links.owner[node], links.first_move[node + 1] = decider, move
                node += line.last
        progress.expanded = node
        progress.moves = move
        progress.edges = edge
        if is_time_to_pause(edge - edges_before, tables.work - work_before):
            return PAUSED
    return DONE


@kernel(ADVICE)
def list_backwards(blocks: Row[Block], nodes: NDArray[np.int32]) -> None:
    """Each block's nodes, last first."""
    count = 0
    for i in range(len(blocks)):
        block = blocks[i]
        for node in range(block.node + block.nodes - 1, block.node - 1, -1):
            nodes[count] = node
            count += 1
