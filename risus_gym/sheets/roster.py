"""Finding where one character ends and the next begins.

A new character is *sure* under a name of its own, or beside a head count. A rated line with neither may be one more
cliché or one more creature. Such a line is *doubtful*, and the caller decides.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from risus_gym.sheets import shapes
from risus_gym.sheets.counts import cut_count
from risus_gym.sheets.labels import TALLIES, is_main_list
from risus_gym.sheets.markup import Line
from risus_gym.sheets.ratings import cliche_ratings, is_rated
from risus_gym.sheets.sections import in_companion
from risus_gym.sheets.words import CAPITALS

_GROUP = re.compile(
    r"\b(?:bestiary|monsters|creatures|foes|enemies|villains|opponents|opposition|encounters?|npcs|denizens|party"
    r"|heroes|characters|cast|roster)\b",
    re.I,
)
_PLURAL = re.compile(r"(?:[^aeiousy']s|[bcdgkprtv]es|ies|ys|men|crew)$", re.I)
_JOINT = re.compile(rf"[)\]](?P<count> ?[x×] ?\d+)?(?P<mark>[;.,]) (?=[{CAPITALS}\d])")
_PLAIN_LIST_LABEL = re.compile(r"(?:clich[eéèê]s|klischees) ?:?", re.I)
_REACH = 100  # the most lines between a name and its clichés


@dataclass
class _Character:
    """The parts of one character so far, and what they have shown."""

    parts: list[Line] = field(default_factory=list)
    section: list[Line] = field(default_factory=list)  # the parts since the last label
    rated: list[int] = field(default_factory=list)  # the places of the parts that hold its clichés
    doubtful: list[int] = field(default_factory=list)
    name_is_labelled: bool = False
    list_is_labelled: bool = False

    def add(self, part: Line) -> None:
        sidekicks = bool(self.rated) and part.kind in ("name", "cliches") and in_companion(self.section, part)
        first_list = not self.rated and not part.kind and _opens_list(part)
        if first_list or (part.kind not in ("", *TALLIES) and not sidekicks):
            self.section = []
            self.name_is_labelled |= part.kind == "name"
            self.list_is_labelled |= is_main_list(part)
        self.section.append(part)
        if self.in_list and part.kind not in TALLIES and is_rated(part.text):
            self.rated.append(len(self.parts))
        self.parts.append(part)

    @property
    def in_list(self) -> bool:
        return self.section[0].kind in ("", "cliches", *TALLIES)

    @property
    def last_rated(self) -> Line:
        return self.parts[self.rated[-1]]

    @property
    def named_inline(self) -> bool:
        """Whether it is laid out as "Bob: Viking (4)", on one line or wrapped."""
        first = self.parts[0]
        return not first.kind and not self.list_is_labelled and bool(shapes.inline_name(first.text)[0])

    @property
    def named_above(self) -> bool:
        first = self.parts[0]
        return self.name_is_labelled or (not first.kind and shapes.is_title(first.text) and not self.named_inline)


def split(parts: list[Line], at_doubts: bool | None) -> tuple[list[list[Line]], list[Line]]:
    """Each character's parts, and the doubtful lines. By default those start a character only among head counts."""
    parts = [piece for part in parts for piece in _cut_mid_line(part)]
    title = _title_length(parts)
    characters = _at_sure_starts(parts[title:])
    if at_doubts is None:
        at_doubts = len(characters) > 1 and any(_counted(each.parts[i]) for each in characters for i in each.rated)
    found = []
    for each in characters:
        cuts = [0, *(each.doubtful if at_doubts else ()), len(each.parts)]
        found += [each.parts[start:end] for start, end in pairwise(cuts)]
    if len(found) == 1:
        found[0] = parts[:title] + found[0]
    return found, [each.parts[i] for each in characters for i in each.doubtful]


def unrated_characters(parts: list[Line]) -> list[list[Line]]:
    """The parts of each character that has no rating, and so would pass for a note: "Mirrin: Duelist, Spy"."""
    found = []
    named_inline = sum(
        not part.kind and is_rated(part.text) and bool(shapes.inline_name(part.text)[0]) for part in parts
    )
    for part, following in pairwise([*parts, Line(0, "", gap=True)]) if named_inline else ():
        name = "" if part.kind or is_rated(part.text) else shapes.other_label(part.text)
        is_whole = following.gap or following.kind or shapes.other_label(following.text)
        # Beside one character it may well be a note, such as "Likes: a quiet life". Among several it is not.
        words = name if named_inline > 1 else part.text.replace(":", ",")
        if name and is_whole and not part.text.endswith(":") and _is_only_names([part], words):
            found.append([part])
    starts = [place for place, part in enumerate(parts) if part.gap or not place]
    paragraphs = [parts[start:stop] for start, stop in pairwise([*starts, len(parts)])]
    if any(_is_only_names(lines[:1], lines[0].text) and any(is_rated(x.text) for x in lines) for lines in paragraphs):
        found += [lines for lines in paragraphs if lines[1:] and _is_only_names(lines, " ".join(x.text for x in lines))]
    return found


