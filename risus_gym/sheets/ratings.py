"""Finding and reading dice ratings: (4), [3], (3d10), and the same without brackets."""

import re
from collections.abc import Iterator
from itertools import takewhile

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_DICE, MAX_NAME_LENGTH, MAX_SIDES
from risus_gym.base.text import shorten
from risus_gym.sheets.markup import Line
from risus_gym.sheets.sheet import Cliche
from risus_gym.sheets.words import AND, DICE

FOOTNOTE_MARKS = "*†‡¹²³"

# Wider than what is valid, so that "{4}", "(d8)" and "(4+1)" get a refusal of their own.
RATING = re.compile(
    r"[(\[{<] ?(?:-?\d++(?: ?d ?\d*+)?(?: ?[-+/.,] ?\d++(?:d\d*+)?)?|d ?\d++)"
    rf"(?: ?{DICE})?\*{{0,3}} ?[)\]}}>](?![<>\"=@_)]|\d)",
    re.I,
)
_VALID = re.compile(rf"(?:(\d+) ?/ ?)?(\d+)(?: ?d ?(\d*))?(?: ?{DICE})?", re.I)
_BRACKET = re.compile(r"[()\[{<]")
YEAR = re.compile(r"\((?:1\d|20)\d\d(?:-\d+)?\)")
_YEAR_IN_NAME = re.compile(rf"{YEAR.pattern}(?= [\w(\[])")
_ITEM_END = re.compile(r"\.?$|[,;] ?[^\W\da-z]")
_BARE = re.compile(
    rf"(?=[x×d\d])(?:(?<=[ :=|–—…])|(?<=\D[-.]))[x×]?(\d++(?:d\d*+)?|d\d++)(?: {DICE})?"
    rf"(?=$| ?[,;|*†]|\.(?!\d)|(?::| [-–—/]) \D| ?\((?!\d)| (?:{AND}|&) [^,;\d]{{1,80}}\d)",
    re.I,
)
_DICE = r"\d\d?(?:d\d{1,3})?"
# Wider still: what must never be passed over without a word.
LIKE_A_RATING = re.compile(
    rf"(?!{YEAR.pattern})(?:{RATING.pattern})|[(\[] ?{_DICE}(?:[)\]]|$)|\((?:one|two|three|four|five|six|[l?])\)"
    rf"|= ?{_DICE}\b|(?<![^ )\](])(?-i:[x×]) ?\d",
    re.I,
)
_UNCLOSED = re.compile(rf"[(\[] ?{_DICE}(?= ?(?:[,;.:](?!\d)|[-–—] |[A-Z\n]|$)[^()\[\]]*+(?:$|[(\[]))")
_UNOPENED = re.compile(rf"(?:^|[)\]])[^()\[\]]*? ({_DICE}[)\]])")
_BARE_LINE = re.compile(rf"[^\W\da-z][^\d:=()\[\]]{{1,80}}?(?: ?([:=–—]| -|\.\.+) ?| )({_DICE})\.?")
_RATING_FIRST = re.compile(rf"(?:[^:()\[\]]++: )?(\({_DICE}\)|\[{_DICE}\]|{_DICE}) ([A-ZÀ-Þ][^:()\[\]\d]*+)")


def refusal(number: int, message: str) -> RisusError:
    """The error for a fault on line `number`."""
    return RisusError(f"Line {number}: {message}")


def find_ratings(text: str) -> Iterator[re.Match[str]]:
    """The ratings in a line, leaving out years and those inside a remark in brackets."""
    if not RATING.search(text):
        return
    depth = 0
    resume = 0
    last_close = text.rfind(")")
    nests = text.count("(") <= text.count(")")
    for bracket in _BRACKET.finditer(text):
        at = bracket.start()
        if at < resume:
            continue
        if rating := RATING.match(text, at):
            resume = rating.end()
            if not depth and not _YEAR_IN_NAME.match(text, at):
                yield rating
        elif bracket[0] == "(":
            depth += nests and at < last_close
        elif bracket[0] == ")":
            depth = max(depth - 1, 0)


