"""Turning docstrings, and the descriptions of flags and keys, into the Markdown of a page of docs/reference."""

import json
import re
from collections.abc import Iterable
from inspect import cleandoc

_SECTION = re.compile(r"(\S.*):\n((?:    .*\n?)+)")  # a heading such as "Args:", and the indented entries under it
_ENTRY = re.compile(r"^    (\S.*?): (.*(?:\n        .*)*)", re.M)  # "name: meaning", and any lines that continue it
_PAGE = re.compile(r"docs/([\w/-]+\.md)(#[\w-]+)?")
_HEADINGS = {"Args": "argument", "Raises": "raises"}
_CODE = re.compile(r"[a-z]|\w+Error")  # how a name in code starts. A phrase such as "Head count" has a capital


def page_of(title: str, source: str, parts: Iterable[str]) -> str:
    """Return a whole page, in which each mention of another page is a link."""
    text = "\n\n".join([f"# {title}", f"`make reference` writes this page from {source}.", *filter(None, parts)])
    return _PAGE.sub(r"[\1\2](../\1\2)", text) + "\n"


def table(heading: str, rows: Iterable[tuple[str, str]]) -> str:
    """Return a table of names and their meanings, or nothing if there are no rows."""
    lines = [f"| {_cell(name)} | {_cell(meaning)} |" for name, meaning in rows]
    return "\n".join([f"| {heading} | meaning |", "|---|---|", *lines]) if lines else ""


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def prose(docstring: str | None) -> str:
    """Return a docstring with each of its sections as a table."""
    return "\n\n".join(map(_block, cleandoc(docstring or "").split("\n\n")))


def _block(block: str) -> str:
    section = _SECTION.fullmatch(block)
    if not section:
        return block
    heading, entries = section.groups()
    if heading == "Returns":  # which has a sentence under it, and no names
        return f"Returns: {_cell(entries)}"
    rows = [(_in_backticks(name) if _CODE.match(name) else name, meaning) for name, meaning in _ENTRY.findall(entries)]
    return table(_HEADINGS.get(heading, heading), rows)


def _in_backticks(names: str) -> str:
    return ", ".join(f"`{name}`" for name in names.split(", "))


def with_limits(meaning: str, least: float | None, most: float | None, default: object) -> str:
    """Return the meaning of a flag or a key, followed by its range and its default if it has them."""
    sentences = [meaning]
    if least is not None and most is not None:
        sentences.append(f"From {least:,} to {most:,}.")
    if default is not False and default not in (None, [], {}):  # 0 is worth showing, though it equals False
        sentences.append(f"Default: `{default if isinstance(default, str) else json.dumps(default)}`.")
    return " ".join(sentences)
