"""Pasted text as plain lines, without Markdown, BBCode or wiki markup.

A mark goes only if it has its partner, so names such as "[bold]Bob" and "M*A*S*H" stay as they are.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from risus_gym.base.text import clean
from risus_gym.sheets.words import CAPITALS

_TAGS = "b|i|u|s|color|colour|size|font|url|center|quote|code|list|li|ul|ol|spoiler|indent|h[1-6]"
_BBCODE = re.compile(rf"\[/?({_TAGS})(?:=[^\[\]\n]{{0,200}})?\]", re.I)
_BBCODE_END = re.compile(rf"\[/({_TAGS})\]", re.I)
_LINK = re.compile(r"\[\[(?:[^\[\]|\n]++\|)?(?!\d)([^\[\]|\n]++)\]\]|\[([^\[\]\n]++)\]\(https?:[^\s()]++\)")
_ESCAPE = re.compile(r"\\([\[\]()*.-])")
_EMPHASIS = {
    "*": re.compile(r"(?<![^\W_])(?<![*)\]])(?<![)\]][.,;])(\*{1,3})(?![\s,;])([^*]++)(?<!\s)\1(?![^\W_])"),
    "_": re.compile(r"(?<!\w)(_{1,3})(?!\s)([^_]++)(?<!\s)\1(?![^\W_])"),
    "''": re.compile(r"(?<![\w'])('{2,5})((?:[^'\n]|'(?!'))++)\1"),
    "`": re.compile(r"(?<![\w`])(`)([^`\n]++)\1"),
}
_STRUCK_OUT = re.compile(r"~~[^~\n]++~~|\[s\].{0,200}?\[/s\]", re.I)
_BOLD_LEAD = re.compile(
    rf"(?:[-*•] |\d\d?[.)] )?(?:\*\*|__|\[b\])(?P<words>[^*_:()\[\]]++)(?:\*\*|__|\[/b\]) [{CAPITALS}][^:]*?[(\[]\d"
)
_QUOTED_CLICHE = re.compile(r"(?<![^\s,;])[“‘\"'](?!')([^“”‘\"\n]{1,200}?\d[)\]][,;.]?)[”’\"']")
_FIELD = re.compile(r"(?<=\w)::(?= )")  # as Obsidian writes a label
_NESTING = 2
_HEADING = re.compile(r"#{1,6} (.+)|={1,6} ?([^=]+)={1,6}")
_QUOTED = re.compile(r"(?:>+ )+")
_BULLET = re.compile(
    r"[•◦▪▫■●○‣⁃∙·►▶▸➤➢→✦★☆◆◇♦❖✓\uf0a7\uf0b7]|\*{1,4}|[†‡¹²³]+|\[\*\]"
    r"|[-–—](?=[^\W\d])|(?:[-–—+~o]{1,2}|[a-l][.)]|[A-L]\)|[ivx]{2,4}[.)]|#\d\d?[.:]?|\d\d? -)(?= )"
    r"|\d\d?[.)](?!\d)"
)
_NUMBERED = re.compile(r"\(\d\d?\)(?= [^\W\d])")
NO_CONTENT = re.compile(r"[-–—=_*~#>|:` ]*")


class Line(NamedTuple):
    """A line, or a labelled part of one. `gap` says that a blank line or a heading sets it apart."""

    number: int
    text: str
    bullet: str = ""
    gap: bool = False
    kind: str = ""
    label: str = ""
    bold: str = ""  # the words in bold that it opens with, before a cliché. They may be a name


def plain_lines(written: Sequence[tuple[int, str]]) -> Iterator[Line]:
    """Of some lines, each given after its number, those that have any content."""
    marked_up = [clean(line) for _, line in written]
    text = without_markup("\n".join(marked_up))
    numbered = "\n(1) " in f"\n{text}" and "\n(2) " in text.partition("(1) ")[2]
    gap = False
    for (number, _), marked, line in zip(written, marked_up, text.split("\n"), strict=False):
        if not line or NO_CONTENT.fullmatch(line):
            gap = True
        else:
            lead = _BOLD_LEAD.match(marked)
            yield _plain_line(number, " ".join(line.split()), gap, numbered)._replace(
                bold=lead["words"] if lead else ""
            )
            gap = False


def without_markup(text: str) -> str:
    """Return a text without its marks and what they strike out, in as many lines."""
    text = _FIELD.sub(":", _QUOTED_CLICHE.sub(r"\1", _STRUCK_OUT.sub("", text)))
    closed = {tag.lower() for tag in _BBCODE_END.findall(text)}
    text = _BBCODE.sub(lambda tag: "" if tag[1].lower() in closed else tag[0], text)
    text = _LINK.sub(lambda link: link[1] or link[2], _ESCAPE.sub(r"\1", text))
    text = text.replace("\n[*]", "\n• ")
    for mark, pattern in [*_EMPHASIS.items()] * _NESTING:
        if mark in text:
            text = pattern.sub(r"\2", text)
    return text


def _plain_line(number: int, text: str, gap: bool, numbered: bool) -> Line:
    if quoted := _QUOTED.match(text):
        text = text[quoted.end() :]
    if heading := _HEADING.fullmatch(text):
        return Line(number, (heading[1] or heading[2]).rstrip("# "), gap=True)
    if text.startswith("|") and text.endswith("|"):
        text = text.strip("| ")
    if bullet := _BULLET.match(text) or (numbered and _NUMBERED.match(text)):
        return Line(number, text[bullet.end() :].lstrip(), bullet[0], gap)
    return Line(number, text, "", gap)
