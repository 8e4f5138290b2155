"""From the game's fighters, scenarios and adventures to the page's document."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from risus_gym.base.names import find, matching, unnumbered
from risus_gym.base.text import fold
from risus_gym.scenario.adventure import Adventure, Encounter
from risus_gym.scenario.character import bonus_dice, dice_left, known_as, marked
from risus_gym.scenario.encounters import cliches_called, names_in_fight
from risus_gym.scenario.fighter import Fighter, contributed, with_sidekicks
from risus_gym.scenario.model import (
    USUAL_SIDES,
    Scenario,
    aggressor_side,
    how_far,
    side_named,
    teaming_given,
    wave_count,
)
from risus_gym.scenario.pasted import check_side_size
from risus_gym.scenario.rules import Rules
from risus_lab.gm.web.document.exporting import with_sides_renamed
from risus_lab.gm.web.document.model import MARKS, TICKS, Chip, Document, Member, Opening, Scene

Placed = tuple[Member, Fighter]  # a member, and the fighter that it was made from

_ELSEWHERE = {"name", "count", "cliches", "dice", "bonus_dice", "contributes", "side", "wave", "now", *MARKS, *TICKS}


def member_of(fighter: Fighter) -> Member:
    """Return a fighter as a member, with new ids."""
    chips = [
        Chip(
            **vars(cliche),
            lost=cliche.dice - left,
            bonus=bonus_dice(fighter).get(place),
            marks=[mark for mark in MARKS if place in marked(fighter, mark)],
        )
        for place, (cliche, left) in enumerate(zip(fighter.cliches, dice_left(fighter), strict=True))
    ]
    brought = contributed(fighter).name if fighter.contributes else None
    keys = {key: value for key, value in fighter.to_dict().items() if key not in _ELSEWHERE}
    brings = next((chip.id for chip in chips if chip.name == brought), None)
    return Member(name=fighter.name or "", count=fighter.count, cliches=chips, brings=brings, keys=keys)


def placed(fighters: Iterable[Fighter], in_the_party: bool) -> list[Placed]:
    """Return a member for each fighter and each sidekick that it brings in, and in the party for each head."""
    found = []
    for fighter in chain.from_iterable(map(with_sidekicks, fighters)):
        check_side_size(fighter.count)
        heads = [fighter]
        if in_the_party and fighter.count > 1:
            names = [f"{known_as(fighter)} {number}" for number in range(1, fighter.count + 1)]
            heads = [fighter.model_copy(update={"name": name, "count": 1, "mob": True}) for name in names]
        found += [(member_of(head), head) for head in heads]
    return found


def members(found: Iterable[Placed]) -> list[Member]:
    """Return just the members."""
    return [member for member, _ in found]


def tick_chips(scene: Scene, found: Sequence[Placed]) -> None:
    """Tick the clichés that these fighters mark themselves, or that the encounter's file named."""
    fighters = [fighter for _, fighter in found]
    for tick in TICKS:
        places = [(i, c) for i, fighter in enumerate(fighters) for c in sorted(marked(fighter, tick))]
        places += [place for named in scene.named.get(tick, ()) for place in cliches_called(named, fighters)]
        chips = [found[i][0].cliches[c].id for i, c in places]
        scene.ticks[tick] = list(dict.fromkeys([*scene.ticks.get(tick, ()), *chips]))


def with_rests(document: Document, rules: Rules) -> Document:
    """Give each encounter its own rest, if the rules list them. A list goes by place, which reordering would upset."""
    if isinstance(rules.recover, tuple):
        del document.rules["recover"]
        for place, scene in enumerate(document.encounters):
            scene.rest = rules.rest_after(place) if scene.rest is None else scene.rest
    return document


