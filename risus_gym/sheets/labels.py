"""Cutting lines at their labels: "Name:", "Hook:", "Lucky Shots x3" and the like."""

import re
from collections.abc import Iterable, Iterator

from risus_gym.sheets.markup import Line
from risus_gym.sheets.ratings import is_rated, whole_number
from risus_gym.sheets.words import AND, words

_CLICHES = rf"{words('cliches')}(?:\(s\)| #?\d\d?| \([^()]{{1,30}}\))?"
_SIDEKICK = words("sidekick")
_LABELS = {
    "name": rf"{words('name')}|nombre(?! ?[-–—=:] ?[x×]? ?\d)",
    "cliches": _CLICHES,
    "companion": rf"(?:{_SIDEKICK}(?: (?:and|&) {_SIDEKICK})?|{words('companion')})(?: \([^()]{{1,60}}\))?",
    **{kind: words(kind) for kind in ("count", "lost", "weapon", "extra", "gear", "prose")},
}
_ANY_LABEL = "|".join(f"(?P<{kind}>{label})" for kind, label in _LABELS.items())

_WORDS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = rf"(?:\d++(?![./]\d)|(?:{'|'.join(_WORDS)})\b)"
_BOX = r"\[ ?[x_✓]? ?\]|\( ?\)|[☐□▢◻⬜❏❑❒○◯●■☑☒]|o(?=o*+(?!\w))"
_BOXES = rf"(?:,? ?(?:{_BOX})){{1,400}}+"
_LEFT = rf"(?:\d++(?: ?/ ?| of | out of )\d++|{_NUMBER})"  # in "2/3", two are left
_COUNT = rf"(?:[(\[] ?[x×]? ?{_LEFT} ?[)\]]|[x×]? ?{_LEFT}x?)(?: ?:?{_BOXES})?|[(\[]?{_BOXES}[)\]]?"
_POOL = rf"(?P<lucky>{words('lucky')})|{words('questing')}"
_ITEM_START = r"(?:^|(?<=[.,;|)\]•])|(?<= [-–—/])|(?<=\d ))"

_LABEL = re.compile(
    r"(?:^|(?<=[.;|)\]!?]) ?|(?<=[)\]\d],) ?|(?<= [-–—/]) |(?<=[.!?][\"”]) "
    rf"| (?={_CLICHES} ?:|(?-i:Description|DESCRIPTION) ?:))"
    rf"(?:{_ANY_LABEL})(?: ?:| [-–—=](?= )|[–—])\*{{0,3}} ?",
    re.I,
)
_LABEL_END = re.compile(r"[:–—]| [-=] ")
_HEADING = re.compile(_ANY_LABEL, re.I)
_LOOSE_LABEL = re.compile(
    rf"(?:(?P<cliches>clich[eé]s)|(?P<companion>{_SIDEKICK})(?=,| \(\D| [^:,()\[\]]{{1,40}}:)"
    r"|(?P<prose>hook|description|tale|tools))[.,]? (?!of )",
    re.I,
)
_TALLY = re.compile(
    rf"{_ITEM_START} ?(?:(?:with|plus|has|{AND}|[+&]) ?)?(?P<open>\()?(?P<body>"
    rf"(?P<before>{_LEFT} ?[x×]? ?|^{_BOXES} ?)?(?:{_POOL})\b(?: ?\((?![\dx× )])[^()]{{1,200}}\))?"
    rf"(?: ?[-–—:=]? ?(?P<after>{_COUNT}))?)(?(open)\))",
    re.I,
)
_ONLY_COUNT = re.compile(rf"(?:{_COUNT})(?= ?[.,;]|$)", re.I)
_OPEN_POOL = re.compile(rf"(?:(?:{_POOL}) ?:?|(?P<half>lucky|questing)|[,;] (?P<count>{_NUMBER}))$", re.I)
_AFTER_QUEST = re.compile(rf"(\(\d\d?\)|(?<=[)\w]) ?(?!o){_BOXES}|(?<=[):]) x?\d\d?)\.?$")
_POOL_START = re.compile(_POOL, re.I)
_POOL_END = re.compile(r"(?:shots?|dice)\b", re.I)
_FURTHER_LIST = re.compile(r"other|secondary|minor|double", re.I)
_LOOK_BACK = 24

TALLIES = ("lucky", "questing", "count")  # the kinds of part that give one number, and end no section


