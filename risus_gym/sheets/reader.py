"""Reading characters as people paste them.

The text goes through these stages, and none calls back to an earlier one:

1. To lines. `tables` and `foundry` rewrite their layouts as the lines of ordinary sheets. `markup` makes the lines
   plain, and `labels` cuts them into parts at "Name:", "Hook:" and the like, which `words.toml` has in each language.
2. To characters. `roster` finds where each one starts, and `sections` sorts its parts into name, clichés and notes.
3. To clichés. `character` reads those, with `cliche_list`, `counts` and `gear`. `notes` warns of the rest.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_FILE_BYTES
from risus_gym.base.phrases import count
from risus_gym.base.text import shorten
from risus_gym.sheets.character import read_character
from risus_gym.sheets.foundry import actors_as_lines, is_json
from risus_gym.sheets.labels import cut_at_tallies, labelled
from risus_gym.sheets.markup import Line, plain_lines
from risus_gym.sheets.ratings import RATING, bracket_bare_ratings, is_rated, refuse_ratings_first
from risus_gym.sheets.roster import split, unrated_characters
from risus_gym.sheets.sheet import Sheet
from risus_gym.sheets.tables import untabled

_DICE_TOTAL = re.compile(r" \([1-9]\d dice\)$", re.I)
_LOOSE_END = re.compile(rf"{RATING.pattern}|[x×]\d+(?:$|[:.,])", re.I)
_IN_NO_NAME = re.compile(
    r":(?!\d)|(?<!\w)[(\[][12]?\d(?:d\d+)?[)\]](?![^()]*\))"
)  # but "10:30" and "Agent (99)" are names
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
    left_out: tuple[str, ...]  # a warning for each character with no rating. The first sheet has these too


def read_sheet(text: str) -> Sheet:
    """The one character in `text`. Raises `RisusError`, naming the cause and the line, if that isn't clear."""
    return _unless_misread(read_fighters_sheet(text))


def read_fighters_sheet(text: str) -> Sheet:
    """The same for a scenario's fighter, which is known to be one character. So a colon in a name is only warned of."""
    parts, left_out = _rated_parts(text)
    characters, doubtful = split(parts, at_doubts=False)
    sheet = read_character(characters[0])
    if characters[1:]:
        second = read_character(characters[1])
        names = " and ".join(shorten(each.name or each.cliches[0].name) for each in (sheet, second))
        raise SeveralCharactersError(
            f"Line {characters[1][0].number}: the text holds more than one character ({names})."
        )
    has_remarks = any(not part.kind and not part.text.rstrip(".,;").endswith((")", "]")) for part in characters[0])
    if doubtful and has_remarks:  # as a bestiary has
        left_out.insert(0, _doubt(doubtful[0], apart=False))
    return replace(sheet, warnings=(*left_out, *sheet.warnings))


def read_roster(text: str, bestiary: bool | None = None) -> Roster:
    """Every character in `text`.

    Rated lines with no name above them may be one character's clichés, or a bestiary with one creature a line.
    `bestiary` says which. Without it they are one character, unless the text has head counts, and `doubt` says so.
    """
    parts, left_out = _rated_parts(text)
    characters, doubtful = split(parts, at_doubts=bestiary)
    if len(characters) > _MAX_CHARACTERS:
        raise RisusError(f"The text holds {count(len(characters), 'character')}: the limit is {_MAX_CHARACTERS}.")
    sheets = [_unless_misread(read_character(each)) for each in characters]
    sheets[0] = replace(sheets[0], warnings=(*left_out, *sheets[0].warnings))
    lines = _lines(text)
    starts = [each[0].number - 1 for each in characters]
    texts = ["\n".join(lines[a:b]).strip() for a, b in zip(starts, [*starts[1:], len(lines)], strict=True)]
    unsettled = doubtful and bestiary is None
    doubt = _doubt(doubtful[0], apart=doubtful[0].number - 1 in starts) if unsettled else None
    return Roster(tuple(sheets), tuple(texts), doubt, tuple(left_out))


def _unless_misread(sheet: Sheet) -> Sheet:
    """A name with a colon or a rating in it has swallowed part of another character, or of another cliché."""
    for name in (sheet.name or "", *(cliche.name for cliche in sheet.cliches)):
        if _IN_NO_NAME.search(name):
            raise RisusError(
                f'"{shorten(name)}" cannot be one name, since it holds a colon or a rating. '
                'Give each character a line of its own, as in "Bob: Viking (4), Poet (3)".'
            )
    return sheet


def _lines(text: str) -> list[str]:
    return re.sub("\xad\r?\n", "", text).splitlines()  # a soft hyphen joins two lines


def _rated_parts(text: str) -> tuple[list[Line], list[str]]:
    """The parts of a text without any character that has no rating, and a warning for each of those."""
    parts = _parts(text)
    unrated = unrated_characters(parts)
    left_out = {part for lines in unrated for part in lines}
    warnings = [f'Line {each[0].number}: "{shorten(each[0].text)}" has no rating and was left out.' for each in unrated]
    return [part for part in parts if part not in left_out], warnings


def _doubt(line: Line, apart: bool) -> str:
    readings = ("one more cliché of the character above", "a character of its own")
    return f'Line {line.number}: "{shorten(line.text)}" was read as {readings[apart]}, not as {readings[not apart]}.'


def _parts(text: str) -> list[Line]:
    if len(text) > MAX_FILE_BYTES:
        raise RisusError(f"The sheet is too large: the limit is {MAX_FILE_BYTES / 1e6:g} MB.")
    if text.startswith(("{\\rtf", "%PDF-")):
        raise RisusError("This is an RTF or PDF file, not plain text. Copy the sheet out of it, or save it as text.")
    _check_length(sum(map(bool, text.splitlines())))
    written = list(enumerate(actors_as_lines(text), 1)) if is_json(text) else untabled(_lines(text))
    parts = list(islice(labelled(plain_lines(written)), _MAX_PARTS + 1))
    _check_length(len(parts))
    parts = [part for part in parts if part.kind or part.text]
    if not parts:
        raise RisusError('The sheet is empty. Give at least one cliché, such as "Viking (4)".')
    parts = _without_buttons(parts)
    parts[:1] = _opening(parts)
    refuse_ratings_first(parts)
    return bracket_bare_ratings(_rejoin_ratings(parts))


def _without_buttons(parts: list[Line]) -> list[Line]:
    """A word that stands under every rating, such as "Reset", was copied from a tool's buttons and is no name."""
    ratings = sum(is_rated(part.text) for part in parts)
    after_last = takewhile(lambda part: not is_rated(part.text), reversed(parts))
    times = Counter(part.text for part in parts if not part.kind)
    buttons = {part.text for part in after_last if " " not in part.text and times[part.text] == ratings > 1}
    return [part for part in parts if part.text not in buttons]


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
