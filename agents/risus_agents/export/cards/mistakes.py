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

_MOST_MISTAKES, _MOST_FACES = 3, 3
_WORTH_A_ROLL = 0.005  # in score
_NEVER = (When.FORM, When.LEAD, When.REGROUP)


class _Mistake(NamedTuple):
    occasion: int
    instruction: int
    cost: float  # over a fight, if it were made every time
    habit: float  # how often in a fight the level does this in place of what the card says


def with_mistakes(vocabulary: Vocabulary, tactics: Tactics, lessons: Lessons, temperature: float) -> Tactics:
    """Add the commonest mistakes of the level with this temperature, often enough to lose about as much as it does."""
    candidates: list[_Mistake] = []
    owed = 0.0  # how much more the level loses than the card
    for occasion, lesson in lessons.items():
        chances = softmax(-lesson.losses, temperature)
        lost_by_level = (chances * np.nan_to_num(lesson.losses, posinf=0)).sum(axis=1)
        owed += lesson.visits @ lost_by_level - lesson.lost_by(tactics[occasion]).sum()
        if vocabulary.occasions[occasion].when not in _NEVER:
            candidates += _mistakes_on(occasion, lesson, tactics[occasion], chances)

    worsened = list(tactics)
    for _ in range(_MOST_MISTAKES):
        faces = {mistake: min(_MOST_FACES, round(FACES * owed / mistake.cost)) for mistake in candidates}
        candidates = [mistake for mistake in candidates if faces[mistake] > 0]
        if owed < _WORTH_A_ROLL or not candidates:
            break
        mistake = max(candidates, key=lambda each: each.habit * each.cost * faces[each])
        worsened[mistake.occasion] = (Line((), mistake.instruction, faces[mistake]), *tactics[mistake.occasion])
        owed -= mistake.cost * faces[mistake] / FACES
        candidates = [other for other in candidates if other.occasion != mistake.occasion]
    return tuple(worsened)


def _mistakes_on(occasion: int, lesson: Lesson, lines: Lines, chances: Floats) -> Iterator[_Mistake]:
    usual = follow(lines, lesson.readings).choices
    lost = lesson.lost_by(lines)
    by_instruction = lesson.by_instruction()
    for instruction, choices in enumerate(lesson.readings.instructions.T):
        rows = np.flatnonzero((choices != NOT_POSSIBLE) & (choices != usual))
        cost = float((by_instruction[rows, instruction] - lost[rows]).sum())
        if cost > 0:
            habit = float(lesson.visits[rows] @ chances[rows, choices[rows]])
            yield _Mistake(occasion, instruction, cost, habit)
