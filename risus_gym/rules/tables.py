"""Outcome tables: every result of a roll with its chance, worked out on demand and kept."""

import threading
from typing import Annotated

import numpy as np

from risus_gym.base.limits import MAX_DICE_TERMS
from risus_gym.base.records import Float64, Int32, Int64, Record, Row, sparse_record
from risus_gym.jit.hashing import stir, top_bits
from risus_gym.jit.kernel import in_line, out_of_line
from risus_gym.rules.counting import HITS, Counts, count_exchange, count_gear, exchange_work, note
from risus_gym.rules.faces import Roller, new_roller, roll
from risus_gym.rules.fighters import rows_of, side_of
from risus_gym.rules.pools import Pool, declared_pool, helping
from risus_gym.rules.records import ATTACKER, DEFENDER, Gear, Setup, State
from risus_gym.rules.scores import Scoring, scoring_of
from risus_gym.rules.shelf import SHELF_ADDRESS

_SLOT_BITS = 18
_SLOTS = 1 << _SLOT_BITS
_OUTCOMES = 1 << 22
_EXACT = 1e-9
TOO_COSTLY = -1
PLAIN_TABLE_WORK = 300_000  # what plain Python gets through in a moment


class Outcome(Record):
    """One result of a roll. Its numbers are those that `apply_roll` takes."""

    chance: Float64
    first: Int32
    second: Int32


class Table(Record):
    """The outcomes of one roll, as a slot of `Tables`."""

    key: Int64  # 0: this slot is empty
    start: Int32  # in `outcomes`
    stop: Int32
    mean: Annotated[Row[Float64], 2]  # of an exchange's hits on each role, but for those of a tie
    tie: Float64  # the chance of an ordinary exchange that hits both


class Tables(Record):
    """A cache, for one thread. Make it with `new_tables`."""

    n_tables: Int64
    n_outcomes: Int64
    reserved: Int64  # the outcomes at the start that are never forgotten
    work: Float64  # arithmetic done so far, as `exchange_work` counts it
    slots: Annotated[Row[Table], _SLOTS]
    outcomes: Annotated[Row[Outcome], _OUTCOMES]
    counts: Counts


def new_tables() -> Tables:
    """Return an empty cache. It is large, but only the pages in use take memory."""
    tables = sparse_record(Tables)
    for throwing in tables.counts.throwing:
        throwing.throw.shelf = SHELF_ADDRESS
    return tables


def _slot_for(tables: Tables, key: int) -> int:
    """The slot that holds a table, or the empty one where it would go."""
    slot = top_bits(key, _SLOT_BITS)
    while tables.slots[slot].key != key and tables.slots[slot].key != 0:
        slot = (slot + 1) & (_SLOTS - 1)
    return slot


def _check_sum(counts: Counts) -> None:
    total = 0.0
    for first in range(counts.most_first + 1):
        for second in range(counts.most_second + 1):
            total += counts.found[first * HITS + second]
    if abs(total - 1) > _EXACT:
        raise RuntimeError("The chances of a roll do not add up to 1.")


def _store(tables: Tables, key: int, is_exchange: bool, all_out: int) -> int:
    """Move the chances just counted into a new table, and return its slot. A full cache is emptied first."""
    counts = tables.counts
    _check_sum(counts)
    if is_exchange:
        counts.found[0] = 0.0  # a roll that hits nobody is made again
    if tables.n_tables > _SLOTS // 2 or tables.n_outcomes > _OUTCOMES - len(tables.counts.found):
        for slot in range(_SLOTS):
            tables.slots[slot].key = 0
        tables.n_tables = 0
        tables.n_outcomes = tables.reserved
    slot = _slot_for(tables, key)
    table = tables.slots[slot]
    found = counts.found
    total = 0.0
    table.key = key
    table.start = tables.n_outcomes
    for first in range(counts.most_first + 1):
        for second in range(counts.most_second + 1):
            if found[first * HITS + second] > 0.0:
                outcome = tables.outcomes[tables.n_outcomes]
                outcome.first, outcome.second = first, second
                outcome.chance = found[first * HITS + second]
                found[first * HITS + second] = 0.0
                total += outcome.chance
                tables.n_outcomes += 1
    counts.most_first = counts.most_second = 0
    table.stop = tables.n_outcomes
    tables.n_tables += 1

    table.mean[ATTACKER] = table.mean[DEFENDER] = table.tie = 0.0
    for i in range(table.start, table.stop):
        outcome = tables.outcomes[i]
        outcome.chance /= total
        if not all_out and outcome.first == outcome.second:
            table.tie += outcome.chance
        else:
            table.mean[ATTACKER] += outcome.chance * outcome.first
            table.mean[DEFENDER] += outcome.chance * outcome.second
    return slot


