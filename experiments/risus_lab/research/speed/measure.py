"""What a measurement is, and how rivals are timed."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Measurement:
    """One piece of work, beside its baseline from the same run."""

    work: str
    ours: float
    baseline: float | None
    unit: str
    ratio: float | None


def seconds(work: Callable[[], object]) -> float:
    """Return how long some work takes, by the wall clock."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def by_turns(rounds: int, *rivals: Callable[[], float]) -> list[float]:
    """The median result of each. They take turns, so that a slow spell of the machine falls on all alike."""
    results = [[rival() for rival in rivals] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]
