"""Reading a run of clichés: separators, wrapped lines and the remarks that follow a rating."""

import re

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_CLICHES
from risus_gym.base.text import fold, shorten
from risus_gym.sheets.markup import Line
from risus_gym.sheets.notes import Notes, bears_on_fight
from risus_gym.sheets.ratings import FOOTNOTE_MARKS, find_ratings, is_rated, rated_cliche, refusal
from risus_gym.sheets.sheet import Cliche

_SEPARATOR = re.compile(r"(?:[,;/|•·&]|\+(?! ?\d))[ ,;]*+(?:(?:and|et|&)(?: |$))?|(?:and|AND|et)(?: |$)")
_FULL_STOP = re.compile(r"\. (?=(?:[A-ZÀ-Þ][\w'’-]*+ ?){1,4}$)")
_COMPANION = re.compile(r"side[- ]?kick|shield[- ]?mate|questing dice", re.I)
_CONJUNCTION = re.compile(r"^(?:and|et|&) ")
_REMARK = re.compile(r" ?(?:\((?:[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+\])")
_DASHES = ("-", "–", "—", ":", "=")
_DANGLING = re.compile(r"(?:[,&/]|\w-| (?:of|the|an?|and|with|in|on|for|to|from|at|by|who|de|du|des|la|le|à))$")
_LOOK_BACK = 8
_NAME_WORDS = 6
_CLICHE_WORDS = 8


def dangles(text: str) -> bool:
    """Whether a line plainly stops in mid-phrase."""
    return _DANGLING.search(text[-_LOOK_BACK:]) is not None


def is_sentence(text: str) -> bool:
    """Whether a line ends as a sentence does and isn't a short title such as "Unlicensed Barber."."""
    words = text.split(" ", _NAME_WORDS)
    title = len(words) <= _NAME_WORDS and not words[-1][:1].islower()
    return text.rstrip("\"”’')").endswith((".", "!", "?", "…")) and not title


def looks_like_name(text: str) -> bool:
    return text.count(" ") < _NAME_WORDS and not text[:1].islower() and not is_sentence(text)


def two_characters(number: int, first: str | None, second: str | None) -> RisusError:
    names = " and ".join(shorten(name.rstrip(": ")) if name else "one with no name" for name in (first, second))
    which = f" ({names})" if first or second else ""
    return refusal(number, f"the text holds more than one character{which}. Give one sheet at a time.")


