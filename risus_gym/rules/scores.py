"""How a pool's faces become its score, and how two scores become hits.

Each rule is written here once. Real dice are scored by these functions, and the chances are derived from them.
"""

from typing import Annotated, NamedTuple

from risus_gym.base.limits import MAX_SIDES
from risus_gym.base.records import Int16, Int64, Record, Row
from risus_gym.rules.options import (
    DOUBLE_CRITS,
    HIGHEST_DIE,
    MULTIPLE_CRITS,
    PAIR_FROM_LOWEST,
    TIES_HIT_BOTH,
    TIES_TO_UNDERDOG,
    TOTAL,
    code,
)
from risus_gym.rules.records import Setup

BOXCARS = code("compare", "boxcars")
BEST_SET = code("compare", "best_set")
HIGH_DICE = code("compare", "high_dice")
EVENS = code("compare", "evens")
MOST_CRITS = 10


class Throw(Record):
    """The faces of one throw of a pool, with any helpers' sixes among them."""

    shelf: Int64  # the address at which a user's own rule is looked up. `shelf.py` explains
    top: Int16  # no face is higher
    showing: Annotated[Row[Int16], MAX_SIDES + 1]  # by face, how many dice show it


class Scoring(NamedTuple):
    """All that turning faces into hits may depend on. Outcome tables are kept under these and the pools."""

    all_out: int
    pair_from_lowest: int
    compare: int
    ties: int
    crits: int
    dice_rule: int


def scoring_of(setup: Setup, all_out: int) -> Scoring:
    """Return how this fight's rules score an exchange, all-out or ordinary."""
    rules = setup.rules
    if all_out:
        return Scoring(1, int(rules.pairing == PAIR_FROM_LOWEST), 0, 0, 0, rules.dice_rule)
    return Scoring(0, 0, rules.compare, rules.ties, rules.crits, rules.dice_rule)


def clear_throw(throw: Throw, sides: int) -> None:
    """Make ready for a throw of dice with so many sides."""
    throw.top = max(6, sides)
    for face in range(throw.top + 1):
        throw.showing[face] = 0


def _total(throw: Throw) -> int:
    total = 0
    for face in range(1, throw.top + 1):
        total += face * throw.showing[face]
    return total


def _highest(throw: Throw) -> int:
    for face in range(throw.top, 0, -1):
        if throw.showing[face]:
            return face
    return 0


def _best_set(throw: Throw) -> int:
    best = 0
    for face in range(1, throw.top + 1):
        best = max(best, face * throw.showing[face])
    return best


def _high_dice(throw: Throw) -> int:
    face = _highest(throw)
    return face * throw.showing[face]


def _evens(throw: Throw) -> int:
    evens = 0
    for face in range(2, throw.top + 1, 2):
        evens += throw.showing[face]
    return evens


def named_score(compare: int, throw: Throw) -> int:
    """Return the score of one throw. If some of its dice are thrown again, what they score is added."""
    if compare == HIGHEST_DIE:
        return _highest(throw)
    if compare == BEST_SET:
        return _best_set(throw)
    if compare == HIGH_DICE:
        return _high_dice(throw)
    if compare == EVENS:
        return _evens(throw)
    if compare in (TOTAL, BOXCARS):
        return _total(throw)
    raise RuntimeError("named_score has no line for this value of compare.")


def thrown_again(compare: int, dice: int, on_top_face: int) -> int:
    """Return how many of a fighter's own dice are thrown again, if so many of them show their highest face."""
    if compare == EVENS:
        return on_top_face
    return dice if compare == BOXCARS and on_top_face == dice else 0


def _winners_hits(crits: int, winning: int, losing: int) -> int:
    multiples = max(1, winning // max(1, losing))
    if crits == MULTIPLE_CRITS:
        return min(multiples, MOST_CRITS)
    return min(multiples, 2) if crits == DOUBLE_CRITS else 1


def named_hits(scoring: Scoring, attack: int, defence: int, extra_dice: int) -> tuple[int, int]:
    """Hits on (attacker, defender), given their scores and how many more dice the attacker rolled."""
    if attack > defence:
        return 0, _winners_hits(scoring.crits, attack, defence)
    if defence > attack:
        return _winners_hits(scoring.crits, defence, attack), 0
    if scoring.ties == TIES_TO_UNDERDOG:
        return int(extra_dice > 0), int(extra_dice < 0)
    return (1, 1) if scoring.ties == TIES_HIT_BOTH else (0, 0)
