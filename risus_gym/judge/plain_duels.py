"""Recognising the fights that the judge knows best, in which it has little need to look far ahead."""

import numpy as np

from risus_gym.jit.records import Bools, Ints, RecordArray
from risus_gym.rules.options import SWITCHES

_STARTING_DICE = 10


def plain_duels(setups: RecordArray, which: Ints) -> Bools:
    """Which of these are classic duels of starting characters or less, under the usual rules."""
    rules, cliches = setups["rules"][which], setups["sheets"]["cliches"][which, :2]
    usual = np.all([rules[option] == 0 for option in SWITCHES if option != "all_out"], axis=0)
    unusual_dice = (cliches["rating"] > 0) & (
        (cliches["sides"] != 6) | (cliches["bonus"] + cliches["without_tools"] > 0)
    )
    modest = (cliches["rating"].sum(axis=2) <= _STARTING_DICE).all(axis=1) & ~unusual_dice.any(axis=(1, 2))
    return np.asarray((setups["n"][which] == 2) & usual & modest)
