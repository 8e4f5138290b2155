"""Real dice: rolling faces and scoring them. Everything that plays a fight, as opposed to solving it."""

from typing import Annotated

from risus_gym.base.limits import MAX_DICE_TERMS, MAX_FIGHTERS, MAX_POOL, MAX_SIDES
from risus_gym.base.records import Int16, Int32, Record, Row
from risus_gym.jit.hashing import Stream, random_below
from risus_gym.jit.kernel import in_line, out_of_line
from risus_gym.rules.fighters import rows_of, side_of, takes_part
from risus_gym.rules.harm import gear_to_roll
from risus_gym.rules.pools import Pool, Scoring, all_out_hits, declared_pool, helping, ordinary_hits, scoring_of
from risus_gym.rules.records import ATTACKER, DEFENDER, EXCHANGE, INITIATIVE, Gear, Setup, State


class Faces(Record):
    """The faces that one pool showed."""

    size: Int16
    faces: Annotated[Row[Int16], MAX_POOL]


class Roller(Record):
    """Where dice are rolled. The last roll stays in it, for narration."""

    dice: Stream
    other: Stream  # for all other chance, so that the same choices always meet the same dice
    rolled: Annotated[Row[Faces], 2]  # by role
    surplus: Annotated[Row[Int16], MAX_SIDES + 1]  # by face: the attacker's dice that show it, less the defender's
    ahead: Annotated[Row[Int32], MAX_FIGHTERS]  # by row, for initiative: how many go before it
    mark: Annotated[Row[Int32], MAX_FIGHTERS]


def _die(roller: Roller, sides: int) -> int:
    return 1 + random_below(roller.dice, sides)


def _add_sixes(roller: Roller, role: int, dice: int, sides: int) -> None:
    rolled = roller.rolled[role]
    for _ in range(dice):
        rolled.faces[rolled.size] = 6
        rolled.size += _die(roller, sides) >= 6


@out_of_line
def _roll_helpers(setup: Setup, state: State, roller: Roller, role: int) -> None:
    """The d6s first, then the funky dice from the last helper back. Seeded episodes depend on this order."""
    first, stop = rows_of(setup, side_of(setup, state.who[role]))
    for funky in range(2):
        for row in range(stop - 1, first - 1, -1):
            dice, sides = helping(setup, state, row)
            if (sides != 6) == funky:
                _add_sixes(roller, role, dice, sides)


@in_line
def _roll_pool(setup: Setup, state: State, roller: Roller, role: int, pool: Pool) -> None:
    rolled = roller.rolled[role]
    for i in range(pool.dice):
        rolled.faces[i] = _die(roller, pool.sides)
    rolled.size = pool.dice
    if pool.helpers:
        _roll_helpers(setup, state, roller, role)


def _value(scoring: Scoring, rolled: Faces) -> int:
    value = 0
    for i in range(rolled.size):
        value = max(value, rolled.faces[i]) if scoring.highest_die else value + rolled.faces[i]
    return value


@in_line
def _pairs_won(scoring: Scoring, roller: Roller, top: int) -> tuple[int, int]:
    """By the attacker and by the defender, once equal faces have cancelled."""
    for face in range(1, top + 1):
        roller.surplus[face] = 0
    for role in range(2):
        rolled = roller.rolled[role]
        for i in range(rolled.size):
            roller.surplus[rolled.faces[i]] += 1 if role == ATTACKER else -1
    # Walk the faces from the pairing end. Dice wait until the other pool has one to set against them.
    waiting = attacker_waited = defender_waited = 0  # waiting: the attacker's if positive, else the defender's
    for walked in range(top):
        arriving = roller.surplus[1 + walked if scoring.pair_from_lowest else top - walked]
        attacker_waited += max(0, min(waiting, -arriving))
        defender_waited += max(0, min(-waiting, arriving))
        waiting += arriving
    # From the top, the die that waited is the higher one.
    return (defender_waited, attacker_waited) if scoring.pair_from_lowest else (attacker_waited, defender_waited)


@in_line
def score_faces(scoring: Scoring, roller: Roller, top: int) -> tuple[int, int]:
    """Hits on (attacker, defender) from the faces rolled, none above `top`, before tripling. None means roll again."""
    attack, defence = roller.rolled[ATTACKER], roller.rolled[DEFENDER]
    if not scoring.all_out:
        return ordinary_hits(scoring, _value(scoring, attack) - _value(scoring, defence), attack.size - defence.size)
    attacker_won, defender_won = _pairs_won(scoring, roller, top)
    return all_out_hits(attacker_won, defender_won, attack.size, defence.size)


def _roll_exchange(setup: Setup, state: State, roller: Roller) -> tuple[int, int]:
    attack, defence = declared_pool(setup, state, ATTACKER), declared_pool(setup, state, DEFENDER)
    while True:
        _roll_pool(setup, state, roller, ATTACKER, attack)
        _roll_pool(setup, state, roller, DEFENDER, defence)
        hits = score_faces(scoring_of(setup, state.all_out), roller, max(6, attack.sides, defence.sides))
        if hits[0] + hits[1] > 0:
            return hits


def _roll_gear(gear: Gear, roller: Roller) -> int:
    total = gear.bonus
    rolled = roller.rolled[0]
    rolled.size = 0
    for term in range(MAX_DICE_TERMS):
        for _ in range(abs(gear.counts[term])):
            face = rolled.faces[rolled.size] = _die(roller, gear.sides[term])
            total += face if gear.counts[term] > 0 else -face
            rolled.size += 1
    return max(0, total)


def _roll_initiative(setup: Setup, state: State, roller: Roller) -> None:
    """Everyone rolls until nobody is tied; a later roll only ever breaks the ties of an earlier one."""
    for row in range(setup.n):
        roller.ahead[row] = 0
    tied = True
    while tied:
        for row in range(setup.n):  # the lower a fighter's mark, the sooner it goes
            sheet = setup.sheets[row]
            total = 0
            for _ in range(sheet.fast_dice):
                total += _die(roller, sheet.fast_sides)
            present = takes_part(setup, row, state.wave)
            roller.mark[row] = (roller.ahead[row] << 12) - total if present else (1 << 20) + row
        tied = False
        for row in range(setup.n):
            ahead = 0
            for other in range(setup.n):
                ahead += roller.mark[other] < roller.mark[row]
                tied |= other != row and roller.mark[other] == roller.mark[row]
            roller.ahead[row], state.order[ahead] = ahead, row


def roll(setup: Setup, state: State, roller: Roller) -> tuple[int, int]:
    """Roll the dice that the state is waiting for, and return what `apply_roll` takes."""
    if state.phase == EXCHANGE:
        return _roll_exchange(setup, state, roller)
    if state.phase == INITIATIVE:
        _roll_initiative(setup, state, roller)
        return 0, 0
    row, slot = gear_to_roll(state)
    return _roll_gear(setup.sheets[row].gear[slot], roller), 0
