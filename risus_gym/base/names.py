"""Finding the cliché or fighter that somebody means."""

from collections.abc import Sequence

from risus_gym.base.errors import RisusError
from risus_gym.base.text import clean, did_you_mean, fold, shorten


def find(reference: str, names: Sequence[str], kind: str) -> int:
    """The index of the one name that fits: as written, else ignoring case, accents and spaces."""
    written, folded = clean(reference), fold(reference)
    hits = [i for i, name in enumerate(names) if name == written]
    hits = hits or [i for i, name in enumerate(names) if fold(name) == folded]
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
