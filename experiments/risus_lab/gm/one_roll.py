"""Settling a matter with one roll: against a target number, or in a single-action conflict."""

from typing import NamedTuple

import numpy as np

from risus_gym.rules.chances import chance_to_meet, total_chances
from risus_gym.rules.pools import pumped_dice, rolled_dice
from risus_gym.rules.records import ClicheSetup
from risus_gym.sheets.sheet import Cliche


class Pool(NamedTuple):
    """Some dice of one size."""

    dice: int
    sides: int

    def __str__(self) -> str:
        return f"{self.dice}d{self.sides}"


def pool_of(cliche: Cliche, has_tools: bool = True, extra: int = 0, pump: int = 0) -> Pool:
    """Return what a cliché rolls, with any `extra` dice from gear or a Lucky Shot."""
    rated = ClicheSetup()
    rated.double_pump = cliche.double_pump
    rated.without_tools = not has_tools
    return Pool(rolled_dice(rated, cliche.dice, False) + pumped_dice(rated, pump) + extra, cliche.sides)


def meets(pool: Pool, target: int) -> float:
    """The chance of a total that equals or beats the target."""
    return chance_to_meet(*pool, target)


def wins(pool: Pool, other: Pool) -> float:
    """The chance of the higher total, with ties rolled again."""
    theirs = total_chances(*other)
    leads = np.convolve(
        total_chances(*pool), theirs[::-1]
    )  # the chance of each difference, with a tie at len(theirs) - 1
    ahead = leads[len(theirs) :].sum()
    behind = leads[: len(theirs) - 1].sum()
    return float(ahead / (ahead + behind))
