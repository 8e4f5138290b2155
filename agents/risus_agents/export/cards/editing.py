"""Choosing the lines that lose least on the decisions that were met."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from risus_agents.export.cards.lessons import Lesson, Lessons, blended
from risus_agents.export.cards.lines import (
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
from risus_gym.base.cancel import stop_if_cancelled

_WORTH_A_LINE, _WORTH_A_CONDITION = 0.0008, 0.0004  # in score
_NOTHING = 1e-6
_MOST_THRESHOLDS = 8  # for one sign


def clutter(lines: Lines) -> float:
    """The score that these lines must gain to be worth reading."""
    return sum(_WORTH_A_LINE + _WORTH_A_CONDITION * len(line.conditions) for line in lines[:-1])


def imitated(
    vocabulary: Vocabulary, lessons: Lessons, lessons_of: Callable[[Tactics], Lessons], most_lines: int, drafts: int
) -> Tactics:
    """Each draft is fitted to the first lessons and to those of the drafts before it, which show where it strays."""
    tactics = Fitter(vocabulary, lessons, most_lines).fitted(plainest(vocabulary))
    for _ in range(drafts - 1):
        lessons = blended(lessons, lessons_of(tactics), 0.5)
        tactics = Fitter(vocabulary, lessons, most_lines).fitted(tactics)
    return tactics


class Fitter:
    def __init__(self, vocabulary: Vocabulary, lessons: Lessons, most_lines: int) -> None:
        self._parts = {number: _Part(vocabulary.occasions[number], lesson) for number, lesson in lessons.items()}
        self._most_lines = most_lines

    def fitted(self, tactics: Tactics) -> Tactics:
        """After making the best edit until none helps."""
        while edits := self.edits(tactics):
            tactics = edits[0]
        return tactics

    def edits(self, tactics: Tactics) -> list[Tactics]:
        """The small changes that help, best first. On a full card, a new line pushes out the least useful one."""
        stop_if_cancelled()
        changes = sorted(
            (part.cost(lines) - part.cost(tactics[number]), number, lines)
            for number, part in self._parts.items()
            for lines in part.variants(tactics[number])
        )
        cuts = [change for change in changes if len(change[2]) < len(tactics[change[1]])]
        found = []
        for cost, number, lines in changes:
            edited = _with(tactics, number, lines)
            if extra_lines(edited) > self._most_lines:
                if not (cut := next((cut for cut in cuts if cut[1] != number), None)):
                    continue
                cost, edited = cost + cut[0], _with(edited, *cut[1:])
            if cost < -_NOTHING:
                found.append((cost, edited))
        return [edited for _, edited in sorted(found)]


def _with(tactics: Tactics, occasion: int, lines: Lines) -> Tactics:
    return (*tactics[:occasion], lines, *tactics[occasion + 1 :])


class _Part:
    """The lines of one occasion."""

    def __init__(self, occasion: Occasion, lesson: Lesson) -> None:
        self._lesson, self._readings, self._losses = lesson, lesson.readings, lesson.by_deed()
        self._sure = [number for number, deed in enumerate(occasion.deeds) if deed.sure]
        self._conditions = list(self._telling_conditions())
        always = np.ones(len(self._losses), bool)
        self._holds = np.array([always, *(holds(each, self._readings) for each in self._conditions)], np.float32)
        asks = np.arange(len(self._holds)) > 0
        self._clutter = _WORTH_A_CONDITION * np.add.outer(asks, asks, dtype=float)
        self.cost, self.variants = cache(self._cost), cache(self._variants)

    def _telling_conditions(self) -> Iterator[Condition]:
        """Of those that pick out the same decisions, only the first."""
        seen = set()
        for sign, column in enumerate(self._readings.signs.T):
            values = np.unique(column).tolist()
            for place in np.unique(np.linspace(1, len(values) - 1, min(_MOST_THRESHOLDS, len(values) - 1), dtype=int)):
                for condition in Condition(sign, False, values[place - 1]), Condition(sign, True, values[place]):
                    if (rows := holds(condition, self._readings).tobytes()) not in seen:
                        seen.add(rows)
                        yield condition

    def _cost(self, lines: Lines) -> float:
        return float(self._lesson.lost_by(lines).sum()) + clutter(lines)

    def _variants(self, lines: Lines) -> set[Lines]:
        """With another last line, or with one line added, dropped or replaced."""
        found = {(*lines[:-1], Line((), deed)) for deed in self._sure}
        for place in range(len(lines)):
            found.update(self._insertions(lines, place))
            if place < len(lines) - 1:
                shorter = (*lines[:place], *lines[place + 1 :])
                found.update((shorter, *self._insertions(shorter, place)))
        return found

    def _insertions(self, lines: Lines, place: int) -> Iterator[Lines]:
        """For each deed, the line to put there that gains most. One matrix product tries all pairs of conditions."""
        lost, reached = self._lesson.lost_by(lines), first_applying(lines, self._readings) >= place
        for deed, losses in enumerate(self._losses.T):
            gains = (lost - losses) * reached * (self._readings.deeds[:, deed] != NOT_POSSIBLE)
            if gains[gains > 0].sum() < _WORTH_A_LINE:
                continue
            rows = np.flatnonzero(gains)
            held = self._holds[:, rows]
            totals = np.triu((held * gains[rows].astype(np.float32)) @ held.T - self._clutter)
            if totals.max() > _WORTH_A_LINE:
                pair = np.unravel_index(totals.argmax(), totals.shape)
                line = Line(tuple(self._conditions[i - 1] for i in pair if i), deed)
                if line.conditions or deed not in self._sure:
                    yield (*lines[:place], line, *lines[place:])
