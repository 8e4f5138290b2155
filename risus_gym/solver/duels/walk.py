"""Writing out the graph of a duel, turn by turn."""

from risus_gym.jit import compiled
from risus_gym.rules.records import (
    ATTACKER,
    DEFENDER,
    Array,
    Record,
    Setup,
)
from risus_gym.rules.steps import reset
from risus_gym.solver.duels.memory import (
    ENDED,
    NO_ROOM,
    Memory,
    add_block,
    add_roll,
    declare_both,
    menu_of,
    play_out,
    roll_slot,
)
from risus_gym.solver.duels.menus import CODE_BITS, DECLARED
from risus_gym.solver.keys import unpack
from risus_gym.solver.links import DICE, NO_ONE, TAKES_EXCHANGE, Links


@compiled
def _link_exchange(
    setup: Setup,
    layout: Record,
    tables: Record,
    walk: Record,
    memory: Memory,
    keys: Array,
    links: Links,
    place: int,
    move: int,
    edge: int,
    attack: Record,
    defence: Record,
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
            play_out(setup, walk, outcome.on_attacker, outcome.on_defender)
            reached = add_block(setup, layout, walk, memory, keys)
            if reached == NO_ROOM:
                return NO_ROOM
        links.target[edge] = reached
        edge += 1
    return edge


@compiled
def explore_duel(
    setup: Setup, layout: Record, tables: Record, walk: Record, memory: Memory, keys: Array, links: Links
) -> bool:
    """List every node, or return False if they don't fit."""
    lines, turn = memory.lines, walk.turn
    links.chance[0], walk.chances = 1.0, 1  # for every move that rolls nothing
    reset(setup, walk.declared)
    play_out(setup, walk, 0, 0)
    if add_block(setup, layout, walk, memory, keys) == NO_ROOM:
        return False
    done = node = move = edge = 0
    while done < walk.blocks:
        place, low, high = memory.blocks[done].place, keys[node, 0], keys[node, 1]
        done += 1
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
            menu, attack, first = defences if defending else attacks, lines[max(heard, attacks.start)], node
            only_dice = defending and attacks.nodes + defences.nodes == 0
            if (defending and attack.leads_to != DECLARED) or (menu.nodes == 0 and not only_dice):
                continue
            asked = (low + attack.declared[0], high + attack.declared[1]) if defending else (low, high)
            decider = DICE if only_dice else turn.who[int(defending)]
            for at in range(menu.start, menu.stop):
                line = lines[at]
                if move == len(links.choice) or edge == len(links.target):
                    return False
                if line.leads_to == DECLARED and (defending or defences.nodes == 0):
                    struck, met = attack if defending else line, line if defending else lines[defences.start]
                    edge = _link_exchange(
                        setup, layout, tables, walk, memory, keys, links, place, move, edge, struck, met
                    )
                    if edge == NO_ROOM:
                        return False
                else:
                    links.takes[move] = links.first_chance[move] = 0
                    links.target[edge] = answers if line.leads_to == DECLARED else first + line.leads_to
                    answers += defences.nodes * (line.leads_to == DECLARED)
                    edge += 1
                links.choice[move], links.first_edge[move + 1] = 0 if only_dice else line.choice, edge
                move += 1
                change = line.declared if only_dice else line.asked
                keys[node, 0], keys[node, 1] = asked[0] + change[0], asked[1] + change[1]
                links.owner[node], links.first_move[node + 1] = decider, move
                node += line.last
    return True


@compiled
def list_backwards(blocks: Array, nodes: Array) -> None:
    """Each block's nodes, last first."""
    count = 0
    for block in blocks:
        for node in range(block.node + block.nodes - 1, block.node - 1, -1):
            nodes[count] = node
            count += 1
