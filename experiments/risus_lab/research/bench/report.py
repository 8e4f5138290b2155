"""A tournament's results as terminal tables, JSON, CSV and a plot.

The JSON has the `format` `risus-gym-bench`, its `version` 1, `suite`, `fights`, `seat`, `estimated`, and the `agents`,
best first. Each agent has `name`, `method`, `regret`, `regret_margin`, `parts`, `exploitability`, `rating`, `worst`,
`against` and `mistakes`. The leaderboard and the cross-table are CSV.

Scores and regrets are in points, out of 100. A margin is half the 95% interval, and is null or blank for an exact
figure. Fights are numbered from 1. An agent that is sampled has no exploitability.
"""

import json
from pathlib import Path

from risus_agents.grading.parts import PARTS, TITLES
from risus_gym.base.files import csv_text, png_bytes, write_files
from risus_gym.base.phrases import count
from risus_gym.base.text import clean
from risus_lab.research.bench.tournament import Figure, Results, Standing
from risus_lab.terminal import say, say_table

FILES = ("results.json", "leaderboard.csv", "cross-table.csv", "leaderboard.png")


def _shown(figure: Figure | None, places: int) -> str:
    if figure is None:
        return "-"
    return f"{figure.value:.{places}f}" + ("" if figure.margin is None else f"±{figure.margin:.{places}f}")


def _exploited(standing: Standing) -> Figure | None:
    return None if standing.exploitability is None else Figure(standing.exploitability)


def _worst(standing: Standing) -> str:
    fight, points = standing.worst.get("regret", (0, 0.0))
    return f"{points:.1f} (#{fight})" if points >= 0.05 else "-"


def show(results: Results, mistakes: int) -> None:
    """Print the leaderboard, the cross-table and so many of each agent's mistakes."""
    seats = "each from both seats" if results.seat is None else f"from seat {results.seat}"
    say(f"{results.title}: {count(results.fights, 'fight')}, {seats}.", "bold")
    _show_leaderboard(results)
    if any(each.against for each in results.standings):
        _show_cross_table(results.standings)
    if mistakes and any(each.mistakes for each in results.standings):
        say(f"\nCostliest mistakes, with the {'estimated ' if results.is_estimated else ''}points lost each time:")
        for each in results.standings:
            for mistake in each.mistakes[:mistakes]:
                where = f" in fight #{mistake.fight}" if results.fights > 1 else ""
                say(f"- {each.name}, {mistake.points:.1f}{where}: {mistake.text}")


def _show_leaderboard(results: Results) -> None:
    standings = results.standings
    is_exact = any(each.regret for each in standings) and not results.is_estimated
    columns = {"agent": _numbered(standings), "method": [each.method for each in standings]}
    if results.is_estimated:
        columns["estimated regret"] = [_shown(each.regret, 1) for each in standings]
    if is_exact:
        columns["regret"] = [_shown(each.regret, 2) for each in standings]
        columns["exploitability"] = [_shown(_exploited(each), 2) for each in standings]
    if is_exact and results.fights > 1:
        columns["worst regret"] = list(map(_worst, standings))
    if any(each.against for each in standings):
        columns["rating"] = [f"{round(each.rating)}" for each in standings]
    say_table(list(columns), zip(*columns.values(), strict=True), text_columns=2)
    if results.is_estimated:
        say(
            "This fight is too large to solve. So regret is estimated, from whole games: it is how many points of "
            "score less than the judge an agent gets against the judge. The margin holds about 9 times in 10."
        )
    if is_exact:
        say("Regret is the points of score given up against optimal play; exploitability, against the best response.")
        say("\nRegret by kind of choice, from sample plays.")
        split = [(each.name, each.parts.values()) for each in standings if each.parts]
        say_table(["agent", *TITLES], ([name, *(f"{part:.2f}" for part in parts)] for name, parts in split))


def _numbered(standings: list[Standing]) -> list[str]:
    return [f"{number:>2} {each.name}" for number, each in enumerate(standings, start=1)]


def _show_cross_table(standings: list[Standing]) -> None:
    say("\nScore of each row against each column, in points; 50 is a tie.")
    sampled = [figure.margin for each in standings for figure in each.against.values() if figure.margin is not None]

    def cell(figure: Figure | None) -> str:
        if figure is None:
            return ""
        return f"{figure.value:.1f}" if figure.margin is None else f"~{figure.value:.1f}"

    cells = (
        [name, *(cell(each.against.get(other.name)) for other in standings)]
        for name, each in zip(_numbered(standings), standings, strict=True)
    )
    say_table(["", *map(str, range(1, len(standings) + 1))], cells)
    if sampled:
        say(f"~ and ± mark sampled figures, each ~ within ±{max(sampled):.1f} at 95%. Any others are exact.")
    else:
        say("Every figure is exact.")


def write(results: Results, folder: Path) -> None:
    """Write all of `FILES` in a folder."""
    board: list[list[object]] = [["agent", "method", "regret", "regret_margin", "exploitability", "rating", *PARTS]]
    table: list[list[object]] = [["agent", "opponent", "score", "margin"]]
    for each in results.standings:
        regret = (each.regret.value, each.regret.margin) if each.regret else (None, None)
        parts = (each.parts or dict.fromkeys(PARTS)).values()
        board.append([each.name, each.method, *regret, each.exploitability, each.rating, *parts])
        table += [[each.name, other, figure.value, figure.margin] for other, figure in each.against.items()]
    contents: tuple[str | bytes, ...] = (
        json.dumps(results.to_dict(), indent=2) + "\n",
        csv_text(board),
        csv_text(table),
        _plot(results),
    )
    write_files({folder / name: content for name, content in zip(FILES, contents, strict=True)})


def _plot(results: Results) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure as Canvas

    standings = results.standings
    series: dict[str, list[Figure | None]] = {"rating (Elo, best at 0)": [Figure(each.rating) for each in standings]}
    if graded := any(each.regret for each in standings):
        series = {"regret": [each.regret for each in standings], "exploitability": list(map(_exploited, standings))}
    with matplotlib.rc_context({"text.parse_math": False}):
        canvas = Canvas(figsize=(7, 1.2 + 0.42 * len(standings)), layout="constrained")
        axes = canvas.subplots()
        height = 0.8 / len(series)
        for k, ((label, figures), colour) in enumerate(zip(series.items(), ("#004488", "#ddaa33"), strict=False)):
            places = [row + (k - (len(series) - 1) / 2) * height for row in range(len(standings))]
            bars = axes.barh(places, [each.value if each else 0 for each in figures], height, color=colour, label=label)
            axes.bar_label(bars, [_shown(each, 2 if graded else 0) for each in figures], padding=2, fontsize=8)
        axes.set_yticks(range(len(standings)), [clean(each.name)[-40:] for each in standings])
        axes.set_title(f"{clean(results.title)}: {count(results.fights, 'fight')}")
        axes.set(xlabel="points of score given up (lower is better)" if graded else "")
        axes.invert_yaxis()
        axes.margins(x=0.16)
        axes.legend(loc="upper right" if graded else "upper left")
        return png_bytes(canvas)
