"""Spreading independent jobs over local cores or a cluster, through joblib."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, TypeVar

import joblib
from threadpoolctl import threadpool_limits

from risus_gym.base.errors import RisusError
from risus_gym.base.names import find
from risus_lab.terminal import progress

BACKENDS = ("local", "dask", "ray")
T = TypeVar("T")


@dataclass(frozen=True)
class Workers:
    """Every job carries its own seed and runs on one thread, so results don't depend on any of this."""

    count: int | None = None  # default: every core, or the whole cluster
    backend: str = "local"
    address: str | None = None  # of a running cluster; default: start one on loopback

    def map(self, job: Callable[..., T], arguments: Sequence[tuple[Any, ...]], doing: str) -> list[T]:
        """Each job's result, in order."""
        backend = BACKENDS[find(self.backend, BACKENDS, "backend")]
        if backend == "local" and self.address:
            raise RisusError("--address needs --backend dask or --backend ray.")
        count = min(self.count or joblib.cpu_count(), len(arguments))
        jobs = [joblib.delayed(_on_one_thread)(job, *each) for each in arguments]
        results: list[T] = []
        with self._cluster(backend, count), progress(doing, len(jobs)) as advance:
            streaming = {"n_jobs": count, "return_as": "generator"} if backend == "local" else {"n_jobs": -1}
            for result in joblib.Parallel(**streaming)(jobs):
                results.append(result)
                advance(1)
        return results

    @contextmanager
    def _cluster(self, backend: str, count: int) -> Iterator[None]:
        if backend != "local" and not find_spec("distributed" if backend == "dask" else backend):
            raise RisusError(
                f'--backend {backend} needs the {backend} extra: in the checkout, pip install ".[{backend}]".'
            )
        with ExitStack() as stack:
            try:
                if backend == "dask":
                    self._join_dask(stack, count)
                elif backend == "ray":
                    self._join_ray(stack, count)
            except (OSError, ValueError) as error:
                raise RisusError(f"Cannot reach the {backend} cluster: {error}") from None
            stack.enter_context(joblib.parallel_config(backend="loky" if backend == "local" else backend))
            yield

    def _join_dask(self, stack: ExitStack, count: int) -> None:
        from distributed import Client, LocalCluster

        private = {
            "host": "127.0.0.1",
            "dashboard_address": None,
            "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
        }
        cluster = self.address or stack.enter_context(LocalCluster(n_workers=count, threads_per_worker=1, **private))
        stack.enter_context(Client(cluster, timeout=10))

    def _join_ray(self, stack: ExitStack, count: int) -> None:
        if not self.address:
            os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # Ray's switch for staying on loopback
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        import ray
        from ray.util.joblib import register_ray

        private = {"num_cpus": count, "include_dashboard": False, "_node_ip_address": "127.0.0.1"}
        ray.init(self.address or "local", log_to_driver=False, **({} if self.address else private))
        stack.callback(ray.shutdown)
        register_ray()


def _on_one_thread(job: Callable[..., T], *arguments: Any) -> T:
    with threadpool_limits(1), redirect_stdout(sys.stderr):  # what a user's agent prints is not a result
        return job(*arguments)
