"""Exact outcome tables for exchanges, computed on demand and cached."""

import sys

import numpy as np

from risus_gym.base.limits import MAX_DICE, MAX_SIDES
from risus_gym.compiler.intrinsics import HASH
from risus_gym.jit import compiled, out_of_line
from risus_gym.rules.faces import MAX_POOL, ordinary_hits
from risus_gym.rules.pools import GROUP_BITS, Pool, first_group
from risus_gym.rules.records import Record, Setup, record, sparse_zeros

_SLOTS = 1 << 14
_OUTCOMES = 1 << 19
_HITS = MAX_POOL + 1
_TOTALS = 4 * MAX_DICE * MAX_SIDES + 1
_CELLS = 1 << 20  # the most states that an all-out count may hold
TOO_COSTLY = UNKNOWN = -1

TABLE = record(
    key="i8",  # 0: this slot is empty
    attack_helpers="i8",
    defence_helpers="i8",
    start="i4",
    stop="i4",
    mean=("f8", (2,)),  # hits on each role, but for those of a tie
    tie="f8",  # the chance of an ordinary exchange that hits both
    spare="i8",  # makes a table one cache line
)
OUTCOME = record(chance="f8", on_attacker="i4", on_defender="i4")  # padding would slow every call
TABLES = record(
    slots=(TABLE, (_SLOTS,)),
    n_tables="i8",
    n_outcomes="i8",
    work="f8",  # arithmetic done so far, as `_cost` counts it
    outcomes=(OUTCOME, (_OUTCOMES,)),
    # Working space.
    sixes=("f8", (2, _HITS)),
    showing=("f8", (2, _HITS, _HITS)),
    scores=("f8", (2, _TOTALS)),
    hits=("f8", (_HITS, _HITS)),
    cells=("f8", (2, _CELLS)),
)


def new_tables() -> Record:
    """An empty cache. It is large, but only the pages in use take memory. One thread at a time."""
    return sparse_zeros(1, TABLES)[0]


@compiled
def helper_dice(helpers: int) -> int:
    dice = 0
    while helpers:
        dice += first_group(helpers)[0]
        helpers >>= GROUP_BITS
    return dice


@compiled
def _count_sixes(tables: Record, role: int, helpers: int) -> int:
    """Fill `sixes[role]` with the chance of each number of helpers' sixes, and return the most possible."""
    tables.sixes[role, 0], most = 1.0, 0
    while helpers:
        dice, sides = first_group(helpers)
        chance = max(0, sides - 5) / sides
        for _ in range(dice):
            most += 1
            tables.sixes[role, most] = 0.0
            for k in range(most, 0, -1):
                tables.sixes[role, k] += chance * (tables.sixes[role, k - 1] - tables.sixes[role, k])
            tables.sixes[role, 0] *= 1 - chance
        helpers >>= GROUP_BITS
    return most


@compiled
def _count_scores(setup: Setup, tables: Record, role: int, dice: int, sides: int) -> int:
    """Fill `scores[role]` with the chance of each total or highest die, and return the greatest."""
    tables.scores[role, 0], top = 1.0, 0
    for _ in range(dice):
        before, top = top, sides if setup.highest_die else top + sides
        for score in range(before + 1, top + 1):
            tables.scores[role, score] = 0.0
        for score in range(before, -1, -1):
            share, tables.scores[role, score] = tables.scores[role, score] / sides, 0.0
            for face in range(1, sides + 1):
                tables.scores[role, max(score, face) if setup.highest_die else score + face] += share
    return top


@compiled
def _add_ordinary(setup: Setup, tables: Record, attack: Pool, defence: Pool, sixes: tuple[int, int]) -> None:
    weight = tables.sixes[0, sixes[0]] * tables.sixes[1, sixes[1]]
    extra_dice = attack[0] + sixes[0] - defence[0] - sixes[1]
    attack_top = _count_scores(setup, tables, 0, attack[0], attack[1])
    defence_top = _count_scores(setup, tables, 1, defence[0], defence[1])
    for a in range(1, attack_top + 1):
        for d in range(1, defence_top + 1):
            lead = a - d + 6 * (sixes[0] - sixes[1])
            if setup.highest_die:
                lead = max(a, 6 * min(1, sixes[0])) - max(d, 6 * min(1, sixes[1]))
            on_attacker, on_defender = ordinary_hits(setup, lead, extra_dice)
            tables.hits[on_attacker, on_defender] += weight * tables.scores[0, a] * tables.scores[1, d]