class ClicheList:
    """Takes the lines of a list one at a time. Text that has no rating yet waits for the next line."""

    def __init__(self, notes: Notes) -> None:
        self.cliches: list[Cliche] = []
        self.owner: str | None = None
        self.owner_inline = False
        self.bullet = ""
        self.has_footnotes = False
        self._notes = notes
        self._waiting: list[Line] = []
        self._expects_more = False  # the list has just begun, or a separator followed the last rating
        self._in_remark = False
        self._remark_dangles = False
        self._open_brackets = 0
        self._runs_on = False  # the last rated line held several clichés
        self._width = 0

    def begin(self) -> None:
        """Start the list, or take it up again after a label."""
        self._expects_more = True

    def add(self, line: Line) -> None:
        if self._open_brackets:
            line = self._close_remark(line)
        ratings = self._ratings(line.text)
        if ratings:
            self._add_rated(line, ratings)
        elif line.text:
            self._add_unrated(line)

    def close(self) -> None:
        """End the list for now. Whatever still waits is prose, or a cliché that lacks its rating."""
        if self._waiting and self._is_cliche(self._waiting[0]):
            raise self._no_rating(self._waiting[0])
        self._skip_waiting()
        self._expects_more = self._in_remark = self._runs_on = False
        self._open_brackets = 0

    @property
    def expects_more(self) -> bool:
        return self._expects_more

    def waiting_name(self) -> str | None:
        """The first waiting line, if it could be another character's name."""
        text = self._waiting[0].text if self._waiting else ""
        return text if text and looks_like_name(text) else None

    def waiting_heading(self) -> str | None:
        """The same, if a blank line sets it apart from the list."""
        return self.waiting_name() if self._waiting and self._waiting[0].gap else None

    def _ratings(self, text: str) -> list[re.Match[str]]:
        """Of two ratings in a row, a first that is out of range belongs to the name: "Agent (99) (3)"."""
        found = list(find_ratings(text))
        following = [rating.start() for rating in found[1:]] + [len(text) + 2]
        return [
            rating
            for rating, start in zip(found, following, strict=False)
            if start - rating.end() > 1 or text[rating.end() : start].strip() or len(rating[0]) == len("(4)")
        ]

    def _add_unrated(self, line: Line) -> None:
        if line.bullet and self._waiting and self._waiting[0].bullet:
            self.close()
        if self._is_remark(line):
            self._skip_remark(line.number, line.text)
        elif line.gap and self._waiting and not self._expects_more and not self._waiting[0].gap:
            self.close()
            self._waiting.append(line)
        else:
            self._waiting.append(line)

    def _is_remark(self, line: Line) -> bool:
        if self._waiting or self._expects_more or not self.cliches:
            return False
        if line.bullet:
            return not _same_bullet(line.bullet, self.bullet)
        if line.gap:
            return False
        ends_remark = self._in_remark and (self._remark_dangles or line.text.endswith((".", "!", "?")))
        return ends_remark or bears_on_fight(line.text) or line.text[0] == "(" or self._is_lower(line.text)

    def _is_lower(self, text: str) -> bool:
        """Whether text starts in lower case on a sheet whose clichés don't."""
        return text[:1].islower() and bool(self.cliches) and not self.cliches[-1].name[0].islower()

    def _is_cliche(self, line: Line) -> bool:
        if bears_on_fight(line.text):
            return False
        if self._expects_more or line.bullet:
            return True
        short = line.text.count(" ") < _CLICHE_WORDS and not is_sentence(line.text)
        worded = line.text[0].isalpha() and not line.text.endswith(":")
        return short and worded and not line.gap and len(self._waiting) == 1

    def _add_rated(self, line: Line, ratings: list[re.Match[str]]) -> None:
        text = line.text
        head = text[: ratings[0].start()].strip()
        if self._in_remark and not self._waiting and not line.bullet and self._is_lower(head):
            self._notes.skip(line.number, text)
            return
        self._width = max(self._width, len(text))
        self._append(self._first_name(line, head, len(ratings) > 1), ratings[0], line.number)
        end = ratings[0].end()
        for rating in ratings[1:]:
            if name := self._next_name(line.number, text[end : rating.start()], rating[0]):
                self._append(name, rating, line.number)
            end = rating.end()
        self._runs_on = len(ratings) > 1
        self._read_tail(line.number, text[end:])

    def _first_name(self, line: Line, head: str, several: bool) -> str:
        """The name of the line's first cliché, with any part of it that is waiting."""
        if self.cliches and not self._waiting:
            if separator := _SEPARATOR.match(head):
                return head[separator.end() :]
            owner, colon, _ = head.rstrip(":").partition(": ")
            apart = self.owner_inline or several or self._runs_on or line.gap
            if colon and apart and not self._expects_more:
                raise two_characters(line.number, self.owner, owner)
        if self._waiting and not self._expects_more:
            self._settle_waiting(line, head)
        elif self._waiting and line.bullet:
            self.close()
        name = _unwrap([*(waiting.text for waiting in self._waiting), head])
        self.bullet = next((each.bullet for each in (*self._waiting, line) if each.bullet), self.bullet)
        self._waiting = []
        return _CONJUNCTION.sub("", name) if self.cliches else name

    def _settle_waiting(self, line: Line, head: str) -> None:
        """Decide what the unrated lines between two clichés are. Only the start of a name stays waiting."""
        first, last = self._waiting[0], self._waiting[-1]
        if not head or (not line.bullet and (dangles(last.text) or self._is_lower(head))):
            self._skip_waiting(keep=_last_phrase(self._waiting))
        elif self.waiting_name() and not first.bullet and (first.gap or self._runs_on or ":" in first.text):
            raise two_characters(first.number, self.owner, first.text)
        elif is_sentence(last.text) or line.gap or line.bullet:
            self.close()
        elif not first.bullet:
            self._skip_waiting(keep=1)
            if len(last.text) + 1 + len(head.partition(" ")[0]) <= self._width:
                raise self._no_rating(last)
            self._notes.warn(last.number, f'"{shorten(last.text)}" has no rating, so it was joined to the next line.')

    def _next_name(self, number: int, between: str, rating: str) -> str:
        """The name in the text between two ratings, or '' if the second is part of a remark."""
        text = self._drop_remarks(number, between)
        if separator := _SEPARATOR.match(text):
            name = text[separator.end() :]
        elif text.startswith(_DASHES):
            name = self._after_remark(number, text.lstrip("-–—:= "))
            if self._is_lower(name):
                self._notes.unmodelled(number, f"{name} {rating}")
                return ""
        else:
            name = text.lstrip(". ")
        if ": " in name.rstrip() and self.owner_inline and not text.startswith(","):
            raise two_characters(number, self.owner, name.partition(": ")[0])
        if not _trim(name) or name.strip() in ("or", "ou"):
            raise refusal(number, f'"{shorten(self.cliches[-1].name)}" has two ratings. Give one.')
        return name

    def _after_remark(self, number: int, text: str) -> str:
        """What follows the remark in "shoes horses; Marrow Grower"."""
        for separator in ("; ", ". ", ", "):
            remark, found, name = text.rpartition(separator)
            if found:
                self._notes.skip(number, remark)
                return _CONJUNCTION.sub("", name)
        return text

    def _drop_remarks(self, number: int, text: str) -> str:
        """The text after a rating, without footnote marks and remarks in brackets."""
        start = len(text) - len(text.lstrip(FOOTNOTE_MARKS))
        self.has_footnotes |= start > 0
        while remark := _REMARK.match(text, start):
            self._notes.skip(number, remark[0].strip())
            start = remark.end()
        return text[start:].lstrip(FOOTNOTE_MARKS + " ")

    def _read_tail(self, number: int, tail: str) -> None:
        """Read what follows the line's last rating: the start of the next cliché, or a remark."""
        self.has_footnotes |= tail.endswith(tuple(FOOTNOTE_MARKS))
        text = self._drop_remarks(number, tail)
        separator = _FULL_STOP.match(text) or _SEPARATOR.match(text)
        wraps = self._runs_on and text[:1].isupper() and not is_sentence(text)
        self._expects_more = bool(separator) or wraps
        self._in_remark = False
        if separator:
            text = text[separator.end() :]
        if not text.strip(". "):
            return
        if self._expects_more:
            self._waiting.append(Line(number, text))
            return
        self._skip_remark(number, text.lstrip(".-–—: ") if text[1:2] == " " else text)

    def _skip_remark(self, number: int, text: str) -> None:
        self._notes.skip(number, text)
        self._in_remark = not text.endswith((".", "!", "?"))
        self._remark_dangles = dangles(text)
        self._open_brackets = max(text.count("(") - text.count(")"), 0)

    def _close_remark(self, line: Line) -> Line:
        """Pass over the rest of a bracketed remark that wraps, and return what is left to read."""
        for bracket in re.finditer(r"[()]", line.text):
            self._open_brackets += 1 if bracket[0] == "(" else -1
            if not self._open_brackets:
                self._notes.skip(line.number, line.text[: bracket.start()])
                rest = line.text[bracket.end() :]
                self._in_remark = False
                if is_rated(rest):
                    return line._replace(text=rest.lstrip(". "))
                self._read_tail(line.number, rest)
                return line._replace(text="")
        if is_rated(line.text):
            self._open_brackets = 0
            return line
        self._notes.skip(line.number, line.text)
        return line._replace(text="")

    def _append(self, name: str, rating: re.Match[str], number: int) -> None:
        self.has_footnotes |= name.rstrip().endswith(tuple(FOOTNOTE_MARKS)) or "*" in rating[0]
        cliche = rated_cliche(_trim(name), rating[0], number)
        if len(self.cliches) == MAX_CLICHES:
            raise refusal(number, f"too many clichés: the limit is {MAX_CLICHES}.")
        before, semicolon, after = cliche.name.partition("; ")
        if semicolon and after[0].isupper() and "(" not in before:
            raise self._no_rating(Line(number, before))
        self._warn_of_doubts(cliche, number)
        self.cliches.append(cliche)

    def _warn_of_doubts(self, cliche: Cliche, number: int) -> None:
        if _COMPANION.search(cliche.name):
            self._notes.warn(number, f'"{shorten(cliche.name)}" was read as one of the character\'s own clichés.')
        if re.search(r", [A-Z]", cliche.name):
            self._notes.warn(number, f'"{shorten(cliche.name)}" was read as one cliché, comma and all.')
        if any(fold(other.name) == fold(cliche.name) for other in self.cliches):
            self._notes.warn(number, f'"{shorten(cliche.name)}" is listed twice.')

    def _skip_waiting(self, keep: int = 0) -> None:
        cut = len(self._waiting) - keep
        for line in self._waiting[:cut]:
            self._notes.skip(line.number, line.text)
        del self._waiting[:cut]

    def _no_rating(self, line: Line) -> RisusError:
        name = shorten(line.text.rstrip(".,; "))
        return refusal(line.number, f'the cliché "{name}" has no dice rating. Add one, such as (3).')


def _same_bullet(one: str, other: str) -> bool:
    """Whether two bullets belong to one list, as "1." and "2." do."""
    return one == other or (bool(other) and one[-1] == other[-1] and one[-1] in ".)")


def _last_phrase(lines: list[Line]) -> int:
    """How many of the last lines follow the last full sentence."""
    return next((count for count, line in enumerate(reversed(lines)) if is_sentence(line.text)), len(lines))


def _unwrap(pieces: list[str]) -> str:
    """Join wrapped lines. A break after a hyphen or a slash takes no space."""
    return "".join(piece if piece.endswith(("-", "/")) and piece[-2:-1].isalpha() else piece + " " for piece in pieces)


def _trim(name: str) -> str:
    """A name without the dash, colon, dot leader or footnote mark that leads to its rating."""
    name = name.rstrip(" -–—:=|,;…*†‡")
    return (name.rstrip(". ") if name.endswith(("..", " .")) else name).lstrip()
