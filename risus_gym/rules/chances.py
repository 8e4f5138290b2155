"""Chances that are worked out before a fight: the mean of a piece of gear, and the results of initiative."""

from functools import cache, lru_cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.limits import MAX_HEALTH
from risus_gym.rules.fighters import takes_part
from risus_gym.rules.records import Setup
from risus_gym.scenario.dice import Dice


def total_chances(count: int, sides: int) -> NDArray[np.float64]:
    """Return the chance of each total of so many dice, counted from 0."""
    chances = np.ones(1)
    for _ in range(count):
        chances = np.convolve(chances, np.r_[0, np.full(sides, 1 / sides)])
    return chances


def chance_to_meet(count: int, sides: int, target: int) -> float:
    """Return the chance that the total of so many dice equals or beats a target."""
    return 1.0 if target <= count else min(1.0, float(total_chances(count, sides)[target:].sum()))


@lru_cache(maxsize=256)
def amounts(dice: Dice) -> NDArray[np.float64]:
    """The chance of each amount from 0 to `MAX_HEALTH`; rolls beyond either end count as that end."""
    chances = np.ones(1)
    lowest = dice.bonus
    for count, sides in dice.groups:
        totals = total_chances(abs(count), sides)
        chances = np.convolve(chances, totals if count > 0 else totals[::-1])
        lowest += min(0, count * sides)
    values = np.clip(lowest + np.arange(len(chances)), 0, MAX_HEALTH)
    return np.bincount(values, chances, MAX_HEALTH + 1).astype(np.float64)


def mean_amount(dice: Dice) -> float:
    """Return the mean of a weapon's damage or an item's healing, with a negative roll counted as 0."""
    return float(amounts(dice) @ np.arange(MAX_HEALTH + 1))


@lru_cache(maxsize=64)
def initiative_orders(pools: tuple[tuple[int, int], ...]) -> dict[tuple[int, ...], float]:
    """The chance of each possible order of fighters who roll these (dice, sides)."""
    top = max(count * sides for count, sides in pools)
    rolls = [np.pad(total_chances(count, sides), (0, top - count * sides)) for count, sides in pools]

    @cache
    def led_by(order: tuple[int, ...], tied: int) -> NDArray[np.float64]:
        """By total: the chance that the first `tied` all roll it, and the rest fall in order below."""
        level = np.prod([rolls[i] for i in order[:tied]], axis=0)
        if tied == len(order):
            return np.asarray(level)
        rest = order[tied:]
        below = np.sum([led_by(rest, k) * chance(rest[:k]) for k in range(1, len(rest) + 1)], axis=0)
        return np.asarray(level * np.r_[0, np.cumsum(below)[:-1]])

    @cache
    def chance(order: tuple[int, ...]) -> float:
        if len(order) == 1:
            return 1.0
        split = sum(float(led_by(order, k).sum()) * chance(order[:k]) for k in range(1, len(order)))
        return split / (1 - float(led_by(order, len(order)).sum()))

    return {order: chance(order) for order in permutations(range(len(pools))) if chance(order) > 0}


def wave_rows(setup: Setup, wave: int) -> list[int]:
    """Return the rows of the fighters who take part in one fight of a gauntlet."""
    return [row for row in range(setup.n) if takes_part(setup, row, wave)]


def wave_orders(setup: Setup, wave: int) -> dict[tuple[int, ...], float]:
    """The chance of each order of the rows that take part in a wave."""
    rows = wave_rows(setup, wave)
    pools = tuple((setup.sheets[row].fast_dice, setup.sheets[row].fast_sides) for row in rows)
    return {tuple(rows[i] for i in order): chance for order, chance in initiative_orders(pools).items()}
