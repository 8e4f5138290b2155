"""Whole processes: how long advice takes, and how time and memory grow."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial

from risus_gym.analysis.solution import solve
from risus_gym.envs import ENV_IDS
from risus_lab.research.speed.measure import Row, by_turns, seconds
from risus_lab.research.speed.stepping import ENVS, vector_rate

_ADVISE = ("-c", "from risus_lab.cli import main; main()", "advise")
_IMPORT = ("-c", "import numba, gymnasium")
_STARTING = ("Red: Alpha (4), Bravo (3), Charlie (2), Delta (1)", "Blue: Echo (4), Foxtrot (3), Golf (2), Hotel (1)")


def _run(*arguments: str, **environment: str) -> str:
    done = subprocess.run([sys.executable, *arguments], env=os.environ | environment, capture_output=True, check=True)
    return done.stdout.decode()


def _time(*arguments: str, **environment: str) -> float:
    return seconds(lambda: _run(*arguments, **environment))


def advice() -> Iterator[Row]:
    cases = (("two starting characters", _STARTING, 4), ("potions and range", ("--scenario", "rifle-at-range"), 6))
    for name, arguments, target in cases:
        _run(*_ADVISE, *arguments)
        ours, theirs = by_turns(5, partial(_time, *_ADVISE, *arguments), partial(_time, *_IMPORT))
        yield Row(f"risus advise, {name}", ours, theirs, "s", ours / theirs, at_most=target)
    before = [_time(*_IMPORT) for _ in range(3)]
    with tempfile.TemporaryDirectory() as empty:
        ours = _time(*_ADVISE, *_STARTING, RISUS_CACHE_DIR=empty)
    theirs = sorted(before + [_time(*_IMPORT) for _ in range(4)])[3]
    yield Row("the first risus advise, compiling", ours, theirs, "s", ours / theirs, at_most=50)


def growth() -> Iterator[Row]:
    """Each ratio is of the larger run to the smaller. Memory is the rise in the peak resident size; Linux only."""
    if sys.platform != "linux":
        return
    for work, sizes in (("envs", (ENVS, 10 * ENVS)), ("states", (0, 2))):
        small, large = (json.loads(_run("-m", __name__, work, str(size))) for size in sizes)
        name = f"{large['size']:,} {work} against {small['size']:,}"
        for measure, unit in (("time", "s"), ("memory", "MB")):
            yield Row(f"{name}: {measure}", large[measure], small[measure], unit, large[measure] / small[measure])
    each_million = large["memory"] / large["size"] * 1e6
    yield Row("memory for a million states", each_million, 500, "MB", each_million / 500, at_most=1)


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
