"""One fight in every size: with more or fewer dice for a group of foes, or with more or fewer of them."""

from dataclasses import replace
from typing import Literal, NamedTuple

from risus_gym.base.errors import RisusError, at
from risus_gym.base.limits import MAX_DICE, MAX_FIGHTERS, MAX_PER_SIDE
from risus_gym.base.names import matching
from risus_gym.scenario.character import marked
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.model import Scenario, aggressor_side, teaming_given
from risus_gym.scenario.references import find_fighters, group_name, group_of
from risus_gym.scenario.rules import BREVET_DICE

Vary = Literal["dice", "count"]


class Size(NamedTuple):
    """The fight with a foe of one size."""

    dice: int  # in the foe's best cliché
    heads: int
    scenario: Scenario


def foes_to_resize(scenario: Scenario, reference: str | None) -> list[int]:
    """The places of the foe or group that is named, or else of the highest rated foe and any like it."""
    foes = [place for place, side in enumerate(scenario.sides) if side == 1]
    if reference is None:
        return group_of(scenario, max(foes, key=lambda place: _best_dice(scenario.fighters[place])))
    with at("--resize"):
        return find_fighters(scenario, reference, foes)


def sizes_of(scenario: Scenario, group: list[int], vary: Vary) -> list[Size]:
    """Return the fight with this group of foes in every size, from the smallest up.

    Raises `RisusError` if the scenario says something that a change of size would undo.
    """
    first = scenario.fighters[group[0]]
    if vary == "dice":
        if not _usable(first):
            raise RisusError(f"{scenario.names[group[0]]} has no usable cliché to resize.")
        most = MAX_DICE - BREVET_DICE if scenario.rules.brevet else MAX_DICE
        return [Size(dice, len(group), resized(scenario, group, dice)) for dice in range(1, most + 1)]
    if any(scenario.fighters[place].contributes for place in group):
        raise RisusError("--how-many adds and removes foes, so they can't be a team already. Use --teams instead.")
    if scenario.order:
        raise RisusError("--how-many adds and removes foes, so the scenario can't fix their order of turns.")
    beside = sum(
        side == 1 and each.wave == first.wave for each, side in zip(scenario.fighters, scenario.sides, strict=True)
    )
    most = len(group) + min(MAX_PER_SIDE - beside, MAX_FIGHTERS - len(scenario.fighters))
    dice = _best_dice(first)
    return [Size(dice, heads, recounted(scenario, group, heads)) for heads in range(1, most + 1)]


def resized(scenario: Scenario, group: list[int], dice: int) -> Scenario:
    """The fight with each of a group unhurt, its best usable cliché at so many dice, and no usable one above that."""
    data = scenario.to_dict()
    for place in group:
        fighter = scenario.fighters[place]
        cliches = list(fighter.cliches)
        usable = _usable(fighter)
        best = max(usable, key=lambda i: cliches[i].dice)
        for i in usable:
            cliches[i] = replace(cliches[i], dice=dice if i == best else min(dice, cliches[i].dice))
        data["fighters"][place] |= {"cliches": cliches, "dice": {}, "health": None}
    return parse(Scenario, data)


def recounted(scenario: Scenario, group: list[int], heads: int) -> Scenario:
    """The fight with so many unhurt copies of a group's first member in place of the group."""
    data = scenario.to_dict()
    names = scenario.names
    first = group[0]
    named = [fighter | {"name": name} for fighter, name in zip(data["fighters"], names, strict=True)]
    others = [fighter for place, fighter in enumerate(named) if place not in group]
    taken = {fighter["name"] for fighter in others}
    base = group_name(scenario, first)
    free = [name for number in range(1, 2 * MAX_FIGHTERS) if (name := f"{base} {number}") not in taken]
    model = named[first] | {"side": scenario.fighters[first].side or names[first], "health": None, "dice": {}}
    model["mob"] = heads > 1  # as if it had been typed with a head count
    data["fighters"] = [*others[:first], *(model | {"name": name} for name in free[:heads]), *others[first:]]
    if scenario.first and set(matching(scenario.first, names)) <= set(group):
        data["first"] = free[0]
    if aggressor_side(scenario) == 1:
        data["aggressor"] = model["side"]
    labels = scenario.side_names[0], model["side"]
    data["teams"] = {labels[side]: word for side, word in teaming_given(scenario).items()}
    return parse(Scenario, data)


def cliches_text(fighter: Fighter) -> str:
    """A fighter's clichés, with their ratings."""
    return ", ".join(map(str, fighter.cliches))


def _best_dice(fighter: Fighter) -> int:
    return max(_usable(fighter).values(), default=0)


def _usable(fighter: Fighter) -> dict[int, int]:
    """The dice of each usable cliché, by its place on the sheet."""
    return {i: cliche.dice for i, cliche in enumerate(fighter.cliches) if i not in marked(fighter, "unusable")}
