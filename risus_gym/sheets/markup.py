"""Pasted text as plain lines, without Markdown, BBCode or wiki markup.

A mark goes only if it has its partner, so names such as "[bold]Bob" and "M*A*S*H" stay as they are.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from risus_gym.base.text import clean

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
_NESTING = 2
_HEADING = re.compile(r"#{1,6} (.+)|={1,6} ?([^=]+)={1,6}")
_QUOTED = re.compile(r"(?:>+ )+")
_BULLET = re.compile(
    r"[•◦▪▫■●○‣⁃∙·►▶▸➤➢→✦★☆◆◇♦❖✓\uf0a7\uf0b7]|\*{1,4}|[†‡¹²³]+|\[\*\]"
    r"|[-–—](?=[^\W\d])|(?:[-–—+~o]{1,2}|[a-l][.)]|[A-L]\)|[ivx]{2,4}[.)]|#\d\d?[.:]?|\d\d? -)(?= )"
    r"|\d\d?[.)](?!\d)"
)
_NUMBERED = re.compile(r"\(\d\d?\)(?= [^\W\d])")
_NO_CONTENT = re.compile(r"[-–—=_*~#>|:` ]*|\| ?clich[eé]s? ?\| ?\w+ ?\|", re.I)


class Line(NamedTuple):
    """A line, or a labelled part of one. `gap` says that a blank line or a heading sets it apart."""

    number: int
    text: str
    bullet: str = ""
    gap: bool = False
    kind: str = ""
    label: str = ""


def plain_lines(text: str) -> Iterator[Line]:
    """The lines that have any content, numbered as in `text`."""
    text = "\n".join(map(clean, text.replace("\xad\r", "\xad").replace("\xad\n", "").splitlines()))
    text = _strip_inline(text)
    numbered = "\n(1) " in f"\n{text}" and "\n(2) " in text.partition("(1) ")[2]
    gap = False
    for number, line in enumerate(text.split("\n"), 1):
        if not line or _NO_CONTENT.fullmatch(line):
            gap = True
        else:
            yield _plain_line(number, " ".join(line.split()), gap, numbered)
            gap = False


def _strip_inline(text: str) -> str:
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
