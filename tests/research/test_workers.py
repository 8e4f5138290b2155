"""Jobs on a running Dask cluster."""

import os
import time

import pytest
from distributed import LocalCluster

from risus_lab.research.workers import Workers
from support import risus

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=1, threads_per_worker=1, **LOOPBACK) as running:
        yield running


def test_a_cluster_of_one_core_does_the_work_itself(cluster):
    processes = Workers(None, "dask", cluster.scheduler_address).map(os.getpid, [()] * 3, "")
    assert len(set(processes)) == 1
    assert os.getpid() not in processes


def test_the_command_joins_a_cluster_and_passes_on_its_errors(cluster):
    there = ["--backend", "dask", "--address", cluster.scheduler_address]
    bench = ["bench", "greedy", "--only", "--fights", 2, "--json"]
    assert risus(*bench, *there).out == risus(*bench, "--workers", 1).out != ""
    with pytest.raises(ZeroDivisionError):
        Workers(None, "dask", cluster.scheduler_address).map(divmod, [(1, 0)], "")


def test_workers_limits_the_jobs_that_a_cluster_runs_at_once(cluster):
    def spell():
        start = time.monotonic()
        time.sleep(0.05)
        return start, time.monotonic()

    cluster.scale(2)
    cluster.wait_for_workers(2)
    starts, ends = zip(*sorted(Workers(1, "dask", cluster.scheduler_address).map(spell, [()] * 6, "")), strict=True)
    assert all(start >= end for start, end in zip(starts[1:], ends, strict=False))
