"""The exact chances of a roll: of each number of hits in an exchange, or of each amount from a piece of gear."""

import math
from typing import Annotated

from risus_gym.base.limits import MAX_DICE_TERMS, MAX_HEALTH, MAX_OWN_DICE, MAX_POOL
from risus_gym.base.records import Float64, Int64, Record, Row
from risus_gym.rules.fighters import rows_of, side_of
from risus_gym.rules.options import HIGHEST_DIE
from risus_gym.rules.pools import Pool, all_out_hits, helping
from risus_gym.rules.records import ATTACKER, DEFENDER, Gear, Setup, State
from risus_gym.rules.score_chances import (
    ScoreChances,
    Throwing,
    add_die,
    count_quickly,
    count_scores,
    first_throw,
    has_quick_count,
    next_throw,
    no_dice,
    prepare,
    score_work,
    throws_of,
)
from risus_gym.rules.scores import Scoring, Throw
from risus_gym.rules.shelf import ALL_OUT_AT, has_own, ordinary_hits, own_all_out_hits, throw_number

_CELLS = 1 << 20  # the most that counting an all-out exchange may take
_OWN = MAX_OWN_DICE + 1
_LOOK_UP_WORK = 20
HITS = MAX_POOL + 1


class PoolChances(Record):
    """What one pool can roll, as far as it has been counted."""

    scores: ScoreChances
    sixes: Annotated[Row[Float64], HITS]  # of each number of helpers' sixes
    showing: Annotated[Row[Float64], _OWN * _OWN]  # see `_count_showing`


class Counts(Record):
    """Working space, and the answer: the chance of a roll's two numbers is `found[first * HITS + second]`."""

    most_first: Int64  # the greatest numbers in `found`
    most_second: Int64
    pools: Annotated[Row[PoolChances], 2]  # by role
    throwing: Annotated[Row[Throwing], 2]
    cells: Annotated[Row[Float64], 2 * _CELLS]
    found: Annotated[Row[Float64], max(HITS, MAX_HEALTH + 1) * HITS]


def note(counts: Counts, first: int, second: int, chance: float) -> None:
    """Add to the chance of one result of a roll."""
    counts.found[first * HITS + second] += chance
    counts.most_first = max(counts.most_first, first)
    counts.most_second = max(counts.most_second, second)


def _count_sixes(setup: Setup, state: State, chances: PoolChances, role: int, helpers: int) -> None:
    chances.sixes[0], most = 1.0, 0
    first, stop = rows_of(setup, side_of(setup, state.who[role]))
    for row in range(first, stop if helpers else first):
        dice, sides = helping(setup, state, row)
        chance = max(0, sides - 5) / max(1, sides)
        for _ in range(dice):
            most += 1
            chances.sixes[most] = 0.0
            for k in range(most, 0, -1):
                chances.sixes[k] += chance * (chances.sixes[k - 1] - chances.sixes[k])
            chances.sixes[0] *= 1 - chance


def _with_sixes(scoring: Scoring, score: int, sixes: int) -> int:
    """A score that was counted quickly, once the helpers' sixes have joined it."""
    return max(score, 6 * min(1, sixes)) if scoring.compare == HIGHEST_DIE else score + 6 * sixes


def _add_ordinary(scoring: Scoring, counts: Counts, attack: Pool, defence: Pool, sixes: tuple[int, int]) -> None:
    attacks, defences = counts.pools[ATTACKER].scores, counts.pools[DEFENDER].scores
    throw = counts.throwing[ATTACKER].throw
    is_quick = has_quick_count(scoring, throw)
    if not is_quick and sixes[DEFENDER] == 0:  # the attacker's sixes have changed
        count_scores(scoring, counts.throwing[ATTACKER], attack, sixes[ATTACKER], attacks)
    if not is_quick and (defence.helpers or sixes[ATTACKER] == 0):
        count_scores(scoring, counts.throwing[DEFENDER], defence, sixes[DEFENDER], defences)

    weight = counts.pools[ATTACKER].sixes[sixes[ATTACKER]] * counts.pools[DEFENDER].sixes[sixes[DEFENDER]]
    extra_dice = attack.dice + sixes[ATTACKER] - defence.dice - sixes[DEFENDER]
    for a in range(attacks.top + 1):
        attack_score = _with_sixes(scoring, a, sixes[ATTACKER]) if is_quick else a
        for d in range(defences.top + 1 if attacks.scores[a] > 0.0 else 0):
            defence_score = _with_sixes(scoring, d, sixes[DEFENDER]) if is_quick else d
            on_attacker, on_defender = ordinary_hits(scoring, throw, attack_score, defence_score, extra_dice)
            note(counts, on_attacker, on_defender, weight * attacks.scores[a] * defences.scores[d])


