"""Real dice: rolling faces and scoring them. Everything that plays a fight, as opposed to solving it."""

from risus_gym.base.limits import MAX_DICE, MAX_DICE_TERMS, MAX_FIGHTERS, MAX_PER_SIDE
from risus_gym.compiler.lanes import GOLDEN, LANES, below, count_lanes, max_lanes, roll_lanes, sum_lanes
from risus_gym.jit import compiled, in_line, rarely
from risus_gym.rules.harm import gear_to_roll
from risus_gym.rules.pools import GROUP_BITS, Pool, declared_pool, first_group
from risus_gym.rules.records import (
    ATTACKER,
    BOTH,
    DEFENDER,
    EXCHANGE,
    INITIATIVE,
    UNDERDOG,
    Record,
    Setup,
    State,
    record,
)
from risus_gym.rules.turns import takes_part

MAX_POOL = 4 * MAX_DICE + (MAX_PER_SIDE - 1) * MAX_DICE  # doubled, double-pumped, and every helper's die a six

# Where dice are rolled. The last roll stays in it, for narration.
TRAY = record(
    seed="i8",  # the SplitMix64 stream of the fight's dice
    whim="i8",  # a second stream for all other chance, so that the same choices always meet the same dice
    size=("i2", (2,)),
    faces=("i2", (2, MAX_POOL + LANES)),
    initiative=("i4", (2, MAX_FIGHTERS)),
)


@compiled
def whim(tray: Record, limit: int) -> int:
    """A random number below `limit`, at most 32,768, that leaves the fight's dice alone."""
    tray.whim += GOLDEN
    return int(below(tray.whim, limit))


@compiled
def _die(tray: Record, sides: int) -> int:
    tray.seed += GOLDEN
    return int(1 + below(tray.seed, sides))


@compiled
@in_line
def _roll_pool(tray: Record, role: int, pool: Pool, places: int) -> None:
    size, sides, helpers = pool
    for start in range(0, places, LANES):
        roll_lanes(tray.faces[role], start, tray.seed + start * GOLDEN, sides)
    tray.seed += size * GOLDEN
    while helpers:
        dice, sides = first_group(helpers)
        for _ in range(dice):
            tray.faces[role, size] = 6
            size += _die(tray, sides) >= 6
        helpers >>= GROUP_BITS
    tray.size[role] = size


@compiled
def ordinary_hits(setup: Setup, lead: int, extra_dice: int) -> tuple[int, int]:
    """Hits on (attacker, defender), given how far the attacker's roll leads and how many more dice it rolled."""
    if lead == 0 and setup.ties == BOTH:
        return 1, 1
    if lead == 0 and setup.ties == UNDERDOG:
        lead = -extra_dice
    return int(lead < 0), int(lead > 0)


@compiled
def _total(tray: Record, role: int, places: int) -> int:
    total = 0
    for start in range(0, places, LANES):
        total += sum_lanes(tray.faces[role], start, tray.size[role])
    return total


@compiled
def _highest(tray: Record, role: int, places: int) -> int:
    highest = 0
    for start in range(0, places, LANES):
        highest = max(highest, max_lanes(tray.faces[role], start, tray.size[role]))
    return highest


@compiled
def _showing(tray: Record, role: int, places: int, face: int) -> int:
    showing = 0
    for start in range(0, places, LANES):
        showing += count_lanes(tray.faces[role], start, tray.size[role], face)
    return showing


@compiled
@in_line
def _all_out_hits(setup: Setup, tray: Record, places: int, top: int) -> tuple[int, int]:
    # Walk the faces from the pairing end. Dice wait until the other pool has one to set against them.
    waiting = attacker_waited = defender_waited = 0  # waiting: the attacker's if positive, else the defender's
    for i in range(top):
        face = 1 + i if setup.pair_lowest else top - i
        # Equal faces cancel, one for one.
        arriving = _showing(tray, ATTACKER, places, face) - _showing(tray, DEFENDER, places, face)
        attacker_waited += max(0, min(waiting, -arriving))
        defender_waited += max(0, min(-waiting, arriving))
        waiting += arriving
    on_attacker, on_defender = defender_waited, attacker_waited  # from the top, the die that waited is higher
    if setup.pair_lowest:
        on_attacker, on_defender = on_defender, on_attacker

    spare = tray.size[ATTACKER] - tray.size[DEFENDER]
    cancelled = min(tray.size[ATTACKER], tray.size[DEFENDER]) - on_attacker - on_defender
    if spare > 0:
        return on_attacker + cancelled, on_defender + spare * (on_defender > 0)
    if spare < 0:
        return on_attacker - spare * (on_attacker > 0), on_defender + cancelled
    return on_attacker, on_defender


