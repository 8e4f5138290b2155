"""Reading a list of clichés.

The ratings cut the list into *stretches*. A stretch runs from one rating to the next, in one piece for each line
that it touches. Its end is the name of the next cliché, and whatever comes before that is a remark on the last one.
"""

import re
from itertools import count

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_CLICHES
from risus_gym.base.names import unnumbered
from risus_gym.base.text import fold, shorten
from risus_gym.sheets import shapes
from risus_gym.sheets.markup import Line
from risus_gym.sheets.notes import Notes, bears_on_fight
from risus_gym.sheets.ratings import FOOTNOTE_MARKS, LIKE_A_RATING, cliche_ratings, rated_cliche, refusal
from risus_gym.sheets.sheet import Cliche
from risus_gym.sheets.words import AND, CAPITALS

_SEPARATOR = re.compile(rf"(?:[,;/|•·&]|\+(?! ?\d))[ ,;]*+(?:(?:{AND}|&)(?: |$))?|(?:{AND}|AND)(?: |$)")
_FULL_STOP = re.compile(rf"\. (?=(?:[{CAPITALS}][\w'’-]*+ ?){{1,4}}$)")
_CONJUNCTION = re.compile(rf"^(?:{AND}|&) ")
_IN_BRACKETS = r"(?:\((?:[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+\])"
_BRACKETED = re.compile(rf" ?{_IN_BRACKETS}|\n{_IN_BRACKETS}(?=[,;.\n])")
_DASHES = ("-", "–", "—", ":", "=")
_CLICHE_WORDS = 8
_MOST_RATINGS = 10 * MAX_CLICHES  # with those inside remarks
_DOUBTS = (
    (re.compile(r"(?i)side[- ]?kick|shield[- ]?mate|questing dice"), "was read as one of the character's own clichés."),
    (re.compile(r", (?:an? |the )?[A-Z]|\d[,;] "), "was read as one cliché, comma and all."),
    (re.compile(r": "), "was read as one cliché, colon and all."),
    (LIKE_A_RATING, "was read as one cliché, number and all."),
    (re.compile(r"^(?:[A-Z]\S* ){1,3}(?:is|was|has|are) (?:an?|the) "), "was read as the name of a cliché."),
)