@compiled
def _count_showing(setup: Setup, tables: Record, role: int, pool: Pool, face: int) -> None:
    """Fill `showing[role, n, k]`: the chance that k of n dice show this face, none showing an earlier one."""
    faces_left = pool[1] - face + 1 if setup.pair_lowest else face
    chance = 1 / faces_left if face <= pool[1] else 0.0
    tables.showing[role, 0, 0] = 1.0
    for n in range(1, pool[0] + 1):
        carried = 0.0
        for k in range(n):
            tables.showing[role, n, k] = carried + tables.showing[role, n - 1, k] * (1 - chance)
            carried = tables.showing[role, n - 1, k] * chance
        tables.showing[role, n, n] = carried


@compiled
def _add_all_out(setup: Setup, tables: Record, attack: Pool, defence: Pool, sixes: tuple[int, int]) -> None:
    """Count face by face, from the pairing end.

    A cell is (attacker's dice placed, defender's dice placed, pairs the attacker won, pairs the defender
    won). Of unequal pools only the larger one's wins are kept: every other pair is a hit on it.
    """
    n, m = attack[0], defence[0]
    spare = n + sixes[0] - m - sixes[1]
    pairs = min(n + sixes[0], m + sixes[1])
    attack_wins, defence_wins = pairs + 1 if spare >= 0 else 1, pairs + 1 if spare <= 0 else 1
    block = attack_wins * defence_wins
    size = (n + 1) * (m + 1) * block
    attack_stride, defence_stride = defence_wins * (spare >= 0), int(spare <= 0)
    if setup.pair_lowest:  # the die that waits is then the lower one
        attack_stride, defence_stride = defence_stride, attack_stride
    for cell in range(size):
        tables.cells[0, cell] = tables.cells[1, cell] = 0.0
    tables.cells[0, 0] = tables.sixes[0, sixes[0]] * tables.sixes[1, sixes[1]]

    top = max(attack[1], defence[1], 6)
    now = helped = 0  # helped: the attacker's lead in helpers' sixes placed so far
    for walked in range(top):
        face = 1 + walked if setup.pair_lowest else top - walked
        _count_showing(setup, tables, 0, attack, face)
        _count_showing(setup, tables, 1, defence, face)
        joining = sixes[0] - sixes[1] if face == 6 else 0
        for cell in range(size):
            chance, tables.cells[now, cell] = tables.cells[now, cell], 0.0
            if chance == 0.0:
                continue
            i, j = divmod(cell // block, m + 1)
            waiting = i - j + helped
            for x in range(n - i + 1):
                share = chance * tables.showing[0, n - i, x]
                for y in range(m - j + 1 if share > 0.0 else 0):
                    arriving = x - y + joining
                    won = max(0, min(waiting, -arriving)) * attack_stride
                    won += max(0, min(-waiting, arriving)) * defence_stride
                    tables.cells[1 - now, cell + (x * (m + 1) + y) * block + won] += share * tables.showing[1, m - j, y]
        now, helped = 1 - now, helped + joining

    for cell in range(block):
        on_defender, on_attacker = divmod(cell, defence_wins)
        if spare > 0:
            on_attacker, on_defender = pairs - on_defender, on_defender + spare * (on_defender > 0)
        elif spare < 0:
            on_attacker, on_defender = on_attacker - spare * (on_attacker > 0), pairs - on_attacker
        tables.hits[on_attacker, on_defender] += tables.cells[now, size - block + cell]


@compiled
def _cost(attack: Pool, defence: Pool, all_out: int) -> float:
    """Roughly the arithmetic that a table takes; infinite if it doesn't fit the working space."""
    n, m = attack[0] + 1.0, defence[0] + 1.0
    helpers = helper_dice(attack[2]), helper_dice(defence[2])
    mixes = (helpers[0] + 1) * (helpers[1] + 1)
    if not all_out:
        span = n * attack[1] + m * defence[1]
        return mixes * span * span / 2
    pairs = min(n + helpers[0], m + helpers[1])
    can_be_level = n <= m + helpers[1] and m <= n + helpers[0]
    cells = n * m * pairs * (pairs if can_be_level else 1.0)
    return mixes * cells * max(attack[1], defence[1]) * (1 + n * m / 24) if cells <= _CELLS else np.inf


@compiled
def _fill(setup: Setup, tables: Record, table: Record, attack: Pool, defence: Pool, all_out: int) -> None:
    most = _count_sixes(tables, 0, attack[2]), _count_sixes(tables, 1, defence[2])
    for attack_sixes in range(most[0] + 1):
        for defence_sixes in range(most[1] + 1):
            if all_out:
                _add_all_out(setup, tables, attack, defence, (attack_sixes, defence_sixes))
            else:
                _add_ordinary(setup, tables, attack, defence, (attack_sixes, defence_sixes))

    tables.hits[0, 0] = 0.0  # a roll that hits nobody is made again
    table.start, total = tables.n_outcomes, 0.0
    for on_attacker in range(defence[0] + most[1] + 1):
        for on_defender in range(attack[0] + most[0] + 1):
            if tables.hits[on_attacker, on_defender] > 0.0:
                outcome = tables.outcomes[tables.n_outcomes]
                outcome.on_attacker, outcome.on_defender = on_attacker, on_defender
                outcome.chance, tables.hits[on_attacker, on_defender] = (
                    tables.hits[on_attacker, on_defender],
                    0.0,
                )
                total += outcome.chance
                tables.n_outcomes += 1
    table.stop = tables.n_outcomes
    table.mean[0] = table.mean[1] = table.tie = 0.0
    for i in range(table.start, table.stop):
        outcome = tables.outcomes[i]
        outcome.chance /= total
        if not all_out and outcome.on_attacker == outcome.on_defender:
            table.tie = outcome.chance
        else:
            table.mean[0] += outcome.chance * outcome.on_attacker
            table.mean[1] += outcome.chance * outcome.on_defender


@compiled
def _slot_for(setup: Setup, tables: Record, attack: Pool, defence: Pool, all_out: int) -> tuple[int, int]:
    """The slot that holds an exchange's table, or the empty one where it would go, and its key."""
    helpers, helped = (attack[2], defence[2]), attack[2] | defence[2] != 0
    variant = all_out | helped << 1 | setup.highest_die << 2 | setup.ties << 3 | setup.pair_lowest << 5
    key = attack[0] + (attack[1] << 8) + (defence[0] << 16) + (defence[1] << 24) + (variant << 32)
    slot = (key + attack[2] * HASH + (defence[2] * HASH << 7)) * HASH >> 50 & (_SLOTS - 1)
    while True:
        table = tables.slots[slot]
        if table.key == key and (not helped or (table.attack_helpers, table.defence_helpers) == helpers):
            return slot, key
        if table.key == 0:
            return slot, key
        slot = (slot + 1) & (_SLOTS - 1)


@compiled
@out_of_line
def _add_table(setup: Setup, tables: Record, attack: Pool, defence: Pool, all_out: int, allowance: float) -> int:
    cost = _cost(attack, defence, all_out)
    if cost > allowance:
        return TOO_COSTLY
    if tables.n_tables > _SLOTS // 2 or tables.n_outcomes > _OUTCOMES - _HITS * _HITS:
        for slot in range(_SLOTS):
            tables.slots[slot].key = 0
        tables.n_tables = tables.n_outcomes = 0
    slot, key = _slot_for(setup, tables, attack, defence, all_out)
    table = tables.slots[slot]
    table.key, table.attack_helpers, table.defence_helpers = key, attack[2], defence[2]
    _fill(setup, tables, table, attack, defence, all_out)
    tables.n_tables += 1
    tables.work += cost
    return slot


@compiled
def known_table(setup: Setup, tables: Record, attack: Pool, defence: Pool, all_out: int) -> int:
    """The slot of the table for an exchange, or `UNKNOWN` if it has not been worked out."""
    slot, key = _slot_for(setup, tables, attack, defence, all_out)
    return slot if tables.slots[slot].key == key else UNKNOWN


@compiled
def find_table(setup: Setup, tables: Record, attack: Pool, defence: Pool, all_out: int, allowance: float) -> int:
    """The slot of the table for an exchange, or `TOO_COSTLY` if it takes more work than the allowance.

    The slot is good until the next call.
    """
    slot = known_table(setup, tables, attack, defence, all_out)
    return _add_table(setup, tables, attack, defence, all_out, allowance) if slot == UNKNOWN else slot


def exchange_table(
    setup: Setup, tables: Record, attack: Pool, defence: Pool, all_out: bool
) -> dict[tuple[int, int], float]:
    """For Python: the chance of each (hits on the attacker, hits on the defender), before tripling."""
    table = tables["slots"][find_table(setup, tables, attack, defence, int(all_out), sys.float_info.max)]
    return {(a, d): chance for chance, a, d in tables["outcomes"][table["start"] : table["stop"]].tolist()}
