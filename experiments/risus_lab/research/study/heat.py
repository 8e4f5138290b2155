"""Heat maps in which colour is never the only cue: each square has its figure, and dark means all-out."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Patch

from risus_lab.research.study.claims import NOTICEABLE, points

Grid = Mapping[tuple[int, int], float]

_GO = LinearSegmentedColormap.from_list("go", ["#3d77ad", "#08264a"])
_HOLD = LinearSegmentedColormap.from_list("hold", ["#fff1dc", "#f5b968"])
_AMOUNT = LinearSegmentedColormap.from_list("amount", ["#ffffff", "#8ab8dc", "#08264a"])
_FULL_GAIN = 0.35

GAIN_KEY = (
    Patch(facecolor=_GO(0.5), edgecolor="grey", label="dark, +: go all-out"),
    Patch(facecolor=_HOLD(0.5), edgecolor="grey", label="light, −: hold back"),
    Patch(facecolor="white", edgecolor="grey", label="blank: it hardly matters"),
)


def gain_map(axes: Axes, gains: Grid, size: float) -> None:
    """Draw what going all-out gains in each pair, with text of this `size`."""

    def colour(gain: float) -> Any:
        return (_GO if gain > 0 else _HOLD)(abs(gain) / _FULL_GAIN) if abs(gain) >= NOTICEABLE else (1, 1, 1, 1)

    def label(gain: float) -> str:
        return points(gain, int(abs(gain) < 0.0095), sign=True) if abs(gain) >= NOTICEABLE else ""

    _draw(axes, {at: (colour(gain), label(gain)) for at, gain in gains.items()}, size)


def choice_map(axes: Axes, shares: Grid, gains: Grid, size: float) -> None:
    """Draw how often an agent goes all-out in each pair, and what that loses where it is wrong."""
    squares = {}
    for pair, share in shares.items():
        colour = share * np.array(_GO(0.5)) + (1 - share) * np.array(_HOLD(0.5))
        lost = max(gains[pair], 0) - share * gains[pair]
        squares[pair] = (colour, points(-lost, int(lost < 0.0095), sign=True) if lost >= NOTICEABLE else "")
    _draw(axes, squares, size)


def amount_map(axes: Axes, amounts: Grid, most: float, places: int, size: float) -> None:
    """Draw an amount for each pair, to so many decimal `places`. `most` gets the darkest shade."""
    _draw(axes, {at: (_AMOUNT(value / most), f"{value:.{places}f}") for at, value in amounts.items()}, size)


def _draw(axes: Axes, squares: Mapping[tuple[int, int], tuple[Any, str]], size: float) -> None:
    top = max(squares)[0]
    colours = np.ones((top, top, 4))
    for (mine, theirs), (colour, label) in squares.items():
        colours[mine - 1, theirs - 1] = colour
        ink = "white" if np.dot(colour[:3], (0.3, 0.59, 0.11)) < 0.5 else "black"
        axes.text(theirs, mine, label, ha="center", va="center_baseline", color=ink, size=size, in_layout=False)
    edges = np.arange(top + 1) + 0.5
    axes.pcolormesh(edges, edges, colours, edgecolors="#d0d0d0", linewidth=0.4)
    axes.set(xticks=range(1, top + 1), yticks=range(1, top + 1), ylim=(top + 0.5, 0.5))
    axes.tick_params(length=0, labelsize=size)
    axes.set_xlabel("foe's dice", size=size)
    axes.set_ylabel("your dice", size=size)
    axes.spines[:].set_visible(False)
