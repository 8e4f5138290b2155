"""Finding the cliché or fighter that somebody means."""

import re
from collections.abc import Sequence
from itertools import count

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_NAME_LENGTH
from risus_gym.base.text import clean, did_you_mean, fold, shorten

_SHORTEST_PART = 3  # fewer letters from inside a word are likelier a slip than a reference


def matching(reference: str, names: Sequence[str], whole_words: bool = False) -> list[int]:
    """Return the places of the names that a reference matches best.

    It tries the name as written, then ignoring case, accents and spaces, then as whole words, and last, unless
    `whole_words` is set, as part of a word.
    """
    written = clean(reference)
    key = fold(reference)
    keys = [fold(name) for name in names]
    words = re.compile(rf"(?<!\w){re.escape(key[: MAX_NAME_LENGTH * 2])}(?!\w)")
    ways = (
        [name == written for name in names],
        [name == key for name in keys],
        [bool(key and words.search(name)) for name in keys],
        [len(key) >= _SHORTEST_PART and key in name and not whole_words for name in keys],
    )
    for way in ways:
        if any(way):
            return [place for place, fits in enumerate(way) if fits]
    return []


def find(reference: str, names: Sequence[str], kind: str) -> int:
    """Return the index of the one name that a reference matches. Part of a name is enough, if no other has that part.

    Raises `RisusError` if none or several match. `kind` is what that error calls a name, such as "fighter".
    """
    hits = matching(reference, names)
    if len(hits) == 1:
        return hits[0]
    if hits:
        both = " and ".join(f'"{names[i]}"' for i in hits)
        raise RisusError(f'"{shorten(reference)}" fits more than one {kind}: {both}.')
    raise RisusError(f'there is no {kind} "{shorten(reference)}".{suggest(reference, names)}')


def suggest(reference: str, names: Sequence[str]) -> str:
    """A sentence that offers the nearest name, or else all of them."""
    containing = [name for name in names if fold(reference) and fold(reference) in fold(name)]
    if len(containing) == 1:
        return f' Did you mean "{containing[0]}"?'
    return did_you_mean(reference, names) or f" Choose from: {', '.join(names)}."


def numbered(names: Sequence[str]) -> tuple[str, ...]:
    """The names, with a number after each that is shared. A number that would give another's name is skipped."""
    folded = [fold(name) for name in names]
    taken = set(folded)
    distinct = []
    for name, key in zip(names, folded, strict=True):
        if folded.count(key) > 1:
            name = next(f"{name} {number}" for number in count(1) if fold(f"{name} {number}") not in taken)
            taken.add(fold(name))
        distinct.append(name)
    return tuple(distinct)


def unnumbered(name: str) -> str:
    """Return a name without the number that tells it from its like: "Bandits" for "Bandits 2"."""
    return re.sub(r" \d+$", "", name)
