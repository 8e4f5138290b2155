"""Recognising a fight that is too large to solve, before trying.

The factors here are fitted to fights whose states were counted. They decide only whether the solver is tried.
"""

from math import factorial, inf, prod

from risus_gym.rules.chances import wave_rows
from risus_gym.rules.fighters import teaming_of
from risus_gym.rules.options import ALWAYS_TEAMS, MAY_GO_ALL_OUT, NEVER_ALL_OUT, NEVER_TEAMS
from risus_gym.rules.order import rolls_initiative
from risus_gym.rules.outcomes import MAX_INITIATIVE_FIGHTERS
from risus_gym.rules.records import FighterSetup, Setup, is_advanced

_DAMAGE_STATES = 14  # typically, for each state at the start of a turn


def _dice(sheet: FighterSetup) -> list[int]:
    return [max(1, sheet.cliches[c].dice) for c in range(sheet.n_cliches)]


def _conditions(setup: Setup, sheet: FighterSetup) -> float:
    """How many conditions one fighter can be in."""
    count = sheet.lucky + 1.0
    if setup.rules.pumps or not is_advanced(setup):
        count *= prod(_dice(sheet))
    if is_advanced(setup):
        count *= (sheet.max_health if sheet.n_items else max(1, sheet.health)) * sheet.n_weapons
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


def _states_per_turn(setup: Setup, sheets: list[FighterSetup]) -> float:
    attacks = sum(_attacks(setup, sheet) for sheet in sheets) / len(sheets)
    defences = sum(_defence_states(setup, sheet) for sheet in sheets) / len(sheets)
    return 1 + attacks * defences


def _line_ups(setup: Setup, wave: int, side: int, sheets: list[FighterSetup]) -> float:
    """How many ways one side of a classic fight can stand: apart, or as a team to which each brings a cliché."""
    members = [sheet for sheet in sheets if sheet.side == side]
    conditions = prod(_conditions(setup, sheet) for sheet in members)
    if len(members) == 1:
        return conditions
    apart = len(members) ** 1.4
    together = prod(sheet.n_cliches for sheet in members) * len(members) ** 2.6
    together *= 0.45 if all(sheet.all_out == NEVER_ALL_OUT for sheet in sheets) else 1.6
    if teaming_of(setup, side, wave) == ALWAYS_TEAMS:
        apart = 0.0
    if teaming_of(setup, side, wave) == NEVER_TEAMS:
        together = 0.0
    return float(conditions * (apart + together))


def _classic_size(setup: Setup, wave: int, sheets: list[FighterSetup]) -> float:
    turns = 2 * _line_ups(setup, wave, 0, sheets) * _line_ups(setup, wave, 1, sheets)
    each_turn = _states_per_turn(setup, sheets)
    # A team has far fewer ways to declare a roll than its members have.
    return turns * (each_turn if len(sheets) == 2 else (each_turn + 3) / 4)


def _advanced_size(setup: Setup, wave: int, sheets: list[FighterSetup]) -> float:
    n = len(sheets)
    turns = prod(_conditions(setup, sheet) for sheet in sheets) * n
    if rolls_initiative(setup, wave):
        rolling = len(wave_rows(setup, wave))  # the fallen too
        turns *= factorial(rolling) / (1.5 if rolling == 2 else 1) if rolling <= MAX_INITIATIVE_FIGHTERS else inf
    return turns * (_states_per_turn(setup, sheets) + _DAMAGE_STATES) * 1.5 ** (n - 1) * (n - 1)


def rough_size(setup: Setup) -> float:
    """A rough count of the solver's states, from the sheets alone. It is mostly within a factor of 3."""
    total = 0.0
    for wave in range(setup.waves):
        sheets = [setup.sheets[row] for row in wave_rows(setup, wave)]
        if wave == 0:
            sheets = [sheet for sheet in sheets if sheet.health > 0] or sheets
        total += _advanced_size(setup, wave, sheets) if is_advanced(setup) else _classic_size(setup, wave, sheets)
    return total