def from_scenario(scenario: Scenario) -> Document:
    """Return a scenario as a document. Each fight of a gauntlet becomes an encounter."""
    everyone = placed((fighter.model_copy(update={"count": 1}) for fighter in scenario.fighters), False)
    party = [each for each, side in zip(everyone, scenario.sides, strict=True) if side == 0]
    teams: Any = {str(side): word for side, word in teaming_given(scenario).items()}
    aggressor = None if scenario.aggressor is None else aggressor_side(scenario)
    scenes = []
    for wave in range(1, wave_count(scenario) + 1):
        foes = [each for each, side in zip(everyone, scenario.sides, strict=True) if side and each[1].wave == wave]
        scenes.append(Scene(foes=members(foes), teams=teams, aggressor=aggressor))
        tick_chips(scenes[-1], [*party, *foes])

    ids = {
        name: member.id for name, (member, fighter) in zip(scenario.names, everyone, strict=True) if fighter.wave == 1
    }

    def id_of(reference: str) -> str:
        return list(ids.values())[find(reference, list(ids), "fighter")]

    scenes[0].first = id_of(scenario.first) if scenario.first else None
    if (begun := how_far(scenario)) or scenario.order:
        now = {member.id: fighter.now.to_dict() for member, fighter in everyone if fighter.now}
        scenes[0].opening = Opening(order=[id_of(name) for name in scenario.order], now=now)
        if begun:
            sides = {name: str(side_named(scenario, name)) for name in (begun.next, *begun.to_decide) if name}
            scenes[0].opening.under_way = with_sides_renamed(begun.to_dict(), sides)
    ours, theirs = (scenario.fighters[scenario.sides.index(side)].side or "" for side in range(2))
    document = Document(sides=(ours, theirs), rules=scenario.rules.to_dict(), party=members(party), encounters=scenes)
    return with_rests(document, scenario.rules)


def from_adventure(adventure: Adventure) -> Document:
    """Return an adventure as a document. It need have no party."""
    party = placed(adventure.party, True)
    founders = members(party)
    scenes = []
    for encounter in adventure.encounters:
        joins = placed(encounter.joins, True)
        party += joins
        scenes.append(_scene_of(encounter, party, joins))
    document = Document(name=adventure.name or "", rules=adventure.rules.to_dict(), party=founders, encounters=scenes)
    return with_rests(document, adventure.rules)


def _scene_of(encounter: Encounter, party: list[Placed], joins: list[Placed]) -> Scene:
    allies, foes = placed(encounter.allies, False), placed(encounter.foes, False)
    rules = encounter.rules.model_dump(mode="json", exclude_unset=True)
    own_rest = encounter.rules.rest_after(0) if rules.pop("recover", None) is not None else None
    scene = Scene(
        name=encounter.name or "",
        joins=members(joins),
        allies=members(allies),
        foes=members(foes),
        named={tick: list(getattr(encounter, tick)) for tick in TICKS},
        check=encounter.check.to_dict() if encounter.check else None,
        rest=own_rest if encounter.rest is None else encounter.rest,
        rules=rules,
    )
    everyone = [*party, *allies, *foes]
    tick_chips(scene, everyone)

    names = [known_as(fighter) for _, fighter in everyone]
    heads = [place for place, (_, fighter) in enumerate(everyone) for _ in range(fighter.count)]
    in_the_fight = names_in_fight(names[: len(party)], (names[place] for place in heads[len(party) :]))
    places = dict(zip(map(fold, in_the_fight), heads, strict=True))

    def place_of(reference: str) -> int | None:
        """Of the member who has a name, or is one of its head count. Namesakes are numbered as in the fight."""
        if fold(reference) in places:
            return places[fold(reference)]
        return next(iter(matching(reference, names) or matching(unnumbered(reference), names)), None)

    def side_of(reference: str) -> int:
        if fold(reference) in map(fold, USUAL_SIDES):
            return find(reference, USUAL_SIDES, "side")
        place = place_of(reference)
        return find(reference, USUAL_SIDES, "side or fighter") if place is None else int(everyone[place] in foes)

    teams: Any = {str(side_of(name)): word for name, word in encounter.teams.items()}
    scene.teams = teams
    scene.aggressor = side_of(encounter.aggressor) if encounter.aggressor else None
    if encounter.first and (place := place_of(encounter.first)) is not None:
        scene.first = everyone[place][0].id
    return scene
