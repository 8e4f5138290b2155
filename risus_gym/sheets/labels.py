"""Cutting lines at their labels: "Name:", "Hook:", "Lucky Shots x3" and the like."""

import re
from collections.abc import Iterable, Iterator

from risus_gym.base.limits import MAX_LUCKY_SHOTS
from risus_gym.sheets.markup import Line
from risus_gym.sheets.ratings import is_rated, refusal, whole_number

_CLICHES = (
    r"(?:(?:primary|secondary|main|other|minor|starting|double[- ]pump(?:ed)?) )?clich[eéè]s?"
    r"(?:\(s\)| #?\d\d?| \([^()]{1,30}\))?"
)
_SIDEKICK = r"(?:(?:loyal|trusty|faithful) )?(?:side[- ]?kicks?|shield[- ]?mates?)"
_LABELS = {
    "name": r"(?:character |full )?name|character|nom|personnage",
    "cliches": _CLICHES,
    "companion": rf"(?:(?:{_SIDEKICK})(?: (?:and|&) (?:{_SIDEKICK}))?|companions?|all(?:y|ies)|familiar|pets?"
    r"|mount|steed|hench(?:m[ae]n)|minions?|followers?|acolytes?|compagnons?|faire-valoir)"
    r"(?: \([^()]{1,60}\))?",
    "extra": r"boosts?|bonus(?:es)?(?:[- ]dic?e)?(?: gear| items?| equipment)?|weapons?|armou?r|armes?|armure"
    r"|special(?: rules?| abilit(?:y|ies))?|abilities|powers?|spells?|magic items?|health|hp|hit points"
    r"|weakness(?:es)?",
    "prose": r"hooks?(?: (?:and|&) tales?)?|tales?|desc(?:ription)?|background|backstory|history|story|bio"
    r"|biography|appearance|personality|notes?|quotes?|motto|concept|player|age|height|weight|race|gender"
    r"|sex|level|xp|total(?: dice)?|source|goals?|motivation|(?:proper )?tools?(?: of (?:the )?trade)?|gear"
    r"|equipment|inventory|possessions|items|treasure|loot|accroches?|histoire|historique|apparence|âge"
    r"|[ée]quipement|matériel|outils(?: du métier)?|joueur|trésor",
}
_ANY_LABEL = "|".join(f"(?P<{kind}>{words})" for kind, words in _LABELS.items())

_WORDS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = rf"(?:\d++(?![./]\d)|(?:{'|'.join(_WORDS)})\b)"
_BOX = r"\[ ?[x_✓]? ?\]|\( ?\)|[☐□▢◻⬜❏❑❒○◯●■☑☒]|o(?=o*+(?!\w))"
_BOXES = rf"(?:,? ?(?:{_BOX})){{1,400}}+"
_COUNT = rf"(?:[(\[] ?[x×]? ?{_NUMBER} ?[)\]]|[x×]? ?{_NUMBER}x?)(?: ?:?{_BOXES})?|[(\[]?{_BOXES}[)\]]?"
_POOL = r"(?P<lucky>lucky[- ]?shots?|coups? de (?:chance|bol))|questing (?:dice|die)|dés de quête"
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
    rf"{_ITEM_START} ?(?:(?:and|with|plus|has|et|[+&]) ?)?(?P<open>\()?(?P<body>"
    rf"(?P<before>{_NUMBER} ?[x×]? ?|^{_BOXES} ?)?(?:{_POOL})\b(?: ?\((?![\dx× )])[^()]{{1,200}}\))?"
    rf"(?: ?[-–—:=]? ?(?P<after>{_COUNT}))?)(?(open)\))",
    re.I,
)
_ONLY_COUNT = re.compile(rf"(?:{_COUNT})(?= ?[.,;]|$)", re.I)
_OPEN_POOL = re.compile(rf"(?:(?:{_POOL}) ?:?|(?P<half>lucky|questing)|[,;] (?P<count>{_NUMBER}))$", re.I)
_POOL_START = re.compile(_POOL, re.I)
_POOL_END = re.compile(r"(?:shots?|dice)\b", re.I)
_LOOK_BACK = 24


def labelled(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines, cut so that every label starts a part. A part with no label has no kind."""
    for line in _rejoin_pools(lines):
        for part in _cut_at_labels(line):
            if part.kind in ("name", "companion"):
                yield part
            else:
                yield from cut_at_tallies(part)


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
            line, text = line._replace(kind=heading.lastgroup or "", label=text), ""
    elif not _LABEL.match(text) and (loose := _loose_label(text)):
        line = line._replace(kind=loose.lastgroup or "", label=loose[0].strip())
        text = text[loose.end() :]
    start = 0
    for label in _LABEL.finditer(text) if _LABEL_END.search(text) else ():
        if label.start() or line.kind:
            trailing = " -–—/|." if line.kind == "name" else " -–—/|"
            yield line._replace(text=text[start : label.start()].rstrip(trailing))
            line = Line(line.number, "")
        line, start = line._replace(kind=label.lastgroup or "", label=label[0].strip()), label.end()
    yield line._replace(text=text[start:])


def _loose_label(text: str) -> re.Match[str] | None:
    """A label with no colon. "Hook Thrower (3)" is a cliché all the same."""
    label = _LOOSE_LABEL.match(text)
    return None if label and label["prose"] and (is_rated(text) or text[-1].isdigit()) else label


def cut_at_tallies(part: Line) -> Iterator[Line]:
    """Cut out Lucky Shots and Questing Dice, which need no colon and may sit among the clichés."""
    text, start = part.text, 0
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
        part, start = Line(part.number, ""), tally.end()
    rest = text[start:]
    if not start:
        yield part
    elif rest.startswith((",", ";")) and is_rated(rest):
        yield part._replace(text=rest[1:].lstrip())
    elif rest.strip(" ,;.|"):
        yield part._replace(text=rest.lstrip(" ,;.|"), kind="prose")


def lucky_shots(part: Line) -> int:
    """The number in a part whose kind is "lucky"."""
    tally = _TALLY.match(part.text)
    written = tally and (tally["before"] or tally["after"])
    if not written:
        raise refusal(part.number, 'the number of Lucky Shots is missing or unclear. Write "Lucky Shots: 3".')
    if number := re.search(_NUMBER, written, re.I):
        word = number[0].lower()
        count = whole_number(word) if word.isdecimal() else _number_word(word)
    else:
        count = len(re.findall(_BOX, written, re.I))
    if count > MAX_LUCKY_SHOTS:
        raise refusal(part.number, f"too many Lucky Shots: the limit is {MAX_LUCKY_SHOTS}.")
    return count


def _number_word(word: str) -> int:
    return next((value for value, name in enumerate(_WORDS) if re.fullmatch(name, word, re.I)), 0)
