"""The engine's data: what is fixed (`Setup`), what changes (`State`), and the codes in their fields.

Both have a *row* for each fighter, side 0 first. A *slot* is a fighter's position within its side.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.limits import MAX_CLICHES, MAX_DICE_TERMS, MAX_FIGHTERS, MAX_ITEMS, MAX_WEAPONS
from risus_gym.base.records import Float32, Int8, Int16, Record, Row, size_of
from risus_gym.jit.hashing import stir
from risus_gym.jit.primitives import clear_bytes, copy_bytes, read_int64
from risus_gym.rules.options import ADVANCED, RuleCodes

# Phases in which a side decides. `choices.py` says what the choices are.
TURN = 0  # a basic action
CLICHE = 1  # the cliché to roll, and whether to go all-out
BOOST = 2  # any pump and Lucky Shot
FORM = 3  # to team up or fight apart
CONTRIBUTE = 4  # the cliché that a member brings to the team
LEAD = 5  # the team's leader
BLOW = 6  # who takes a team's loss
REGROUP = 7  # to stay together, disband or shed a member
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

ATTACKER, DEFENDER = 0, 1  # roles in an exchange
LOSS, BOTH_FALL, WIN = 0, 1, 2  # results, for side 0
NOBODY = -1

# A fighter's gear is bare hands, then weapons, then items.
BARE_HANDS = 0
FIRST_ITEM = 1 + MAX_WEAPONS
GEAR_SLOTS = FIRST_ITEM + MAX_ITEMS


class Gear(Record):
    """A weapon or an item. It rolls `counts[i]` dice of `sides[i]`, subtracted if the count is negative."""

    mean: Float32  # of one roll, counting a negative roll as 0
    bonus: Int16
    reach: Int8
    uses: Int8  # 0: it never runs out
    spent: Int8  # of those uses, before the start
    counts: Annotated[Row[Int8], MAX_DICE_TERMS]
    sides: Annotated[Row[Int8], MAX_DICE_TERMS]


class ClicheSetup(Record):
    """One usable cliché on a fighter's sheet."""

    rating: Int8  # this and the next include any brevet dice
    dice: Int8  # at the start
    sides: Int8
    double_pump: Int8
    inappropriate: Int8
    bonus: Int8  # dice from gear
    without_tools: Int8
    brevet_lost: Int8  # the brevet dice that had gone before the start, in a fight that was under way


class Moment(Record):
    """How a fighter stands at the start, in a fight that was under way."""

    acted: Int8
    doubled: Int8
    dodging: Int8
    zone: Int8
    hand: Int8


class FighterSetup(Record):
    """A fighter's sheet, and how it starts."""

    max_health: Int16  # 1 in classic combat, where health says only who is standing
    health: Int16
    side: Int8
    wave: Int8
    n_cliches: Int8
    n_weapons: Int8  # bare hands included
    n_items: Int8
    lucky: Int8
    zone: Int8
    hand: Int8
    all_out: Int8  # the rule for its own attacks
    fast_dice: Int8
    fast_sides: Int8
    contributes: Int8  # its cliché, in a team that is formed already
    protected: Int8  # whether its own side's aim is to keep it standing. Only an NPC with an aim sets this or the next
    hunted: Int8  # whether the other side's aim is to fell it
    now: Moment
    cliches: Annotated[Row[ClicheSetup], MAX_CLICHES]
    gear: Annotated[Row[Gear], GEAR_SLOTS]


class Progress(Record):
    """How far a fight had got before the start. It is all zeros unless the fight was under way."""

    rounds_played: Int16
    under_way: Int8
    fights_won: Int8  # of a gauntlet
    next_side: Int8  # or NOBODY, for the one that opens a round
    to_decide: Annotated[Row[Int8], 2]  # by side: whether a team choice is due


class Teaming(Record):
    """Whether each side may, always does or never does form a team, in one fight."""

    sides: Annotated[Row[Int8], 2]


class Setup(Record):
    """All that is fixed about a fight: its rules, and each fighter's sheet."""

    rules: RuleCodes
    progress: Progress
    waves: Int8
    aggressor: Int8
    n: Int8  # fighters
    most_cliches: Int8  # that any fighter has: a loop is quicker if it is as long for each
    most_weapons: Int8
    most_items: Int8
    rows: Annotated[Row[Int8], 3]  # side s has rows[s] up to rows[s + 1]
    teams: Annotated[Row[Teaming], MAX_FIGHTERS]  # by fight of a gauntlet
    formed: Annotated[Row[Int8], 2]  # by side: whether the fight opens with its team formed
    leader: Annotated[Row[Int8], 2]  # by side: the row that leads that team
    first: Int8  # whose turn it is, or NOBODY
    ordered: Int8  # whether `order` is given
    order: Annotated[Row[Int8], MAX_FIGHTERS]
    sheets: Annotated[Row[FighterSetup], MAX_FIGHTERS]