def is_rated(text: str) -> bool:
    """Whether the text has a rating in it."""
    return next(find_ratings(text), None) is not None


def cliche_ratings(text: str) -> list[re.Match[str]]:
    """The ratings that end a cliché. Of two in a row, a long first one belongs to the name: "Agent (99) (3)"."""
    found = list(find_ratings(text))
    following = [rating.start() for rating in found[1:]] + [len(text) + 2]
    return [
        rating
        for rating, start in zip(found, following, strict=False)
        if start - rating.end() > 1 or text[rating.end() : start].strip() or len(rating[0]) == len("(4)")
    ]


def rated_cliche(name: str, rating: str, number: int) -> tuple[Cliche, int]:
    """The cliché that a name and a bracketed rating stand for, and its dice left: 3 of them, for (3/4)."""
    if len(name) > MAX_NAME_LENGTH:
        raise refusal(number, f'"{shorten(name)}" is too long: the limit is {MAX_NAME_LENGTH} characters.')
    left, dice, sides = _dice_and_sides(shorten(name), rating, number)
    if not 1 <= dice <= MAX_DICE:
        raise refusal(number, f'"{shorten(name)}" is rated {shorten(rating)}: it takes 1 to {MAX_DICE} dice.')
    if not 2 <= sides <= MAX_SIDES:
        raise refusal(number, f'"{shorten(name)}" is rated {shorten(rating)}: dice have 2 to {MAX_SIDES} sides.')
    if left > dice:
        raise refusal(number, f'"{shorten(name)}" is rated {shorten(rating)}: the dice left come first, as in (3/4).')
    return Cliche(name, dice, sides, double_pump=rating[0] == "["), left


def _dice_and_sides(name: str, rating: str, number: int) -> tuple[int, int, int]:
    inner = rating[1:-1].strip(" *")
    shown, written = shorten(inner), shorten(rating)
    if inner[0] in "dD":
        raise refusal(number, f'"{name}" has a die size, {written}, but no number of dice. Write, say, (3{shown}).')
    valid = _VALID.fullmatch(inner)
    if not valid:
        raise refusal(number, f'the rating {written} of "{name}" is unclear. Give one number of dice.')
    if rating[0] + rating[-1] not in ("()", "[]"):
        raise refusal(number, f"{written} is ambiguous: write ({shown}) for normal or [{shown}] for double-pump.")
    return whole_number(valid[1] or valid[2]), whole_number(valid[2]), whole_number(valid[3] or "6")


def whole_number(digits: str) -> int:
    """The number, cut off far above every limit, since `int` refuses thousands of digits."""
    return int(digits.lstrip("0")[:9] or "0")


def refuse_ratings_first(lines: list[Line]) -> None:
    """Refuse a sheet laid out as "(4) Viking", which can't be told from a numbered list or a wrapped line."""
    opening = takewhile(lambda line: line.kind in ("", "name", "cliches"), lines)
    found = {line: item for line in opening if line.kind != "name" and (item := _rating_first(line.text))}
    if not found:
        return
    # Above several such lines, "Agent 7" is a name.
    others = [line for line in lines if line not in found and line.kind in ("", "cliches")]
    if any(is_rated(o.text) or (_BARE.search(o.text) and (o is not lines[0] or len(found) == 1)) for o in others):
        return
    line, item = next(iter(found.items()))
    rating = item[1] if item[1][0] in "([" else f"({item[1]})"
    name = shorten(item[2].rstrip(". "))
    raise refusal(line.number, f'a rating goes after its cliché. Write "{name} {rating}", not "{item[1]} {name}".')


def _rating_first(text: str) -> re.Match[str] | None:
    """The line's first item, if every item starts with a rating."""
    first, *rest = re.split("[,;] ", text)
    return _RATING_FIRST.fullmatch(first) if all(map(_RATING_FIRST.fullmatch, rest)) else None


