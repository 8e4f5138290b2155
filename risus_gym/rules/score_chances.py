"""The chance of each score of one pool. It is derived from `scores.py`, by going through every different throw.

Totals and highest dice have a quicker count, die by die, since large and funky pools have too many throws.
"""

import math
from typing import Annotated

import numpy as np

from risus_gym.base.errors import TooLargeError
from risus_gym.base.limits import MAX_OWN_DICE, MAX_SIDES
from risus_gym.base.records import Float64, Floats, Int64, Record, Row
from risus_gym.rules.chances import total_chances
from risus_gym.rules.options import HIGHEST_DIE, TOTAL
from risus_gym.rules.pools import Pool
from risus_gym.rules.scores import Scoring, Throw, clear_throw
from risus_gym.rules.shelf import SCORES_AT, SHELF_ADDRESS, dice_again, has_own, score_of

SCORES = MAX_OWN_DICE * MAX_SIDES + 1
MOST_EXPLODING = 40  # dice, in a pool that may be thrown again
_PLAIN_WORK = 10_000_000  # what plain Python gets through in a few seconds
_NEGLIGIBLE = 1e-15  # the scores of a throw that is made again are followed until their chances are below this


class ScoreChances(Record):
    """The chance of each score from 0 to `top`."""

    top: Int64
    scores: Annotated[Row[Float64], SCORES]


class Throwing(Record):
    """Working space for going through throws."""

    throw: Throw
    again: Annotated[Row[ScoreChances], MOST_EXPLODING + 1]  # by the number of dice: what throwing those again adds


def _clear(chances: ScoreChances) -> None:
    chances.top = 0
    chances.scores[0] = 0.0


def _add(chances: ScoreChances, score: int, chance: float) -> None:
    if score >= SCORES:
        raise RuntimeError("A score is too large to count.")
    while chances.top < score:
        chances.top += 1
        chances.scores[chances.top] = 0.0
    chances.scores[score] += chance


def no_dice(chances: ScoreChances) -> None:
    """Start from a sure score of 0."""
    chances.top = 0
    chances.scores[0] = 1.0


def add_die(chances: ScoreChances, sides: int, highest_die: bool) -> None:
    """Add a die to a total, or to a pool of like dice of which only the highest counts."""
    top = chances.top
    chances.top = sides if highest_die else chances.top + sides
    for score in range(top + 1, chances.top + 1):
        chances.scores[score] = 0.0
    for score in range(top, -1, -1):
        share = chances.scores[score] / sides
        chances.scores[score] = 0.0
        for face in range(1, sides + 1):
            chances.scores[max(score, face) if highest_die else score + face] += share


def has_quick_count(scoring: Scoring, throw: Throw) -> bool:
    """Whether this way of scoring is counted die by die."""
    return scoring.compare in (TOTAL, HIGHEST_DIE) and not has_own(scoring, throw, SCORES_AT)


def count_quickly(scoring: Scoring, chances: ScoreChances, pool: Pool) -> None:
    """Count the scores of a pool's own dice, if its rule `has_quick_count`."""
    no_dice(chances)
    for _ in range(pool.dice):
        add_die(chances, pool.sides, scoring.compare == HIGHEST_DIE)


def first_throw(throw: Throw, dice: int, sides: int) -> float:
    """Start going through the different throws of some dice, from all ones. Returns the chance of that."""
    clear_throw(throw, sides)
    throw.showing[1] = dice
    return float((1 / sides) ** dice)


def next_throw(throw: Throw, sides: int, chance: float) -> float:
    """Go on to the next throw, given the chance of this one, and return its own. After all top faces, it returns 0."""
    face = 1
    while throw.showing[face] == 0:
        face += 1
    if face == sides:
        return 0.0
    lowest_dice = throw.showing[face]  # one of them goes up a face, and the rest go back to 1
    throw.showing[face] = 0
    throw.showing[1] = lowest_dice - 1
    throw.showing[face + 1] += 1
    return chance * lowest_dice / throw.showing[face + 1]