@out_of_line
def _stir_helpers(setup: Setup, state: State, key: int, role: int) -> int:
    """The number of helpers' dice says all there is to say of d6s, so like teams share a table."""
    first, stop = rows_of(setup, side_of(setup, state.who[role]))
    for row in range(first, stop):
        dice, sides = helping(setup, state, row)
        if dice and sides != 6:
            key = stir(key, role + 2 * (dice + 256 * sides))
    return key


@in_line
def _exchange_key(setup: Setup, state: State, scoring: Scoring, attack: Pool, defence: Pool) -> int:
    way = 1
    for option in (scoring.all_out, scoring.pair_from_lowest, scoring.compare % 4, scoring.ties):
        way = 4 * way + option
    key = stir(0, attack.dice + 256 * (attack.sides + 256 * (defence.dice + 256 * (defence.sides + 256 * way))))
    if scoring.compare >= 4 or scoring.crits or scoring.dice_rule:  # which `way` has no room for
        key = stir(stir(key, 16 * scoring.compare + scoring.crits), scoring.dice_rule)
    if attack.helpers:
        key = _stir_helpers(setup, state, stir(key, attack.helpers), ATTACKER)
    if defence.helpers:
        key = _stir_helpers(setup, state, stir(key, -defence.helpers), DEFENDER)
    return key


@out_of_line
def _add_exchange(
    setup: Setup, state: State, tables: Tables, scoring: Scoring, attack: Pool, defence: Pool, allowance: float
) -> int:
    work = exchange_work(scoring, tables.counts, attack, defence)
    if work > allowance:
        return TOO_COSTLY
    tables.work += work
    count_exchange(setup, state, scoring, tables.counts, attack, defence)
    key = _exchange_key(setup, state, scoring, attack, defence)
    return _store(tables, key, True, scoring.all_out)


@in_line
def exchange_table(
    setup: Setup, state: State, tables: Tables, attack: Pool, defence: Pool, all_out: int, allowance: float
) -> int:
    """The slot of the table of hits, before tripling, or `TOO_COSTLY` if it takes more work than the allowance.

    The slot is good until the next table is asked for.
    """
    scoring = scoring_of(setup, all_out)
    slot = _slot_for(tables, _exchange_key(setup, state, scoring, attack, defence))
    return slot if tables.slots[slot].key else _add_exchange(setup, state, tables, scoring, attack, defence, allowance)


def gear_table(gear: Gear, tables: Tables) -> int:
    """The slot of the table of a weapon's damage or an item's healing."""
    key = stir(-1, gear.bonus)
    for term in range(MAX_DICE_TERMS):
        key = stir(key, 256 * gear.counts[term] + gear.sides[term])
    slot = _slot_for(tables, key)
    if tables.slots[slot].key:
        return slot
    count_gear(gear, tables.counts)
    return _store(tables, key, False, 0)


def sampled_table(setup: Setup, state: State, tables: Tables, roller: Roller, dice: int) -> int:
    """For a declared exchange that is too costly to count: the slot of a table made by rolling so many dice in all.

    From then on these tables give it as that exchange's own, so they must not be used for exact answers.
    """
    attack, defence = declared_pool(setup, state, ATTACKER), declared_pool(setup, state, DEFENDER)
    key = roller.dice.seed = _exchange_key(setup, state, scoring_of(setup, state.all_out), attack, defence)
    rolls = dice // (attack.dice + attack.helpers + defence.dice + defence.helpers)
    for _ in range(rolls):
        on_attacker, on_defender = roll(setup, state, roller)
        note(tables.counts, on_attacker, on_defender, 1 / rolls)
    tables.work += 5.0 * dice
    return _store(tables, key, True, state.all_out)


class _Scratch(threading.local):
    """What is in it never affects a result: the tables are a cache, and the roller is seeded before each use."""

    def __init__(self) -> None:
        self.roller = new_roller()
        self.tables = new_tables()

    def seeded(self, rng: np.random.Generator) -> Roller:
        self.roller.dice.seed, self.roller.other.seed = rng.integers(2**63, size=2).tolist()
        return self.roller


scratch = _Scratch()
