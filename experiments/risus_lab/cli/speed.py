"""`risus speed`."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from risus_lab.cli.flags import Json
from risus_lab.terminal import progress, say_json, say_table, warn

_NEEDS = {
    "training": "the train extra",
    "learning": "the train extra",
    "tables": "the dev extra",
    "growth": "Linux",
    "pgx": "the pgx extra",
    "site": "Linux, npm, Chromium and the dev extra",
}


def speed(
    parts: Annotated[
        list[str] | None,
        Argument(
            help="Any of envs, threads, opponents, training, solver, tables, advice, growth, pgx, site and learning. "
            "Default: all but the last three."
        ),
    ] = None,
    seconds: Annotated[
        int, Option(min=1, metavar="N", help="For learning: stop each of the two methods after about N seconds.")
    ] = 600,
    as_json: Json = False,
) -> None:
    """Measure speed and memory against baselines. Takes a few minutes.

    Notes:

    The parts training and learning need the train extra, pgx needs the pgx extra, tables needs the dev extra, and
    growth needs Linux. The part site needs Linux, npm, Chromium and the dev extra.

    Where a row is timed more than once, ours and the baseline take turns, and the median is reported. The ratio is ours
    divided by the baseline. For solver and tables it is the other way up, so it says how many times faster ours is.
    """
    from risus_gym.base.names import find
    from risus_lab.research.speed import growth, learning, peers, processes, site, solving, stepping

    usual = {
        "envs": stepping.environments,
        "threads": stepping.threads,
        "opponents": stepping.opponents,
        "training": stepping.training,
        "solver": solving.solver,
        "tables": solving.tables,
        "advice": processes.advice,
        "growth": growth.growth,
    }
    known = usual | {"pgx": peers.pgx_games, "site": site.static_site, "learning": lambda: learning.learning(seconds)}
    names = [list(known)[find(part, list(known), "part")] for part in parts or usual]
    rows = []
    with progress("Measuring", len(names)) as advance:
        for name in names:
            if not (measured := list(known[name]())):
                warn(f"Skipped {name}: it needs {_NEEDS[name]}.")
            rows += measured
            advance(1)
    if as_json:
        say_json([asdict(row) for row in rows])
    elif rows:
        cells = (
            [row.work, _amount(row.ours, row.unit), _amount(row.baseline, row.unit), _amount(row.ratio)] for row in rows
        )
        say_table(["work", "ours", "baseline", "ratio"], cells)


def _amount(value: float | None, unit: str = "") -> str:
    if value is None:
        return ""
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"{figure} {unit}".strip()
