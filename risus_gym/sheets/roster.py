"""Finding where one character ends and the next begins.

The parts of a text are taken in order. Once a character has a cliché, each further part is one of these:

- its *followers*, such as "Deckhands: Crew (3)" at the end of its list;
- a *sure* start of someone else, by a name or a head count;
- *doubtful*: a rated line with neither, which may be one more cliché or one more creature. The caller decides;
- or else more of the same sheet.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from risus_gym.sheets import shapes
from risus_gym.sheets.counts import cut_count
from risus_gym.sheets.joints import RETINUE, cut_at_joints
from risus_gym.sheets.labels import TALLIES, is_main_list
from risus_gym.sheets.markup import Line
from risus_gym.sheets.ratings import cliche_ratings, is_rated
from risus_gym.sheets.sections import in_companion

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
        is_a_sidekicks = bool(self.rated) and part.kind in ("name", "cliches") and in_companion(self.section, part)
        first_list = not self.rated and not part.kind and _opens_list(part)
        if first_list or (part.kind not in ("", *TALLIES) and not is_a_sidekicks):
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
        return _has_inline_name(self.parts[0]) and not self.list_is_labelled

    @property
    def named_above(self) -> bool:
        first = self.parts[0]
        return self.name_is_labelled or (not first.kind and shapes.is_title(first.text) and not self.named_inline)


def split(parts: list[Line], at_doubts: bool | None) -> tuple[list[list[Line]], list[Line]]:
    """Each character's parts, and the doubtful ones. By default a doubtful line starts one only among head counts."""
    parts = [piece for part in parts for piece in cut_at_joints(part)]
    title = _title_length(parts)
    characters = _at_sure_starts(parts[title:])
    are_counted = len(characters) > 1 and any(_counted(each.parts[i]) for each in characters for i in each.rated)
    found = []
    for each in characters:
        cuts = each.doubtful if at_doubts or (at_doubts is None and are_counted) else []
        found += [each.parts[start:end] for start, end in pairwise([0, *cuts, len(each.parts)])]
    doubtful = [each.parts[i] for each in characters for i in each.doubtful]
    doubtful += [piece for lines in found for piece, *_ in _creatures_in(lines)[1:]]
    if at_doubts:
        found = [creature for lines in found for creature in _creatures_in(lines)]
    if len(found) == 1:
        found[0] = parts[:title] + found[0]
    return found, doubtful


def _creatures_in(lines: list[Line]) -> list[list[Line]]:
    """A sheet that opens with a list and no name, such as "Ogre (5), Troll (4)", as a creature to each rating."""
    if lines[0].kind or shapes.inline_name(lines[0].text)[0]:
        return [lines]
    *others, last = cut_at_joints(lines[0], everywhere=True)
    return [*([piece] for piece in others), [last, *lines[1:]]]


def _title_length(parts: list[Line]) -> int:
    """How many lines at the top would be a roster's title, such as "The Crew", if several characters follow."""
    top = next((i for i, part in enumerate(parts) if part.kind or is_rated(part.text)), 0)
    if not top or shapes.inline_name(parts[0].text)[0]:
        return 0
    first = parts[top]
    of_a_group = shapes.titles_a_group(parts[0].text)
    stands_apart = of_a_group or first.gap or shapes.lists_several(first.text)
    if first.kind == "name" or (_has_inline_name(first) and stands_apart):
        return top
    names = (i for i in range(1, top) if shapes.looks_like_name(parts[i].text) and (parts[i].gap or of_a_group))
    return next(names, top if of_a_group else 0)


def _at_sure_starts(parts: list[Line]) -> list[_Character]:
    characters = [current := _Character()]
    for part, following in zip(parts, [*parts[1:], Line(0, "", gap=True)], strict=True):
        if part.kind == "name" and current.name_is_labelled and not current.rated:
            characters.append(current := _Character())  # the last has no rating, and will be refused
        elif current.rated and not in_companion(current.section, part):
            if _names_followers(current, part, following):
                part = as_followers(part)
            elif (start := _sure_start(current, part)) is not None:
                current.parts, moved = current.parts[:start], current.parts[start:]
                characters.append(current := _Character())
                for line in moved:
                    current.add(line)
            elif _is_doubtful(current, part):
                current.doubtful.append(len(current.parts))
        current.add(part)
    return characters


