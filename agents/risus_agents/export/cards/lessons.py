"""Decisions that were met in play, with what each choice would have cost."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from risus_agents.export.cards.lines import Lines, follow
from risus_agents.export.cards.vocabulary import NOT_POSSIBLE, Readings, joined
from risus_gym.base.records import Floats, Ints, distinct_rows
from risus_gym.rules.choices import MAX_CHOICES, only

_MOST_ROWS = 1500  # of one occasion; past that, a sample stands for them
_UNCONSIDERED = 0.05  # the least that such a choice is taken to lose


class Lesson(NamedTuple):
    """Decisions of one occasion, a row for each."""

    readings: Readings
    visits: Floats  # in a fight, on average
    losses: Floats  # by choice, against the best one. An illegal choice loses infinitely much

    def by_instruction(self) -> Floats:
        """Return what each instruction would lose in each row, over a fight. One that is not possible has 0."""
        instructions = self.readings.instructions
        losses = np.take_along_axis(self.losses, instructions, axis=1)
        return np.where(instructions == NOT_POSSIBLE, 0, losses) * self.visits[:, None]

    def lost_by(self, lines: Lines) -> Floats:
        """Return what following these lines would lose in each row, over a fight."""
        return self.visits * self.losses[np.arange(len(self.visits)), follow(lines, self.readings).choices]


Lessons = dict[int, Lesson]  # by occasion


def losses_from(worth: Floats, legal: Ints) -> Floats:
    """Return each choice's loss against the best, by decision and choice, from its worth and the sets of legal ones.

    A legal choice that is worth minus infinity is one that the judge did not consider, and its loss is guessed.
    """
    losses = worth.max(axis=1, keepdims=True) - worth
    guess = losses.max(axis=1, keepdims=True, where=np.isfinite(losses), initial=_UNCONSIDERED)
    is_legal = legal[:, None] & only(np.arange(MAX_CHOICES)) > 0
    return np.where(is_legal, np.minimum(losses, guess), np.inf)


def gathered(parts: Iterable[tuple[int, Lesson]]) -> Lessons:
    """Join the lessons that have the same occasion."""
    by_occasion: dict[int, list[Lesson]] = {}
    for occasion, lesson in parts:
        by_occasion.setdefault(occasion, []).append(lesson)
    return {occasion: _thinned(_merged(_joined(lessons))) for occasion, lessons in by_occasion.items()}


def blended(old: Lessons, new: Lessons, share: float) -> Lessons:
    """Join two sets of lessons, so that the new ones count for this share."""
    return gathered(
        (occasion, lesson._replace(visits=weight * lesson.visits))
        for lessons, weight in ((old, 1 - share), (new, share))
        for occasion, lesson in lessons.items()
    )


def _joined(lessons: list[Lesson]) -> Lesson:
    readings, visits, losses = zip(*lessons, strict=True)
    return Lesson(joined(readings), np.concatenate(visits), np.concatenate(losses))


def _merged(lesson: Lesson) -> Lesson:
    """Decisions that a card cannot tell apart share a row."""
    rows, of_row = distinct_rows(np.hstack(lesson.readings))
    visits = np.bincount(of_row, lesson.visits).astype(float)
    totals = np.zeros((len(rows), lesson.losses.shape[1]))
    np.add.at(totals, of_row, lesson.losses * lesson.visits[:, None])
    return Lesson(lesson.readings.take(rows), visits, totals / visits[:, None])


def _thinned(lesson: Lesson) -> Lesson:
    if len(lesson.visits) <= _MOST_ROWS:
        return lesson
    total = lesson.visits.sum()
    counts = np.random.default_rng(0).multinomial(2 * _MOST_ROWS, lesson.visits / total)
    rows = np.flatnonzero(counts)
    return Lesson(lesson.readings.take(rows), total * counts[rows] / counts.sum(), lesson.losses[rows])