def refuse_broken_ratings(lines: list[Line]) -> None:
    """Refuse, among the clichés, a rating that lacks a bracket: "Viking (4", "Viking 4)" or "Viking = 4"."""
    text = "\n".join(line.text for line in lines)
    for broken, group in ((_UNCLOSED.search(text), 0), (_UNOPENED.search(text), 1)):
        if broken:
            line = lines[text.count("\n", 0, broken.start(group))]
            raise refusal(line.number, f'the rating "{broken[group]}" in "{shorten(line.text)}" lacks a bracket.')
    bare = [(line, found) for line in lines if (found := _bare_items(line.text))]
    for (line, found), (_, other) in zip(bare, bare[1:] + bare[:1], strict=True):
        if found[1] == "=" or (found[1] and other is not found and max(len(found[2]), len(other[2])) == 1):
            raise refusal(
                line.number,
                f'"{shorten(line.text)}" is rated without brackets, and other lines with them. '
                f"Write every cliché's rating as ({found[2]}), and leave out what is no cliché.",
            )


def _bare_items(text: str) -> re.Match[str] | None:
    """The first item of a line such as "Preaching = 4, Brewing = 3", if every item is like it."""
    first, *rest = re.split(r"(?<=\d)[,;] ", text)
    return _BARE_LINE.fullmatch(first) if all(map(_BARE_LINE.fullmatch, rest)) else None


def is_bare_line(text: str) -> bool:
    """Whether a line is only words and a small number, as "Preaching: 4" is."""
    return _bare_items(text) is not None


def bracket_bare_ratings(lines: list[Line]) -> list[Line]:
    """Turn "Viking 4" and "Viking – 4" into "Viking (4)", on a sheet with no ratings in round brackets."""
    candidates = [i for i, line in enumerate(lines) if line.kind in ("", "cliches")]
    if any(_has_round_rating(lines[i]) for i in candidates):
        return lines
    bare = [i for i in candidates if _BARE.search(lines[i].text)]
    if bare and bare[0] == 0 and _is_numbered_name(lines, bare):
        del bare[0]
    result = list(lines)
    for i in bare:
        result[i] = lines[i]._replace(text=_bracketed(lines[i].text))
    return result


def _has_round_rating(line: Line) -> bool:
    return any(rating[0][0] == "(" for rating in find_ratings(line.text))


def _bracketed(text: str) -> str:
    """Beside a rating in square brackets, a number counts only if it plainly ends an item of the list."""
    first = next(find_ratings(text), None)
    if not first:
        return _BARE.sub(r"(\1)", text)
    listed = text.startswith((",", ";"), first.end())

    def bracket(number: re.Match[str]) -> str:
        counts = (listed or number.end() < first.start()) and _ITEM_END.match(text, number.end())
        return f"({number[1]})" if counts else number[0]

    return _BARE.sub(bracket, text)


def _is_numbered_name(lines: list[Line], bare: list[int]) -> bool:
    """Whether a first line such as "Agent 7" is laid out unlike the clichés under it."""
    first = lines[0]
    numbers = _BARE.findall(first.text)
    if len(lines) == 1 or first.kind or len(numbers) > 1:
        return False
    if len(bare) == 1:
        return any((not line.kind and is_rated(line.text)) or line.kind == "cliches" for line in lines[1:])
    second = lines[bare[1]]
    return (
        (numbers[0].isdecimal() and whole_number(numbers[0]) > MAX_DICE)
        or lines[1].kind == "cliches"
        or (second.gap and len(bare) > 2 and not lines[bare[2]].gap)
        or _layout(first) != _layout(second)
    )


def _layout(line: Line) -> tuple[bool, bool]:
    """Whether the line has a bullet, and whether a dash or the like leads to its number."""
    number = _BARE.search(line.text)
    before = line.text[: number.start()] if number else ""
    return bool(line.bullet), before.endswith(("- ", "–", "– ", "—", "— ", ":", ": ", "= ", "| ", ". "))
