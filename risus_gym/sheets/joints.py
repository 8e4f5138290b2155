"""Lines that hold more than one character, or that name one without a colon."""

import re
from collections.abc import Iterator

from risus_gym.sheets import shapes
from risus_gym.sheets.counts import cut_count
from risus_gym.sheets.markup import Line
from risus_gym.sheets.ratings import is_rated
from risus_gym.sheets.words import AND, CAPITALS, words

RETINUE = re.compile(words("retinue"), re.I)
_JOINT = re.compile(rf"[)\]](?P<count> ?[x×] ?\d+)?(?P<mark>[;.,](?= )|(?= {AND} )) (?:{AND} )?(?=\w)")
_A_START = re.compile(rf"[{CAPITALS}\d]")
_LOOK_AHEAD = 200


def cut_at_joints(part: Line, everywhere: bool = False) -> Iterator[Line]:
    """Cut a line where someone else surely begins or, if `everywhere`, between any two of its rated things."""
    start = 0
    for joint in _JOINT.finditer(part.text) if part.kind in ("", "cliches") else ():
        rest = part.text[joint.end() : joint.end() + _LOOK_AHEAD]
        if (everywhere and is_rated(rest)) or (_A_START.match(rest) and _is_sure(joint, rest)):
            yield part._replace(text=part.text[start : joint.start("mark")])
            part = Line(part.number, part.text)
            start = joint.end()
    yield part._replace(text=part.text[start:])


def _is_sure(joint: re.Match[str], rest: str) -> bool:
    """It is beside a head count, as in "Ogre (5); Rats (1) x3", or before a name, as in "Ogre (5); Ann: Poet (3)"."""
    is_before_a_count = joint["mark"] == ";" and cut_count(rest.partition(";")[0])[1] is not None
    if joint["count"] or is_before_a_count:
        return is_rated(rest)
    label = shapes.other_label(rest)
    return bool(label) and (joint["mark"] in (";", ".") or bool(RETINUE.fullmatch(label)))


def with_bold_names(parts: list[Line]) -> list[Line]:
    """Make "**Odda** Viking (4)" into "Odda: Viking (4)", except in a column of clichés that are someone's already."""
    named: list[Line] = []
    in_column = False
    for part in parts:
        in_column = in_column and not part.gap
        if part.bold and not part.kind and (not in_column or shapes.lists_several(part.text)):
            part = part._replace(text=part.text.replace(part.bold, f"{part.bold}:", 1))
        is_a_name = not named and shapes.is_title(part.text) and not shapes.titles_a_group(part.text)
        is_a_cliche = is_rated(part.text) and not shapes.inline_name(part.text)[0] and not cut_count(part.text)[1]
        in_column = part.kind in ("name", "cliches") or is_a_name or is_a_cliche
        named.append(part)
    return named
