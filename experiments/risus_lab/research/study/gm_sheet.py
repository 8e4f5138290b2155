"""The GM's sheet: one page, which fits both A4 and US Letter."""

import textwrap

from matplotlib.figure import Figure

from risus_gym.base.phrases import percent
from risus_lab.research.study import claims, party_claims
from risus_lab.research.study.findings import PERMISSIONS, Findings
from risus_lab.research.study.heat import amount_map, gain_map

_WIDTH, _HEIGHT, _MARGIN = 8.27, 11.0, 0.55  # inches
_LETTER = 0.535  # the mean width of a letter, as a share of the font's size


class _Pen:
    """Writes down the page."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self.down = _MARGIN

    def put(self, across: float, text: str, size: float, bold: bool = False, align: str = "left") -> None:
        place = across / _WIDTH, 1 - (self.down + size / 72) / _HEIGHT
        self._figure.text(*place, text, size=size, weight="bold" if bold else "normal", ha=align)

    def write(self, text: str, size: float = 8.5, bold: bool = False) -> None:
        letters = 72 * (_WIDTH - 2 * _MARGIN) / (size * _LETTER * (1.15 if bold else 1))
        for line in textwrap.wrap(text, int(letters), break_on_hyphens=False):
            self.put(_MARGIN, line, size, bold)
            self.down += 1.28 * size / 72
        self.down += 0.04

    def heading(self, text: str) -> None:
        self.down += 0.06
        self.write(text, 10.5, bold=True)


def gm_sheet(found: Findings) -> Figure:
    """Draw the study's advice on one page, to be printed."""
    figure = Figure(figsize=(_WIDTH, _HEIGHT))
    pen = _Pen(figure)
    pen.write("Risus: when should you go all-out?", 10.5)
    pen.write(f"{found.thumb}.", 17 if found.thumb.clauses < 2 else 12, bold=True)
    pen.write(f"{claims.price(found)} {claims.exceptions(found)}")
    _maps(figure, pen, found)
    pen.heading("Rolling it")
    pen.write("1. Cancel equal faces, one for one. Each match hits the side that rolled more dice (nobody, if level).")
    pen.write(f"2. Pair off the rest from the {found.rules.pairing}. In each pair, the lower die takes a hit.")
    pen.write("3. Each spare die hits the smaller side, if that side took a hit in step 2. No hits at all? Roll again.")
    pen.heading("What it does to a fight")
    pen.write(" ".join(claims.pace(found)))
    pen.heading("A starting character's chance to win, by who may go all-out")
    _players(pen, found)
    if found.parties:
        pen.heading(party_claims.thumb(found.parties).rstrip("."))
        pen.write(party_claims.effect(found.parties))
    pen.heading("If the fight is different")
    for line in claims.under_variants(found):
        pen.write(line)
    pen.down += 0.04
    pen.write(
        "Exact figures from risus study. You attack first. Score is the chance to win, plus half the chance that both "
        f"fall. Between fights in a row, {claims.recovery(found)}. {claims.setting(found)}",
        7,
    )
    return figure


def _maps(figure: Figure, pen: _Pen, found: Findings) -> None:
    width, height = 3.1, 2.3
    lefts = _MARGIN + 0.38, _WIDTH - _MARGIN - width
    pen.down += 0.05
    for left, title in zip(lefts, ("Points gained by going all-out now", "Your chance to win, %"), strict=True):
        pen.put(left, title, 10.5, bold=True)
    pen.down += 0.19
    for left, key in zip(
        lefts, ("Dark: go all-out. Light: hold back. Blank: either.", "Both play best. To the nearest 1%."), strict=True
    ):
        pen.put(left, key, 8)
    pen.down += 0.18 + height
    gains, wins = (
        figure.add_axes((left / _WIDTH, 1 - pen.down / _HEIGHT, width / _WIDTH, height / _HEIGHT)) for left in lefts
    )
    gain_map(gains, {at: pair.gain for at, pair in found.pairs.items()}, 8)
    amount_map(wins, {at: 100 * pair.best.win for at, pair in found.pairs.items()}, 100, 0, 8)
    pen.down += 0.33


def _players(pen: _Pen, found: Findings) -> None:
    rows = []
    for waves, wins in found.players.items():
        foes = f"{claims.foes(waves)} in a row" if len(waves) > 1 else claims.foes(waves)
        rows.append([foes, *(percent(round(win, 13)) for win in wins.values())])
    for i, (foe, *cells) in enumerate([["foe", *PERMISSIONS], *rows]):
        pen.put(_MARGIN, foe, 8.5, bold=i == 0)
        for column, cell in enumerate(cells):
            pen.put(2.8 + 1.22 * column, cell, 8.5, bold=i == 0, align="right")
        pen.down += 0.15
    pen.down += 0.04
