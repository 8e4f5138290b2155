"""A course: an adventure, or a scenario's waves, as a list of stages that each have at most one ordinary fight."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from typing import Any, Self

from risus_gym.base.errors import RisusError, at
from risus_gym.base.names import find, matching
from risus_gym.base.phrases import listed
from risus_gym.base.text import shorten
from risus_gym.scenario.adventure import Adventure, Check, Encounter
from risus_gym.scenario.character import known_as
from risus_gym.scenario.encounters import each_fighter, fight_in_encounter, title_of, unknown_in_check
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter, unhurt
from risus_gym.scenario.model import (
    USUAL_SIDES,
    Scenario,
    aggressor_side,
    fighters_in,
    fighters_of,
    side_labels,
    teaming_given,
    wave_count,
)
from risus_gym.scenario.references import foes_label
from risus_gym.scenario.rules import Rest, Rules


@dataclass(frozen=True)
class Stage:
    """One encounter, ready to be played by a party in any state."""

    name: str
    joined: int  # how many of the party are in it by now
    check: Check | None
    fight: Scenario | None
    members: tuple[int, ...]  # the places in the party of the fight's first fighters. The rest of that side are allies
    rest: Rest
    doubts: tuple[str, ...] = ()  # a warning for each cliché that is named and that nobody has


@dataclass(frozen=True)
class Course:
    """The stages, and everyone who is ever in the party, each named and as it sets out or joins."""

    party: tuple[Fighter, ...]
    rules: Rules
    stages: tuple[Stage, ...]
    warnings: tuple[str, ...]

    @property
    def fights(self) -> list[Scenario]:
        """The fight of each stage that has one."""
        return [stage.fight for stage in self.stages if stage.fight]

    def with_each_fight(self, change: Callable[[Scenario], Scenario]) -> Self:
        """Return the course with the same change made to every fight."""
        stages = [replace(stage, fight=change(stage.fight)) if stage.fight else stage for stage in self.stages]
        return replace(self, stages=tuple(stages))

    def sitting_out(self, stage: Stage) -> list[str]:
        """Return the names of those in the party who have no usable cliché in a stage's fight."""
        places = [place for place in range(stage.joined) if stage.fight and place not in stage.members]
        return [known_as(self.party[place]) for place in places]

    def find_fight(self, reference: str) -> int:
        """Return the place of the stage with this name, or this number from 1. It must have a fight."""
        names = [stage.name for stage in self.stages]
        if reference.strip().isdecimal() and reference not in names:
            place = int(reference[:9]) - 1
            if not 0 <= place < len(names):
                raise RisusError(f"the encounters are numbered from 1 to {len(names)}, not {shorten(reference)}.")
        elif len(places := matching(reference, names)) > 1:
            numbers = listed([str(place + 1) for place in places])
            raise RisusError(f'"{shorten(reference)}" fits encounters {numbers}. Give one of those numbers.')
        else:
            place = find(reference, names, "encounter")
        self.fight_at(place)
        return place

    def fight_at(self, place: int) -> Scenario:
        """Return the fight of one stage. Raises `RisusError` if it has none."""
        stage = self.stages[place]
        if stage.fight is None:
            raise RisusError(f'"{stage.name}" has no foes, so it is no fight.')
        return stage.fight


def course_of(source: Scenario | Adventure) -> Course:
    """Return the course of a scenario or an adventure. Raises `RisusError`, naming the encounter, for a bad fight."""
    return _of_scenario(source) if isinstance(source, Scenario) else _of_adventure(source)


def _of_scenario(scenario: Scenario) -> Course:
    party = tuple(_named(fighters_of(scenario, 0)))
    waves = range(1, wave_count(scenario) + 1)
    fights = [_wave_alone(scenario, wave) for wave in waves] if len(waves) > 1 else [scenario]
    members = tuple(range(len(party)))
    stages = [
        Stage(foes_label(fight), len(party), None, fight, members, scenario.rules.rest_after(place))
        for place, fight in enumerate(fights)
    ]
    return Course(party, scenario.rules, tuple(stages), scenario.warnings)


def _named(fighters: dict[str, Fighter]) -> Iterator[Fighter]:
    return (fighter.model_copy(update={"name": name}) for name, fighter in fighters.items())


def _wave_alone(scenario: Scenario, wave: int) -> Scenario:
    """What the scenario says of turns, wounds and a formed team is for its first fight only."""
    labels = side_labels(scenario)
    party = [fighter if wave == 1 else unhurt(fighter) for fighter in _named(fighters_of(scenario, 0))]
    foes = _named(fighters_in(scenario, 1, wave))
    whole: dict[str, Any] = scenario.to_dict() if wave == 1 else {"rules": scenario.rules}
    whole["aggressor"] = labels[aggressor_side(scenario)]
    whole["teams"] = {labels[side]: word for side, word in teaming_given(scenario).items()}
    whole["fighters"] = [
        *(fighter.model_copy(update={"side": labels[0]}) for fighter in party),
        *(fighter.model_copy(update={"side": labels[1], "wave": 1}) for fighter in foes),
    ]
    return parse(Scenario, whole)


def _of_adventure(adventure: Adventure) -> Course:
    if not adventure.party:
        raise RisusError("party: the adventure has none. Give one in the file, or a roster beside it.")
    parties = _parties(adventure)
    stages = []
    warnings: list[str] = []
    for place, encounter in enumerate(adventure.encounters):
        where = f'encounter "{shorten(encounter.name)}"' if encounter.name else f"encounter {place + 1}"
        with at(where):
            stage = _stage(adventure, place, [unhurt(fighter) for fighter in parties[place]])
        stages.append(stage)
        warnings += [f"{where}: {doubt}" for doubt in stage.doubts]
        warnings += stage.fight.warnings if stage.fight else ()
    once_each = dict.fromkeys(warnings)  # the party's own come up in every fight
    return Course(tuple(parties[-1]), adventure.rules, tuple(stages), tuple(once_each))


def _parties(adventure: Adventure) -> list[list[Fighter]]:
    """By encounter, the party with all who have joined it by then. Each has the same name throughout."""
    rosters = [adventure.party, *(encounter.joins for encounter in adventure.encounters)]
    everyone = each_fighter(chain(*rosters), USUAL_SIDES[0])
    _, *sizes = accumulate(len(each_fighter(roster, USUAL_SIDES[0])) for roster in rosters)
    return [everyone[:size] for size in sizes]


def _stage(adventure: Adventure, place: int, party: Sequence[Fighter]) -> Stage:
    encounter = adventure.encounters[place]
    doubts = list(unknown_in_check(encounter.check, party)) if encounter.check else []
    fight = None
    members: tuple[int, ...] = ()
    if encounter.foes:
        fight, unknown = fight_in_encounter(encounter, party, adventure.rules)
        members = tuple(member for member, fighter in enumerate(party) if fighter.name in fight.names)
        doubts += unknown
    rest = _rest_after(adventure, encounter, place)
    return Stage(title_of(encounter, fight), len(party), encounter.check, fight, members, rest, tuple(doubts))


def _rest_after(adventure: Adventure, encounter: Encounter, place: int) -> Rest:
    if encounter.rest is not None:
        return encounter.rest
    if "recover" in encounter.rules.model_fields_set:
        return encounter.rules.rest_after(0)
    return adventure.rules.rest_after(place)


def fresh_fight(adventure: Adventure, place: int) -> Scenario:
    """Return the fight of one encounter, for the party as it sets out and anyone who has joined it by then."""
    party = _parties(adventure)[place]
    return fight_in_encounter(adventure.encounters[place], party, adventure.rules)[0]