def _is_only_names(parts: list[Line], text: str) -> bool:
    return not any(part.kind for part in parts) and not is_rated(text) and shapes.is_title_case(text.rstrip("."))


def _cut_mid_line(part: Line) -> list[Line]:
    """Cut a line where a label follows a rating, as in "Viking (4); Ann: Poet (3)", and around a head count."""
    pieces = []
    start = 0
    for joint in _JOINT.finditer(part.text) if part.kind in ("", "cliches") else ():
        rest = part.text[joint.end() : joint.end() + 200]
        label = shapes.other_label(rest)
        has_label = label and (joint["mark"] != "," or _PLURAL.search(label))
        has_count = joint["mark"] == ";" and cut_count(rest.partition(";")[0])[1] is not None
        beside_a_count = joint["count"] or has_count
        if (beside_a_count and is_rated(rest)) or (has_label and not beside_a_count):
            pieces.append(part.text[start : joint.start("mark")])
            start = joint.end()
    first, *others = [*pieces, part.text[start:]]
    return [part._replace(text=first), *(Line(part.number, text) for text in others)]


def _title_length(parts: list[Line]) -> int:
    """How many lines at the top would be the title of a whole roster, if there are several characters."""
    top = next((i for i, part in enumerate(parts) if part.kind or is_rated(part.text)), 0)
    if not top or shapes.inline_name(parts[0].text)[0]:
        return 0
    first = parts[top]
    of_a_group = bool(_GROUP.search(parts[0].text))
    stands_apart = of_a_group or first.gap or shapes.lists_several(first.text)
    if first.kind == "name" or (not first.kind and shapes.inline_name(first.text)[0] and stands_apart):
        return top
    names = [i for i in range(1, top) if shapes.looks_like_name(parts[i].text) and (parts[i].gap or of_a_group)]
    if names:
        return names[0]
    return top if of_a_group else 0


def _at_sure_starts(parts: list[Line]) -> list[_Character]:
    characters = [current := _Character()]
    for part, following in zip(parts, [*parts[1:], Line(0, "", gap=True)], strict=True):
        if part.kind == "name" and current.name_is_labelled and not current.rated:
            characters.append(current := _Character())  # the last has no rating, and will be refused
        elif current.rated and not in_companion(current.section, part):
            if label := _retinue_label(current, part, following):
                part = part._replace(kind="companion", label=f"{label}:", text=part.text[len(label) + 1 :].lstrip())
            elif (start := _sure_start(current, part)) is not None:
                current.parts, moved = current.parts[:start], current.parts[start:]
                characters.append(current := _Character())
                for line in moved:
                    current.add(line)
            elif _is_doubtful(current, part):
                current.doubtful.append(len(current.parts))
        current.add(part)
    return characters


def _sure_start(current: _Character, part: Line) -> int | None:
    """If `part` shows that another character has begun, the place among the current one's parts where it did."""
    here = len(current.parts)
    previous = current.parts[-1]
    if part.kind == "name":
        # A second "Name:", or the first after a character who was named in another way.
        return here if current.named_above or current.named_inline or part.gap or _counted(previous) else None
    if not _opens_list(part):
        return None
    has_name = not part.kind and bool(shapes.inline_name(part.text)[0])
    if not has_name and (heading := _heading(current, part)) is not None:
        return heading  # "Ann" on a line of its own, above these clichés
    if part.kind:  # a second "Clichés:"
        return here if current.list_is_labelled and _PLAIN_LIST_LABEL.fullmatch(part.label) else None
    if not has_name and not part.gap and current.named_inline and _opens_wrapped_sheet(previous):
        return here - 1  # "Ann: Retired Keeper of", and then "Bees (3)"
    if _carries_on(previous, part) or not (current.in_list or current.section[0].text or part.gap):
        return None  # it finishes the line above, or is an item under a heading such as "Gear:"
    if _counted(part) or (_counted(current.last_rated) and not current.named_above):
        return here  # "Rats (1) x3", or whoever follows them
    if part.number == previous.number:  # "Ogre (5); Ann: Poet (3)"
        return here if has_name and not (current.named_above or current.list_is_labelled) else None
    return here if has_name and (current.named_inline or _stands_apart(part)) else None


