"""The lines of a card, and following them."""

from typing import NamedTuple

import numpy as np

from risus_agents.export.cards.vocabulary import NOT_POSSIBLE, Readings, Vocabulary
from risus_gym.base.records import Bools, Floats, Ints

FACES = 6  # of the die that decides a slip


class Condition(NamedTuple):
    sign: int
    at_least: bool  # or else at most
    value: int


class Line(NamedTuple):
    conditions: tuple[Condition, ...]
    deed: int
    faces: int = FACES  # a line with fewer is a slip: it comes first, and applies only if a die shows no more


Lines = tuple[Line, ...]  # for one occasion. The last has no conditions, and its deed is sure
Tactics = tuple[Lines, ...]  # by occasion


def plainest(vocabulary: Vocabulary) -> Tactics:
    return ((Line((), 0),),) * len(vocabulary.occasions)


def extra_lines(tactics: Tactics) -> int:
    return sum(len(lines) - 1 for lines in tactics)


def holds(condition: Condition, readings: Readings) -> Bools:
    values = readings.signs[:, condition.sign]
    return values >= condition.value if condition.at_least else values <= condition.value


def applies(line: Line, readings: Readings) -> Bools:
    found: Bools = readings.deeds[:, line.deed] != NOT_POSSIBLE
    for condition in line.conditions:
        found &= holds(condition, readings)
    return found


def first_applying(lines: Lines, readings: Readings) -> Ints:
    """By decision, the place of the line to follow if there is no slip."""
    return np.asarray(np.argmax([applies(line, readings) & (line.faces == FACES) for line in lines], axis=0))


class Followed(NamedTuple):
    """By decision."""

    choices: Ints
    slips: Ints  # the choice that is made instead,
    chances: Floats  # with this chance


def follow(lines: Lines, readings: Readings) -> Followed:
    done = np.array([line.deed for line in lines])[first_applying(lines, readings)]
    top, choices = lines[0], readings.deeds[np.arange(len(done)), done]
    slipping = applies(top, readings) & (top.faces < FACES)
    return Followed(choices, np.where(slipping, readings.deeds[:, top.deed], choices), slipping * top.faces / FACES)
