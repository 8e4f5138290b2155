"""Laying out a tactics card: as text, and as a web page that prints on an index card."""

from html import escape
from itertools import groupby
from pathlib import Path
from textwrap import fill

from risus_lab.gm.tactics import WrittenCard

_STYLE = Path(__file__).with_name("web") / "static" / "index-card.css"
_WIDTH = 80


def card_text(card: WrittenCard) -> str:
    """Return the card as plain text, for a terminal."""
    moves = []
    for section in card.sections:
        heading = f"{section.who}. {section.when}:" if section.who else f"{section.when}:"
        if len(section.lines) == 1:
            moves.append(f"{heading} {section.lines[0]}")
        else:
            moves += [heading, *(f"  {number}. {line}" for number, line in enumerate(section.lines, start=1))]
    blocks = [[card.title, *card.foes, *card.npcs], moves, [" ".join([*card.notes, card.figures])]]
    return "\n\n".join("\n".join(map(_wrapped, block)) for block in blocks)


def _wrapped(line: str) -> str:
    indent = "     " if line.startswith(" ") else ""
    return fill(line, _WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def card_html(card: WrittenCard) -> str:
    """Return the card as a web page. The page's `tactics.js` builds the same elements."""
    parts = []
    for who, sections in groupby(card.sections, key=lambda section: section.who):
        if who:
            parts.append(f"<h4>{escape(who)}</h4>")
        for _, when, lines in sections:
            items = "".join(f"<li>{escape(line)}</li>" for line in lines)
            parts.append(f"<section><h5>{escape(when)}</h5> <ol>{items}</ol></section>")
    moves = "\n".join(parts)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>{escape(card.title)}</title>
<style>
{_STYLE.read_text(encoding="utf-8")}</style>
<article id="tactics">
<h3>{escape(card.title)}</h3>
<p>{escape(" · ".join(card.npcs))}</p>
<div>{moves}</div>
<footer>{escape(" ".join([*card.notes, card.figures]))}</footer>
</article>
</html>"""
