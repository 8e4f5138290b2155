"""Refusing a user's dice rule under which two pools could never hit each other, since they would roll for ever."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations_with_replacement, product

import numpy as np

from risus_gym.base.errors import RisusError
from risus_gym.base.phrases import count
from risus_gym.base.records import Ints
from risus_gym.rules.scores import Scoring, Throw, clear_throw, named_hits, named_score

Faces = tuple[int, ...]  # highest first


def check_ordinary_hits(
    scoring: Scoring, sides: Sequence[int], dice: int, own_scores: Mapping[Faces, int] | None, own_hits: Ints | None
) -> None:
    """Raise `RisusError` unless any two pools can hit. Where the user has no score or no hits, `scoring` gives them."""
    examples: dict[tuple[int, int], dict[int, Faces]] = {}  # by a pool's dice and sides: a throw for each score
    for kind in sides:
        scores = own_scores or {throw: _named(scoring, throw, kind) for throw in _rising_throws(kind, dice)}
        for throw, score in scores.items():
            if throw[0] <= kind and len(throw) <= dice:
                examples.setdefault((len(throw), kind), {})[score] = throw

    def is_hit(mine: int, theirs: int, extra_dice: int) -> bool:
        if own_hits is None:
            return any(named_hits(scoring, mine, theirs, extra_dice))
        return bool(own_hits[mine, theirs] or own_hits[theirs, mine])

    for one, other in combinations_with_replacement(examples, 2):
        if not any(is_hit(*pair, one[0] - other[0]) for pair in product(examples[one], examples[other])):
            raise _never_hits("an ordinary exchange", max(examples[one].values()), max(examples[other].values()))


def check_all_out_hits(throws: Sequence[Faces], hits: Ints, sides: Sequence[int]) -> None:
    """Likewise for a user's `all_out`, given its two numbers of hits for each pair of throws."""
    sizes, highest = np.array([(len(throw), throw[0]) for throw in throws]).T
    is_hit = hits.any(axis=1).reshape(len(throws), len(throws))
    pools = [np.flatnonzero((sizes == dice) & (highest <= kind)) for kind in sides for dice in range(1, sizes[-1] + 1)]
    for attacks, defences in product(pools, repeat=2):
        if not is_hit[np.ix_(attacks, defences)].any():
            raise _never_hits("an all-out exchange", throws[attacks[-1]], throws[defences[-1]])


def _rising_throws(sides: int, most_dice: int) -> Iterator[Faces]:
    """For each size of pool, a throw for each total. They span any named score, and all throws would be too many."""
    for dice in range(1, most_dice + 1):
        for tops, pips in (divmod(raised, sides - 1) for raised in range(dice * (sides - 1))):
            yield (sides,) * tops + (1 + pips,) + (1,) * (dice - tops - 1)
        yield (sides,) * dice


def _named(scoring: Scoring, faces: Faces, sides: int) -> int:
    throw = Throw()
    clear_throw(throw, sides)
    for face in faces:
        throw.showing[face] += 1
    return named_score(scoring.compare, throw)


def _never_hits(exchange: str, one: Faces, other: Faces) -> RisusError:
    pools = f"{count(len(one), 'die', 'dice')} against {len(other)}, such as {one} against {other}"
    return RisusError(f"nobody is ever hit in {exchange} of {pools}. It would be rolled again for ever.")
