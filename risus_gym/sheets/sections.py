"""Sorting the lines of one character into its name, its list of clichés and its notes."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

from risus_gym.base.text import shorten
from risus_gym.sheets import shapes
from risus_gym.sheets.labels import TALLIES, is_main_list
from risus_gym.sheets.markup import Line
from risus_gym.sheets.notes import Notes
from risus_gym.sheets.ratings import FOOTNOTE_MARKS, is_rated, refusal

_FOOTNOTED = re.compile(rf"[{FOOTNOTE_MARKS}](?:$|[ ,;.)\]])")
_IN_A_SENTENCE = re.compile(
    r"\b(?:(?:(?:has|have|with|uses)(?: \w+){0,3}|\w+ (?:one|two|three|four|five|\d)) clich[eé]s?\b"
    r"|clich[eé]s (?:are|include)|clich[eé] is)\W+\w",
    re.I,
)
_IS_A = re.compile(r"(?:[A-Z][^\s:]* ){1,3}(?:is|was|are) an? ")
_REACH = 100  # the most lines of a list that are searched for a footnote mark


@dataclass
class Sections:
    """One character's lines, sorted by what they hold."""

    name: Line | None = None
    lists: list[list[Line]] = field(default_factory=list)  # a label among the clichés starts a new one
    notes: list[list[Line]] = field(default_factory=list)  # the first line of each gives its kind


def sections_of(parts: list[Line], notes: Notes) -> Sections:
    """A part with no label belongs to the section that is open, unless it plainly starts another."""
    found = Sections()
    labelled_list = any(map(is_main_list, takewhile(lambda part: part.kind != "companion", parts)))
    opening: list[Line] = []  # the unlabelled lines at the top
    current = opening
    for previous, part in zip([Line(0, ""), *parts], parts, strict=False):
        in_list = bool(found.lists) and current is found.lists[-1]
        if part.kind in ("name", "cliches") and found.lists and in_companion(current, part):
            current.append(part)
        elif part.kind == "name" or (not part.kind and previous.kind == "name" and not previous.text):
            found.name = part if part.text else found.name
            found.notes += [current := [Line(part.number, "", kind="prose")]] if found.lists else []
        elif part.kind == "cliches":
            found.lists.append(current := [part])
        elif part.kind in TALLIES:
            found.notes.append([part])
            found.lists += [current := [Line(part.number, "")]] if in_list else []
        elif part.kind:
            found.notes.append(current := [part])
        elif not found.lists and not labelled_list and _starts_list(part, previous, current is opening):
            wrapped = _take_wrapped_start(opening, part, bool(found.name), notes) if current is opening else []
            found.lists.append(current := [*wrapped, part])
        elif _is_footnote(part, found.lists):
            found.notes.append(current := [part._replace(kind="footnote")])
        elif _is_labelled_prose(part, previous) if in_list else current is not opening and part.gap and previous.text:
            found.notes.append(current := [part._replace(kind="prose")])
        else:
            current.append(part)
    _find_name(found, opening, parts)
    _refuse_forms(found, parts)
    return found


def in_companion(section: list[Line], part: Line) -> bool:
    """Whether a part goes on with a sidekick whose clichés are still to come."""
    if not section or section[0].kind != "companion" or (part.gap and section[-1].text):
        return False
    return not any(is_rated(line.text) for line in section[-3:])


def _starts_list(line: Line, previous: Line, at_top: bool) -> bool:
    """At the top any rating starts the list. Under a Description, the line has to stand apart from the prose."""
    wrapped = not line.gap and not line.bullet and shapes.dangles(previous.text)
    return is_rated(line.text) and (at_top or (not wrapped and (line.gap or shapes.looks_like_list(line.text))))


