"""Reading characters as people paste them.

The text goes through these stages, and none calls back to an earlier one:

1. To lines. `tables` lays each row out as the lines of an ordinary sheet. `markup` makes the lines plain, and `labels`
   cuts them into parts at "Name:", "Hook:" and the like, which `words.toml` has in each language.
2. To characters. `roster` finds where each one starts, and `sections` sorts its parts into name, clichés and notes.
3. To clichés. `character` reads those, with `cliche_list`, `counts` and `gear`. `notes` keeps the rest, with warnings.

Scenarios that people typed, and those of versions 0.1 and 0.2, hold sheets as text, so a change here
must still read what it read before.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_FILE_BYTES
from risus_gym.base.text import shorten
from risus_gym.sheets.character import read_character
from risus_gym.sheets.foundry import is_json, read_actors
from risus_gym.sheets.joints import with_bold_names
from risus_gym.sheets.labels import cut_at_tallies, labelled
from risus_gym.sheets.markup import Line, plain_lines
from risus_gym.sheets.ratings import RATING, bracket_bare_ratings, cliche_ratings, is_rated, refuse_ratings_first
from risus_gym.sheets.roster import as_followers, split
from risus_gym.sheets.shapes import inline_name, other_label
from risus_gym.sheets.sheet import Sheet
from risus_gym.sheets.tables import Written, untabled
from risus_gym.sheets.unrated import unrated_characters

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
    doubt: str | None  # how the text was read, if `bestiary` was not given and would change that


def read_sheet(text: str) -> Sheet:
    """The one character in `text`. Raises `RisusError`, naming the cause and the line, if that isn't clear.

    It reads these parts:
        Name: The first line, `Name: Bob`, or `Bob:` or `Bob –` before the first cliché. It is optional.
        Rating: `(4)` or `(4 dice)`, double-pump `[3]`, funky dice `(3d10)` and `[2d8]`. On a sheet with no ratings in
            round brackets, also `Viking 4`, `Viking – 4` and `Viking: 4`.
        Wounds: `(3/4)` is a cliché of four dice with three left.
        List: One cliché a line, with or without bullets or numbers, or separated by commas, semicolons, slashes or
            "and". Lines may wrap in mid-cliché. A cliché's name may hold commas, digits, slashes, quotes and brackets.
        Head count: `Bandits (2) x4`, `Bandits x4 (2)`, `4x Bandits (2)`, or a line `Count: 4`.
        Lucky Shots: `Lucky Shots: 3`, `Lucky Shots (3)`, `Lucky Shots x3`, `3 Lucky Shots`, or boxes, as in `Lucky
            Shots [] [] []`. In `Lucky Shots 2/3`, two are left.
        Questing Dice: The same forms, with or without the quest, as in `Questing Dice (revenge): 5`.
        Bonus-dice gear: `Axe (+1 die to Viking)` or `Axe (Viking +1)`, among the clichés or under Tools, Gear or
            Weapons. Also `Viking (4) +1`.
        Lost tools: `Viking (4) (no tools)`, or a line `Without tools: Viking`.
        Sidekick: `Sidekick: Mule (3)`, under that label or another such as Shield-Mate or Companion. Under a name on a
            line of its own, so is `; Deckhands: Crew (3)` after the list.
        Prose: Description, Hook, Gear and the like are kept as `notes`, and so is a remark after a rating or under each
            cliché.
        Languages: Labels, headings and "and" may be in English, French, German, Spanish, Portuguese, Italian or
            Russian, in any case. `risus_gym/sheets/words.toml` lists them.
        Markup: Paired Markdown, BBCode and wiki marks are removed, and so is what they strike out. Others, such as
            `[bold]`, stay as text. Control and invisible characters are removed.

    Nothing that looks like a rating is dropped, or taken into a name, without a warning. A warning quotes the text and
    gives its line. After 20, the rest are only counted. There are three kinds.

    - The text is not modelled, so it has no effect. This covers boosts, footnotes, lines labelled Armour or Special,
      and prose that speaks of dice. It also covers a bonus that has a condition or names no cliché, such as `Axe (+1
      against trolls)`. Give that with `--bonus-dice` when it applies.
    - The text was read as gear, as Questing Dice or as a sidekick, and the warning says what it does.
    - The text was read one way where another is possible. `Barber, Crab Racer (3)` is one cliché, and `4 Bandits (2)`
      is one fighter. A long unrated line directly above a cliché may be joined to it or left out. A cliché listed twice
      is kept twice, and the second gets a number. Lines such as `Odda, Eel Wrangler (4)` are each a character, if all
      are so.

    It refuses these:
        A cliché with no rating: `Pilot (4), Barber`, or `Horror (d8)`, which has no number of dice.
        A doubtful rating: `Marshal {4}`, `Viking (4+1)`, `Viking (4) (3)` or `Viking (4`.
        A rating that comes first: `(4) Viking` or `4 Viking`, which cannot be told from a numbered list.
        Ratings with and without brackets: `Glare (8)` above `Preaching = 4`.
        Clichés in prose: `Bob has two clichés: ...`, or clichés that are scattered among repeated labels.
        Doubtful Lucky Shots: Those with no number, or with two different ones.
        Several characters: `Bob: Viking (4)` above `Ann: Poet (3)`, where one is wanted.
        A name with a colon or a rating: `Ogre (5), Brock: Clerk (6)`. In a scenario file this is only a warning.
        A doubtful number in a table: `Bandits,Thug (2),4` with no headings, where 4 could be dice or a count.
        Other files: PDF, Word or RTF, which are not plain text.
        Too much: Over 12 clichés, 30 dice in a cliché, 100 sides on a die, 99 Lucky Shots, 200 characters in a name,
            20,000 lines or 1 MB. A roster holds at most 200 sheets.
    """
    return _unless_misread(_only_character(text))


def read_fighters_sheet(given: str | Sequence[str]) -> Sheet:
    """Return the sheet of a scenario's fighter, from a text or a list of lines.

    It is known to be one character. So a colon in a name is only warned of, and a text that would otherwise be a
    table, or several foes, is read as one plain sheet.
    """
    text = given if isinstance(given, str) else "\n".join(given)
    try:
        return _only_character(text)
    except RisusError as refusal:
        is_one_to_a_string = not isinstance(given, str) and all(len(cliche_ratings(line)) == 1 for line in given)
        with suppress(RisusError):
            parts = _parts(list(enumerate(_lines(text), 1)))
            if is_one_to_a_string:
                return read_character(parts)
            sheet = read_character(_as_one(parts))
            return replace(sheet, warnings=(f"{refusal} It was read as one plain sheet instead.", *sheet.warnings))
        raise


def read_roster(text: str, bestiary: bool | None = None) -> Roster:
    """Every character in `text`.

    Ratings with no name before them may be one character's clichés, or a bestiary with a creature to each.
    `bestiary` says which. Without it they are one character, unless they are lines among head counts, and `doubt`
    says so.
    """
    roster = _roster(text, bestiary)
    if len(roster.sheets) > _MAX_CHARACTERS:
        raise RisusError(f"The text holds {len(roster.sheets)} characters: the limit is {_MAX_CHARACTERS}.")
    return replace(roster, sheets=tuple(map(_unless_misread, roster.sheets)))


def _roster(text: str, bestiary: bool | None) -> Roster:
    lines = _lines(text)
    if is_json(text):
        actors = read_actors(text)
        return Roster(tuple(actors), None)
    written, warnings = untabled(lines)
    parts = with_bold_names(_parts(written))
    for unrated in unrated_characters(parts):
        warnings.append(f'Line {unrated[0].number}: "{shorten(unrated[0].text)}" has no rating and was left out.')
        parts = [part for part in parts if part not in unrated]
    characters, doubtful = split(parts, at_doubts=bestiary)
    first, *others = map(read_character, characters)
    doubt = None
    if doubtful and bestiary is None:
        doubt = _doubt(doubtful[0], apart=any(doubtful[0] == each[0] for each in characters))
    return Roster((replace(first, warnings=(*warnings, *first.warnings)), *others), doubt)


def _only_character(text: str) -> Sheet:
    sheet, *others = _roster(text, bestiary=False).sheets
    if others:
        names = " and ".join(shorten(each.name or each.cliches[0].name) for each in (sheet, others[0]))
        raise SeveralCharactersError(f"The text holds more than one character ({names}).")
    looks_like_a_bestiary = "\n" in text and sheet.notes and (doubt := _roster(text, bestiary=None).doubt)
    return replace(sheet, warnings=(str(doubt), *sheet.warnings)) if looks_like_a_bestiary else sheet


def _as_one(parts: list[Line]) -> list[Line]:
    """Whoever is named in mid-line is taken for a sidekick, and a list with no name for more clichés."""
    whole, *others = split(parts, at_doubts=False)[0]
    for first, *rest in others:
        if first.number == whole[-1].number and other_label(first.text):
            first = as_followers(first)
        elif first.kind or not is_rated(first.text) or inline_name(first.text)[0]:
            raise SeveralCharactersError
        whole += [first, *rest]
    return whole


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
    if len(text) > MAX_FILE_BYTES:
        raise RisusError(f"The sheet is too large: the limit is {MAX_FILE_BYTES / 1e6:g} MB.")
    if text.startswith(("{\\rtf", "%PDF-")):
        raise RisusError("This is an RTF or PDF file, not plain text. Copy the sheet out of it, or save it as text.")
    _check_length(sum(map(bool, text.splitlines())))
    return re.sub("\xad\r?\n", "", text).splitlines()  # a soft hyphen joins two lines


def _doubt(line: Line, apart: bool) -> str:
    readings = ("one more cliché of the character above", "a character of its own")
    return f'Line {line.number}: "{shorten(line.text)}" was read as {readings[apart]}, not as {readings[not apart]}.'


def _parts(written: Written) -> list[Line]:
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
