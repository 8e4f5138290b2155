"""Reading characters as people paste them.

The text goes through these steps, each in a module of its own:

1. `markup` makes plain lines of it, and `labels` cuts those into parts at "Name:", "Hook:" and the like.
2. `roster` finds where each character starts.
3. `sections` sorts a character's parts into its name, its clichés and its notes.
4. `character` reads these, with `cliche_list`, `counts` and `gear`. What is left over goes to `notes`, for a warning.
"""

import re
from dataclasses import dataclass, replace
from itertools import islice

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_FILE_BYTES
from risus_gym.base.phrases import count
from risus_gym.base.text import shorten
from risus_gym.sheets.character import read_character
from risus_gym.sheets.labels import cut_at_tallies, labelled
from risus_gym.sheets.markup import Line, plain_lines
from risus_gym.sheets.ratings import RATING, bracket_bare_ratings, is_rated, refuse_ratings_first
from risus_gym.sheets.roster import split
from risus_gym.sheets.sheet import Sheet

_DICE_TOTAL = re.compile(r" \([1-9]\d dice\)$", re.I)
_LOOSE_END = re.compile(rf"{RATING.pattern}|[x×]\d+(?:$|[:.,])", re.I)
_MAX_PARTS = 20_000
_MAX_CHARACTERS = 200


class SeveralCharactersError(RisusError):
    """A text holds a roster where one sheet was wanted."""


@dataclass(frozen=True)
class Roster:
    """Several characters from one text."""

    sheets: tuple[Sheet, ...]
    texts: tuple[str, ...]  # the lines that each sheet was read from
    doubt: str | None  # how the text was read, if `bestiary` was not given and would change that


def read_sheet(text: str) -> Sheet:
    """The one character in `text`. Raises `RisusError`, naming the cause and the line, if that isn't clear."""
    characters, doubtful = split(_parts(text), at_doubts=False)
    sheet = read_character(characters[0])
    if characters[1:]:
        second = read_character(characters[1])
        names = " and ".join(shorten(each.name or each.cliches[0].name) for each in (sheet, second))
        raise SeveralCharactersError(
            f"Line {characters[1][0].number}: the text holds more than one character ({names})."
        )
    has_remarks = any(not part.kind and not part.text.rstrip(".,;").endswith((")", "]")) for part in characters[0])
    if doubtful and has_remarks:  # as a bestiary has
        return replace(sheet, warnings=(_doubt(doubtful[0], apart=False), *sheet.warnings))
    return sheet


def read_roster(text: str, bestiary: bool | None = None) -> Roster:
    """Every character in `text`.

    Rated lines with no name above them may be one character's clichés, or a bestiary with one creature a line.
    `bestiary` says which. Without it they are one character, unless the text has head counts, and `doubt` says so.
    """
    characters, doubtful = split(_parts(text), at_doubts=bestiary)
    if len(characters) > _MAX_CHARACTERS:
        raise RisusError(f"The text holds {count(len(characters), 'character')}: the limit is {_MAX_CHARACTERS}.")
    lines = text.replace("\xad\r\n", "").replace("\xad\n", "").splitlines()
    starts = [parts[0].number - 1 for parts in characters]
    texts = ["\n".join(lines[a:b]).strip() for a, b in zip(starts, [*starts[1:], len(lines)], strict=True)]
    unsettled = doubtful and bestiary is None
    doubt = _doubt(doubtful[0], apart=doubtful[0].number - 1 in starts) if unsettled else None
    return Roster(tuple(map(read_character, characters)), tuple(texts), doubt)


def _doubt(line: Line, apart: bool) -> str:
    readings = ("one more cliché of the character above", "a character of its own")
    return f'Line {line.number}: "{shorten(line.text)}" was read as {readings[apart]}, not as {readings[not apart]}.'


def _parts(text: str) -> list[Line]:
    if len(text) > MAX_FILE_BYTES:
        raise RisusError(f"The sheet is too large: the limit is {MAX_FILE_BYTES / 1e6:g} MB.")
    if text.startswith(("{\\rtf", "%PDF-")):
        raise RisusError("This is an RTF or PDF file, not plain text. Copy the sheet out of it, or save it as text.")
    _check_length(sum(map(bool, text.splitlines())))
    parts = list(islice(labelled(plain_lines(text)), _MAX_PARTS + 1))
    _check_length(len(parts))
    parts = [part for part in parts if part.kind or part.text]
    if not parts:
        raise RisusError('The sheet is empty. Give at least one cliché, such as "Viking (4)".')
    parts[:1] = _opening(parts)
    refuse_ratings_first(parts)
    return bracket_bare_ratings(_rejoin_ratings(parts))


def _check_length(length: int) -> None:
    if length > _MAX_PARTS:
        raise RisusError(f"The sheet is too long: the limit is {_MAX_PARTS:,} lines and labels.")


def _opening(parts: list[Line]) -> list[Line]:
    """The first part, where "Hook: Pirate (4)" alone is a name and "Bob (10 dice)" above a list is too."""
    first = parts[0]
    others_rated = any(part.kind in ("", "cliches") and is_rated(part.text) for part in parts[1:])
    if not first.kind and others_rated:
        return [first._replace(text=_DICE_TOTAL.sub("", first.text))]
    alone = all(part.number == first.number for part in parts) and not others_rated
    could_be_name = first.label.endswith(":") and first.kind != "cliches" and first.label[:4].lower() != "desc"
    if not (alone and could_be_name and is_rated(first.text)):
        return [first]
    if first.kind != "name":
        return list(cut_at_tallies(Line(first.number, f"{first.label} {first.text}")))
    name, comma, rest = first.text.partition(", ")  # "Name: Bob, Viking (4)"
    listed = comma and ":" not in name and not is_rated(name)
    return list(cut_at_tallies(Line(first.number, f"{name}: {rest}" if listed else first.text)))


def _rejoin_ratings(parts: list[Line]) -> list[Line]:
    """Put a rating or a head count that has wrapped back beside what it rates."""
    joined: list[Line] = []
    for part in parts:
        above = joined[-1] if joined else Line(0, "")
        open_to_it = above.text and above.kind in ("", "cliches", "companion") and len(above.text) < 2000
        if open_to_it and not part.kind and not part.bullet and _LOOSE_END.match(part.text):
            joined[-1] = above._replace(text=f"{above.text} {part.text}")
        else:
            joined.append(part)
    return joined
