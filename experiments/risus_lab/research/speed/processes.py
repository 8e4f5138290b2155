"""Whole processes: how long advice takes, and how time and memory grow."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial

from risus_gym.analysis.solution import solve
from risus_gym.envs import ENV_IDS
from risus_lab.research.speed.measure import Measurement, by_turns, seconds
from risus_lab.research.speed.stepping import ENVS, vector_rate

_RISUS = ("-c", "from risus_lab.cli import main; main()")
_FIRST_EXAMPLE = ("Robot: Infernal Device (3)", "Catman: Public Domain Super Hero (4)")
_IMPORT = ("-c", "import numba, gymnasium")
_STARTING = ("Red: Alpha (4), Bravo (3), Charlie (2), Delta (1)", "Blue: Echo (4), Foxtrot (3), Golf (2), Hotel (1)")


def _run(*arguments: str, **environment: str) -> str:
    done = subprocess.run([sys.executable, *arguments], env=os.environ | environment, capture_output=True, check=True)
    return done.stdout.decode()


def _time(*arguments: str, **environment: str) -> float:
    return seconds(lambda: _run(*arguments, **environment))


def advice() -> Iterator[Measurement]:
    cases = (("two starting characters", _STARTING, 4), ("potions and range", ("--scenario", "rifle-at-range"), 6))
    for name, arguments, target in cases:
        _run(*_RISUS, "advise", *arguments)
        ours, theirs = by_turns(5, partial(_time, *_RISUS, "advise", *arguments), partial(_time, *_IMPORT))
        yield Measurement(f"risus advise, {name}", ours, theirs, "s", ours / theirs, at_most=target)
    if sys.platform != "win32":  # which does not report the CPU time of a child
        yield _from_empty_cache("the README's first example", (*_RISUS, "advise", *_FIRST_EXAMPLE), 6)
        yield _from_empty_cache("compiling for every kind of advice", (*_RISUS, "compile"), 70)


def _cpu_time(*arguments: str, **environment: str) -> float:
    before = os.times()
    _run(*arguments, **environment)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def _from_empty_cache(work: str, arguments: tuple[str, ...], target: float) -> Measurement:
    before = [_cpu_time(*_IMPORT) for _ in range(3)]
    with tempfile.TemporaryDirectory() as empty:
        ours = _cpu_time(*arguments, RISUS_CACHE_DIR=empty)
    theirs = statistics.median(before + [_cpu_time(*_IMPORT) for _ in range(4)])
    return Measurement(f"{work}, empty cache", ours, theirs, "s of CPU", ours / theirs, at_most=target)


def growth() -> Iterator[Measurement]:
    """Each ratio is of the larger run to the smaller. Memory is the rise in the peak resident size; Linux only."""
    if sys.platform != "linux":
        return
    for work, sizes in (("envs", (ENVS, 10 * ENVS)), ("states", (0, 2))):
        small, large = (json.loads(_run("-m", __name__, work, str(size))) for size in sizes)
        name = f"{large['size']:,} {work} against {small['size']:,}"
        for measure, unit in (("time", "s"), ("memory", "MB")):
            yield Measurement(
                f"{name}: {measure}", large[measure], small[measure], unit, large[measure] / small[measure]
            )
    each_million = large["memory"] / large["size"] * 1e6
    yield Measurement("memory for a million states", each_million, 500, "MB", each_million / 500, at_most=1)


def _peak() -> float:
    with open("/proc/self/status", encoding="ascii") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6


def _grown(work: str, size: int) -> dict[str, float]:
    """Run in a process of its own, after a small warm-up that loads the compiled code."""
    if work == "envs":
        vector_rate(ENV_IDS["duel"], 8)
        before = _peak()
        return {
            "size": size,
            "time": size / by_turns(5, vector_rate(ENV_IDS["duel"], size))[0],
            "memory": _peak() - before,
        }
    solve({"fighters": [{"cliches": "A (2)"}] * 2}).best()
    fighters = [{"cliches": "A (4), B (3), C (3)", "lucky_shots": shots} for shots in (size, size // 2)]
    before, start = _peak(), time.perf_counter()
    solution = solve({"rules": {"pumps": True}, "fighters": fighters})
    solution.best()
    return {"size": solution.states, "time": time.perf_counter() - start, "memory": _peak() - before}


if __name__ == "__main__":
    print(json.dumps(_grown(sys.argv[1], int(sys.argv[2]))))
