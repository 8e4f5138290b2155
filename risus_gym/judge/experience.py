"""What the shipped judge has met often enough to be trusted with."""

import numpy as np

from risus_gym.jit.records import Bools, Ints, RecordArray, columns
from risus_gym.rules.options import SWITCHES
from risus_gym.rules.records import Setup

_STARTING_DICE = 10
_SWITCHES = {
    "system",
    "all_out",
    "pairing",
    "all_out_triples",
    "pumps",
    "ties",
    "compare",
    "vengeance",
    "turn_order",
    "team_hits",
}


def unfamiliar(setup: Setup) -> list[str]:
    """In words, whatever in a fight goes beyond that. A rule option that it was never told of counts too."""
    sheets, rules = columns(setup)["sheets"][: setup.n], setup.rules
    cliches, gear = sheets["cliches"], sheets["gear"]
    sizes = {  # (this fight's most, the most that is usual in training)
        "fighters on a side": (max(setup.rows[1], np.bincount(sheets["wave"][setup.rows[1] :]).max()), 7),
        "fights in a row": (setup.waves, 5),
        "clichés on a sheet": (setup.most_cliches, 8),
        "dice in a cliché": (cliches["rating"].max(), 16),
        "sides on a die": (cliches["sides"].max(), 12 if rules.pumps else 20),
        "bonus dice": (cliches["bonus"].max(), 3),
        "Lucky Shots": (sheets["lucky"].max(), 9),
        "health": (sheets["max_health"].max(), 50),
        "mean damage or healing": (gear["mean"].max(), 11),
        "uses of one thing": (gear["uses"].max(), 4),
        "zones": (rules.zones, 6),
    }
    beyond = [f"more than {usual} {what}" for what, (most, usual) in sizes.items() if most > usual]
    return beyond + [f"the rule {option}" for option in SWITCHES if option not in _SWITCHES and getattr(rules, option)]


def plain_duels(setups: RecordArray, which: Ints) -> Bools:
    """Which of these are what it has met most: classic duels of starting characters or less, under the usual rules."""
    rules, cliches = setups["rules"][which], setups["sheets"]["cliches"][which, :2]
    usual = np.all([rules[option] == 0 for option in SWITCHES if option != "all_out"], axis=0)
    unusual_dice = (cliches["rating"] > 0) & (
        (cliches["sides"] != 6) | (cliches["bonus"] + cliches["without_tools"] > 0)
    )
    modest = (cliches["rating"].sum(axis=2) <= _STARTING_DICE).all(axis=1) & ~unusual_dice.any(axis=(1, 2))
    return np.asarray((setups["n"][which] == 2) & usual & modest)
