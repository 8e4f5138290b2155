"""All that one side's card can say, and decisions put into those terms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_agents.export.cards.instructions import Instruction, instructions
from risus_agents.export.cards.questions import Question, questions
from risus_agents.export.cards.scenes import Scene, Voice, When, deciders, is_for_the_team, whens_of
from risus_gym.base.phrases import listed
from risus_gym.base.records import Ints, RecordArray, stack, zeros
from risus_gym.encoding.decisions import Decisions
from risus_gym.game.fight import Fight, fight_batch, names_of, setup_of
from risus_gym.rules.records import State, is_advanced
from risus_gym.rules.setup import fighter_rows
from risus_gym.scenario.model import Scenario, can_team_up
from risus_gym.scenario.references import group_name, group_of

TEAM = "As a team"
NOT_POSSIBLE = -1
_ALONE = (When.TURN, When.ATTACK, When.ATTACK_BOOST, When.DEFENCE, When.DEFENCE_BOOST)


class Occasion(NamedTuple):
    """A section of a card, with all that its lines can ask and say. Only the words of those are filled in."""

    voice: Voice
    when: When
    questions: list[Question]
    instructions: list[Instruction]


class Readings(NamedTuple):
    """Decisions of one occasion, a row for each."""

    questions: NDArray[np.int16]  # the value of each question
    instructions: NDArray[np.int8]  # the choice that each instruction makes, or NOT_POSSIBLE

    def take(self, rows: Ints) -> "Readings":
        """Return just these rows."""
        return Readings(self.questions[rows], self.instructions[rows])


def joined(parts: Sequence[Readings]) -> Readings:
    """Join readings of the same occasion, one after another."""
    return Readings(
        np.concatenate([part.questions for part in parts]), np.concatenate([part.instructions for part in parts])
    )


class Vocabulary:
    """All that a side's card can say, in one fight or in several in which the same NPCs meet parties of one size."""

    def __init__(self, fights: Sequence[Fight], side: int) -> None:
        self.side = side
        self.setups = stack(map(setup_of, fights))
        self._names = names_of(fights[0])
        self.is_advanced = is_advanced(setup_of(fights[0]))
        self._foes_known = len(fights) == 1
        self._no_decisions = fight_batch(fights[0], zeros(State, 0), np.random.default_rng(0))
        nothing = np.zeros(0, np.int64)
        self.occasions = []
        for voice, when in _occasions(fights[0].scenario, side):
            scene = Scene(self._names, side, voice, when, self._decisions(nothing, zeros(State, 0)), nothing)
            self.occasions.append(
                Occasion(voice, when, list(questions(scene)), list(instructions(scene, self._foes_known)))
            )

    @property
    def has_several_voices(self) -> bool:
        """Whether the card is for several kinds of NPC, or for a side that may be a team."""
        return len({occasion.voice for occasion in self.occasions}) > 1

    def read(self, which: Ints, states: RecordArray, legal: Ints) -> Iterator[tuple[int, Ints, Readings]]:
        """Yield the number of each occasion that is among these decisions, with its rows and their readings."""
        decisions = self._decisions(which, states)
        whens = whens_of(states)
        team = is_for_the_team(states, self.side)
        who = deciders(states)
        present = set(whens.tolist())
        for number, (voice, when, _, _) in enumerate(self.occasions):
            if when not in present:
                continue
            is_its_voice = team if voice.team else ~team & np.isin(who, voice.rows)
            rows = np.flatnonzero((whens == when) & is_its_voice)
            if len(rows):
                scene = Scene(self._names, self.side, voice, when, decisions[rows], legal[rows])
                seen = np.array([question.values for question in questions(scene)], np.int16)
                wanted = np.array([instruction.choices for instruction in instructions(scene, self._foes_known)])
                possible = np.where(scene.allows(wanted), wanted, NOT_POSSIBLE).astype(np.int8)
                yield number, rows, Readings(seen.T, possible.T)

    def _decisions(self, which: Ints, states: RecordArray) -> Decisions:
        return replace(self._no_decisions, setups=self.setups, which=np.asarray(which, np.int64), states=states)


def _occasions(scenario: Scenario, side: int) -> Iterator[tuple[Voice, When]]:
    kinds = _kinds(scenario, side)
    teams_up = can_team_up(scenario, side)
    if teams_up:
        team = Voice(TEAM, tuple(row for kind in kinds for row in kind.rows), team=True)
        yield from ((team, when) for when in (When.FORM, When.LEAD, *_ALONE, When.BLOW, When.REGROUP))
    for kind in kinds:
        if teams_up:
            yield kind, When.CONTRIBUTE
        yield from ((kind, when) for when in _ALONE)


def _kinds(scenario: Scenario, side: int) -> list[Voice]:
    """Members of a group who are alike in every way share their lines."""
    found: dict[str, list[int]] = {}
    for row, place in enumerate(fighter_rows(scenario)):
        group = group_of(scenario, place)
        alike = len({str(scenario.fighters[each].to_dict() | {"name": None}) for each in group}) == 1
        name = scenario.names[place]
        if alike and len(group) > 1:
            numbers = [scenario.names[each].removeprefix(group_name(scenario, place)).strip() for each in group]
            name = f"{group_name(scenario, place)} {listed(numbers)}"
        if scenario.sides[place] == side:
            found.setdefault(name, []).append(row)
    return [Voice(name, tuple(rows)) for name, rows in found.items()]
