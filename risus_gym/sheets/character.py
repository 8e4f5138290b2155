"""From the lines of one character to its sheet."""

import re
from itertools import takewhile

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_LUCKY_SHOTS, MAX_NAME_LENGTH
from risus_gym.base.text import shorten
from risus_gym.sheets import shapes
from risus_gym.sheets.cliche_list import ClicheList
from risus_gym.sheets.counts import cut_count, labelled_count, one_count
from risus_gym.sheets.gear import Gear
from risus_gym.sheets.labels import TALLIES, cut_at_tallies, pool_size
from risus_gym.sheets.markup import Line
from risus_gym.sheets.notes import ONLY_IF_BROUGHT, ONLY_ON_QUEST, Notes
from risus_gym.sheets.ratings import LIKE_A_RATING, is_bare_line, is_rated, refusal, refuse_broken_ratings
from risus_gym.sheets.sections import Sections, sections_of
from risus_gym.sheets.sheet import Sheet

_TICKED = re.compile(r"\[ ?[xX✓] ?\]|[☑☒]")
_A_NUMBER_OF = re.compile(
    r"(?:^|[ (])(?:[2-9]|\d\d|\d?d\d+|two|three|four|five|six|seven|eight|nine|ten|dozen|pair of) \w"
    r"| #?1 ?[-–] ?#?\d+$",  # as in "Guards 1-3"
    re.I,
)


def read_character(parts: list[Line]) -> Sheet:
    """Return the sheet that one character's lines give. Raises `RisusError` if they give none."""
    notes = Notes()
    found = sections_of(parts, notes)
    refuse_broken_ratings(list(takewhile(lambda part: not part.kind, parts)))
    for lines in found.lists:
        refuse_broken_ratings(lines)
    count = _take_count(found, notes)
    listed = ClicheList(notes)
    for lines in found.lists:
        listed.read(lines)
    if not listed.cliches:
        shown = shorten(f"{parts[0].label} {parts[0].text}")
        raise refusal(parts[0].number, f'no cliché with a dice rating in "{shown}". Write, say, "Viking (4)".')
    name = _name(found.name, notes)
    if count == 1 and _A_NUMBER_OF.search(called := name or listed.cliches[0].name):
        notes.warn(parts[0].number, called, 'was read as one fighter. For several, write "x4" after the rating.')
    gear = Gear(listed.cliches, notes)
    for remark, on in listed.remarks:
        if any(map(str.isalnum, remark.text)):  # and not just what parted two things on a line
            notes.keep("Notes", f"{on.name}: {remark.text}" if on else remark.text)
        if not gear.read_remark(remark, on):
            _pass_over(remark, "prose", notes)
    sidekicks = [sidekick for section in found.notes if (sidekick := _read_note(section, gear, notes))]
    return Sheet(
        name,
        tuple(listed.cliches),
        _lucky_shots(_of_kind(found, "lucky"), notes),
        count=count,
        dice_left=tuple(listed.dice_left.items()),
        bonus_dice=tuple(gear.bonus_dice.items()),
        without_tools=tuple(gear.without_tools),
        questing_dice=_questing_dice(_of_kind(found, "questing"), notes),
        sidekicks=tuple(sidekicks),
        warnings=notes.warnings(),
        notes=tuple((label, " ".join(texts)) for label, texts in notes.prose.items()),
    )


def _of_kind(found: Sections, kind: str) -> list[Line]:
    return [section[0] for section in found.notes if section[0].kind == kind]


def _name(line: Line | None, notes: Notes) -> str | None:
    if line is None:
        return None
    name = line.text.rstrip(" :,;")
    if len(name) > MAX_NAME_LENGTH:
        raise refusal(line.number, f'"{shorten(name)}" is too long: the limit is {MAX_NAME_LENGTH} characters.')
    if LIKE_A_RATING.search(name):
        notes.warn(line.number, name, "was read as the name, number and all.")
    return name or None


