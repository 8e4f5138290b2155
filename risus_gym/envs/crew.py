"""Threads that share the rows of one step.

A sleeping thread takes a good part of a step to wake, so nobody waits for one. Each thread takes small lots of rows,
from its own share first and then from the others', and the caller goes on as soon as the last lot is done.
"""

import operator
import os
import threading
import time
from collections.abc import Callable
from functools import cache
from queue import SimpleQueue
from typing import Any

import numpy as np

from risus_gym.compiler.intrinsics import add_atomically, read_atomically
from risus_gym.jit import compiled
from risus_gym.rules.records import Array

_ROWS_PER_THREAD = 512  # with fewer, waking a thread costs more than it saves
_LOT = 64
_PATIENCE = 200_000  # looks at the board, about a tenth of a millisecond, before giving up the core

# A board has a line for each share and one for the totals, each line in a cache line of its own.
_NEXT, _STOP = range(2)
_LEFT, _COUNTED = range(2)
_LINE = 16


def new_board(rows: int, threads: int | None) -> Array:
    """Rows to share out. Without a number of threads, as many as pay."""
    if threads is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        threads = max(1, min(cores, rows // _ROWS_PER_THREAD))
    board, bounds = np.zeros((threads + 1, _LINE), np.int64), np.arange(threads + 1) * rows // threads
    board[1:, _NEXT], board[1:, _STOP], board[0, _LEFT] = bounds[:-1], bounds[1:], rows
    return board


@compiled
def take_lot(board: Array, hand: int) -> tuple[int, int]:
    """The next rows for a thread to do. When none are left, the first hand lingers for the lots still being done."""
    shares = len(board) - 1
    for i in range(shares):
        share = board[1 + (hand + i) % shares]
        start = add_atomically(share, _NEXT, _LOT)
        if start < share[_STOP]:
            return start, min(start + _LOT, share[_STOP])
    for _ in range(_PATIENCE if hand == 0 else 0):
        if read_atomically(board[0], _LEFT) == 0:
            break
    return 0, 0


@compiled
def hand_in(board: Array, rows: int, counted: int) -> None:
    add_atomically(board[0], _COUNTED, counted)
    add_atomically(board[0], _LEFT, -rows)


def share_out(work: Callable[..., object], board: Array, *arguments: object) -> int:
    """Run `work(board, hand, *arguments)` in a thread for each share, and return the total of what they counted."""
    board = board.copy()  # a thread that comes too late finds its own board, with nothing left on it
    for hand in range(1, len(board) - 1):
        _inbox(os.getpid(), hand).put((work, board, hand, *arguments))
    work(board, 0, *arguments)
    while board.item(0, _LEFT):
        time.sleep(1e-5)
    return int(board.item(0, _COUNTED))


@cache
def _inbox(process: int, hand: int) -> SimpleQueue[tuple[Any, ...]]:
    """One for each process, since a forked child inherits none of its parent's threads."""
    inbox: SimpleQueue[tuple[Any, ...]] = SimpleQueue()

    def serve() -> None:
        while True:
            operator.call(*inbox.get())

    threading.Thread(target=serve, name=f"risus-gym-{hand}", daemon=True).start()
    return inbox