def _number_with_sixes(scoring: Scoring, throw: Throw, sixes: int) -> int:
    throw.showing[6] += sixes
    number = throw_number(scoring, throw)
    throw.showing[6] -= sixes
    return number


def _add_own_all_out(scoring: Scoring, counts: Counts, attack: Pool, defence: Pool, sixes: tuple[int, int]) -> None:
    """By a user's rule, which has to be looked up for every pair of throws."""
    attacks, defences = counts.throwing[ATTACKER].throw, counts.throwing[DEFENDER].throw
    weight = counts.pools[ATTACKER].sixes[sixes[ATTACKER]] * counts.pools[DEFENDER].sixes[sixes[DEFENDER]]
    attack_chance = first_throw(attacks, attack.dice, attack.sides)
    while attack_chance > 0.0:
        attack_number = _number_with_sixes(scoring, attacks, sixes[ATTACKER])
        defence_chance = first_throw(defences, defence.dice, defence.sides)
        while defence_chance > 0.0:
            defence_number = _number_with_sixes(scoring, defences, sixes[DEFENDER])
            on_attacker, on_defender = own_all_out_hits(scoring, attacks, attack_number, defence_number)
            note(counts, on_attacker, on_defender, weight * attack_chance * defence_chance)
            defence_chance = next_throw(defences, defence.sides, defence_chance)
        attack_chance = next_throw(attacks, attack.sides, attack_chance)


def _count_showing(scoring: Scoring, chances: PoolChances, pool: Pool, face: int) -> None:
    """`showing[n * _OWN + k]` is the chance that k of n dice show this face, given that none shows an earlier one."""
    faces_left = pool.sides - face + 1 if scoring.pair_from_lowest else face
    chance = 1 / faces_left if face <= pool.sides else 0.0
    chances.showing[0] = 1.0
    for n in range(1, pool.dice + 1):
        carried = 0.0
        for k in range(n):
            with_one_less = chances.showing[(n - 1) * _OWN + k]
            chances.showing[n * _OWN + k] = carried + with_one_less * (1 - chance)
            carried = with_one_less * chance
        chances.showing[n * _OWN + n] = carried