def _take_count(found: Sections, notes: Notes) -> int:
    """The head count, which is taken out of the name or the clichés that it stands beside."""
    given: list[tuple[int, int]] = []

    def without_count(line: Line) -> Line:
        text, count = cut_count(line.text)
        given.extend([] if count is None else [(line.number, count)])
        if count and not found.name and shapes.lists_several(text):
            notes.warn(line.number, line.text, f"was read as {count} fighters who each have all of these clichés.")
        return line._replace(text=text)

    found.name = found.name and without_count(found.name)
    found.lists = [[without_count(line) if is_rated(line.text) else line for line in lines] for lines in found.lists]
    for part in _of_kind(found, "count"):
        if (count := labelled_count(part)) is None:
            notes.warn(part.number, f"{part.label} {part.text}", "is no plain number, so it was left out.")
        else:
            given.append((part.number, count))
    return one_count(given)


def _lucky_shots(parts: list[Line], notes: Notes) -> int:
    sizes = [pool_size(part) for part in parts]
    for part, size in zip(parts, sizes, strict=True):
        if size is None:
            raise refusal(part.number, 'the number of Lucky Shots is missing or unclear. Write "Lucky Shots: 3".')
        if size > MAX_LUCKY_SHOTS:
            raise refusal(part.number, f"too many Lucky Shots: the limit is {MAX_LUCKY_SHOTS}.")
        if size != sizes[0]:
            raise refusal(part.number, f"Lucky Shots are given twice, as {sizes[0]} and as {size}.")
        if _TICKED.search(part.text):
            notes.warn(part.number, part.text, f"was read as {size} Lucky Shots, ticked or not.")
    return (sizes[0] or 0) if sizes else 0


def _questing_dice(parts: list[Line], notes: Notes) -> int:
    """With two quests there is no telling which the GM means."""
    size = pool_size(parts[0]) if len(parts) == 1 else None
    if size and size <= MAX_LUCKY_SHOTS:
        notes.warn(parts[0].number, parts[0].text, f"adds {size} to the Lucky Shots, but {ONLY_ON_QUEST}")
        return size
    for part in parts:
        notes.unmodelled(part.number, part.text)
    return 0


def _read_note(section: list[Line], gear: Gear, notes: Notes) -> Sheet | None:
    """Read one section of notes, and return the sidekick if it is one."""
    first = section[0]
    if first.kind in TALLIES:
        return None
    if first.kind == "companion" and (sidekick := _sidekick(section)):
        text = " ".join(f"{line.label} {line.text}" for line in section)
        notes.warn(first.number, text, f"is a sidekick, who fights {ONLY_IF_BROUGHT}")
        return sidekick
    for line in shapes.paragraphs(section):
        if first.kind != "lost":
            notes.keep(first.label, line.text)
        lost = first.kind == "lost" and gear.read_lost_tools(line)
        if line.text and not lost and not (first.kind in ("gear", "weapon") and gear.read_bonus(line)):
            label = line.label or ("" if first.text else first.label)
            _pass_over(line._replace(text=f"{label} {line.text}".strip()), first.kind, notes)
    return None


def _pass_over(line: Line, kind: str, notes: Notes) -> None:
    if kind not in ("prose", "gear") or (not line.label and is_bare_line(line.text)):
        notes.unmodelled(line.number, line.text)
    else:
        notes.skip(line)


def _sidekick(section: list[Line]) -> Sheet | None:
    """The sheet under a label such as "Sidekick:", if it reads as one with nothing in doubt."""
    first, *rest = section
    named = re.search(r"\((\D+)\)", first.label) or re.match(r"\((\D+?)\) ", first.text)
    text = first.text.removeprefix(named[0]) if named else first.text
    parts = [Line(first.number, named[1], kind="name")] if named else []
    if text:
        parts += cut_at_tallies(Line(first.number, text))
    parts += rest
    if not any(shapes.looks_like_list(cut_count(part.text[:1].upper() + part.text[1:])[0]) for part in parts):
        return None
    try:
        sheet = read_character(parts)
    except RisusError:
        return None
    return None if sheet.warnings else sheet