def _heading(current: _Character, part: Line) -> int | None:
    """The place of a name between the last cliché and `part`. One under a blank line is the likeliest."""
    since = max(current.rated[-1], len(current.parts) - _REACH)
    lines = [*current.parts[since:], part]
    found: list[int] = []
    for place, (before, line, after) in enumerate(zip(lines, lines[1:], lines[2:], strict=False), since + 1):
        name = cut_count(line.text)[0]
        if line.kind or not shapes.looks_like_name(name) or shapes.dangles(name) or shapes.other_label(name[:-1]):
            continue
        if not before.text or _carries_on(before, line) or (line.bullet and not line.gap):
            continue
        # In a column of clichés, a line of its own is likelier one that lacks its rating.
        in_column = not before.kind and len(cliche_ratings(before.text)) == 1 == len(cliche_ratings(after.text))
        titled = shapes.is_title_case(name) and not name.endswith(".") and (name.isupper() or not in_column)
        if line.gap or name.endswith(":") or (titled and place - 1 not in found):
            found.append(place)
    return max(found, key=lambda place: (current.parts[place].gap, place), default=None)


def _retinue_label(current: _Character, part: Line, following: Line) -> str:
    """The label of a part such as "Deckhands: Crew (3)", if it names followers of the current character."""
    label = shapes.other_label(part.text)
    previous = current.parts[-1]
    if part.kind or not label or _counted(part) or not current.in_list:
        return ""
    rest = part.text[len(label) + 1 :].strip()
    mid_line = part.number == previous.number or previous.text.endswith(";")
    wraps = mid_line and not following.kind and not following.gap and not is_rated(rest) and rest[-1:] != "."
    if not shapes.looks_like_list(f"{rest} {following.text}".strip() if wraps else rest):
        return ""
    if _PLURAL.search(label):
        return label if mid_line or current.named_above else ""
    # With one cliché a line, or semicolons between them, "Spy: Retired (2)" is a cliché like the others.
    by_commas = any(", " in current.parts[i].text for i in current.rated[:_REACH]) and previous.text[-1:] != ","
    if mid_line:
        ends_list = current.named_above and not shapes.lists_several(rest) and not _opens_list(following)
        return label if (by_commas or ends_list) and not current.named_inline else ""
    return label if by_commas and current.named_above and not part.gap and not _stands_apart(part) else ""


def _is_doubtful(current: _Character, part: Line) -> bool:
    previous = current.parts[-1]
    if part.kind or not _opens_list(part) or current.list_is_labelled or current.named_above:
        return False
    if part.number == previous.number or _carries_on(previous, part) or not (current.in_list or part.gap):
        return False
    if not part.gap and shapes.is_title_case(previous.text) and not previous.kind:
        return False  # its name may start on the line above
    one_a_line = not shapes.lists_several(part.text) and not shapes.lists_several(current.last_rated.text)
    return part.gap or one_a_line or current.named_inline


def _carries_on(above: Line, line: Line) -> bool:
    """Whether the line above stops in the middle of a list of clichés."""
    ratings = cliche_ratings(above.text)
    tail = above.text[ratings[-1].end() :] if ratings else ""
    half_a_cliche = re.fullmatch(r"(?:[,;]| and)[^.:]*", tail) or (ratings[1:] and re.match(r"\.? [A-Z]", tail))
    unfinished = shapes.dangles(above.text) or (half_a_cliche and not shapes.is_sentence(above.text))
    return bool(unfinished) and not line.bullet and not (line.gap and not tail.strip(",; "))


def _stands_apart(part: Line) -> bool:
    """Whether "Ann: Poet (3)" is a character even under a sheet laid out otherwise, and no note with a number in it."""
    if not shapes.other_label(part.text) or not (ratings := cliche_ratings(part.text)):
        return False
    first_cliche = part.text[: ratings[0].start()].partition(":")[2].strip()
    return (part.gap or len(ratings) > 1) and shapes.looks_like_name(first_cliche)


def _opens_list(part: Line) -> bool:
    return part.kind == "cliches" or (not part.kind and shapes.looks_like_list(cut_count(part.text)[0]))


def _opens_wrapped_sheet(line: Line) -> bool:
    """Whether a line reads "Ann: Retired Keeper of", with its rating still to come."""
    return not line.kind and bool(shapes.other_label(line.text)) and not is_rated(line.text) and line.text[-1] != "."


def _counted(part: Line) -> bool:
    return cut_count(part.text)[1] is not None
