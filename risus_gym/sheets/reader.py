"""Reading a character sheet as people paste it."""

import re
from itertools import islice

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_FILE_BYTES, MAX_NAME_LENGTH
from risus_gym.base.text import shorten
from risus_gym.sheets.cliche_list import ClicheList, dangles, is_sentence, looks_like_name, two_characters
from risus_gym.sheets.labels import cut_at_tallies, labelled, lucky_shots
from risus_gym.sheets.markup import Line, plain_lines
from risus_gym.sheets.notes import Notes
from risus_gym.sheets.ratings import (
    FOOTNOTE_MARKS,
    bracket_bare_ratings,
    find_ratings,
    is_rated,
    looks_like_list,
    refusal,
    refuse_ratings_first,
)
from risus_gym.sheets.sheet import Sheet

_OTHER_LABEL = re.compile(r"[^\W\d][^:,()\[\]]{0,40}: \S")
_NAME_DASH = re.compile(r"(?: [-–—]{1,2} |—)(?=[^\W\da-z])")
_DICE_TOTAL = re.compile(r" \([1-9]\d dice\)$", re.I)
_FURTHER_LABEL = re.compile(r"other|secondary|minor|double", re.I)
_TITLE_CASE = re.compile(r"(?!(?:An?|The) )(?:(?:[A-ZÀ-Þ][\w'’-]*+|[a-z]{1,4}+)(?: |$))++")
_TICKED = re.compile(r"\[ ?[xX✓] ?\]|[☑☒]")
_TITLE_WORDS = 12
_MAX_PARTS = 20_000


def read_sheet(text: str) -> Sheet:
    """The character in `text`. Raises `RisusError`, naming the cause and the line, if that isn't clear."""
    if len(text) > MAX_FILE_BYTES:
        raise RisusError(f"The sheet is too large: the limit is {MAX_FILE_BYTES / 1e6:g} MB.")
    _check_length(sum(map(bool, text.splitlines())))
    parts = list(islice(labelled(plain_lines(text)), _MAX_PARTS + 1))
    _check_length(len(parts))
    if not parts:
        raise RisusError('The sheet is empty. Give at least one cliché, such as "Viking (4)".')
    parts[:1] = _opening(parts)
    refuse_ratings_first(parts)
    return _Reader(bracket_bare_ratings(parts)).read()


def _check_length(count: int) -> None:
    if count > _MAX_PARTS:
        raise RisusError(f"The sheet is too long: the limit is {_MAX_PARTS:,} lines and labels.")


def _opening(parts: list[Line]) -> list[Line]:
    """The first part, where "Hook: Pirate (4)" alone is a name and "Bob (10 dice)" above a list is too."""
    first = parts[0]
    others_rated = any(part.kind in ("", "cliches") and is_rated(part.text) for part in parts[1:])
    if not first.kind and others_rated:
        return [first._replace(text=_DICE_TOTAL.sub("", first.text))]
    alone = all(part.number == first.number for part in parts) and not others_rated
    could_be_name = first.label.endswith(":") and first.kind != "cliches" and first.label[:4].lower() != "desc"
    if alone and could_be_name and is_rated(first.text):
        text = first.text.replace(", ", ": ", 1) if _is_name_and_list(first) else first.text
        return list(cut_at_tallies(Line(first.number, text if first.kind == "name" else f"{first.label} {text}")))
    return [first]


def _is_name_and_list(part: Line) -> bool:
    """Whether the part reads "Name: Bob, Viking (4)"."""
    name, comma, _ = part.text.partition(", ")
    return part.kind == "name" and bool(comma) and ":" not in name and not is_rated(name)


def _fills_the_column(above: str, text: str) -> bool:
    """Whether a line in title case is so long that the running list under it must have wrapped from it."""
    running = len(list(islice(find_ratings(text), 2))) == 2
    full = len(above) + 1 + len(text.partition(" ")[0]) > len(text)
    return running and full and _TITLE_CASE.fullmatch(above) is not None


