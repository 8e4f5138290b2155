"""The terms of a forecast in words: the party's plans, who fights apart, and all that is assumed."""

from collections.abc import Iterable, Iterator

from risus_gym.analysis.assumptions import apart_by_default, setting
from risus_gym.base.phrases import listed
from risus_gym.forecasts.danger import party_name
from risus_gym.forecasts.plans import plan_words
from risus_gym.forecasts.sampling import as_played
from risus_gym.forecasts.tally import Tally
from risus_gym.game.games import Agents
from risus_gym.scenario.course import Course
from risus_gym.scenario.model import fights_with_allies


def _fight_numbers(course: Course) -> list[int]:
    return [number for number, stage in enumerate(course.stages, 1) if stage.fight]


def _grouped(numbers: Iterable[int], said: Iterable[Iterable[str]]) -> dict[str, list[str]]:
    """For each thing that is said, the numbers of the encounters that it is said of."""
    groups: dict[str, list[str]] = {}
    for number, its_own in zip(numbers, said, strict=True):
        for words in its_own:
            groups.setdefault(words, []).append(str(number))
    return groups


def _in_which(numbers: list[str]) -> str:
    return f"In {'encounters' if numbers[1:] else 'encounter'} {listed(numbers)}"


def plan_sentences(course: Course, tally: Tally) -> Iterator[str]:
    """Yield a sentence for each plan that the party takes."""
    plans = [[plan_words(fight.plan)] if fight.plan else [] for fight in tally.fights]
    groups = _grouped(_fight_numbers(course), plans)
    for words, numbers in groups.items():
        if words and len(groups) == 1:
            yield f"The plan: {party_name(course)} {words}."
        elif words:
            yield f"{_in_which(numbers)} {party_name(course)} {words}."


def who_fights_apart(course: Course, agents: Agents) -> Iterator[str]:
    """Yield a sentence for each side that fights apart only because the GM has not said otherwise."""
    said: list[str] = []
    for fight in course.fights:
        played = as_played(fight, agents)
        said += apart_by_default(played)
        if played != fight and fights_with_allies(fight, 1):
            said.append("The foes fight apart.")
    yield from dict.fromkeys(said)


def assumed(course: Course) -> Iterator[str]:
    """Yield a sentence for each thing that is assumed. One that does not hold in every fight says where it does."""
    for sentence, numbers in _grouped(_fight_numbers(course), map(setting, course.fights)).items():
        yield sentence if len(numbers) == len(course.fights) else f"{_in_which(numbers)}: {sentence}"
    if rests := [str(stage.rest) for stage in course.stages[:-1]]:
        amounts = rests[0] if len(set(rests)) == 1 else ", then ".join(rests)
        back = "everything lost comes back" if amounts == "all" else f"each cliché and health recover by {amounts}"
        yield f"Between encounters {back}, except Lucky Shots and items."


def who_sits_out(course: Course) -> Iterator[str]:
    """Yield a sentence for each fight in which some of the party have no usable cliché."""
    for number, stage in enumerate(course.stages, 1):
        if names := course.sitting_out(stage):
            yield f"{listed(names)} must sit out encounter {number}, with no usable cliché."
