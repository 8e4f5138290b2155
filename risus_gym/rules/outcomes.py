"""The results of whatever roll is next, and what each does. The solver and the judge sum over these."""

from collections.abc import Iterable

from risus_gym.base.errors import TooLargeError
from risus_gym.jit.kernel import ADVICE, kernel
from risus_gym.rules.chances import wave_orders, wave_rows
from risus_gym.rules.fighters import takes_part
from risus_gym.rules.harm import gear_to_roll
from risus_gym.rules.pools import declared_pool
from risus_gym.rules.records import ATTACKER, DEFENDER, EXCHANGE, INITIATIVE, Setup, State
from risus_gym.rules.steps import apply_roll
from risus_gym.rules.tables import (
    PLAIN_TABLE_WORK,
    TOO_COSTLY,
    Outcome,
    Tables,
    exchange_table,
    gear_table,
    new_tables,
    scratch,
)

MAX_INITIATIVE_FIGHTERS = 6  # in a fight whose orders are to be listed
_ROW_BITS = 5


def list_orders(setup: Setup, tables: Tables, waves: Iterable[int]) -> None:
    """Put the results of initiative in these waves into new tables. Each is (its order packed, its wave)."""
    for wave in waves:
        for order, chance in wave_orders(setup, wave).items():
            outcome = tables.outcomes[tables.reserved]
            outcome.chance, outcome.second = chance, wave
            outcome.first = sum(row << (_ROW_BITS * place) for place, row in enumerate(order))
            tables.n_outcomes = tables.reserved = tables.reserved + 1


def outcomes_of(setup: Setup, state: State, tables: Tables, allowance: float) -> tuple[int, int]:
    """Where the results of the next roll start and stop in `tables.outcomes`, until another roll is asked about.

    There are none for an exchange that would take more work than the allowance, or for unlisted initiative.
    """
    if state.phase == INITIATIVE:
        start = stop = 0
        while stop < tables.reserved and tables.outcomes[stop].second <= state.wave:
            start += tables.outcomes[stop].second < state.wave
            stop += 1
        return start, stop
    if state.phase == EXCHANGE:
        attack, defence = declared_pool(setup, state, ATTACKER), declared_pool(setup, state, DEFENDER)
        slot = exchange_table(setup, state, tables, attack, defence, state.all_out, allowance)
    else:
        row, gear = gear_to_roll(state)
        slot = gear_table(setup.sheets[row].gear[gear], tables)
    return (0, 0) if slot == TOO_COSTLY else (tables.slots[slot].start, tables.slots[slot].stop)


def _unpack_order(setup: Setup, state: State, packed: int) -> None:
    """Those who take no part in this wave go last."""
    last = setup.n - 1
    for row in range(setup.n - 1, -1, -1):
        if not takes_part(setup, row, state.wave):
            state.order[last] = row
            last -= 1
    for place in range(last + 1):
        state.order[place] = (packed >> (_ROW_BITS * place)) % (1 << _ROW_BITS)


def apply_outcome(setup: Setup, state: State, outcome: Outcome) -> None:
    """Take one listed result of the next roll. Follow this with `proceed` or `settle`."""
    if state.phase == INITIATIVE:
        _unpack_order(setup, state, outcome.first)
    apply_roll(setup, state, outcome.first, outcome.second)


@kernel(ADVICE)
def _find_outcomes(setup: Setup, state: State, tables: Tables, allowance: float) -> tuple[int, int]:
    return outcomes_of(setup, state, tables, allowance)


def roll_outcomes(setup: Setup, state: State, allowance: float) -> list[Outcome]:
    """Return each result of the next roll. Raises `TooLargeError` if listing them takes more than the allowance."""
    tables = new_tables() if state.phase == INITIATIVE else scratch.tables
    if state.phase == INITIATIVE and len(wave_rows(setup, state.wave)) <= MAX_INITIATIVE_FIGHTERS:
        list_orders(setup, tables, [state.wave])
    start, stop = _find_outcomes.sized(1)(setup, state, tables, min(allowance, PLAIN_TABLE_WORK))
    if start == stop:
        start, stop = _find_outcomes(setup, state, tables, allowance)
    if start == stop:
        raise TooLargeError("This roll has too many outcomes to list.")
    return [tables.outcomes[i].copy() for i in range(start, stop)]