def _add_all_out(scoring: Scoring, counts: Counts, attack: Pool, defence: Pool, sixes: tuple[int, int]) -> None:
    """Count face by face, from the pairing end, as `faces.py` scores one roll.

    A cell is (attacker's dice placed, defender's dice placed, pairs the attacker won, pairs the defender
    won). Of unequal pools only the larger one's wins are kept, since its hits and the other's follow from those.
    """
    attacks, defences = counts.pools[ATTACKER], counts.pools[DEFENDER]
    n, m = attack.dice, defence.dice
    spare = n + sixes[0] - m - sixes[1]
    pairs = min(n + sixes[0], m + sixes[1])
    attack_wins = pairs + 1 if spare >= 0 else 1
    defence_wins = pairs + 1 if spare <= 0 else 1
    block = attack_wins * defence_wins
    size = (n + 1) * (m + 1) * block
    attack_stride = defence_wins if spare >= 0 else 0
    defence_stride = int(spare <= 0)
    if scoring.pair_from_lowest:  # the die that waits is then the lower one
        attack_stride, defence_stride = defence_stride, attack_stride
    for cell in range(2 * size):
        counts.cells[cell] = 0.0
    counts.cells[0] = attacks.sixes[sixes[0]] * defences.sixes[sixes[1]]

    top = max(attack.sides, defence.sides, 6)
    now, later = 0, size  # where the cells before and after this face begin
    helped = 0  # the attacker's lead in helpers' sixes placed so far
    for walked in range(top):
        face = 1 + walked if scoring.pair_from_lowest else top - walked
        _count_showing(scoring, attacks, attack, face)
        _count_showing(scoring, defences, defence, face)
        joining = sixes[0] - sixes[1] if face == 6 else 0
        for cell in range(size):
            chance = counts.cells[now + cell]
            counts.cells[now + cell] = 0.0
            if chance == 0.0:
                continue
            i, j = divmod(cell // block, m + 1)
            waiting = i - j + helped
            for x in range(n - i + 1):
                share = chance * attacks.showing[(n - i) * _OWN + x]
                for y in range(m - j + 1 if share > 0.0 else 0):
                    arriving = x - y + joining
                    won = max(0, min(waiting, -arriving)) * attack_stride
                    won += max(0, min(-waiting, arriving)) * defence_stride
                    reached = cell + (x * (m + 1) + y) * block + won
                    counts.cells[later + reached] += share * defences.showing[(m - j) * _OWN + y]
        now, later = later, now
        helped += joining

    for cell in range(block):
        attacker_won, defender_won = divmod(cell, defence_wins)
        on_attacker, on_defender = all_out_hits(attacker_won, defender_won, n + sixes[0], m + sixes[1])
        if counts.cells[now + size - block + cell] > 0.0:
            note(counts, on_attacker, on_defender, counts.cells[now + size - block + cell])


def exchange_work(scoring: Scoring, counts: Counts, attack: Pool, defence: Pool) -> float:
    """Roughly the arithmetic that counting an exchange takes; infinite if it doesn't fit the working space."""
    n, m = attack.dice + 1.0, defence.dice + 1.0
    mixes = (attack.helpers + 1) * (defence.helpers + 1)
    throw = counts.throwing[ATTACKER].throw
    if not scoring.all_out:
        span = n * attack.sides + m * defence.sides
        work = mixes * span * span / 2
        if not has_quick_count(scoring, throw):
            work += (attack.helpers + 1) * score_work(scoring, throw, attack)
            work += (mixes if defence.helpers else 1) * score_work(scoring, throw, defence)
        return work
    if has_own(scoring, throw, ALL_OUT_AT):
        return mixes * throws_of(attack) * throws_of(defence) * _LOOK_UP_WORK
    pairs = min(n + attack.helpers, m + defence.helpers)
    can_be_level = n <= m + defence.helpers and m <= n + attack.helpers
    cells = n * m * pairs * (pairs if can_be_level else 1.0)
    return mixes * cells * max(attack.sides, defence.sides) * (1 + n * m / 24) if cells <= _CELLS else math.inf


def count_exchange(setup: Setup, state: State, scoring: Scoring, counts: Counts, attack: Pool, defence: Pool) -> None:
    """Add the chances of the hits on (attacker, defender) to `found`. The state says only who the helpers are."""
    _count_sixes(setup, state, counts.pools[ATTACKER], ATTACKER, attack.helpers)
    _count_sixes(setup, state, counts.pools[DEFENDER], DEFENDER, defence.helpers)
    throw = counts.throwing[ATTACKER].throw
    if not scoring.all_out and has_quick_count(scoring, throw):
        count_quickly(scoring, counts.pools[ATTACKER].scores, attack)
        count_quickly(scoring, counts.pools[DEFENDER].scores, defence)
    elif not scoring.all_out:
        prepare(scoring, counts.throwing[ATTACKER], attack)
        prepare(scoring, counts.throwing[DEFENDER], defence)
    for attack_sixes in range(attack.helpers + 1):
        for defence_sixes in range(defence.helpers + 1):
            if not scoring.all_out:
                _add_ordinary(scoring, counts, attack, defence, (attack_sixes, defence_sixes))
            elif has_own(scoring, throw, ALL_OUT_AT):
                _add_own_all_out(scoring, counts, attack, defence, (attack_sixes, defence_sixes))
            else:
                _add_all_out(scoring, counts, attack, defence, (attack_sixes, defence_sixes))


def count_gear(gear: Gear, counts: Counts) -> None:
    """Add the chances of (amount, 0) to `found`. An amount below 0 or above `MAX_HEALTH` counts as that end."""
    chances = counts.pools[0].scores
    offset = gear.bonus
    no_dice(chances)
    for term in range(MAX_DICE_TERMS):
        for _ in range(abs(gear.counts[term])):
            add_die(chances, gear.sides[term], False)
            if gear.counts[term] < 0:  # taking a d6 away is adding one and taking 7 away
                offset -= gear.sides[term] + 1
    for total in range(chances.top + 1):
        note(counts, min(max(0, total + offset), MAX_HEALTH), 0, chances.scores[total])