def labelled(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines, cut so that every label starts a part. A part with no label has no kind."""
    for line in _rejoin_pools(lines):
        for part in _cut_at_labels(line):
            if part.kind in ("name", "companion"):
                yield part
            else:
                yield from cut_at_tallies(part)


def kind_of_label(text: str) -> str:
    """Return the kind of label that a text is, colon or not, or "" if it is none."""
    text = text.rstrip(": ")
    if pool := _POOL_START.fullmatch(text):
        return "lucky" if pool["lucky"] else "questing"
    heading = _HEADING.fullmatch(text)
    return (heading and heading.lastgroup) or ""


def is_main_list(part: Line) -> bool:
    """Whether the part is labelled "Clichés", as against "Other clichés"."""
    return part.kind == "cliches" and not _FURTHER_LIST.match(part.label)


def _rejoin_pools(lines: Iterable[Line]) -> Iterator[Line]:
    """Undo a wrap that falls inside "Lucky Shots: 3"."""
    held: list[Line] = []
    for line in lines:
        if held and not _finishes_pool(held[-1].text, line.text):
            yield _joined(held)
            held = []
        held.append(line)
    if held:
        yield _joined(held)


def _joined(lines: list[Line]) -> Line:
    return lines[0] if len(lines) == 1 else lines[0]._replace(text=" ".join(line.text for line in lines))


def _finishes_pool(before: str, after: str) -> bool:
    start = _OPEN_POOL.search(before[-_LOOK_BACK:])
    if not start:
        return False
    rest = _POOL_END if start["half"] else _POOL_START if start["count"] else _ONLY_COUNT
    return rest.match(after) is not None


def _cut_at_labels(line: Line) -> Iterator[Line]:
    text = line.text
    if heading := _HEADING.fullmatch(text):
        if not is_rated(text):
            line = line._replace(kind=heading.lastgroup or "", label=text)
            text = ""
    elif not _LABEL.match(text) and (loose := _loose_label(text)):
        line = line._replace(kind=loose.lastgroup or "", label=loose[0].strip())
        text = text[loose.end() :]
    start = 0
    for label in _LABEL.finditer(text) if _LABEL_END.search(text) else ():
        if label.start() or line.kind:
            trailing = " -–—/|." if line.kind == "name" else " -–—/|"
            yield line._replace(text=text[start : label.start()].rstrip(trailing))
            line = Line(line.number, "")
        line = line._replace(kind=label.lastgroup or "", label=label[0].strip())
        start = label.end()
    yield line._replace(text=text[start:])


def _loose_label(text: str) -> re.Match[str] | None:
    """A label with no colon. "Hook Thrower (3)" is a cliché all the same."""
    label = _LOOSE_LABEL.match(text)
    return None if label and label["prose"] and (is_rated(text) or text[-1].isdigit()) else label


def cut_at_tallies(part: Line) -> Iterator[Line]:
    """Cut out Lucky Shots and Questing Dice, which need no colon and may sit among the clichés."""
    text = part.text
    start = 0
    for tally in _TALLY.finditer(text) if _POOL_START.search(text) else ():
        counted = tally["before"] or tally["after"]
        if tally["lucky"] and not counted and text[tally.end() : tally.end() + 2].strip()[:1].isalpha():
            continue
        before = text[start : tally.start()].rstrip(" -–—/|")
        if before.strip(" ,;.") or part.kind:
            yield part._replace(text=before)
        goes_on = bool(tally["lucky"]) or text.startswith((",", ";"), tally.end())
        body = tally["body"] if goes_on else text[tally.start("body") :]
        yield Line(part.number, body, kind="lucky" if tally["lucky"] else "questing")
        if not goes_on:
            return
        part = Line(part.number, "")
        start = tally.end()
    rest = text[start:]
    if not start:
        yield part
    elif rest.startswith((",", ";")) and is_rated(rest):
        yield part._replace(text=rest[1:].lstrip())
    elif rest.strip(" ,;.|"):
        yield part._replace(text=rest.lstrip(" ,;.|"), kind="prose")


def pool_size(part: Line) -> int | None:
    """The number of Lucky Shots or Questing Dice that a part gives, if it is clear."""
    tally = _TALLY.match(part.text)
    after_quest = _AFTER_QUEST.search(part.text[-_LOOK_BACK * 2 :]) if part.kind == "questing" else None
    written = (tally and (tally["before"] or tally["after"])) or (after_quest and after_quest[1])
    if not written:
        return None
    if number := re.search(rf"\d+|{_NUMBER}", written, re.I):
        word = number[0].lower()
        return whole_number(word) if word.isdecimal() else _number_word(word)
    return len(re.findall(_BOX, written, re.I))


def _number_word(word: str) -> int:
    return next((value for value, name in enumerate(_WORDS) if re.fullmatch(name, word, re.I)), 0)