class _Reader:
    """Walks the parts of a sheet. A part with no label belongs to the section that is open."""

    def __init__(self, parts: list[Line]) -> None:
        self._parts = parts
        self._list_is_labelled = any(part.kind == "cliches" and not _FURTHER_LABEL.match(part.label) for part in parts)
        self._name_is_labelled = False
        self._notes = Notes()
        self._list = ClicheList(self._notes)
        self._lucky_shots: int | None = None
        self._section = "start"
        self._previous = Line(0, "")
        self._preamble: list[Line] = []
        self._list_label = ""
        self._next_name: str | None = None  # a line after the clichés that may start another character

    def read(self) -> Sheet:
        for part in self._parts:
            if part.kind:
                self._read_labelled(part)
            else:
                self._read_unlabelled(part)
            self._previous = part
        self._close_section()
        if not self._list.cliches:
            first = self._parts[0]
            shown = shorten(f"{first.label} {first.text}")
            raise refusal(first.number, f'no cliché with a dice rating in "{shown}". Write, say, "Viking (4)".')
        lucky = self._lucky_shots or 0
        return Sheet(self._list.owner, tuple(self._list.cliches), lucky, self._notes.warnings())

    def _read_labelled(self, part: Line) -> None:
        if self._belongs_to_companion(part):
            self._note(part)
        elif part.kind == "lucky":
            self._read_lucky_shots(part)
        elif part.kind == "questing":
            self._notes.unmodelled(part.number, part.text)
            if self._list.cliches:
                self._list.close()
        elif part.kind == "cliches":
            self._open_labelled_list(part)
        else:
            self._next_name = self._list.waiting_heading() or self._next_name
            self._close_section()
            self._section = part.kind
            if part.kind == "name":
                self._read_name(part)
            else:
                self._note(part)

    def _belongs_to_companion(self, part: Line) -> bool:
        """Whether this is the "Name:" or "Clichés:" of a sidekick."""
        attached = not part.gap or not self._previous.text
        inside = self._section == "companion" and bool(self._list.cliches)
        return inside and attached and part.kind in ("name", "cliches")

    def _read_name(self, part: Line) -> None:
        if not part.text:
            return
        if self._list.owner and (self._list.cliches or self._name_is_labelled):
            raise two_characters(part.number, self._list.owner, part.text)
        self._set_name(part.number, part.text)
        self._name_is_labelled = True
        self._section = "prose" if self._list.cliches else "start"

    def _set_name(self, number: int, name: str) -> None:
        name = name.rstrip(" :,;")
        if len(name) > MAX_NAME_LENGTH:
            raise refusal(number, f'"{shorten(name)}" is too long: the limit is {MAX_NAME_LENGTH} characters.')
        self._list.owner = name or None

    def _read_lucky_shots(self, part: Line) -> None:
        count = lucky_shots(part)
        if self._lucky_shots not in (None, count):
            raise refusal(part.number, f"Lucky Shots are given twice, as {self._lucky_shots} and as {count}.")
        self._lucky_shots = count
        if self._list.cliches:
            self._list.close()
        if _TICKED.search(part.text):
            self._notes.warn(part.number, f"all {count} boxes count as Lucky Shots, ticked or not.")

    def _open_labelled_list(self, part: Line) -> None:
        label = part.label.casefold().rstrip(" :")
        other = self._list.waiting_name() or self._next_name
        if self._list.cliches and (other or (label == self._list_label and label.endswith("s"))):
            raise two_characters(part.number, self._list.owner, other)
        self._close_section()
        self._section, self._list_label = "list", label
        self._list.begin()
        self._list.add(part)

    def _close_section(self) -> None:
        if self._section == "list":
            self._list.close()
        for line in self._preamble:
            self._read_preamble(line)
        self._preamble = []

    def _read_preamble(self, line: Line) -> None:
        """The first title above the clichés is the name. The rest is prose."""
        text = line.text
        first = line is self._preamble[0] and line.number == self._parts[0].number
        title = text.count(" ") < _TITLE_WORDS and not is_sentence(text) and not is_rated(text)
        if self._list.owner or not first or not title:
            self._notes.skip(line.number, text)
        else:
            self._set_name(line.number, text)

    def _read_unlabelled(self, line: Line) -> None:
        if not line.text:
            return
        if self._section == "list":
            self._continue_list(line)
        elif self._starts_list(line):
            self._open_list(line)
        elif self._section == "name":
            self._read_name(line)
        elif self._section == "start":
            self._preamble.append(line)
        else:
            self._continue_notes(line)

    def _starts_list(self, line: Line) -> bool:
        if self._list.cliches or self._list_is_labelled or not is_rated(line.text):
            return False
        if self._section in ("start", "name"):
            return True
        wrapped = not line.gap and not line.bullet and dangles(self._previous.text)
        return not wrapped and (line.gap or looks_like_list(line.text))

    def _open_list(self, line: Line) -> None:
        wrapped = self._take_wrapped_start(line)
        if not wrapped and len(self._preamble) > 1 and not line.gap and not line.bullet:
            above = self._preamble[-1]
            if not is_sentence(above.text) and not _OTHER_LABEL.match(above.text):
                self._notes.warn(above.number, f'"{shorten(above.text)}" has no rating and was left out.')
        self._close_section()
        self._section = "list"
        lines = [*wrapped, line]
        if not self._list.owner:
            lines[0] = self._take_inline_name(lines[0])
        self._list.begin()
        for each in lines:
            self._list.add(each)

    def _take_wrapped_start(self, line: Line) -> list[Line]:
        """The line above, if the first cliché starts there."""
        if not self._preamble or line.gap:
            return []
        above = self._preamble[-1]
        if line.bullet:
            return [self._preamble.pop()] if above.bullet else []
        named = bool(self._list.owner) or len(self._preamble) > 1
        runs_on = (
            next(find_ratings(line.text)).start() == 0
            or dangles(above.text)
            or bool(above.bullet and named)
            or (named and line.text[0].islower() and not is_sentence(above.text))
            or (not named and bool(_OTHER_LABEL.match(above.text)) and not is_sentence(above.text))
        )
        if not runs_on and named and _fills_the_column(above.text, line.text):
            self._notes.warn(above.number, f'"{shorten(above.text)}" has no rating, so it was joined to the next line.')
            runs_on = True
        return [self._preamble.pop()] if runs_on else []

    def _take_inline_name(self, line: Line) -> Line:
        """Take the name off "Gorm: Ferry Mechanic (4)", and return the rest."""
        rating = next(find_ratings(line.text), None)
        head = line.text[: rating.start()].rstrip(" :-–—") if rating else line.text
        cut = re.search(r": |:(?=[^\W\d])", head) or _NAME_DASH.search(head)
        if not cut or head.count("(", 0, cut.start()) > head.count(")", 0, cut.start()):
            return line
        self._set_name(line.number, head[: cut.start()])
        self._list.owner_inline = True
        return line._replace(text=line.text[cut.end() :])

    def _continue_list(self, line: Line) -> None:
        rated = is_rated(line.text)
        if self._is_footnote(line, rated):
            self._list.close()
            self._section = "footnote"
            self._note(line)
        elif not rated and not self._list.expects_more and _OTHER_LABEL.match(line.text):
            self._next_name = self._list.waiting_heading()
            self._list.close()
            self._section = "prose"
            self._note(line)
        else:
            self._list.add(line)

    def _is_footnote(self, line: Line, rated: bool) -> bool:
        if not line.bullet or line.bullet[0] not in FOOTNOTE_MARKS or not self._list.has_footnotes:
            return False
        return not rated or line.bullet != self._list.bullet

    def _continue_notes(self, line: Line) -> None:
        """Read on in a Hook or the like, watching for the start of a second character."""
        if line.gap and self._previous.text:
            self._section = "prose"
        if self._is_footnote(line, is_rated(line.text)):
            self._section = "footnote"
        elif self._list.cliches and self._section != "companion":
            self._watch_for_second_character(line)
        self._note(line)

    def _watch_for_second_character(self, line: Line) -> None:
        before = self._previous.text
        apart = line.gap or before.endswith((".", "!", "?"))
        if looks_like_list(line.text):
            inline = _OTHER_LABEL.match(line.text) and (apart or self._list.owner_inline)
            if other := line.text.partition(": ")[0] if inline else self._next_name:
                raise two_characters(line.number, self._list.owner, other)
        elif before and looks_like_name(line.text) and not line.bullet and not _OTHER_LABEL.match(line.text):
            titled = line.text.endswith(":") or line.text.istitle() or line.text.isupper()
            if line.gap or (titled and not line.text.endswith(".") and not dangles(before)):
                self._next_name = line.text

    def _note(self, line: Line) -> None:
        text = f"{line.label} {line.text}".strip()
        if self._section not in ("companion", "extra", "footnote"):
            self._notes.skip(line.number, text)
        elif line.text:
            heading = self._previous.label if not self._previous.text else ""
            self._notes.unmodelled(line.number, f"{heading} {text}")