class ClicheList:
    """The clichés of one sheet, and the remarks among them."""

    def __init__(self, notes: Notes) -> None:
        self.cliches: list[Cliche] = []
        self.dice_left: dict[str, int] = {}  # in those that are wounded
        self.remarks: list[tuple[Line, Cliche | None]] = []  # each with the cliché whose rating it directly follows
        self._notes = notes
        self._bullet = ""
        self._width = 0
        self._runs_on = False  # some line holds several clichés

    def read(self, lines: list[Line]) -> None:
        """Read lines that follow one another with no label between."""
        rated = [(line, cliche_ratings(line.text)) for line in _with_captions_as_remarks(lines)]
        if sum(len(ratings) for _, ratings in rated) > _MOST_RATINGS:
            raise _too_many(lines[0].number)
        self._width = max([self._width, *(len(line.text) for line, ratings in rated if ratings)])
        self._runs_on = any(len(ratings) > 1 for _, ratings in rated)
        opens = lines[0].kind == "cliches" or not self.cliches
        stretch = [Line(lines[0].number, "," if opens else "")]  # a list's opening promises a cliché, as a comma does
        for line, ratings in rated:
            start = 0
            for rating in ratings:
                if name := self._name([*stretch, line._replace(text=line.text[start : rating.start()].rstrip())]):
                    self._add(name, rating[0], line.number)
                    stretch = []
                    line = Line(line.number, line.text)
                    start = rating.end()
            stretch.append(line._replace(text=line.text[start:]))
        self._finish(stretch)

    def _name(self, stretch: list[Line]) -> str | None:
        """The name that a stretch ends with, or None if the rating after it is part of a remark."""
        brackets, (tail, *below) = _cut_brackets(stretch)
        pieces = self._over_lines(tail, below) if below else self._within_line(tail)
        if pieces is None:
            return None
        remarks, name = pieces
        self._remark([*brackets, *remarks], stretch[0].number)
        name = _trim(_CONJUNCTION.sub("", name) if self.cliches else name)
        if self.cliches and name in ("", "or", "ou"):
            raise refusal(stretch[-1].number, f'"{shorten(self.cliches[-1].name)}" has two ratings. Give one.')
        if not name:
            raise refusal(stretch[-1].number, 'a rating has no cliché before it. Write "Viking (4)".')
        return name

    def _within_line(self, piece: Line) -> tuple[list[Line], str] | None:
        """The remarks and the name in ", Cook" or in "- shoes horses; Cook"."""
        if separator := _SEPARATOR.match(piece.text):
            return [], piece.text[separator.end() :]
        if not piece.text.startswith(("+", *_DASHES)):
            if self._is_lower(piece.text):  # as in "Ogre (5) aided by Rats (2)"
                self._notes.warn(piece.number, piece.text, "was read as one more cliché of the same character.")
            return [], piece.text.lstrip(". ")
        text = piece.text.lstrip("-–—:= ")
        remark, _, name = text.rpartition(next((mark for mark in ("; ", ". ", ", ") if mark in text), "\n"))
        return None if self._is_lower(_CONJUNCTION.sub("", name)) else ([piece._replace(text=remark)], name)

    def _over_lines(self, tail: Line, below: list[Line]) -> tuple[list[Line], str] | None:
        """The remarks and the name in a stretch that starts with `tail` and goes on in the lines `below`."""
        *between, head = below
        bulleted = [i for i, line in enumerate(below) if line.bullet]
        if bulleted and (head.bullet or self._is_item(below[bulleted[-1]])):
            start = bulleted[-1]
            self._bullet = self._bullet or below[start].bullet
            self._pass_over(tail, below[:start], promised=False)
            return [tail, *below[:start]], shapes.unwrap(line.text for line in below[start:])
        if self.cliches and (separator := _SEPARATOR.match(head.text)) and not between:
            return [tail], head.text[separator.end() :]
        if (begun := self._begun(tail)) is not None:
            lines = [tail._replace(text=begun), *below]
            ended = [
                i for i, line in enumerate(lines[:-1], 1) if shapes.is_sentence(line.text) or line.text[-1:] == ":"
            ]
            start = max(ended, default=0)
            return lines[:start], shapes.unwrap(line.text for line in lines[start:])
        after_remark = tail.text.startswith(_DASHES) and re.search(r"(?:;|, and) [A-Z][^.;]*$", tail.text[-300:])
        if after_remark and (self._runs_on or shapes.dangles(tail.text)):
            return self._within_line(tail._replace(text=shapes.unwrap(line.text for line in (tail, *below))))
        return self._in_column(tail, below)

    def _in_column(self, tail: Line, below: list[Line]) -> tuple[list[Line], str] | None:
        """The same where no comma or bullet helps. The name is the last line, and any lines that wrap into it."""
        start = len(below) - 1
        loose = self._remark_length(tail, below[:-1])
        last_remark = [tail, *below][loose].text
        if start == loose and self._is_lower(below[start].text) and last_remark and last_remark[-1] not in ".!?":
            return None
        while start > loose and not shapes.is_sentence(above := below[start - 1].text):
            if not shapes.dangles(above) and not self._is_lower(below[start].text):
                break
            start -= 1
        above = below[start - 1].text if start > loose and not below[start].gap else ""
        wrapped = above and shapes.fills_the_column(above, below[start].text, self._width)
        if wrapped and not shapes.is_sentence(above) and not bears_on_fight(above):
            start -= 1
            self._notes.warn(below[start].number, above, "has no rating, so it was joined to the next line.")
        self._pass_over(tail, below[:start], promised=False)
        return [tail, *below[:start]], shapes.unwrap(line.text for line in below[start:])

    def _finish(self, stretch: list[Line]) -> None:
        """Read what follows the last rating."""
        brackets, (tail, *below) = _cut_brackets(stretch)
        begun = self._begun(tail)
        if begun and begun.strip(". ") and not bears_on_fight(begun):
            raise _no_rating(tail._replace(text=begun))
        self._pass_over(tail, below, promised=begun == "")
        self._remark([*brackets, tail, *below], stretch[0].number)

    def _begun(self, tail: Line) -> str | None:
        """As much of the next cliché as follows a rating on its line. None if the line promises no next cliché."""
        if separator := _FULL_STOP.match(tail.text) or _SEPARATOR.match(tail.text):
            return tail.text[separator.end() :]
        lacks_comma = self._runs_on and tail.text[:1].isupper() and not shapes.is_sentence(tail.text)
        return tail.text if lacks_comma else None

    def _pass_over(self, tail: Line, lines: list[Line], promised: bool) -> None:
        """Check that the unrated lines under a cliché are prose, and not a cliché that lacks its rating."""
        loose = lines if promised else lines[self._remark_length(tail, lines) :]
        loose = [line for line in loose if line.text]
        for line in loose:
            if line.bullet and self._is_item(line) and not bears_on_fight(line.text):
                raise _no_rating(line)
        if (
            not loose
            or (first := loose[0]).gap
            or first.bullet
            or first.text.endswith(":")
            or bears_on_fight(first.text)
        ):
            return
        alone = (len(loose) == 1 or loose[1].gap) and first.text[0].isalpha() and not shapes.is_sentence(first.text)
        if promised or (alone and first.text.count(" ") < _CLICHE_WORDS):
            raise _no_rating(first)
        if shapes.is_title_case(first.text):
            self._notes.warn(first.number, first.text, "has no rating and was left out.")

    def _remark_length(self, tail: Line, lines: list[Line]) -> int:
        """How many of the lines under a rating plainly carry on the remark about it."""
        above = tail.text
        for length, line in enumerate(lines):
            unfinished = bool(above) and not above.endswith((".", "!", "?"))
            finishes = unfinished and (shapes.dangles(above) or above in _DASHES or line.text.endswith((".", "!", "?")))
            aside = line.text[:1] == "(" or bears_on_fight(line.text) or self._is_lower(line.text)
            if line.gap or (self._is_item(line) if line.bullet else not (finishes or aside)):
                return length
            above = line.text
        return len(lines)

    def _remark(self, lines: list[Line], rated_line: int) -> None:
        for line in shapes.paragraphs(line for line in lines if line.text.strip(",. ")):
            on = self.cliches[-1] if self.cliches and line.number == rated_line else None
            self.remarks.append((line._replace(text=re.sub(r"^[-–—:.,;] ", "", line.text)), on))

    def _add(self, name: str, rating: str, number: int) -> None:
        names = [other.name for other in self.cliches]
        if fold(unnumbered(name)) in (fold(unnumbered(other)) for other in names):
            self._notes.warn(number, name, "is listed twice, and was read as two clichés of one character.")
        if name in names:  # wounds and marks go by a cliché's name
            name = next(f"{name} {n}" for n in count(2) if f"{name} {n}" not in names)
        cliche, left = rated_cliche(name, rating, number)
        if left < cliche.dice:
            self.dice_left[name] = left
        if len(self.cliches) == MAX_CLICHES:
            raise _too_many(number)
        before, semicolon, after = name.partition("; ")
        if semicolon and after[0].isupper() and "(" not in before:
            raise _no_rating(Line(number, before))
        if doubt := next((doubt for pattern, doubt in _DOUBTS if pattern.search(name)), None):
            self._notes.warn(number, name, doubt)
        self.cliches.append(cliche)

    def _is_item(self, line: Line) -> bool:
        """Whether a line's bullet is that of the clichés, as "2." is after "1."."""
        last = self._bullet[-1:]
        return not self.cliches or line.bullet == self._bullet or (last in (".", ")") and line.bullet[-1] == last)

    def _is_lower(self, text: str) -> bool:
        """Whether text starts in lower case on a sheet whose clichés don't."""
        return bool(self.cliches) and not self.cliches[-1].name[0].islower() and text[:1].islower()


