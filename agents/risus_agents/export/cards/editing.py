"""Choosing the lines that lose least on the decisions that were met."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from risus_agents.export.cards.lessons import Lesson, Lessons, blended
from risus_agents.export.cards.lines import (
    PLAIN,
    Condition,
    Line,
    Lines,
    Tactics,
    extra_lines,
    first_applying,
    holds,
    plainest,
)
from risus_agents.export.cards.vocabulary import NOT_POSSIBLE, Occasion, Vocabulary
from risus_agents.export.cards.wording import printed_rows
from risus_gym.base.cancel import stop_if_cancelled
from risus_gym.base.records import Floats

# What a part of a card must gain, in score, to be worth reading. So a card leaves out what can hardly arise.
_WORTH_A_LINE, _WORTH_A_CONDITION, _WORTH_A_SECTION = 0.0008, 0.0004, 0.001
_ROOM = 33  # the rows that fit on one side of an index card, beside its title and notes
USUAL_LINES = 10
_DRAFTS = 4
_NOTHING = 1e-6
_MOST_THRESHOLDS = 8  # for one question


def clutter(lines: Lines) -> float:
    """Return the score that these lines must gain to be worth reading."""
    if lines == PLAIN:
        return 0.0
    return _WORTH_A_SECTION + sum(_WORTH_A_LINE + _WORTH_A_CONDITION * len(line.conditions) for line in lines[:-1])


def imitated(
    vocabulary: Vocabulary, lessons: Lessons, lessons_of: Callable[[Tactics], Lessons], most_lines: int
) -> Tactics:
    """Return the best of a few drafts of a card that imitates the lessons.

    The `lessons_of` a draft show where it strays and what that loses. Each draft learns from those before it too.
    """
    tactics = plainest(vocabulary)
    costs = {}
    for _ in range(_DRAFTS):
        tactics = Editor(vocabulary, lessons, most_lines).edited(tactics)
        own = lessons_of(tactics)
        lost = sum(float(lesson.lost_by(tactics[occasion]).sum()) for occasion, lesson in own.items())
        costs[tactics] = lost + sum(map(clutter, tactics))
        lessons = blended(lessons, own, 0.5)
    return min(costs, key=costs.__getitem__)


class _Change(NamedTuple):
    cost: float  # below 0 if it helps
    occasion: int
    lines: Lines  # in place of those that the occasion had


class Editor:
    """Improves a card by small edits, so that it loses less on the lessons, with at most `most_lines` extra lines."""

    def __init__(self, vocabulary: Vocabulary, lessons: Lessons, most_lines: int) -> None:
        self._vocabulary = vocabulary
        self._parts = {}
        for number, lesson in lessons.items():
            occasion = vocabulary.occasions[number]
            is_one_of_many = vocabulary.has_several_voices and not occasion.voice.team
            self._parts[number] = _Part(occasion, lesson, may_ask_twice=not is_one_of_many)
        roster = len({occasion.voice for occasion in vocabulary.occasions})  # each kind of NPC has its sheet printed
        if vocabulary.is_advanced:
            roster *= 2  # with its health and gear
        self._room = _ROOM - roster if most_lines <= USUAL_LINES else math.inf
        self._most_lines = most_lines

    def edited(self, tactics: Tactics) -> Tactics:
        """Return the card after making the best edit until none helps."""
        while edits := self.edits(tactics):
            tactics = edits[0]
        return tactics

    def edits(self, tactics: Tactics) -> list[Tactics]:
        """Return the card after each small change that helps, best first. A full card drops its least useful line."""
        stop_if_cancelled()
        changes = sorted(
            _Change(part.cost(lines) - part.cost(tactics[number]), number, lines)
            for number, part in self._parts.items()
            for lines in part.variants(tactics[number])
        )
        cuts = [change for change in changes if len(change.lines) < len(tactics[change.occasion])]
        found = []
        for cost, number, lines in changes:
            edited = _with(tactics, number, lines)
            if extra_lines(edited) > self._most_lines:
                cut = next((cut for cut in cuts if cut.occasion != number), None)
                if cut is None:
                    continue
                cost += cut.cost
                edited = _with(edited, cut.occasion, cut.lines)
            if cost < -_NOTHING and printed_rows(self._vocabulary, edited) <= self._room:
                found.append((cost, edited))
        return [edited for _, edited in sorted(found)]


def _with(tactics: Tactics, occasion: int, lines: Lines) -> Tactics:
    return (*tactics[:occasion], lines, *tactics[occasion + 1 :])


class _Part:
    """The lines of one occasion. A line has one condition or, if it `may_ask_twice`, two about different things."""

    def __init__(self, occasion: Occasion, lesson: Lesson, may_ask_twice: bool) -> None:
        self._lesson = lesson
        self._readings = lesson.readings
        self._losses = lesson.by_instruction()
        self._sure = [number for number, instruction in enumerate(occasion.instructions) if instruction.sure]
        self._conditions = list(self._telling_conditions())
        always = np.ones(len(self._losses), bool)
        self._holds = np.array([always, *(holds(each, self._readings) for each in self._conditions)], np.float32)
        self._clutter = self._clutter_of_pairs(may_ask_twice)
        self.cost, self.variants = cache(self._cost), cache(self._variants)

    def _clutter_of_pairs(self, may_ask_twice: bool) -> Floats:
        """By two rows of `_holds`, of which the first row is no condition. A pair that is not allowed has infinity."""
        asked = np.array([-1, *(condition.question for condition in self._conditions)])
        conditions = np.add.outer(asked >= 0, asked >= 0, dtype=int)
        is_allowed = (conditions < 2) | (may_ask_twice & np.not_equal.outer(asked, asked))
        return np.where(is_allowed, _WORTH_A_CONDITION * conditions, np.inf)

    def _telling_conditions(self) -> Iterator[Condition]:
        """Of those that pick out the same decisions, only the first."""
        seen = set()
        for condition in self._conditions_to_try():
            rows = holds(condition, self._readings).tobytes()
            if rows not in seen:
                seen.add(rows)
                yield condition

    def _conditions_to_try(self) -> Iterator[Condition]:
        """For each question, both sides of a few thresholds that are spread over the answers that were met."""
        for question, answers in enumerate(self._readings.questions.T):
            values = np.unique(answers).tolist()
            gaps = len(values) - 1
            for place in np.unique(np.linspace(1, gaps, min(_MOST_THRESHOLDS, gaps), dtype=int)):
                yield Condition(question, at_least=False, value=values[place - 1])
                yield Condition(question, at_least=True, value=values[place])

    def _cost(self, lines: Lines) -> float:
        return float(self._lesson.lost_by(lines).sum()) + clutter(lines)

    def _variants(self, lines: Lines) -> set[Lines]:
        """With another last line, or with one line added, dropped or replaced."""
        found = {(*lines[:-1], Line((), instruction)) for instruction in self._sure}
        for place in range(len(lines)):
            found.update(self._insertions(lines, place))
            if place < len(lines) - 1:
                shorter = (*lines[:place], *lines[place + 1 :])
                found.update((shorter, *self._insertions(shorter, place)))
        return found

    def _insertions(self, lines: Lines, place: int) -> Iterator[Lines]:
        """For each instruction, the line that gains most there. One matrix product tries all pairs of conditions."""
        lost = self._lesson.lost_by(lines)
        reached = first_applying(lines, self._readings) >= place
        for instruction, losses in enumerate(self._losses.T):
            possible = self._readings.instructions[:, instruction] != NOT_POSSIBLE
            gains = np.where(reached & possible, lost - losses, 0.0)
            if gains[gains > 0].sum() < _WORTH_A_LINE:
                continue
            rows = np.flatnonzero(gains)
            held = self._holds[:, rows]
            totals = np.triu((held * gains[rows].astype(np.float32)) @ held.T - self._clutter)
            if totals.max() > _WORTH_A_LINE:
                pair = np.unravel_index(totals.argmax(), totals.shape)
                line = Line(tuple(self._conditions[i - 1] for i in pair if i), instruction)
                if line.conditions or instruction not in self._sure:
                    yield (*lines[:place], line, *lines[place:])