def _add_throws(
    scoring: Scoring, space: Throwing, dice: int, sides: int, sixes: int, out: ScoreChances, whole: bool
) -> None:
    """Add each throw's score, and that of any dice thrown again. Unless `whole`, it stops short at all top faces."""
    throw = space.throw
    chance = first_throw(throw, dice, sides)
    while chance > 0.0 and (whole or throw.showing[sides] < dice):
        again = space.again[dice_again(scoring, throw, dice, throw.showing[sides])]
        throw.showing[6] += sixes
        score = score_of(scoring, throw)
        throw.showing[6] -= sixes
        for more in range(again.top + 1):
            _add(out, score + more, chance * again.scores[more])
        chance = next_throw(throw, sides, chance)


def _count_again(scoring: Scoring, space: Throwing, dice: int, sides: int) -> None:
    """Count what so many dice add by being thrown again, given what any fewer do.

    If they all show their top face they are thrown once more, which adds the very chances that are being counted. So
    count the other throws first. Then go up the scores, and let each pass on its share to the score that is a throw of
    all top faces higher. The list grows as it is walked, until the shares are negligible.
    """
    out = space.again[dice]
    _clear(out)
    _add_throws(scoring, space, dice, sides, 0, out, False)
    on_top = score_of(scoring, space.throw)  # that stopped at all top faces
    chance = (1 / sides) ** dice
    score = 0
    while score <= out.top:
        if on_top == 0:
            out.scores[score] /= 1 - chance
        elif out.scores[score] * chance > _NEGLIGIBLE:
            _add(out, score + on_top, out.scores[score] * chance)
        score += 1


def explodes(scoring: Scoring, throw: Throw) -> bool:
    """Whether dice are ever thrown again. If any are, a pool that shows all top faces must be, whole."""
    return dice_again(scoring, throw, 1, 1) > 0


def prepare(scoring: Scoring, space: Throwing, pool: Pool) -> None:
    """Count what any of a pool's dice add by being thrown again. Do this before `count_scores` for that pool."""
    no_dice(space.again[0])
    if explodes(scoring, space.throw):
        for dice in range(1, pool.dice + 1):
            _count_again(scoring, space, dice, pool.sides)


def count_scores(scoring: Scoring, space: Throwing, pool: Pool, sixes: int, out: ScoreChances) -> None:
    """Count the scores of a pool to which helpers have added so many sixes."""
    _clear(out)
    _add_throws(scoring, space, pool.dice, pool.sides, sixes, out, True)


def throws_of(pool: Pool) -> float:
    """Return how many different throws a pool's own dice have."""
    throws = 1.0
    for face in range(1, pool.sides):
        throws *= (pool.dice + face) / face
    return throws


def score_work(scoring: Scoring, throw: Throw, pool: Pool) -> float:
    """Roughly the arithmetic of `count_scores`; infinite if it doesn't fit the working space."""
    if not explodes(scoring, throw):
        return 3 * pool.sides * throws_of(pool)
    # Dice that explode are followed for at most the pool again and 60 more, before their chance is negligible.
    fits = pool.dice <= MOST_EXPLODING and (2 * pool.dice + 60) * pool.sides + 6 * pool.helpers < SCORES
    return 10 * pool.sides * throws_of(pool) if fits else math.inf


def chances_of_scores(scoring: Scoring, dice: int, sides: int) -> Floats:
    """Return the chance of each score of a lone pool, counted from 0. Raises `TooLargeError` if that takes too long."""
    space, found, pool = Throwing(), ScoreChances(), Pool(dice, sides, 0)
    space.throw.shelf = SHELF_ADDRESS
    if has_quick_count(scoring, space.throw) and scoring.compare == TOTAL:
        return total_chances(dice, sides)
    if has_quick_count(scoring, space.throw):
        count_quickly(scoring, found, pool)
    elif score_work(scoring, space.throw, pool) <= _PLAIN_WORK:
        prepare(scoring, space, pool)
        count_scores(scoring, space, pool, 0, found)
    else:
        raise TooLargeError(f"{dice}d{sides} has too many different throws to count under this rule.")
    return np.array(list(found.scores)[: found.top + 1])
