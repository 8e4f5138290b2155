"""The exact chances of a roll, counted die by die or face by face."""

import math
from typing import Annotated

from risus_gym.base.limits import MAX_DICE_TERMS, MAX_HEALTH, MAX_OWN_DICE, MAX_POOL, MAX_SIDES
from risus_gym.base.records import Float64, Int64, Record, Row
from risus_gym.rules.fighters import rows_of, side_of
from risus_gym.rules.pools import Pool, Scoring, all_out_hits, helping, ordinary_hits
from risus_gym.rules.records import ATTACKER, DEFENDER, Gear, Setup, State

_CELLS = 1 << 20  # the most that counting an all-out exchange may take
_TOTALS = MAX_OWN_DICE * MAX_SIDES + 1
_OWN = MAX_OWN_DICE + 1
HITS = MAX_POOL + 1


class PoolChances(Record):
    """What one pool can roll, as far as it has been counted."""

    top: Int64  # the greatest of `scores`
    sixes: Annotated[Row[Float64], HITS]  # of each number of helpers' sixes
    scores: Annotated[Row[Float64], _TOTALS]  # of each total, or highest die
    showing: Annotated[Row[Float64], _OWN * _OWN]  # see `_count_showing`


class Counts(Record):
    """Working space, and the answer: the chance of a roll's two numbers is `found[first * HITS + second]`."""

    pools: Annotated[Row[PoolChances], 2]  # by role
    cells: Annotated[Row[Float64], 2 * _CELLS]
    found: Annotated[Row[Float64], max(HITS, MAX_HEALTH + 1) * HITS]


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


def _add_die(chances: PoolChances, sides: int, highest_die: int) -> None:
    top = chances.top
    chances.top = sides if highest_die else chances.top + sides
    for score in range(top + 1, chances.top + 1):
        chances.scores[score] = 0.0
    for score in range(top, -1, -1):
        share = chances.scores[score] / sides
        chances.scores[score] = 0.0
        for face in range(1, sides + 1):
            chances.scores[max(score, face) if highest_die else score + face] += share


def _count_scores(scoring: Scoring, chances: PoolChances, pool: Pool) -> None:
    chances.scores[0], chances.top = 1.0, 0
    for _ in range(pool.dice):
        _add_die(chances, pool.sides, scoring.highest_die)


def _add_ordinary(scoring: Scoring, counts: Counts, attack: Pool, defence: Pool, sixes: tuple[int, int]) -> None:
    attacks, defences = counts.pools[ATTACKER], counts.pools[DEFENDER]
    weight = attacks.sixes[sixes[0]] * defences.sixes[sixes[1]]
    extra_dice = attack.dice + sixes[0] - defence.dice - sixes[1]
    for a in range(1, attacks.top + 1):
        for d in range(1, defences.top + 1):
            lead = a - d + 6 * (sixes[0] - sixes[1])
            if scoring.highest_die:
                lead = max(a, 6 * min(1, sixes[0])) - max(d, 6 * min(1, sixes[1]))
            on_attacker, on_defender = ordinary_hits(scoring, lead, extra_dice)
            counts.found[on_attacker * HITS + on_defender] += weight * attacks.scores[a] * defences.scores[d]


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
        counts.found[on_attacker * HITS + on_defender] += counts.cells[now + size - block + cell]


def exchange_work(scoring: Scoring, attack: Pool, defence: Pool) -> float:
    """Roughly the arithmetic that counting an exchange takes; infinite if it doesn't fit the working space."""
    n, m = attack.dice + 1.0, defence.dice + 1.0
    mixes = (attack.helpers + 1) * (defence.helpers + 1)
    if not scoring.all_out:
        span = n * attack.sides + m * defence.sides
        return mixes * span * span / 2
    pairs = min(n + attack.helpers, m + defence.helpers)
    can_be_level = n <= m + defence.helpers and m <= n + attack.helpers
    cells = n * m * pairs * (pairs if can_be_level else 1.0)
    return mixes * cells * max(attack.sides, defence.sides) * (1 + n * m / 24) if cells <= _CELLS else math.inf


def count_exchange(setup: Setup, state: State, scoring: Scoring, counts: Counts, attack: Pool, defence: Pool) -> None:
    """Add the chances of the hits on (attacker, defender) to `found`. The state says only who the helpers are."""
    _count_sixes(setup, state, counts.pools[ATTACKER], ATTACKER, attack.helpers)
    _count_sixes(setup, state, counts.pools[DEFENDER], DEFENDER, defence.helpers)
    if not scoring.all_out:
        _count_scores(scoring, counts.pools[ATTACKER], attack)
        _count_scores(scoring, counts.pools[DEFENDER], defence)
    for attack_sixes in range(attack.helpers + 1):
        for defence_sixes in range(defence.helpers + 1):
            if scoring.all_out:
                _add_all_out(scoring, counts, attack, defence, (attack_sixes, defence_sixes))
            else:
                _add_ordinary(scoring, counts, attack, defence, (attack_sixes, defence_sixes))
    counts.found[0] = 0.0  # a roll that hits nobody is made again


def count_gear(gear: Gear, counts: Counts) -> None:
    """Add the chances of (amount, 0) to `found`. An amount below 0 or above `MAX_HEALTH` counts as that end."""
    chances = counts.pools[0]
    offset = gear.bonus
    chances.scores[0], chances.top = 1.0, 0
    for term in range(MAX_DICE_TERMS):
        for _ in range(abs(gear.counts[term])):
            _add_die(chances, gear.sides[term], 0)
            if gear.counts[term] < 0:  # taking a d6 away is adding one and taking 7 away
                offset -= gear.sides[term] + 1
    for total in range(chances.top + 1):
        counts.found[min(max(0, total + offset), MAX_HEALTH) * HITS] += chances.scores[total]
