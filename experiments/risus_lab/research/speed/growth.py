"""How time and memory grow with ten times the work. Each size is measured in a process of its own.

The larger fight is the smaller one with Lucky Shots added. The party is two characters against one foe, in classic
combat. Time is for one decision in each env, or is the CPU time to solve a fight and name its best option. Memory is
the rise in the peak resident size.
"""

import json
import statistics
import sys
import time
from collections.abc import Iterator
from typing import Any

from risus_gym.analysis.solution import solve
from risus_gym.envs import ENV_IDS
from risus_lab.research.speed.measure import Measurement, by_turns
from risus_lab.research.speed.processes import run_python
from risus_lab.research.speed.stepping import ENVS, vector_rate

_ROUNDS = 3


def _duel(*lucky_shots: int) -> dict[str, Any]:
    fighters = [{"cliches": "A (4), B (3), C (3)", "lucky_shots": shots} for shots in lucky_shots]
    return {"rules": {"pumps": True}, "fighters": fighters}


def _party(*lucky_shots: int) -> dict[str, Any]:
    sheets = zip(("A (4), B (3)", "C (4), D (2)", "E (6)"), ("Pair", "Pair", "Boss"), lucky_shots, strict=True)
    return {"fighters": [{"cliches": sheet, "side": side, "lucky_shots": shots} for sheet, side, shots in sheets]}


def growth() -> Iterator[Measurement]:
    """Measure time and memory with ten times the work. Each ratio is of the larger run to the smaller. Linux only."""
    if sys.platform != "linux":
        return
    yield from _grown("envs", ENVS, 10 * ENVS)[0]
    yield from _grown("states of a party", _party(0, 0, 0), _party(3, 1, 0))[0]
    rows, megabytes_each = _grown("states of a duel", _duel(0, 0), _duel(2, 1))
    yield from rows
    each_million = 1e6 * megabytes_each
    yield Measurement("memory for a million states of a duel", each_million, None, "MB", None)


def _grown(things: str, *jobs: int | dict[str, Any]) -> tuple[list[Measurement], float]:
    """The rows for time and memory, and the larger job's memory for each of its things."""
    rounds = [[json.loads(run_python("-m", __name__, json.dumps(job))) for job in jobs] for _ in range(_ROUNDS)]
    small, large = (
        {key: statistics.median(run[key] for run in runs) for key in runs[0]} for runs in zip(*rounds, strict=True)
    )
    name = f"{large['size']:,} {things}, against {small['size']:,}"
    rows = [
        Measurement(f"{name}: {cost}", large[cost], small[cost], unit, large[cost] / small[cost])
        for cost, unit in (("time", "s"), ("memory", "MB"))
    ]
    return rows, large["memory"] / large["size"]


def peak_megabytes(process: int | str = "self") -> float:
    """Return the most memory that a process has held."""
    with open(f"/proc/{process}/status", encoding="ascii") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6


def _stepping(envs: int) -> dict[str, float]:
    vector_rate(ENV_IDS["duel"], 8)  # loads the compiled code
    before = peak_megabytes()
    rate = by_turns(5, vector_rate(ENV_IDS["duel"], envs))[0]
    return {"size": envs, "time": envs / rate, "memory": peak_megabytes() - before}


def _solving(scenario: dict[str, Any]) -> dict[str, float]:
    brief = [fighter | {"cliches": "A (3), B (2)", "lucky_shots": 0} for fighter in scenario["fighters"]]
    solve(scenario | {"fighters": brief}).best()  # just large enough to load the compiled code
    before = peak_megabytes()
    start = time.process_time()
    solution = solve(scenario)
    solution.best()
    return {"size": solution.states, "time": time.process_time() - start, "memory": peak_megabytes() - before}


if __name__ == "__main__":
    job = json.loads(sys.argv[1])
    print(json.dumps(_stepping(job) if isinstance(job, int) else _solving(job)))
