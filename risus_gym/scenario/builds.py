"""Every legal way to spend a starting character's dice."""

from collections.abc import Iterator
from typing import NamedTuple

BUDGET, MOST_IN_ONE, SHOTS_PER_DIE = 10, 4, 3


class Build(NamedTuple):
    """How a starting character's dice are spent."""

    dice: tuple[int, ...]  # most first
    double_pump: tuple[bool, ...]
    lucky_shots: int


def starting_builds(double_pumps: bool) -> list[Build]:
    """Return the builds that spend the whole budget. A double-pump die costs two, and spare dice buy Lucky Shots."""
    pumping = (False, True) if double_pumps else (False,)
    kinds = [(dice, double) for dice in range(MOST_IN_ONE, 0, -1) for double in pumping]

    def spend(budget: int, start: int, bought: tuple[tuple[int, bool], ...]) -> Iterator[Build]:
        if bought:
            yield Build(tuple(d for d, _ in bought), tuple(p for _, p in bought), SHOTS_PER_DIE * budget)
        for i, (dice, double) in enumerate(kinds[start:], start):
            cost = 2 * dice if double else dice
            if cost <= budget:
                yield from spend(budget - cost, i, (*bought, (dice, double)))

    return list(spend(BUDGET, 0, ()))
