"""Settling a matter with one roll: against a target number, or in a single-action conflict."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.sheets.sheet import Cliche


class Pool(NamedTuple):
    dice: int
    sides: int

    def __str__(self) -> str:
        return f"{self.dice}d{self.sides}"


def pool_of(cliche: Cliche, has_tools: bool = True, extra: int = 0, pump: int = 0) -> Pool:
    """Without tools the rating is halved, rounding up. Bonus dice, a Lucky Shot and a pump come on top of that."""
    own = cliche.dice if has_tools else (cliche.dice + 1) // 2
    return Pool(own + extra + pump * (2 if cliche.double_pump else 1), cliche.sides)


def totals(pool: Pool) -> NDArray[np.float64]:
    """The chance of each total, from 0 up."""
    die = np.r_[0.0, np.full(pool.sides, 1 / pool.sides)]
    chances = np.ones(1)
    for _ in range(pool.dice):
        chances = np.convolve(chances, die)
    return chances


def meets(pool: Pool, target: int) -> float:
    """The chance of a total that equals or beats the target."""
    return 1.0 if target <= pool.dice else min(1.0, float(totals(pool)[target:].sum()))


def wins(pool: Pool, other: Pool) -> float:
    """The chance of the higher total, with ties rolled again."""
    theirs = totals(other)
    leads = np.convolve(totals(pool), theirs[::-1])  # the chance of each difference, with a tie at len(theirs) - 1
    ahead, behind = leads[len(theirs) :].sum(), leads[: len(theirs) - 1].sum()
    return float(ahead / (ahead + behind))
