"""The lines of a card, and following them."""

from typing import NamedTuple

import numpy as np

from risus_agents.export.cards.vocabulary import NOT_POSSIBLE, Readings, Vocabulary
from risus_gym.base.records import Bools, Floats, Ints

FACES = 6  # of the die that decides a mistake


class Condition(NamedTuple):
    """That the answer to a question is at least, or at most, some value."""

    question: int
    at_least: bool  # or else at most
    value: int


class Line(NamedTuple):
    """If all the conditions hold and the instruction is possible, follow it."""

    conditions: tuple[Condition, ...]
    instruction: int
    faces: int = FACES  # a line with fewer is a mistake: it comes first, and applies only if a die shows no more


Lines = tuple[Line, ...]  # for one occasion. The last has no conditions, and its instruction is sure
Tactics = tuple[Lines, ...]  # by occasion
PLAIN: Lines = (Line((), 0),)  # always follow the first instruction


def plainest(vocabulary: Vocabulary) -> Tactics:
    """Return the card that always follows the first instruction."""
    return (PLAIN,) * len(vocabulary.occasions)


def extra_lines(tactics: Tactics) -> int:
    """Count a card's lines, besides the last one of each occasion."""
    return sum(len(lines) - 1 for lines in tactics)


def holds(condition: Condition, readings: Readings) -> Bools:
    """Return whether a condition holds, by decision."""
    values = readings.questions[:, condition.question]
    return values >= condition.value if condition.at_least else values <= condition.value


def applies(line: Line, readings: Readings) -> Bools:
    """Return whether a line could be followed, by decision."""
    found: Bools = readings.instructions[:, line.instruction] != NOT_POSSIBLE
    for condition in line.conditions:
        found &= holds(condition, readings)
    return found


def first_applying(lines: Lines, readings: Readings) -> Ints:
    """Return the place of the line to follow if no mistake is rolled, by decision."""
    return np.asarray(np.argmax([applies(line, readings) & (line.faces == FACES) for line in lines], axis=0))


class Followed(NamedTuple):
    """What a card does in each decision."""

    choices: Ints
    mistakes: Ints  # the choice that is made instead,
    chances: Floats  # with this chance


def follow(lines: Lines, readings: Readings) -> Followed:
    """Return what these lines do in each decision."""
    done = np.array([line.instruction for line in lines])[first_applying(lines, readings)]
    choices = readings.instructions[np.arange(len(done)), done]
    top = lines[0]
    may_err = applies(top, readings) & (top.faces < FACES)
    mistakes = np.where(may_err, readings.instructions[:, top.instruction], choices)
    return Followed(choices, mistakes, chances=np.where(may_err, top.faces / FACES, 0.0))
