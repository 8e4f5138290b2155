"""Keeping a run apart from the rest of its process.

Stable-Baselines3 and torch draw from the process's own generators, and offer no way to pass them others.
"""

import random
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch.distributions import Distribution

_turn = threading.RLock()


@contextmanager
def generators_kept() -> Iterator[None]:
    """Let threads take turns at the global random generators, each leaving them as it found them."""
    with _turn, ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        undo.callback(np.random.set_state, np.random.get_state())
        undo.callback(torch.set_rng_state, torch.get_rng_state())
        yield


@contextmanager
def sole_use_of_torch() -> Iterator[None]:
    """Keep the global random generators, and set torch for quick, repeatable work on one thread, within this block."""
    with generators_kept(), ExitStack() as undo:
        undo.callback(torch.set_num_threads, torch.get_num_threads())
        undo.callback(Distribution.set_default_validate_args, Distribution._validate_args)
        undo.callback(torch.set_flush_denormal, False)
        torch.set_num_threads(1)
        Distribution.set_default_validate_args(False)
        torch.set_flush_denormal(True)
        with threadpool_limits(1):
            yield
