"""Recognising a fight that is too large to solve, before trying."""

from math import factorial, prod

from risus_gym.rules.records import CHOSEN, Record, Setup

MAX_INITIATIVE_FIGHTERS = 5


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


def rough_size(setup: Setup) -> float:
    """A rough count of the solver's states, from the sheets alone."""
    total = 0.0
    for wave in range(setup["waves"]):
        sheets = [s for s in setup["fighters"][: setup["n"]] if s["side"] == 0 or s["wave"] == wave]
        turns = prod(_conditions(setup, sheet) for sheet in sheets) * len(sheets)
        attacks = sum(_declarations(setup, s) * (2 if s["all_out"] == CHOSEN else 1) for s in sheets) / len(sheets)
        if setup["advanced"]:
            if rolls_initiative(setup, wave):
                turns *= factorial(len(sheets) - 1) if len(sheets) <= MAX_INITIATIVE_FIGHTERS else float("inf")
            total += turns * (attacks + 8) * (len(sheets) - 1)
        else:
            total += turns * attacks * (len(sheets) - 1) ** 2
    return total


def rolls_initiative(setup: Setup, wave: int) -> bool:
    return bool(setup["advanced"] and (wave > 0 or not (setup["ordered"] or setup["first"] >= 0)))