def _with_captions_as_remarks(lines: list[Line]) -> list[Line]:
    """Where each of several clichés has one phrase under it, such as "Sings loudly", move the phrase up beside it."""
    lines_with_text = [line for line in lines if line.text]
    cliches, captions = lines_with_text[::2], lines_with_text[1::2]
    if len(captions) < max(2, len(cliches)) or not all(line.text.endswith((")", "]")) for line in cliches):
        return lines
    if any(cliche_ratings(line.text) or shapes.is_title_case(line.text) or line.gap for line in captions):
        return lines
    return [line._replace(text=f"{line.text} - {under.text}.") for line, under in zip(cliches, captions, strict=True)]


def _cut_brackets(stretch: list[Line]) -> tuple[list[Line], list[Line]]:
    """The remark in brackets that opens a stretch, which may wrap, and the rest without footnote marks."""
    text = "\n".join(piece.text for piece in stretch).lstrip(FOOTNOTE_MARKS)
    end = 0
    while bracketed := _BRACKETED.match(text, end):
        end = bracketed.end()
    tail, *below = stretch[text.count("\n", 0, end) :]
    rest = text[end:].partition("\n")[0].lstrip(FOOTNOTE_MARKS + " ")
    return [Line(stretch[0].number, " ".join(text[:end].split()))], [Line(tail.number, rest), *below]


def _trim(name: str) -> str:
    """A name without the dash, colon, dot leader or footnote mark that leads to its rating."""
    name = name.rstrip(" -–—:=|,;…*†‡")
    return (name.rstrip(". ") if name.endswith(("..", " .")) else name).lstrip()


def _no_rating(line: Line) -> RisusError:
    name = shorten(line.text.rstrip(".,; "))
    return refusal(
        line.number,
        f'the cliché "{name}" has no dice rating. Add one, such as (3). If it is a name, put a blank line above it.',
    )


def _too_many(number: int) -> RisusError:
    return refusal(number, f"too many clichés: the limit is {MAX_CLICHES}.")
