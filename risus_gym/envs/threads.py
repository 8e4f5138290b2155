"""Sharing a step's rows among threads, where that pays."""

import os
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from numpy.typing import NDArray

Work = Callable[[NDArray[np.int64]], int]

_ROWS_PER_THREAD = 512  # with fewer, waking a thread costs more than it saves
_TRIAL_STEPS = 4  # for each way of stepping
_STEPS_IN_A_CYCLE = 200


class Threads:
    """Does some work on every row, in so many threads.

    Without a number, it uses either every core or one. On a busy or a virtual machine one can be the quicker, so it
    times both now and then. The results are the same either way.
    """

    def __init__(self, rows: NDArray[np.int64], threads: int | None) -> None:
        shares = np.array_split(rows, threads or _most_that_pay(len(rows)))
        self._ways = [shares] if threads or len(shares) == 1 else [shares, [rows]]
        self._trials = [deque[float](maxlen=_TRIAL_STEPS) for _ in self._ways]  # the latest times of each way
        self._steps = 0

    def total(self, work: Work) -> int:
        """Return the total of `work(share)` over shares of the rows."""
        if len(self._ways) == 1:
            return _share_out(work, self._ways[0])
        # Each cycle of steps opens with a trial of each way in turn. The rest of it uses the quickest.
        way = self._steps % _STEPS_IN_A_CYCLE // _TRIAL_STEPS
        self._steps += 1
        if way >= len(self._ways):
            return _share_out(work, self._ways[self._quickest()])
        start = time.perf_counter()
        total = _share_out(work, self._ways[way])
        self._trials[way].append(time.perf_counter() - start)
        return total

    def _quickest(self) -> int:
        """By the middle time of each trial, since its first step finds the rows in another core's cache."""
        times = [sorted(trial)[_TRIAL_STEPS // 2] for trial in self._trials]
        return times.index(min(times))


def _most_that_pay(rows: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, rows // _ROWS_PER_THREAD))


def _share_out(work: Work, shares: list[NDArray[np.int64]]) -> int:
    """The first share is done in this thread."""
    if len(shares) == 1:
        return work(shares[0])
    others = [_pool(os.getpid()).submit(work, share) for share in shares[1:]]
    return work(shares[0]) + sum(other.result() for other in others)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child inherits none of its parent's threads."""
    return ThreadPoolExecutor(os.cpu_count(), "risus-gym")
