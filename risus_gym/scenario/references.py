"""Finding the fighters and clichés of a scenario that somebody means. Like fighters are named together."""

from collections.abc import Sequence

from risus_gym.base.errors import RisusError
from risus_gym.base.names import find, matching, unnumbered
from risus_gym.base.phrases import listed
from risus_gym.base.text import fold, shorten
from risus_gym.scenario.model import Scenario


def group_name(scenario: Scenario, place: int) -> str:
    """A fighter's name without its number: "Bandits" for "Bandits 2"."""
    return unnumbered(scenario.names[place])


def group_of(scenario: Scenario, place: int) -> list[int]:
    """The fighters who stand with this one and differ in name only by a number, as those of a head count do."""
    everyone = zip(scenario.names, scenario.sides, scenario.fighters, strict=True)
    likenesses = [(unnumbered(name), side, fighter.wave, fighter.cliches) for name, side, fighter in everyone]
    return [i for i, likeness in enumerate(likenesses) if likeness == likenesses[place]]


def group_label(scenario: Scenario, group: Sequence[int]) -> str:
    """What to call a group, such as "Bandits ×4", or a fighter who has none."""
    return f"{group_name(scenario, group[0])} ×{len(group)}" if len(group) > 1 else scenario.names[group[0]]


def groups_of(scenario: Scenario, side: int) -> list[list[int]]:
    """A side, group by group. A fighter who is like no other is a group of one."""
    groups: list[list[int]] = []
    for place, its_side in enumerate(scenario.sides):
        if its_side == side and not any(place in group for group in groups):
            groups.append(group_of(scenario, place))
    return groups


def foes_label(scenario: Scenario) -> str:
    """Who the second side are, such as "Chief and Bandits ×4"."""
    return listed([group_label(scenario, group) for group in groups_of(scenario, 1)])


def find_fighters(scenario: Scenario, reference: str, among: Sequence[int] | None = None) -> list[int]:
    """One fighter, such as "Bandits 2", a whole group, such as "Bandits", or a whole side, such as "Heroes"."""
    places = list(range(len(scenario.fighters)) if among is None else among)
    every_name = scenario.names
    names = [every_name[place] for place in places]
    on_that_side = [place for place in places if fold(scenario.fighters[place].side or "") == fold(reference)]
    if on_that_side and fold(reference) not in map(fold, names):
        return on_that_side
    hits = [places[i] for i in matching(reference, names)]
    if hits and set(hits) <= set(group_of(scenario, hits[0])):
        return hits
    namesakes = {(fold(unnumbered(every_name[place])), scenario.sides[place]) for place in hits}
    if len(namesakes) == 1 and namesakes.pop()[0] == fold(reference):  # such as the Ogre of each encounter
        return hits
    return [places[find(reference, names, "fighter")]]


def find_cliches(scenario: Scenario, reference: str, among: Sequence[int] | None = None) -> list[tuple[int, int]]:
    """The fighter and the place on its sheet of "Cliché" or "Fighter: Cliché". In a group, those of each member."""
    fighters = range(len(scenario.fighters)) if among is None else among
    places = [(i, c) for i in fighters for c in range(len(scenario.fighters[i].cliches))]
    plain = [scenario.fighters[i].cliches[c].name for i, c in places]
    names = scenario.names
    full = [f"{names[i]}: {name}" for (i, _), name in zip(places, plain, strict=True)]
    wanted = fold(reference.replace(":", " : "))
    hits = [k for k in range(len(places)) if wanted in (fold(n[k].replace(":", " : ")) for n in (plain, full))]
    hits = hits or matching(reference, plain)
    if not hits and ":" in reference:
        owner, _, cliche = reference.partition(":")
        owners = find_fighters(scenario, owner, fighters)
        owned = [k for k in range(len(places)) if places[k][0] in owners]
        name = _one_name(cliche, [plain[k] for k in owned])
        return [places[k] for k in owned if plain[k] == name]
    if not hits:
        return [places[find(reference, list(dict.fromkeys(plain)), "cliché")]]
    first, cliche_place = places[hits[0]]
    group = group_of(scenario, first)
    if any(places[k][0] not in group or places[k][1] != cliche_place for k in hits):
        choices = " or ".join(f'"{full[k]}"' for k in hits)
        raise RisusError(f'"{shorten(reference)}" fits more than one cliché. Write {choices}.')
    return [places[k] for k in hits]


def _one_name(reference: str, names: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return distinct[find(reference, distinct, "cliché")]