def _names_followers(current: _Character, part: Line, following: Line) -> bool:
    """Whether a part such as "Deckhands: Crew (3)" names followers.

    It does if the list of clichés has ended, and the sheet gives its own name in another way than "Ann: ...".
    """
    label = "" if part.kind or _counted(part) else shapes.other_label(part.text)
    if not label or not current.in_list or not (current.named_above or current.list_is_labelled):
        return False
    previous = current.parts[-1]
    is_mid_line = part.number == previous.number or previous.text.endswith(";")
    rest = as_followers(part).text
    if is_mid_line and not is_rated(rest) and not rest.endswith(".") and not following.kind and not following.gap:
        rest = f"{rest} {following.text}".strip()  # it has wrapped
    # With one cliché a line, or semicolons between them, "Spy: Retired (2)" may be a cliché like the others.
    by_commas = any(", " in current.parts[i].text for i in current.rated[:_REACH]) and not previous.text.endswith(",")
    if is_mid_line:
        list_has_ended = by_commas or not (shapes.lists_several(rest) or _opens_list(following))
    else:
        list_has_ended = by_commas and not part.gap and not _stands_apart(part)
    return shapes.looks_like_list(rest) and (list_has_ended or bool(RETINUE.fullmatch(label)))


def as_followers(part: Line) -> Line:
    """Return a part such as "Deckhands: Crew (3)" as if its label were "Sidekick:"."""
    label, _, rest = part.text.partition(":")
    return part._replace(kind="companion", label=f"{label}:", text=rest.lstrip())


def _sure_start(current: _Character, part: Line) -> int | None:
    """If `part` shows that another character has begun, the place among the current one's parts where it did."""
    here = len(current.parts)
    previous = current.parts[-1]
    if _opens_list(part) and not _has_inline_name(part):
        if (heading := _heading(current, part)) is not None:
            return heading  # "Ann" on a line of its own, above these clichés
        if not part.kind and not part.gap and current.named_inline and _opens_wrapped_sheet(previous):
            return here - 1  # "Ann: Retired Keeper of", and then "Bees (3)"
    starts_here = _repeats_a_label(current, part) if part.kind else _opens_another_list(current, part)
    return here if starts_here else None


def _repeats_a_label(current: _Character, part: Line) -> bool:
    """Whether a part is a second "Clichés:", or a "Name:" after a character who has a name or is over."""
    if part.kind == "name":
        return current.named_above or current.named_inline or part.gap or _counted(current.parts[-1])
    return current.list_is_labelled and bool(_PLAIN_LIST_LABEL.fullmatch(part.label))


def _opens_another_list(current: _Character, part: Line) -> bool:
    """Whether a part with no label is someone else's clichés, by its name or by a head count."""
    previous = current.parts[-1]
    is_under_a_heading = not (current.in_list or current.section[0].text or part.gap)  # such as "Gear:"
    if not _opens_list(part) or _carries_on(previous, part) or is_under_a_heading:
        return False
    if _counted(part) or (_counted(current.last_rated) and not current.named_above):
        return True  # "Rats (1) x3", or whoever follows them
    if part.number == previous.number:  # "Ogre (5); Ann: Poet (3)"
        return _has_inline_name(part) and not (current.named_above or current.list_is_labelled)
    return _has_inline_name(part) and (current.named_inline or _stands_apart(part))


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
    """Whether the line above stops in the middle of a list, as "Viking (4), Keeper of" does."""
    ratings = cliche_ratings(above.text)
    tail = above.text[ratings[-1].end() :] if ratings else ""
    half_a_cliche = re.fullmatch(r"(?:[,;]| and)[^.:]*", tail) or (ratings[1:] and re.match(r"\.? [A-Z]", tail))
    unfinished = shapes.dangles(above.text) or (half_a_cliche and not shapes.is_sentence(above.text))
    return bool(unfinished) and not line.bullet and not (line.gap and not tail.strip(",; "))


def _stands_apart(part: Line) -> bool:
    """Whether a labelled line is surely a character: "Ann: Poet (3)" after a blank line, or with several ratings."""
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


def _has_inline_name(part: Line) -> bool:
    return not part.kind and bool(shapes.inline_name(part.text)[0])
