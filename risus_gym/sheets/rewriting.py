"""Changing the numbers of a sheet in its own text, so that its description, hook and gear stay as they were written."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from risus_gym.base.errors import RisusError
from risus_gym.sheets.reader import read_sheet
from risus_gym.sheets.sheet import Sheet


def rewritten(text: str, ratings: list[int], count: int) -> str:
    """The text of one sheet, with these ratings for its clichés and this head count, and no wounds.

    A number that cannot be found in the text, such as one written in words, makes it a plain sheet instead.
    """
    sheet = replace(read_sheet(text), dice_left=())
    for place, dice in enumerate(ratings):
        cliches = list(sheet.cliches)
        old = cliches[place].dice
        cliches[place] = replace(cliches[place], dice=dice)
        sheet = replace(sheet, cliches=tuple(cliches))
        text = _first_reading_as(sheet, [text, *_with_one_changed(text, old, dice)])
    attempts = [text, *_with_one_changed(text, sheet.count, count), f"{text}\nCount: {count}"]
    return _first_reading_as(replace(sheet, count=count), attempts)


def _with_one_changed(text: str, old: int, new: int) -> Iterator[str]:
    """The text with a number changed, once for each place where that number stands."""
    for found in re.finditer(rf"(?<!\d){old}(?!\d)", text):
        yield f"{text[: found.start()]}{new}{text[found.end() :]}"


def _first_reading_as(sheet: Sheet, attempts: list[str]) -> str:
    for attempt in attempts:
        with suppress(RisusError):
            if read_sheet(attempt) == sheet:
                return attempt
    return str(sheet)