@compiled
@in_line
def _score(setup: Setup, tray: Record, all_out: int, places: int, top: int) -> tuple[int, int]:
    """For pools of at most `places` dice, which show at most `top`."""
    if all_out:
        return _all_out_hits(setup, tray, places, top)
    if setup.highest_die:
        lead = _highest(tray, ATTACKER, places) - _highest(tray, DEFENDER, places)
    else:
        lead = _total(tray, ATTACKER, places) - _total(tray, DEFENDER, places)
    return ordinary_hits(setup, lead, tray.size[ATTACKER] - tray.size[DEFENDER])


@compiled
def score_faces(setup: Setup, tray: Record, all_out: int) -> tuple[int, int]:
    """Hits on (attacker, defender) from the faces in the tray, before tripling. No hits means roll again."""
    places = max(tray.size[ATTACKER], tray.size[DEFENDER])
    return _score(setup, tray, all_out, places, max(_highest(tray, ATTACKER, places), _highest(tray, DEFENDER, places)))


@compiled
@rarely
def _roll_any(setup: Setup, tray: Record, attack: Pool, defence: Pool, all_out: int) -> tuple[int, int]:
    _roll_pool(tray, ATTACKER, attack, attack[0])
    _roll_pool(tray, DEFENDER, defence, defence[0])
    return score_faces(setup, tray, all_out)


@compiled
def roll_exchange(setup: Setup, tray: Record, attack: Pool, defence: Pool, all_out: int) -> tuple[int, int]:
    """Roll both pools into the tray, once, and score them."""
    if max(attack[0], defence[0]) > LANES or max(attack[1], defence[1]) > 6 or attack[2] | defence[2]:
        return _roll_any(setup, tray, attack, defence, all_out)
    # The usual roll, for which every loop has a known length.
    _roll_pool(tray, ATTACKER, attack, LANES)
    _roll_pool(tray, DEFENDER, defence, LANES)
    return _score(setup, tray, all_out, LANES, 6)


@compiled
def _roll_gear(gear: Record, tray: Record) -> int:
    total, rolled = gear.bonus + 0, 0
    for term in range(MAX_DICE_TERMS):
        for _ in range(abs(gear.counts[term])):
            face = tray.faces[0, rolled] = _die(tray, gear.sides[term])
            total += face if gear.counts[term] > 0 else -face
            rolled += 1
    tray.size[0] = rolled
    return int(max(0, total))


@compiled
def _roll_initiative(setup: Setup, state: State, tray: Record) -> None:
    """Everyone rolls until nobody is tied; a later roll only ever breaks the ties of an earlier one."""
    behind, mark = 0, 1  # rows of `tray.initiative`: how many are ahead of a fighter, and its latest standing
    for row in range(setup.n):
        tray.initiative[behind, row] = 0
    tied = True
    while tied:
        for row in range(setup.n):
            sheet = setup.fighters[row]
            total = 0
            for _ in range(sheet.fast_dice):
                total += _die(tray, sheet.fast_sides)
            present = takes_part(setup, row, state.wave)
            tray.initiative[mark, row] = (tray.initiative[behind, row] << 12) - total if present else 1 << 20 | row
        tied = False
        for row in range(setup.n):
            ahead = 0
            for other in range(setup.n):
                ahead += tray.initiative[mark, other] < tray.initiative[mark, row]
                tied |= other != row and tray.initiative[mark, other] == tray.initiative[mark, row]
            tray.initiative[behind, row] = ahead
            state.order[ahead] = row


@compiled
def roll(setup: Setup, state: State, tray: Record) -> tuple[int, int]:
    """Roll the dice that the state is waiting for, and return what `step` takes."""
    if state.phase == INITIATIVE:
        _roll_initiative(setup, state, tray)
        return 0, 0
    if state.phase != EXCHANGE:
        row, slot = gear_to_roll(state)
        return _roll_gear(setup.fighters[row].gear[slot], tray), 0
    attack, defence = declared_pool(setup, state, ATTACKER), declared_pool(setup, state, DEFENDER)
    while True:
        hits = roll_exchange(setup, tray, attack, defence, state.all_out)
        if hits[0] + hits[1] > 0:
            return hits
