"""What a measurement is, and how rivals are timed."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Measurement:
    work: str
    ours: float
    baseline: float | None
    unit: str
    ratio: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool | None:
        if self.at_least is None and self.at_most is None:
            return None
        return (self.at_least or 0) <= self.ratio <= (self.at_most or float("inf"))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def by_turns(rounds: int, *rivals: Callable[[], float]) -> list[float]:
    """The median result of each. They take turns, so that a slow spell of the machine falls on all alike."""
    results = [[rival() for rival in rivals] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]
