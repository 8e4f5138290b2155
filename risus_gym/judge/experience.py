"""What the shipped judge has met often enough to be trusted with."""

import numpy as np

from risus_gym.jit.records import columns
from risus_gym.rules.options import SWITCHES
from risus_gym.rules.records import Setup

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
