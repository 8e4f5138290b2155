"""What a line of text looks like: a name, a sentence, a list of clichés, or the first half of something."""

import re
from collections.abc import Iterable
from itertools import islice

from risus_gym.sheets.markup import Line
from risus_gym.sheets.ratings import FOOTNOTE_MARKS, YEAR, find_ratings, is_rated
from risus_gym.sheets.words import AND, CAPITALS

_DANGLING = re.compile(r"(?:[,&/]|\w-| (?:of|the|an?|and|with|in|on|for|to|from|at|by|who|de|du|des|la|le|à))$")
_OTHER_LABEL = re.compile(r"([^\W\d](?:[^:,()\[\]]|, (?=[A-Z]|the )|\([^():]{1,40}\)){0,60}):(?: |$|(?=[A-Z]))")
_NAME_DASH = re.compile(r"(?: [-–—]{1,2} |—)(?=[^\W\da-z])")
_TITLE_CASE = re.compile(rf"(?:(?:[“\"(]?[{CAPITALS}][\w'’.-]*+|[a-z]{{1,4}}+)[”\"),]*+(?: |$))++")
_GROUP = re.compile(
    r"\b(?:bestiary|monsters|creatures|foes|enemies|villains|opponents|opposition|encounters?|npcs|denizens|party"
    r"|heroes|characters|cast|roster)\b",
    re.I,
)
_LOOK_BACK = 8
_NAME_WORDS = 6
_TITLE_WORDS = 12


def dangles(text: str) -> bool:
    """Whether a line plainly stops in mid-phrase."""
    return _DANGLING.search(text[-_LOOK_BACK:]) is not None


def is_sentence(text: str) -> bool:
    """Whether a line ends as a sentence does and isn't a short title such as "Unlicensed Barber."."""
    words = text.split(" ", _NAME_WORDS)
    title = len(words) <= _NAME_WORDS and not words[-1][:1].islower()
    return text.rstrip("\"”’')").endswith((".", "!", "?", "…")) and not title


def is_title(text: str) -> bool:
    """Whether a line could be the name above a sheet."""
    return text.count(" ") < _TITLE_WORDS and not is_sentence(text) and not is_rated(text)


def titles_a_group(text: str) -> bool:
    """Whether a line has a word such as "party" or "monsters", and so is no one character's name."""
    return _GROUP.search(text) is not None


def is_title_case(text: str) -> bool:
    """Whether the text's main words all start with capitals."""
    return not text[:1].islower() and _TITLE_CASE.fullmatch(text) is not None


def looks_like_name(text: str) -> bool:
    """A stricter `is_title`, for a line in the midst of other text."""
    return is_title(text) and not text[:1].islower() and (text.count(" ") < _NAME_WORDS or is_title_case(text))


def looks_like_list(text: str) -> bool:
    """Whether a line reads as clichés, as against a sentence that happens to hold a number in brackets."""
    rating = next(find_ratings(text), None)
    if rating is None or text[0].islower() or YEAR.match(rating[0]):
        return False
    after = text[rating.end() :].lstrip(FOOTNOTE_MARKS + " ")
    return not after[:1].islower() or bool(re.match(f"{AND} ", after) and is_rated(after))


def lists_several(text: str) -> bool:
    """Whether the text has more than one rating in it."""
    return len(list(islice(find_ratings(text), 2))) == 2


def fills_the_column(above: str, below: str, width: int) -> bool:
    """Whether the first word of `below` would not have fitted on the line above."""
    return len(above) + 1 + len(below.partition(" ")[0]) > width


def other_label(text: str) -> str:
    """The "Favourite food" of "Favourite food: Eels", or '' if the line opens with no label."""
    label = _OTHER_LABEL.match(text)
    return label[1] if label and not is_rated(label[1]) else ""


def inline_name(text: str) -> tuple[str, str]:
    """The name and the rest of "Gorm: Ferry Mechanic (4)" or "Gorm – Ferry Mechanic (4)". The name may be ''."""
    rating = next(find_ratings(text), None)
    head = text[: rating.start()].rstrip(" :-–—") if rating else text
    cut = re.search(r": |:(?=[^\W\d])", head) or _NAME_DASH.search(head)
    if not cut or head.count("(", 0, cut.start()) > head.count(")", 0, cut.start()):
        return "", text
    return head[: cut.start()], text[cut.end() :]


def unwrap(pieces: Iterable[str]) -> str:
    """Join wrapped lines. A break after a hyphen or a slash takes no space."""
    glued = (
        piece if piece.endswith(("-", "/")) and piece[-2:-1].isalpha() else piece + " " for piece in pieces if piece
    )
    return "".join(glued).strip()


def paragraphs(lines: Iterable[Line]) -> list[Line]:
    """The lines, with each one that plainly carries on the line above joined to it."""
    groups: list[list[Line]] = []
    for line in lines:
        above = groups[-1][-1].text if groups else "."
        open_ended = not above or dangles(above) or above.count("(") > above.count(")")
        if groups and not line.gap and not line.bullet and (open_ended or line.text[:1].islower()):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [group[0]._replace(text=unwrap(line.text for line in group)) for group in groups]
