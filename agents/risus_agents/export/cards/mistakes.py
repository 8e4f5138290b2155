"""A difficulty level on a card: lines that a die now and then sends the NPC down."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from risus_agents.export.cards.lessons import Lesson, Lessons
from risus_agents.export.cards.lines import FACES, Line, Lines, Tactics, follow
from risus_agents.export.cards.scenes import When
from risus_agents.export.cards.vocabulary import NOT_POSSIBLE, Vocabulary
from risus_gym.base.records import Floats
from risus_gym.game.sense import softmax

_MOST_SLIPS, _MOST_FACES = 3, 3
_WORTH_A_ROLL = 0.005  # in score
_NEVER = (When.FORM, When.LEAD, When.REGROUP)


class _Slip(NamedTuple):
    occasion: int
    deed: int
    cost: float  # over a fight, if it were made every time
    habit: float  # how often in a fight the level does this in place of what the card says


def with_slips(vocabulary: Vocabulary, tactics: Tactics, lessons: Lessons, temperature: float) -> Tactics:
    """The level's own commonest mistakes, made often enough to lose about as much as the level does."""
    slipping, slips, owed = list(tactics), list[_Slip](), 0.0
    for occasion, lesson in lessons.items():
        chances = softmax(-lesson.losses, temperature)
        owed += lesson.visits @ (chances * np.nan_to_num(lesson.losses, posinf=0)).sum(axis=1)
        owed -= lesson.lost_by(tactics[occasion]).sum()
        if vocabulary.occasions[occasion].when not in _NEVER:
            slips += _slips(occasion, lesson, tactics[occasion], chances)
    for _ in range(_MOST_SLIPS):
        faces = {slip: min(_MOST_FACES, round(FACES * owed / slip.cost)) for slip in slips}
        if owed < _WORTH_A_ROLL or not (slips := [slip for slip in slips if faces[slip] > 0]):
            break
        slip = max(slips, key=lambda each: each.habit * each.cost * faces[each])
        slipping[slip.occasion] = (Line((), slip.deed, faces[slip]), *tactics[slip.occasion])
        owed -= slip.cost * faces[slip] / FACES
        slips = [other for other in slips if other.occasion != slip.occasion]
    return tuple(slipping)


def _slips(occasion: int, lesson: Lesson, lines: Lines, chances: Floats) -> Iterator[_Slip]:
    usual, lost, by_deed = follow(lines, lesson.readings).choices, lesson.lost_by(lines), lesson.by_deed()
    for deed, choices in enumerate(lesson.readings.deeds.T):
        rows = np.flatnonzero((choices != NOT_POSSIBLE) & (choices != usual))
        if (cost := float((by_deed[rows, deed] - lost[rows]).sum())) > 0:
            yield _Slip(occasion, deed, cost, float(lesson.visits[rows] @ chances[rows, choices[rows]]))
