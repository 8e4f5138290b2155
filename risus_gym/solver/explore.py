"""The compiled walk that lists every state of a fight, with its moves and their outcomes."""

from risus_gym.compiler.intrinsics import lowest_bit
from risus_gym.jit import compiled
from risus_gym.rules.harm import gear_to_roll
from risus_gym.rules.pools import declared_pool
from risus_gym.rules.records import (
    ATTACKER,
    BOOST,
    CLICHE,
    DEFENDER,
    EXCHANGE,
    INITIATIVE,
    OVER,
    STATE,
    TURN,
    Array,
    Record,
    Setup,
    record,
)
from risus_gym.rules.roster import copy_state
from risus_gym.rules.steps import legal, step
from risus_gym.rules.tables import TOO_COSTLY, find_table
from risus_gym.solver.keys import pack, slot_of, unpack
from risus_gym.solver.links import DICE, NO_ONE, TAKES_EXCHANGE, TAKES_TURN, Links

DONE, INDEX_FULL, OVER_BUDGET = range(3)

# How far the walk has come, so that it can stop for a larger index and go on.
WALK = record(
    nodes="i8",
    indexed="i8",
    expanded="i8",
    moves="i8",
    edges="i8",
    table_budget="f8",
    parent=STATE,
    chosen=STATE,
    child=STATE,
)


@compiled
def _node_for(walk: Record, layout: Record, keys: Array, slots: Array, unique: bool) -> int:
    """The node of `walk.child`, added if it is new; -1 if there is no room. A `unique` one skips the index."""
    child = walk.child
    resting = child.phase in (TURN, OVER) or (child.phase == CLICHE and child.role == ATTACKER)
    low, high = pack(layout, child, layout.lasting if resting else layout.all)
    if not unique:
        slot = slots[slot_of(slots, low, high)]
        if slot.node:
            return int(slot.node - 1)
        if 2 * walk.indexed > len(slots) or walk.nodes == len(keys):
            return -1
        slot.low, slot.high, slot.node = low, high, walk.nodes + 1
        walk.indexed += 1
    elif walk.nodes == len(keys):
        return -1
    keys[walk.nodes, 0], keys[walk.nodes, 1] = low, high
    walk.nodes += 1
    return int(walk.nodes - 1)


@compiled
def explore(
    setup: Setup,
    layout: Record,
    tables: Record,
    amounts: Array,
    orders: Array,
    order_chances: Array,
    walk: Record,
    keys: Array,
    slots: Array,
    links: Links,
) -> int:
    """Expand nodes until none is left, beginning with `walk.child`.

    `amounts[row, slot]` are the chances of each roll of a piece of gear; `orders[wave]` and
    `order_chances[wave]` are the results of initiative.
    """
    owner, first_move, choice_of, takes, first_edge, first_chance, target, chance_of = links
    parent, chosen, child = walk.parent, walk.chosen, walk.child
    if walk.nodes == 0:
        _node_for(walk, layout, keys, slots, False)
    while walk.expanded < walk.nodes:
        node, move, edge = walk.expanded, walk.moves, walk.edges
        unpack(setup, layout, keys[node, 0], keys[node, 1], parent)
        deciding = parent.phase < EXCHANGE
        owner[node] = parent.side if deciding else NO_ONE if parent.phase == OVER else DICE
        choices = legal(setup, parent) if deciding else int(parent.phase != OVER)
        while choices:
            choice = lowest_bit(choices)
            choices &= choices - 1
            copy_state(setup, chosen, parent)
            if deciding:
                step(setup, chosen, choice, 0, True)
            # An exchange that follows a choice at once is rolled as part of that move.
            rolling = chosen.phase == EXCHANGE or not deciding
            start, stop, row, slot = 0, 1, 0, 0
            if chosen.phase == EXCHANGE:
                pools = declared_pool(setup, chosen, ATTACKER), declared_pool(setup, chosen, DEFENDER)
                found = find_table(setup, tables, pools[0], pools[1], chosen.all_out, walk.table_budget - tables.work)
                if found == TOO_COSTLY:
                    return OVER_BUDGET
                start, stop = tables.slots[found].start, tables.slots[found].stop
            elif rolling and chosen.phase == INITIATIVE:
                stop = orders.shape[1]
            elif rolling:
                row, slot = gear_to_roll(chosen)
                stop = amounts.shape[2]
            if move == len(choice_of) or edge + stop - start > len(target):
                return OVER_BUDGET
            choice_of[move], first_chance[move] = choice, edge
            takes[move] = TAKES_TURN * (parent.phase == TURN) + TAKES_EXCHANGE * (chosen.phase == EXCHANGE)

            for outcome in range(start, stop):
                chance, first, second = 1.0, outcome, 0
                if chosen.phase == EXCHANGE:
                    listed = tables.outcomes[outcome]
                    chance, first, second = listed.chance, listed.on_attacker, listed.on_defender
                elif rolling:
                    rolls_initiative = chosen.phase == INITIATIVE
                    chance = order_chances[chosen.wave, outcome] if rolls_initiative else amounts[row, slot, outcome]
                if chance == 0.0:
                    continue
                copy_state(setup, child, chosen)
                if rolling:
                    for place in range(setup.n if chosen.phase == INITIATIVE else 0):
                        child.order[place] = orders[chosen.wave, outcome, place]
                    step(setup, child, first, second, True)
                # There is only one way to be part of the way through declaring an exchange.
                unique = not rolling and parent.phase <= BOOST and child.phase in (CLICHE, BOOST)
                reached = _node_for(walk, layout, keys, slots, unique)
                if reached < 0:
                    return OVER_BUDGET if walk.nodes == len(keys) else INDEX_FULL
                if edge > first_edge[move] and target[edge - 1] == reached:
                    chance_of[edge - 1] += chance
                else:
                    target[edge], chance_of[edge] = reached, chance
                    edge += 1
            move += 1
            first_edge[move] = edge
        first_move[node + 1] = move
        walk.expanded, walk.moves, walk.edges = node + 1, move, edge
    return DONE
