"""The page's plots."""

import io
from collections.abc import Callable, Mapping

from matplotlib import style
from matplotlib.figure import Figure

from risus_lab.research.study import claims
from risus_lab.research.study.findings import PERMISSIONS, Findings
from risus_lab.research.study.heat import GAIN_KEY, amount_map, gain_map
from risus_lab.research.study.pairs import Outcomes
from risus_lab.research.study.parties import WAYS
from risus_lab.research.study.party_claims import side

_WAYS = {"never": "no all-out", "best": "both may, and play best", "always": "every exchange all-out"}
_BARS = (("white", ""), ("#0b3c6b", ""), ("#f5b968", "////"), ("#5b9bd0", ""), ("#e4e4e4", "...."))


def when_plot(found: Findings) -> Figure:
    """Plot what going all-out at the first attack gains, for each pair of lone clichés."""
    figure = Figure(figsize=(6.6, 6), layout="constrained")
    axes = figure.subplots()
    gain_map(axes, {at: pair.gain for at, pair in found.pairs.items()}, 11)
    figure.suptitle(str(found.thumb), weight="bold", wrap=True)
    axes.set_title("Points of score gained by going all-out at your first attack", size=11)
    figure.legend(handles=GAIN_KEY, loc="outside lower center", ncols=3, frameon=False)
    return figure


def side_by_side(tables: Mapping[str, Outcomes], unit: str) -> Figure:
    """Plot the chance to win, the length and the winner's loss, with a column for each table of pairs, by its title."""
    figure = Figure(figsize=(11 * len(tables) / 3, 10.5), layout="constrained")
    measures = (
        ("win", "Your win chance, %", 100, 0),
        ("exchanges", "Exchanges", 1, 1),
        ("winner_loses", f"{unit.capitalize()} the winner loses", 1, 1),
    )
    for row, (measure, title, scale, places) in zip(figure.subplots(3, len(tables)), measures, strict=True):
        grids = [{at: scale * getattr(end, measure) for at, end in table.items()} for table in tables.values()]
        most = max(max(grid.values()) for grid in grids) or 1
        for axes, grid, name in zip(row, grids, tables, strict=True):
            amount_map(axes, grid, most, places, 8)
            axes.set_title(f"{title}\n{name}", size=11)
    return figure


def pairs_plot(found: Findings) -> Figure:
    """Plot the pairs with and without all-out."""
    tables = {title: {at: getattr(pair, way) for at, pair in found.pairs.items()} for way, title in _WAYS.items()}
    return side_by_side(tables, found.rules.unit)


def drawn(draw: Callable[[], Figure], kind: str) -> bytes:
    """Return a figure as a "png" or a "pdf". It has no date in it, so that the same findings give the same bytes."""
    out = io.BytesIO()
    with style.context(["default", {"text.parse_math": False, "pdf.fonttype": 42}]):
        draw().savefig(out, format=kind, dpi=110, metadata={"CreationDate": None} if kind == "pdf" else None)
    return out.getvalue()


def players_plot(found: Findings) -> Figure:
    """Plot a starting character's chances, by who may go all-out."""
    rows = {}
    for waves, wins in found.players.items():
        foes = f"{claims.foes(waves)}\nin a row" if len(waves) > 1 else claims.foes(waves)
        rows[foes] = wins
    return _bars(rows, list(PERMISSIONS), "foe", "a starting character's win chance, %")


def parties_plot(found: Findings) -> Figure:
    """Plot a party's chances, by who may go all-out."""
    rows = {
        f"{', '.join(f'({dice})' for dice in fight.party)}\nagainst\n{side(fight.foes)}": {
            way: odds.win for way, odds in fight.odds.items()
        }
        for fight in found.parties
    }
    return _bars(
        rows, list(WAYS), "fight" if rows else "none was studied under these rules", "the party's win chance, %"
    )


def _bars(rows: dict[str, dict[str, float]], ways: list[str], across: str, up: str) -> Figure:
    """A cluster for each fight, with a bar for each answer to who may go all-out."""
    figure = Figure(figsize=(11, 4.4), layout="constrained")
    axes = figure.subplots()
    for i, (who, (colour, hatch)) in enumerate(zip(ways, _BARS, strict=True)):
        places = [at + (i - 2) * 0.17 for at in range(len(rows))]
        heights = [100 * wins[who] for wins in rows.values()]
        bars = axes.bar(places, heights, 0.17, color=colour, hatch=hatch, edgecolor="black", linewidth=0.6, label=who)
        axes.bar_label(bars, fmt="%.0f", size=6.5, padding=1)
    axes.set_xticks(range(len(rows)), list(rows))
    axes.set(ylim=(0, 106), xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(title="Who may go all-out", loc="outside upper center", ncols=len(_BARS), frameon=False)
    return figure


def variants_plot(found: Findings) -> Figure:
    """Plot what going all-out gains under each variant of the rules."""
    figure = Figure(figsize=(11, 6.4), layout="constrained")
    for axes, change in zip(figure.subplots(2, 4).flat, found.changes, strict=True):
        gain_map(axes, change.gains, 9)
        axes.set_title(change.variant.title, size=10)
    figure.suptitle("Points of score gained by going all-out at your first attack")
    figure.legend(handles=GAIN_KEY, loc="outside lower center", ncols=3, frameon=False)
    return figure
