"""Threads that share the rows of one step."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from numpy.typing import NDArray

_ROWS_PER_THREAD = 512  # with fewer, waking a thread costs more than it saves


def split(rows: NDArray[np.int64], threads: int | None) -> list[NDArray[np.int64]]:
    """A share of the rows for each thread. Without a number of threads, as many as pay."""
    if threads is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        threads = max(1, min(cores, len(rows) // _ROWS_PER_THREAD))
    return np.array_split(rows, threads)


def share_out(work: Callable[[NDArray[np.int64]], int], shares: list[NDArray[np.int64]]) -> int:
    """The total of `work(share)`, with the first share done in this thread."""
    others = [_pool(os.getpid()).submit(work, share) for share in shares[1:]]
    return work(shares[0]) + sum(other.result() for other in others)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child inherits none of its parent's threads."""
    return ThreadPoolExecutor(os.cpu_count(), "risus-gym")
