"""Whole processes: how long advice takes.

The baseline is `python -c "import numba, gymnasium"`. The rows with an empty cache count CPU time, and are skipped on
Windows.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

from risus_gym.base.errors import RisusError
from risus_lab.research.speed.measure import Measurement, by_turns, seconds

RISUS = ("-c", "from risus_lab.cli import main; main()")
_FIRST_EXAMPLE = ("Robot: Infernal Device (3)", "Catman: Public Domain Super Hero (4)")
_IMPORT = ("-c", "import numba, gymnasium")
_STARTING = ("Red: Alpha (4), Bravo (3), Charlie (2), Delta (1)", "Blue: Echo (4), Foxtrot (3), Golf (2), Hotel (1)")


def run_python(*arguments: str, **environment: str) -> str:
    """Run Python with these arguments and variables, and return its output. Raises `RisusError` if it fails."""
    done = subprocess.run([sys.executable, *arguments], env=os.environ | environment, capture_output=True)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"exit code {done.returncode}"
        raise RisusError(f"A process that was being measured failed: {cause}")
    return done.stdout.decode()


def _time(*arguments: str, **environment: str) -> float:
    return seconds(lambda: run_python(*arguments, **environment))


def advice() -> Iterator[Measurement]:
    """Time whole processes that give advice, against one that only imports two libraries."""
    cases = (
        ("two starting characters", _STARTING),
        ("boss-and-horde", ("--scenario", "boss-and-horde")),
        ("rifle-at-range", ("--scenario", "rifle-at-range")),
    )
    for name, arguments in cases:
        run_python(*RISUS, "advise", *arguments)
        ours, theirs = by_turns(5, partial(_time, *RISUS, "advise", *arguments), partial(_time, *_IMPORT))
        yield Measurement(f"risus advise, {name}", ours, theirs, "s", ours / theirs)
    if sys.platform != "win32":  # which does not report the CPU time of a child
        yield _from_empty_cache("the README's first example", (*RISUS, "advise", *_FIRST_EXAMPLE))
        yield _from_empty_cache("compiling for every kind of advice", (*RISUS, "compile"))


def _cpu_time(*arguments: str, **environment: str) -> float:
    before = os.times()
    run_python(*arguments, **environment)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def _from_empty_cache(work: str, arguments: tuple[str, ...]) -> Measurement:
    before = [_cpu_time(*_IMPORT) for _ in range(3)]
    with tempfile.TemporaryDirectory() as empty:
        ours = _cpu_time(*arguments, RISUS_CACHE_DIR=empty)
    theirs = statistics.median(before + [_cpu_time(*_IMPORT) for _ in range(4)])
    return Measurement(f"{work}, empty cache", ours, theirs, "s of CPU", ours / theirs)
