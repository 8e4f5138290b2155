"""Characters with no rating at all, who would otherwise pass for notes and be lost without a word."""

from itertools import pairwise

from risus_gym.sheets import shapes
from risus_gym.sheets.markup import Line
from risus_gym.sheets.ratings import is_rated


def unrated_characters(parts: list[Line]) -> list[list[Line]]:
    """Return the parts of each, if it is laid out as some rated character is."""
    return [*([line] for line in _on_one_line(parts)), *_in_a_paragraph(parts)]


def _on_one_line(parts: list[Line]) -> list[Line]:
    """Such as "Mirrin: Duelist, Spy". Beside just one character, "Likes: a quiet life" is taken for a note."""
    rated = sum(not part.kind and is_rated(part.text) and bool(shapes.inline_name(part.text)[0]) for part in parts)
    found = []
    for part, following in pairwise([*parts, Line(0, "", gap=True)]) if rated else ():
        name = "" if is_rated(part.text) or part.text.endswith(":") else shapes.other_label(part.text)
        is_whole = following.gap or following.kind or shapes.other_label(following.text)
        if name and is_whole and _are_names([part], name if rated > 1 else part.text.replace(":", ",")):
            found.append(part)
    return found


def _in_a_paragraph(parts: list[Line]) -> list[list[Line]]:
    """A name, and under it more names."""
    starts = [place for place, part in enumerate(parts) if part.gap or not place]
    paragraphs = [parts[start:stop] for start, stop in pairwise([*starts, len(parts)])]
    named = [lines for lines in paragraphs if _are_names(lines[:1], lines[0].text)]
    if not any(is_rated(line.text) for lines in named for line in lines):
        return []
    return [lines for lines in named if lines[1:] and _are_names(lines, " ".join(line.text for line in lines))]


def _are_names(parts: list[Line], text: str) -> bool:
    return not any(part.kind for part in parts) and not is_rated(text) and shapes.is_title_case(text.rstrip("."))
