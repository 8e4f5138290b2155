"""Spreading independent jobs over local cores or a cluster."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import islice
from typing import Any, TypeVar

import joblib
from threadpoolctl import threadpool_limits

from risus_gym.base.errors import RisusError
from risus_gym.base.names import find
from risus_lab.terminal import progress

BACKENDS = ("local", "dask", "ray")
T = TypeVar("T")
Submit = Callable[..., Future[Any]]  # takes a job and its arguments

_one_job = threading.Lock()


@dataclass(frozen=True)
class Workers:
    """Every job carries its own seed and runs on one thread, so results don't depend on any of this."""

    count: int | None = None  # how many jobs run at once. Default: every core, or the whole cluster
    backend: str = "local"
    address: str | None = None  # of a running cluster; default: start one on loopback

    def map(self, job: Callable[..., T], arguments: Sequence[tuple[Any, ...]], doing: str) -> list[T]:
        """Each job's result, in order."""
        backend = BACKENDS[find(self.backend, BACKENDS, "backend")]
        if backend == "local" and self.address:
            raise RisusError("--address needs --backend dask or --backend ray.")
        count = min(self.count or (len(arguments) if self.address else joblib.cpu_count()), len(arguments))
        results: dict[int, T] = {}
        with ExitStack() as stack:
            finished: Iterator[tuple[int, T]]
            if backend == "local":
                local = joblib.Parallel(count, backend="loky", return_as="generator")
                finished = enumerate(local(joblib.delayed(_alone)(job, *each) for each in arguments))
            else:
                finished = _in_turns(partial(self._join(stack, backend, count), job), arguments, count)
            advance = stack.enter_context(progress(doing, len(arguments)))
            for number, result in finished:
                results[number] = result
                advance(1)
        return [results[number] for number in range(len(arguments))]

    def _join(self, stack: ExitStack, backend: str, count: int) -> Submit:
        """Not through joblib, which would keep the jobs of a one-core cluster for itself."""
        if not find_spec("distributed" if backend == "dask" else backend):
            raise RisusError(
                f'--backend {backend} needs the {backend} extra: in the checkout, pip install ".[{backend}]".'
            )
        try:
            return self._join_dask(stack, count) if backend == "dask" else self._join_ray(stack, count)
        except (OSError, ValueError) as error:
            raise RisusError(f"Cannot reach the {backend} cluster: {error}") from None

    def _join_dask(self, stack: ExitStack, count: int) -> Submit:
        from distributed import Client, LocalCluster

        private = {
            "host": "127.0.0.1",
            "dashboard_address": None,
            "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
        }
        cluster = self.address or stack.enter_context(LocalCluster(n_workers=count, threads_per_worker=1, **private))
        client = stack.enter_context(Client(cluster, timeout=10, set_as_default=False))
        executor = client.get_executor(pure=False)
        # One opaque call, or Dask would look for tasks and keys of its own inside the arguments.
        return lambda *call: executor.submit(partial(_alone, *call))

    def _join_ray(self, stack: ExitStack, count: int) -> Submit:
        if not self.address:
            os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # Ray's switch for staying on loopback
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        import ray

        private = {"num_cpus": count, "include_dashboard": False, "_node_ip_address": "127.0.0.1"}
        ray.init(self.address or "local", log_to_driver=False, **({} if self.address else private))
        stack.callback(ray.shutdown)
        remote = ray.remote(_alone).remote
        return lambda *call: remote(*call).future()


def _in_turns(submit: Submit, arguments: Sequence[tuple[Any, ...]], count: int) -> Iterator[tuple[int, Any]]:
    """Each job's number and result, as it ends. No more than `count` are submitted at once."""
    waiting, running = enumerate(arguments), dict[Future[Any], int]()
    while running := running | {submit(*each): number for number, each in islice(waiting, count - len(running))}:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()


def _alone(job: Callable[..., T], *arguments: Any) -> T:
    """Thread limits, stdout and warning filters belong to the process, so a worker's threads take turns."""
    with _one_job, threadpool_limits(1), redirect_stdout(sys.stderr):  # what a user's agent prints is not a result
        return job(*arguments)
