"""Turning a pasted roster into the fighters of one side."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_PER_SIDE
from risus_gym.base.text import shorten
from risus_gym.sheets.reader import read_roster, read_sheet
from risus_gym.sheets.sheet import Sheet

GRUNT_SQUAD = 'Make a crowd into one grunt squad: a single fighter with more dice, such as "Bandit Horde (6)".'


@dataclass(frozen=True)
class Pasted:
    fighters: tuple[dict[str, Any], ...]  # as a scenario lists them, with one character in each `cliches`
    warnings: tuple[str, ...]  # only those that the fighters' own sheets do not repeat
    doubt: str | None  # how an ambiguous list was read; see `read_roster`


def pasted_fighters(text: str, bestiary: bool | None = None) -> Pasted:
    """One fighter for each character in `text`, and for each head of a head count."""
    roster = read_roster(text, bestiary)
    check_side_size(sum(sheet.count for sheet in roster.sheets))
    fighters: list[dict[str, Any]] = []
    warnings: list[str] = []
    for sheet, written in zip(roster.sheets, roster.texts, strict=True):
        one = replace(sheet, count=1)
        if not _reads_as(written, one):
            written = str(one)
            warnings += [f"{shorten(sheet.name or sheet.cliches[0].name)}: {warning}" for warning in sheet.warnings]
        fighters += [{"cliches": written} for _ in range(sheet.count)]
    return Pasted(tuple(fighters), tuple(warnings), roster.doubt)


def check_side_size(size: int) -> None:
    if size > MAX_PER_SIDE:
        raise RisusError(f"{size} fighters are too many: at most {MAX_PER_SIDE} stand on a side at once. {GRUNT_SQUAD}")


def _reads_as(text: str, sheet: Sheet) -> bool:
    """Whether a character's own lines can stand for it. They can't if they hold a head count, or someone else too."""
    with suppress(RisusError):
        return read_sheet(text) == sheet
    return False
