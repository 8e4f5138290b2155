"""Recognising a fight that is too large to solve, before trying."""

from math import factorial, prod

from risus_gym.rules.records import CHOSEN, Record, Setup
from risus_gym.rules.setup import wave_rows

MAX_INITIATIVE_FIGHTERS = 5
_DAMAGE_STATES = 14  # typically, for each state at the start of a turn


def _conditions(setup: Setup, sheet: Record) -> float:
    """How many conditions one fighter can be in."""
    cliches = sheet["cliches"][: sheet["n_cliches"]]
    count = float(sheet["lucky"]) + 1
    if setup["pumps"] or not setup["advanced"]:
        count *= prod(cliches["dice"].tolist())
    if setup["advanced"]:
        count *= int(sheet["max_health"] if sheet["n_items"] else sheet["health"]) * int(sheet["n_weapons"])
        count *= prod(uses + 1 for uses in sheet["gear"]["uses"].tolist()) * (int(setup["zones"]) + 1) / 2
    return count


def _declarations(setup: Setup, sheet: Record) -> float:
    """How many ways one fighter typically has to declare a roll."""
    dice = sheet["cliches"]["dice"][: sheet["n_cliches"]].tolist()
    return float(sum((d + 1) / 2 if setup["pumps"] else 1 for d in dice) * (1.5 if sheet["lucky"] else 1))


def _defence_states(setup: Setup, sheet: Record) -> float:
    """How many decisions one fighter typically has in answering an attack."""
    boosts = 0.8 if setup["pumps"] else 0.6 if sheet["lucky"] else 0.0
    return float((sheet["n_cliches"] > 1) + boosts * sheet["n_cliches"])


def rough_size(setup: Setup) -> float:
    """A rough count of the solver's states, from the sheets alone. For a duel it is within a factor of 3 or so."""
    total = 0.0
    for wave in range(setup["waves"]):
        sheets = [setup["fighters"][row] for row in wave_rows(setup, wave)]
        n = len(sheets)
        turns = prod(_conditions(setup, sheet) for sheet in sheets) * n
        attacks = sum(_declarations(setup, s) * (2 if s["all_out"] == CHOSEN else 1) for s in sheets) / n
        each_turn = 1 + attacks * sum(_defence_states(setup, sheet) for sheet in sheets) / n
        if not setup["advanced"]:
            total += turns * (each_turn + 12 * (n > 2)) * (n - 1) ** 2
            continue
        if rolls_initiative(setup, wave):
            turns *= factorial(n) / (1.5 if n == 2 else 1) if n <= MAX_INITIATIVE_FIGHTERS else float("inf")
        total += turns * (each_turn + _DAMAGE_STATES) * 1.5 ** (n - 1) * (n - 1)
    return total


def rolls_initiative(setup: Setup, wave: int) -> bool:
    return bool(setup["advanced"] and (wave > 0 or not (setup["ordered"] or setup["first"] >= 0)))
