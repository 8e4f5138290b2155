"""Spreading independent jobs over local cores or a Dask cluster."""

import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any, TypeVar

import joblib
from threadpoolctl import threadpool_limits

from risus_gym.base.errors import RisusError
from risus_gym.base.names import find
from risus_lab.terminal import progress

BACKENDS = ("local", "dask")
T = TypeVar("T")

_one_job = threading.Lock()


@dataclass(frozen=True)
class Workers:
    """Where jobs run. Every job carries its own seed and runs on one thread, so results don't depend on any of this."""

    count: int | None = None  # how many jobs run at once. Default: every core, or the whole cluster
    backend: str = "local"
    address: str | None = None  # of a running cluster; default: start one on loopback

    def map(self, job: Callable[..., T], arguments: Sequence[tuple[Any, ...]], doing: str) -> list[T]:
        """Call `job` with each tuple of arguments, and return the results in order. `doing` labels the progress bar.

        Raises `RisusError` for an unknown backend, or a cluster that cannot be reached.
        """
        backend = BACKENDS[find(self.backend, BACKENDS, "backend")]
        if backend == "local" and self.address:
            raise RisusError("--address needs --backend dask.")
        available = len(arguments) if self.address else joblib.cpu_count()
        count = min(self.count or available, len(arguments))
        calls = [partial(_alone, job, *each) for each in arguments]
        with ExitStack() as stack:
            if backend == "local":
                local = joblib.Parallel(count, backend="loky", return_as="generator")
                finished = enumerate(local(joblib.delayed(call)() for call in calls))
                return _gathered(finished, len(calls), doing)
            executor = self._join_dask(stack, count)
            return _gathered(_in_turns(executor, calls, count), len(calls), doing)

    def _join_dask(self, stack: ExitStack, count: int) -> Executor:
        """Connect to the cluster, or start one. joblib's way would keep the jobs of a one-core cluster for itself."""
        if not find_spec("distributed"):
            raise RisusError('--backend dask needs the dask extra: in the checkout, pip install ".[dask]".')
        from distributed import Client, LocalCluster

        private = {
            "host": "127.0.0.1",
            "dashboard_address": None,
            "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
        }
        try:
            cluster = self.address or stack.enter_context(
                LocalCluster(n_workers=count, threads_per_worker=1, **private)
            )
            client = stack.enter_context(Client(cluster, timeout=10, set_as_default=False))
        except (OSError, ValueError) as error:
            raise RisusError(f"Cannot reach the dask cluster: {error}") from None
        executor: Executor = client.get_executor(pure=False)
        return executor


def _gathered(finished: Iterable[tuple[int, T]], total: int, doing: str) -> list[T]:
    """Put numbered results back in order, with a progress bar while they come in."""
    results = {}
    with progress(doing, total) as advance:
        for number, result in finished:
            results[number] = result
            advance(1)
    return [results[number] for number in range(total)]


def _in_turns(executor: Executor, calls: Sequence[Callable[[], T]], count: int) -> Iterator[tuple[int, T]]:
    """Yield each call's number and result as it ends. No more than `count` are submitted at once."""
    waiting = deque(enumerate(calls))
    running: dict[Future[T], int] = {}
    while waiting or running:
        while waiting and len(running) < count:
            number, call = waiting.popleft()
            running[executor.submit(call)] = number
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()


def _alone(job: Callable[..., T], *arguments: Any) -> T:
    """Thread limits, stdout and warning filters belong to the process, so a worker's threads take turns."""
    with _one_job, threadpool_limits(1), redirect_stdout(sys.stderr):  # what a user's agent prints is not a result
        return job(*arguments)
