"""Finding the fighters and clichés of a scenario that somebody means. Like fighters are named together."""

import re
from collections.abc import Sequence

from risus_gym.base.errors import RisusError
from risus_gym.base.names import find, matching
from risus_gym.base.text import fold, shorten
from risus_gym.scenario.model import Scenario


def group_name(scenario: Scenario, place: int) -> str:
    """A fighter's name without its number: "Bandits" for "Bandits 2"."""
    return re.sub(r" \d+$", "", scenario.names[place])


def group_of(scenario: Scenario, place: int) -> list[int]:
    """The fighters who stand with this one and differ in name only by a number, as those of a head count do."""

    def likeness(i: int) -> tuple[object, ...]:
        fighter = scenario.fighters[i]
        return group_name(scenario, i), scenario.sides[i], fighter.wave, fighter.sheet.cliches

    return [i for i in range(len(scenario.fighters)) if likeness(i) == likeness(place)]


def find_fighters(scenario: Scenario, reference: str, among: Sequence[int] | None = None) -> list[int]:
    """One fighter, such as "Bandits 2", or a whole group, such as "Bandits"."""
    places = list(range(len(scenario.fighters)) if among is None else among)
    names = [scenario.names[place] for place in places]
    hits = [places[i] for i in matching(reference, names)]
    if hits and set(hits) <= set(group_of(scenario, hits[0])):
        return hits
    return [places[find(reference, names, "fighter")]]


def find_cliches(scenario: Scenario, reference: str, among: Sequence[int] | None = None) -> list[tuple[int, int]]:
    """The fighter and the place on its sheet of "Cliché" or "Fighter: Cliché". In a group, those of each member."""
    fighters = range(len(scenario.fighters)) if among is None else among
    places = [(i, c) for i in fighters for c in range(len(scenario.fighters[i].sheet.cliches))]
    plain = [scenario.fighters[i].sheet.cliches[c].name for i, c in places]
    names = scenario.names
    full = [f"{names[i]}: {name}" for (i, _), name in zip(places, plain, strict=True)]
    wanted = fold(reference.replace(":", " : "))
    hits = [k for k in range(len(places)) if wanted in (fold(n[k].replace(":", " : ")) for n in (plain, full))]
    hits = hits or matching(reference, plain)
    if not hits and ":" in reference:
        owner, _, cliche = reference.partition(":")
        return find_cliches(scenario, cliche, find_fighters(scenario, owner, fighters))
    if not hits:
        return [places[find(reference, list(dict.fromkeys(plain)), "cliché")]]
    first, cliche_place = places[hits[0]]
    group = group_of(scenario, first)
    if any(places[k][0] not in group or places[k][1] != cliche_place for k in hits):
        choices = " or ".join(f'"{full[k]}"' for k in hits)
        raise RisusError(f'"{shorten(reference)}" fits more than one cliché. Write {choices}.')
    return [places[k] for k in hits]
