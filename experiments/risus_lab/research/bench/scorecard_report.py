"""A scorecard as terminal tables, JSON, CSV and a plot.

The JSON has the `format` `risus-gym-scorecard`, its `version` 1, the number of `fights` by suite, and the `agents`.
Each agent has `name`, `runs`, `gaps`, `suites` and `kinds`. The last two hold a cell for each, or null where the agent
does not fit.

A cell has the `regret`, its `interval` and its `parts`. `low` and `high` are the regrets of the best and the worst run,
`margin` is the error of sampling alone, and `illegal` is the share of illegal actions. The interval is Student's t over
the fights of the suite. For several runs, that over the seeds is added in quadrature.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from risus_agents.grading.parts import PARTS, TITLES
from risus_gym.base.files import csv_text, png_bytes, write_files
from risus_gym.base.phrases import count
from risus_gym.base.text import clean
from risus_gym.game.agent import Agent
from risus_lab.research.bench import all_out_map
from risus_lab.research.bench.scorecard import Cell, Scorecard
from risus_lab.terminal import say, say_table

FILES = ("scorecard.json", "scorecard.csv", "scorecard.png", "all-out.png")
_FIGURES = ("regret", "low", "high", "margin", "illegal", "interval")
_BLUE, _GOLD = "#004488", "#ddaa33"


def _shown(cell: Cell | None) -> str:
    if cell is None:
        return "-"
    spread = "" if cell.interval is None else f" ±{cell.interval:.2f}"
    sampled = "" if cell.margin is None else "~"
    return f"{sampled}{cell.regret:.2f}{spread}"


def _gap_title(suite: str) -> str:
    return f"gap: {suite.removeprefix('unseen-')}"


def show(scorecard: Scorecard) -> None:
    """Print a scorecard's tables."""
    first = scorecard.rows[0]
    say("Regret: the points of score given up against optimal play, over both seats.", "bold")
    rows = [
        [row.name, *map(_shown, row.suites.values()), *("-" if g is None else f"{g:+.2f}" for g in row.gaps.values())]
        for row in scorecard.rows
    ]
    say_table(
        ["agent", *scorecard.fights, *map(_gap_title, first.gaps)],
        [*rows, ["fights", *map(str, scorecard.fights.values())]],
    )
    cells = [cell for row in scorecard.rows for cell in row.suites.values()]
    notes = {
        "A gap is the regret on unseen sheets or rules, less that on Duel-v0's own draw.": first.gaps,
        "± is a 95% interval over the fights, and over any seeds.": any(cell and cell.interval for cell in cells),
        "~ marks a sampled figure; the others are exact.": any(cell and cell.margin is not None for cell in cells),
        "- marks a suite with a fight that the agent's observations have no room for.": None in cells,
    }
    for note in filter(notes.get, notes):
        say(note)
    say("\nRegret by kind of choice, from sample plays.", "bold")
    say_table(["suite", "agent", *TITLES], _parts_rows(scorecard), text_columns=2)
    if first.kinds:
        say("\nRegret by kind of fight.", "bold")
        say_table(["agent", *first.kinds], ([row.name, *map(_shown, row.kinds.values())] for row in scorecard.rows))
    if lawless := [row for row in scorecard.rows if any(cell and cell.illegal for cell in row.suites.values())]:
        say("\nIllegal actions, as a share of those in sample plays.", "bold")
        shares = ([row.name, *(f"{c.illegal:.0%}" if c else "-" for c in row.suites.values())] for row in lawless)
        say_table(["agent", *scorecard.fights], shares)


def _parts_rows(scorecard: Scorecard) -> list[list[str]]:
    rows = []
    for suite in scorecard.fights:
        for row in scorecard.rows:
            if cell := row.suites[suite]:
                rows.append([suite, row.name, *(f"{part:.2f}" for part in cell.parts.values())])
    return rows


def write(scorecard: Scorecard, agents: Mapping[str, Sequence[Agent]], folder: Path) -> None:
    """Write all of `FILES` in a folder. `agents` has the runs of each row whose all-out map is wanted."""
    table: list[list[object]] = [["agent", "runs", "suite", "fights", *_FIGURES, *PARTS]]
    for row in scorecard.rows:
        for suite, cell in row.suites.items():
            if cell:
                figures = [getattr(cell, name) for name in _FIGURES]
                table.append([row.name, len(row.runs), suite, scorecard.fights[suite], *figures, *cell.parts.values()])
    contents: tuple[str | bytes, ...] = (
        json.dumps(scorecard.to_dict(), indent=2) + "\n",
        csv_text(table),
        _plot(scorecard),
        all_out_map.plot(agents),
    )
    write_files({folder / name: content for name, content in zip(FILES, contents, strict=True)})


def _plot(scorecard: Scorecard) -> bytes:
    """A panel for each suite, and one for each gap."""
    import matplotlib
    from matplotlib.figure import Figure

    gaps = list(scorecard.rows[0].gaps)
    columns = len(scorecard.fights) + len(gaps)
    top = max((_reach(cell) for row in scorecard.rows for cell in row.suites.values() if cell), default=0) or 1
    with matplotlib.rc_context({"text.parse_math": False, "font.size": 9, "axes.titlesize": 9}):
        figure = Figure(figsize=(max(6.0, 2.4 + 1.3 * columns), 1.4 + 0.3 * len(scorecard.rows)), layout="constrained")
        panels = figure.subplots(1, columns, sharey=True, squeeze=False)[0]
        for axes, (suite, fights) in zip(panels, scorecard.fights.items(), strict=False):
            _regrets(axes, [row.suites[suite] for row in scorecard.rows], top)
            axes.set_title(f"{suite}\n{count(fights, 'fight')}")
        for axes, suite in zip(panels[len(scorecard.fights) :], gaps, strict=True):
            _gaps(axes, [row.gaps[suite] for row in scorecard.rows])
            axes.set_title(f"{_gap_title(suite)}\nunseen less duel")
        for axes in panels:
            axes.spines[["top", "right"]].set_visible(False)
        panels[0].set_yticks(range(len(scorecard.rows)), [clean(row.name)[-40:] for row in scorecard.rows])
        panels[0].set_ylim(len(scorecard.rows) - 0.5, -0.5)
        figure.supxlabel("regret in points, lower is better; a line spans the 95% interval", fontsize=9)
        return png_bytes(figure)


def _reach(cell: Cell) -> float:
    return cell.regret + (cell.interval or 0)


def _regrets(axes: Any, cells: list[Cell | None], top: float) -> None:
    for place, cell in enumerate(cells):
        if cell is None:
            axes.text(0, place, " does not fit", va="center", color="0.5", fontsize=7)
            continue
        axes.barh(place, cell.regret, 0.7, color=_BLUE)
        axes.errorbar(cell.regret, place, xerr=cell.interval or 0, color=_GOLD)
        axes.text(_reach(cell), place, f" {cell.regret:.1f}", va="center", fontsize=8)
    axes.set_xlim(0, 1.35 * top)


def _gaps(axes: Any, gaps: list[float | None]) -> None:
    bars = axes.barh(range(len(gaps)), [gap or 0 for gap in gaps], 0.7, color=_GOLD)
    axes.bar_label(bars, ["" if gap is None else f"{gap:+.1f}" for gap in gaps], padding=2, fontsize=8)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.use_sticky_edges = False
    axes.margins(x=0.6)
