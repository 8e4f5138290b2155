"""Recognising a fight that is too large to solve, before trying."""

from math import factorial, inf, prod

from risus_gym.rules.chances import wave_rows
from risus_gym.rules.options import MAY_GO_ALL_OUT
from risus_gym.rules.order import rolls_initiative
from risus_gym.rules.outcomes import MAX_INITIATIVE_FIGHTERS
from risus_gym.rules.records import FighterSetup, Setup, is_advanced

_DAMAGE_STATES = 14  # typically, for each state at the start of a turn


def _dice(sheet: FighterSetup) -> list[int]:
    return [sheet.cliches[c].dice for c in range(sheet.n_cliches)]


def _conditions(setup: Setup, sheet: FighterSetup) -> float:
    """How many conditions one fighter can be in."""
    count = sheet.lucky + 1.0
    if setup.rules.pumps or not is_advanced(setup):
        count *= prod(_dice(sheet))
    if is_advanced(setup):
        count *= (sheet.max_health if sheet.n_items else sheet.health) * sheet.n_weapons
        count *= prod(gear.uses + 1 for gear in sheet.gear) * (setup.rules.zones + 1) / 2
    return count


def _attacks(setup: Setup, sheet: FighterSetup) -> float:
    """How many ways one fighter typically has to declare an attack."""
    pools = sum((dice + 1) / 2 if setup.rules.pumps else 1 for dice in _dice(sheet)) * (1.5 if sheet.lucky else 1)
    return pools * (2 if sheet.all_out == MAY_GO_ALL_OUT else 1)


def _defence_states(setup: Setup, sheet: FighterSetup) -> float:
    """How many decisions one fighter typically has in answering an attack."""
    boosts = 0.8 if setup.rules.pumps else 0.6 if sheet.lucky else 0.0
    return (sheet.n_cliches > 1) + boosts * sheet.n_cliches


def rough_size(setup: Setup) -> float:
    """A rough count of the solver's states, from the sheets alone. For a duel it is within a factor of 3 or so."""
    total = 0.0
    for wave in range(setup.waves):
        sheets = [setup.sheets[row] for row in wave_rows(setup, wave)]
        n = len(sheets)
        turns = prod(_conditions(setup, sheet) for sheet in sheets) * n
        attacks = sum(_attacks(setup, sheet) for sheet in sheets) / n
        each_turn = 1 + attacks * sum(_defence_states(setup, sheet) for sheet in sheets) / n
        if not is_advanced(setup):
            total += turns * (each_turn + 12 * (n > 2)) * (n - 1) ** 2
            continue
        if rolls_initiative(setup, wave):
            turns *= factorial(n) / (1.5 if n == 2 else 1) if n <= MAX_INITIATIVE_FIGHTERS else inf
        total += turns * (each_turn + _DAMAGE_STATES) * 1.5 ** (n - 1) * (n - 1)
    return total