class FighterState(Record):
    """All that can change about one fighter."""

    health: Int16
    acted: Int16  # in this round
    lucky: Int16
    zone: Int16
    hand: Int16  # the gear slot of what it holds
    dodging: Int16
    doubled: Int16  # holds the doubled pool that a volunteer earned
    contributed: Int16  # the cliché that it brought to its team
    dice: Annotated[Row[Int16], MAX_CLICHES]
    uses: Annotated[Row[Int16], GEAR_SLOTS]
    before_brevet: Annotated[Row[Int16], MAX_CLICHES]  # the dice that it came with, if another fight follows


Pair = Annotated[Row[Int16], 2]


class State(Record):
    """Every field is an `Int16`, never negative, and 0 when it doesn't apply. So equal situations are equal states."""

    # Tallies of the play so far, which are no part of the situation.
    round: Int16
    quiet_rounds: Int16
    exchanges: Int16
    # The situation.
    phase: Int16
    side: Int16  # who decides
    role: Int16  # whose part of the exchange is being settled
    all_out: Int16
    who: Pair  # rows, by role; outside an exchange, who[ATTACKER] is the fighter concerned
    cliche: Pair  # by role, as are the next three
    pump: Pair
    lucky: Pair
    hits: Pair  # still to land
    spilling: Int16  # whether hits that a member of a team can't pay go on to another
    replying: Int16  # with alternating turns: whether the next goes to the side that didn't open the round
    item: Int16  # being used
    result: Int16
    rounds_left: Int16
    wave: Int16
    teamed: Pair  # by side, as are the next three
    leader: Pair
    due: Pair  # FORM or REGROUP, if that choice is waiting
    pending_double: Pair  # a doubled pool on its way to the next team
    order: Annotated[Row[Int16], MAX_FIGHTERS]
    fighters: Annotated[Row[FighterState], MAX_FIGHTERS]


TALLIES = ("round", "quiet_rounds", "exchanges")
TALLY_BYTES = 2 * len(TALLIES)
_ROW_BYTES = size_of(FighterState)
_HEAD_BYTES = size_of(State) - MAX_FIGHTERS * _ROW_BYTES


def is_advanced(setup: Setup) -> bool:
    """Whether a fight uses advanced combat, with health and gear."""
    return setup.rules.system == ADVANCED


def state_bytes(setup: Setup) -> int:
    """How much of a state this fight uses."""
    return state_bytes_for(setup.n)


def state_bytes_for(fighters: int) -> int:
    """How much of a state a fight of so many fighters uses."""
    return _HEAD_BYTES + fighters * _ROW_BYTES


def without_tallies(states: NDArray[np.void], fighters: int) -> NDArray[np.int16]:
    """Return a row of numbers for each state. Rows are equal if the situations are. Compiled code cannot call this."""
    return states.view(np.int16).reshape(len(states), -1)[:, TALLY_BYTES // 2 : state_bytes_for(fighters) // 2]


def copy_state(setup: Setup, target: State, source: State) -> None:
    """Copy one state of a fight over another."""
    copy_bytes(target, source, state_bytes(setup))


def clear_state(setup: Setup, state: State) -> None:
    """Set every field of a state to 0."""
    clear_bytes(state, state_bytes(setup))


def situation_digest(setup: Setup, state: State) -> int:
    """A hash of a state without its tallies. It is never 0."""
    digest = 0
    size = state_bytes(setup)
    for offset in range(TALLY_BYTES, size, 8):
        digest = stir(digest, read_int64(state, min(offset, size - 8)))
    return digest | 1


def is_choice(state: State) -> bool:
    """Whether a side has to decide next."""
    return state.phase < EXCHANGE


def is_roll(state: State) -> bool:
    """Whether dice have to be rolled next."""
    return EXCHANGE <= state.phase < OVER


def is_declaring(state: State) -> bool:
    """Whether an exchange is being declared."""
    return CLICHE <= state.phase <= BOOST


class Situations(NamedTuple):
    """Many states, which may be from different fights."""

    setups: Row[Setup]
    which: NDArray[np.int64]  # by state, its place in `setups`
    states: Row[State]
