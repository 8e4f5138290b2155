"""The engine's data: what is fixed (`SETUP`), what changes (`STATE`), and the codes in their fields.

Both have a row per fighter, side 0 first. A *slot* is a fighter's position within its side.
"""

import mmap
from typing import Any, TypeAlias

import numpy as np

from risus_gym.base.limits import MAX_CLICHES, MAX_DICE_TERMS, MAX_FIGHTERS, MAX_ITEMS, MAX_WEAPONS
from risus_gym.compiler.constants import NO_CONSTANTS, Constants, constants

# NumPy records, which compiled code receives as pointers and reads by field name.
Setup: TypeAlias = Any
State: TypeAlias = Any
Record: TypeAlias = Any
Array: TypeAlias = Any

# Phases in which a side decides, and how each numbers its choices.
TURN = 0  # a basic action, below
CLICHE = 1  # 2 * cliché + all-out
BOOST = 2  # 2 * dice pumped + Lucky Shot
FORM = 3  # TEAM_UP or APART
CONTRIBUTE = 4  # the cliché that a member brings to the team
LEAD = 5  # the slot of the leader
BLOW = 6  # 2 * the slot that takes a team's loss + volunteers
REGROUP = 7  # STAY, DISBAND or DROP_OUT + slot
# Phases in which the dice decide.
EXCHANGE = 8
DAMAGE = 9
HEAL = 10
INITIATIVE = 11
OVER = 12
# Passing phases: `turns.proceed` works through them, so nobody else sees one.
LANDING = 13
BETWEEN = 14
OPENING = 15

SLOTS = MAX_FIGHTERS - 1
FIRST_ITEM = 1 + MAX_WEAPONS  # gear is bare hands, then weapons, then items
GEAR_SLOTS = FIRST_ITEM + MAX_ITEMS
BARE_HANDS = 0

ATTACK = 0  # + the target's slot
DRAW = ATTACK + SLOTS  # + weapon
USE = DRAW + FIRST_ITEM  # + item
ADVANCE = DRAW + GEAR_SLOTS
RETREAT = ADVANCE + 1
DODGE = ADVANCE + 2
WAIT = ADVANCE + 3
TEAM_UP, APART = 0, 1
STAY, DISBAND, DROP_OUT = 0, 1, 2
CHOICES = 64  # a set of legal choices is one 64-bit mask

ATTACKER, DEFENDER = 0, 1  # roles in an exchange
LOSS, DRAWN, WIN = 0, 1, 2  # results, for side 0
NOBODY = -1

# Rule options, in the order of their codes.
ALL_OUT_RULES = ("attacker", "never", "always")
CHOSEN, NEVER, ALWAYS = range(3)
TIE_RULES = ("reroll", "underdog", "both")
REROLL, UNDERDOG, BOTH = range(3)


def record(**fields: Any) -> np.dtype[np.void]:
    """A record type. A field is a type, or a (type, shape) pair."""
    return np.dtype(list(fields.items()), align=True)


GEAR = record(
    mean="f4",  # of one roll, counting a negative roll as 0
    bonus="i2",
    reach="i1",
    uses="i1",  # 0: it never runs out
    counts=("i1", (MAX_DICE_TERMS,)),
    sides=("i1", (MAX_DICE_TERMS,)),
)
CLICHE_RECORD = record(rating="i1", dice="i1", sides="i1", double_pump="i1", inappropriate="i1")
SHEET = record(
    max_health="i2",  # 1 in classic combat, where health says only who is standing
    health="i2",
    side="i1",
    wave="i1",
    n_cliches="i1",
    n_weapons="i1",  # bare hands included
    n_items="i1",
    lucky="i1",
    zone="i1",
    hand="i1",
    all_out="i1",
    fast_dice="i1",
    fast_sides="i1",
    cliches=(CLICHE_RECORD, (MAX_CLICHES,)),
    gear=(GEAR, (GEAR_SLOTS,)),
)
SETUP = record(
    round_limit="i2",  # 0: none
    recover="i2",
    advanced="i1",
    pumps="i1",
    pair_lowest="i1",
    all_out="i1",
    all_out_triples="i1",
    ties="i1",
    highest_die="i1",
    vengeance_at_once="i1",
    zones="i1",
    waves="i1",
    aggressor="i1",
    n="i1",
    most_cliches="i1",  # that any fighter has: a loop is quicker if it is as long for each
    most_weapons="i1",
    most_items="i1",
    rows=("i1", (3,)),  # side s has rows[s] up to rows[s + 1]
    first="i1",  # whose turn it is, or NOBODY
    ordered="i1",  # whether `order` is given
    order=("i1", (MAX_FIGHTERS,)),
    fighters=(SHEET, (MAX_FIGHTERS,)),
)

# Every field of a state is a small number, never negative, and 0 whenever it doesn't apply,
# so that equal situations are equal states.
FIGHTER = record(
    health="i2",
    acted="i2",
    lucky="i2",
    zone="i2",
    hand="i2",
    dodging="i2",
    doubled="i2",  # holds the doubled pool that a volunteer earned
    contributed="i2",
    dice=("i2", (MAX_CLICHES,)),
    uses=("i2", (GEAR_SLOTS,)),
)
STATE = record(
    # Tallies of the play so far. The solver leaves them out of a state's identity.
    round="i2",
    quiet_rounds="i2",
    exchanges="i2",
    # The situation.
    phase="i2",
    side="i2",  # who decides
    role="i2",  # whose part of the exchange is being settled
    all_out="i2",
    who=("i2", (2,)),  # rows, by role; outside an exchange, who[ATTACKER] is the fighter concerned
    cliche=("i2", (2,)),
    pump=("i2", (2,)),
    lucky=("i2", (2,)),
    hits=("i2", (2,)),  # still to land on each role
    item="i2",
    result="i2",
    rounds_left="i2",
    wave="i2",
    teamed=("i2", (2,)),  # by side, as are the next three
    leader=("i2", (2,)),
    due=("i2", (2,)),  # FORM or REGROUP, if that choice is waiting
    legacy=("i2", (2,)),  # a doubled pool on its way to the next team
    order=("i2", (MAX_FIGHTERS,)),
    fighters=(FIGHTER, (MAX_FIGHTERS,)),
)
TALLY_BYTES = 6
HEAD_BYTES = STATE.itemsize - MAX_FIGHTERS * FIGHTER.itemsize
ROW_BYTES = FIGHTER.itemsize

ONE_WAVE = constants(SETUP, waves=1) | constants(SHEET, wave=0) | constants(STATE, wave=0)
CLASSIC = constants(SETUP, advanced=0) | constants(FIGHTER, dodging=0)
_DUEL = ONE_WAVE | constants(SETUP, n=2, rows=(0, 1, 2)) | constants(STATE, teamed=0) | constants(FIGHTER, doubled=0)
_CLASSIC_DUEL, _ADVANCED_DUEL = _DUEL | CLASSIC, _DUEL | constants(SETUP, advanced=1)


def constants_of(setup: Setup) -> Constants:
    """What is the same in every fight of this kind: a classic duel, an advanced duel, or any other."""
    return NO_CONSTANTS if setup["n"] != 2 else _ADVANCED_DUEL if setup["advanced"] else _CLASSIC_DUEL


def sparse_zeros(length: int, dtype: np.dtype[Any]) -> Array:
    """Zeros of which little will be touched. NumPy would ask for huge pages, and wait for each to be cleared."""
    return np.frombuffer(mmap.mmap(-1, length * dtype.itemsize, access=mmap.ACCESS_COPY), dtype)
