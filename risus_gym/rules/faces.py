"""Real dice: rolling faces and scoring them. Everything that plays a fight, as opposed to solving it."""

from typing import Annotated

from risus_gym.base.limits import MAX_DICE_TERMS, MAX_FIGHTERS, MAX_POOL, MAX_SIDES
from risus_gym.base.records import Int16, Int32, Record, Row
from risus_gym.jit.hashing import Stream, random_below
from risus_gym.jit.kernel import in_line, out_of_line
from risus_gym.rules.fighters import rows_of, side_of, takes_part
from risus_gym.rules.harm import gear_to_roll
from risus_gym.rules.options import TOTAL
from risus_gym.rules.pools import Pool, all_out_hits, declared_pool, helping
from risus_gym.rules.records import ATTACKER, DEFENDER, EXCHANGE, INITIATIVE, Gear, Setup, State
from risus_gym.rules.scores import Scoring, Throw, clear_throw, scoring_of
from risus_gym.rules.shelf import (
    ALL_OUT_AT,
    SHELF_ADDRESS,
    dice_again,
    has_own,
    ordinary_hits,
    own_all_out_hits,
    score_of,
    throw_number,
)

MOST_AGAIN = 500  # more dice than this are thrown again less than once in 10 ** 30 rolls


class Faces(Record):
    """The faces that one pool showed."""

    size: Int16
    own: Int16  # how many of them are the fighter's own dice. The rest are helpers' sixes
    sides: Int16  # of those
    extra: Int16  # how many faces there are in `again`
    faces: Annotated[Row[Int16], MAX_POOL]
    again: Annotated[Row[Int16], MOST_AGAIN]  # of dice that were thrown again, throw after throw


class Roller(Record):
    """Where dice are rolled. The last roll stays in it, for narration."""

    dice: Stream
    other: Stream  # for all other chance, so that the same choices always meet the same dice
    rolled: Annotated[Row[Faces], 2]  # by role
    throw: Throw
    surplus: Annotated[Row[Int16], MAX_SIDES + 1]  # by face: the attacker's dice that show it, less the defender's
    ahead: Annotated[Row[Int32], MAX_FIGHTERS]  # by row, for initiative: how many go before it
    mark: Annotated[Row[Int32], MAX_FIGHTERS]


def new_roller(seed: int = 0) -> Roller:
    """Return dice that give the same rolls for the same seed."""
    roller = Roller()
    roller.dice.seed = seed
    roller.throw.shelf = SHELF_ADDRESS
    return roller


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
    rolled.size = rolled.own = pool.dice
    rolled.sides = pool.sides
    rolled.extra = 0
    if pool.helpers:
        _roll_helpers(setup, state, roller, role)


def _first_throw(rolled: Faces, throw: Throw) -> int:
    """Fill in the throw, and return how many of the fighter's own dice show their highest face."""
    clear_throw(throw, rolled.sides)
    on_top_face = 0
    for i in range(rolled.size):
        throw.showing[rolled.faces[i]] += 1
        on_top_face += i < rolled.own and rolled.faces[i] == rolled.sides
    return on_top_face


@out_of_line
def score_so_far(scoring: Scoring, roller: Roller, role: int) -> tuple[int, int]:
    """Return a role's score in an ordinary exchange, and how many dice it has yet to throw again."""
    rolled, throw = roller.rolled[role], roller.throw
    on_top_face = _first_throw(rolled, throw)
    score = score_of(scoring, throw)
    dice = dice_again(scoring, throw, rolled.own, on_top_face)
    used = 0
    while dice and used + dice <= rolled.extra:
        clear_throw(throw, rolled.sides)
        for i in range(used, used + dice):
            throw.showing[rolled.again[i]] += 1
        used += dice
        score += score_of(scoring, throw)
        dice = dice_again(scoring, throw, dice, throw.showing[rolled.sides])
    return score, dice


def _is_by_totals(scoring: Scoring) -> bool:
    return scoring.compare == TOTAL and scoring.dice_rule == 0


def _score(scoring: Scoring, roller: Roller, role: int) -> int:
    """Most fights go by totals, and an environment adds up millions of those."""
    if not _is_by_totals(scoring):
        return score_so_far(scoring, roller, role)[0]
    total = 0
    for i in range(roller.rolled[role].size):
        total += roller.rolled[role].faces[i]
    return total


@out_of_line
def _throw_again(scoring: Scoring, roller: Roller, role: int) -> None:
    rolled = roller.rolled[role]
    dice = score_so_far(scoring, roller, role)[1]
    while dice and rolled.extra + dice <= MOST_AGAIN:
        for _ in range(dice):
            rolled.again[rolled.extra] = _die(roller, rolled.sides)
            rolled.extra += 1
        dice = score_so_far(scoring, roller, role)[1]


@out_of_line
def _own_all_out(scoring: Scoring, roller: Roller) -> tuple[int, int]:
    _first_throw(roller.rolled[ATTACKER], roller.throw)
    attack = throw_number(scoring, roller.throw)
    _first_throw(roller.rolled[DEFENDER], roller.throw)
    return own_all_out_hits(scoring, roller.throw, attack, throw_number(scoring, roller.throw))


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
def score_faces(scoring: Scoring, roller: Roller) -> tuple[int, int]:
    """Return the hits on (attacker, defender) from the faces rolled, before tripling. With none, roll again."""
    attack, defence = roller.rolled[ATTACKER], roller.rolled[DEFENDER]
    if not scoring.all_out:
        scores = _score(scoring, roller, ATTACKER), _score(scoring, roller, DEFENDER)
        return ordinary_hits(scoring, roller.throw, scores[0], scores[1], attack.size - defence.size)
    if has_own(scoring, roller.throw, ALL_OUT_AT):
        return _own_all_out(scoring, roller)
    attacker_won, defender_won = _pairs_won(scoring, roller, max(6, attack.sides, defence.sides))
    return all_out_hits(attacker_won, defender_won, attack.size, defence.size)


def _roll_exchange(setup: Setup, state: State, roller: Roller) -> tuple[int, int]:
    attack, defence = declared_pool(setup, state, ATTACKER), declared_pool(setup, state, DEFENDER)
    scoring = scoring_of(setup, state.all_out)
    while True:
        _roll_pool(setup, state, roller, ATTACKER, attack)
        _roll_pool(setup, state, roller, DEFENDER, defence)
        if not (scoring.all_out or _is_by_totals(scoring)):
            _throw_again(scoring, roller, ATTACKER)
            _throw_again(scoring, roller, DEFENDER)
        hits = score_faces(scoring, roller)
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