def _take_wrapped_start(opening: list[Line], line: Line, named: bool, notes: Notes) -> list[Line]:
    """Take from `opening` the lines in which the first cliché starts."""
    if not opening or line.gap or (line.bullet and not opening[-1].bullet):
        return []
    above = opening[-1]
    unbroken = not any(shapes.is_sentence(each.text) or each.gap for each in opening[1:])
    full = shapes.lists_several(line.text) and shapes.fills_the_column(above.text, line.text, len(line.text))
    if not named and unbroken and not shapes.is_sentence(opening[0].text) and shapes.inline_name(opening[0].text)[0]:
        by_colon = ": " in opening[0].text and not any(shapes.other_label(each.text) for each in opening[1:])
        if by_colon or full:
            return [opening.pop(0) for _ in range(len(opening))]
    named = named or len(opening) > 1
    carries_on = named and (bool(above.bullet) or (line.text[0].islower() and not shapes.is_sentence(above.text)))
    if line.bullet or carries_on or shapes.dangles(above.text):
        return [opening.pop()]
    if named and full and shapes.is_title_case(above.text) and not above.text.startswith(("A ", "An ", "The ")):
        notes.warn(above.number, above.text, "has no rating, so it was joined to the next line.")
        return [opening.pop()]
    if len(opening) > 1 and not shapes.is_sentence(above.text) and not shapes.other_label(above.text):
        notes.warn(above.number, above.text, "has no rating and was left out.")
    return []


def _is_footnote(line: Line, lists: list[list[Line]]) -> bool:
    if not lists or not line.bullet or line.bullet[0] not in FOOTNOTE_MARKS:
        return False
    rated = [each for each in lists[0][:_REACH] if is_rated(each.text)]
    own_bullet = is_rated(line.text) and any(each.bullet == line.bullet for each in rated)
    return not own_bullet and any(_FOOTNOTED.search(each.text) for each in rated)


def _is_labelled_prose(line: Line, previous: Line) -> bool:
    """Whether a line under the clichés is one such as "Favourite food: Eels", and so ends the list."""
    promised = shapes.dangles(previous.text) or (previous.kind == "cliches" and not previous.text)
    labelled = bool(shapes.other_label(line.text)) and not line.text.endswith(":")
    return labelled and not promised and (line.gap or not shapes.looks_like_list(line.text))


def _find_name(found: Sections, opening: list[Line], parts: list[Line]) -> None:
    """With no "Name:", it is the title on the first line, or what stands before the first cliché."""
    first_list = found.lists[0] if found.lists else []
    said = [*opening, *first_list[:2]] if opening[:1] == parts[:1] or not opening else first_list[:2]
    _refuse_sentences(said, found.name is not None)
    if not found.name and opening and opening[0] == parts[0] and shapes.is_title(opening[0].text):
        found.name = opening.pop(0)
    if not found.name and first_list and not first_list[0].kind:
        name, rest = shapes.inline_name(first_list[0].text)
        found.name = Line(first_list[0].number, name) if name else None
        first_list[0] = first_list[0]._replace(text=rest)
    found.notes += [[line._replace(kind="prose")] for line in opening]


def _refuse_sentences(lines: list[Line], named: bool) -> None:
    """Refuse "Varkesh has two clichés: ...", since there is no telling where such a sentence's names start."""
    unlabelled = not any(line.kind for line in lines)
    for i, line in enumerate(lines):
        label = lines[i + 1].label if i == 0 and not named and lines[1:] else ""
        text = f"{line.text} {label} x" if label else line.text
        listing = _IN_A_SENTENCE.search(text) or (i == 0 and not named and is_rated(text) and _IS_A.match(text))
        if (label or unlabelled) and listing and (is_rated(text) or not shapes.is_sentence(text)):
            raise refusal(
                line.number,
                f'"{shorten(line.text)}" gives clichés in a sentence. List them, as in "Bob: Viking (4), Poet (3)".',
            )


def _refuse_forms(found: Sections, parts: list[Line]) -> None:
    """Refuse a form that repeats its labels for each cliché, if a cliché has landed under one of them."""
    labels = Counter(part.label.casefold() for part in parts if part.label and part.kind != "companion")
    if max(labels.values(), default=0) < 2:
        return
    for section in found.notes:
        for line in section if section[0].kind in ("prose", "gear") else ():
            if not line.label and not line.bullet and shapes.looks_like_list(line.text):
                raise refusal(
                    line.number,
                    f'"{shorten(line.text)}" looks like a cliché, but stands among the notes. '
                    "Put the clichés together, with no labels between them.",
                )
