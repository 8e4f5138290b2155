"""From the page's document to what the game takes: an adventure, and the scenario of one of its fights."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from risus_gym.base.errors import RisusError
from risus_gym.base.text import fold
from risus_gym.scenario.adventure import Adventure
from risus_gym.scenario.course import fresh_fight
from risus_gym.scenario.encounters import cliches_called, names_in_fight
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.model import USUAL_SIDES, Scenario
from risus_gym.scenario.pasted import check_side_size
from risus_lab.gm.web.document.model import GEAR, MARKS, TICKS, Document, Member, Opening, Scene, Tick

Fields = dict[str, Any]  # as a file has them


class Staged(NamedTuple):
    """One encounter's fight, for the party as it stands now."""

    scenario: Scenario
    cast: list[Member]  # for each of its fighters


def present(members: Iterable[Member]) -> list[Member]:
    """Return those who do not sit out."""
    return [member for member in members if not member.sits_out]


def fighter_of(member: Member, scene: Scene | None = None) -> Fighter:
    """Return a member as a fighter, with any ticks of an encounter. Raises `RisusError` if it is unfinished."""
    chips = member.cliches
    for chip in chips:
        if not (chip.name.strip() and chip.dice):
            raise RisusError("Each cliché needs a name, and a rating of at least 1.")
        if not 0 <= (chip.lost or 0) <= chip.dice:
            raise RisusError(f"{chip.name} has from 0 to {chip.dice} dice left.")
    own: Fields = {
        "name": member.name.strip() or None,
        "count": member.count or 1,
        "cliches": [
            chip.model_dump(include={"name", "dice", "sides", "double_pump"}, exclude_none=True) for chip in chips
        ],
        "dice": {chip.name: chip.dice - chip.lost for chip in chips if chip.dice and chip.lost},
        "bonus_dice": {chip.name: chip.bonus for chip in chips if chip.bonus},
        "contributes": next((chip.name for chip in chips if chip.id == member.brings), None),
    }
    own |= {mark: [chip.name for chip in chips if mark in chip.marks] for mark in MARKS}
    own |= {tick: [chip.name for chip in chips if scene and scene.has(tick, chip)] for tick in TICKS}
    own |= {kind: [piece for piece in member.keys.get(kind, ()) if piece.get("uses") != 0] for kind in GEAR}
    fighter = parse(Fighter, member.keys | own)
    check_side_size(fighter.count)
    return fighter


def _fighters(document: Document, members: Iterable[Member], scene: Scene | None = None) -> list[Fields]:
    overruled = {"all_out": None} if document.by_the_book else {}
    return [fighter_of(member, scene).model_copy(update=overruled).to_dict() for member in present(members)]


def _heads(document: Document, scene: Scene) -> list[tuple[Member, str]]:
    """Each fighter of an encounter, with the name that `fight_in_encounter` gives it."""
    party = present(document.party_at(scene))
    others = [member for member in present([*scene.allies, *scene.foes]) for _ in range(member.count or 1)]
    names = names_in_fight((member.called for member in party), (member.called for member in others))
    return list(zip([*party, *others], names, strict=True))


def _cast(document: Document, scene: Scene) -> list[tuple[Member, str]]:
    """Those who take part, in the order of the scenario. Whoever has no usable cliché does so only with brevet dice."""
    has_brevet = (document.rules | scene.rules).get("brevet")
    heads = _heads(document, scene)
    return [(one, name) for one, name in heads if has_brevet or not all(scene.has("unusable", c) for c in one.cliches)]


def _ticked(document: Document, scene: Scene, tick: Tick) -> list[str]:
    """The party's ticks. A cliché goes by its name alone where it can, so that the file suits another party too."""
    heads = _heads(document, scene)
    unticked = {fold(chip.name) for member, _ in heads for chip in member.cliches if not scene.has(tick, chip)}
    references = []
    for member, name in heads[: len(present(document.party_at(scene)))]:
        for chip in member.cliches:
            if scene.has(tick, chip):
                references.append(f"{name}: {chip.name}" if fold(chip.name) in unticked else chip.name)
    # A loaded file may tick a cliché that this party lacks. It is written again, since the next party may have it.
    if in_the_file := scene.named.get(tick):
        everyone = [fighter_of(member).model_copy(update={"name": name}) for member, name in heads]
        references += [named for named in in_the_file if not cliches_called(named, everyone)]
    return list(dict.fromkeys(references))


def _fight_in(document: Document, scene: Scene) -> Fields:
    """The keys of an encounter that are for its fight."""
    if not present(scene.foes):
        return {}
    return {tick: _ticked(document, scene, tick) for tick in TICKS} | {
        "foes": _fighters(document, scene.foes, scene),
        "allies": _fighters(document, scene.allies, scene),
        "rules": {key: value for key, value in scene.rules.items() if not (key == "all_out" and document.by_the_book)},
        "teams": {USUAL_SIDES[int(side)]: word for side, word in scene.teams.items()},
        "aggressor": None if scene.aggressor is None else USUAL_SIDES[scene.aggressor],
        "first": next((name for member, name in _cast(document, scene) if member.id == scene.first), None),
    }


def _adventure(document: Document, party: Sequence[Member], encounters: list[Fields]) -> Adventure:
    rules = document.rules | ({"all_out": "never"} if document.by_the_book else {})
    whole = {"name": document.name.strip() or None, "rules": rules}
    return parse(Adventure, whole | {"party": _fighters(document, party), "encounters": encounters})


def _terms(scene: Scene) -> Fields:
    return {"name": scene.name.strip() or None, "check": scene.check, "rest": scene.rest}


def to_come(document: Document) -> list[Scene]:
    """Return the encounters that are not over. Once all have been played, it is all of them, as if they had not."""
    if all(scene.stage in ("played", "rested") for scene in document.encounters):
        return [scene.model_copy(update={"stage": None}) for scene in document.encounters]
    return [scene for scene in document.encounters if scene.stage != "rested"]


def adventure_of(document: Document) -> Adventure:
    """Return what is `to_come`, for the party as it stands now. Any check or fight that was played is left out."""
    scenes = to_come(document)
    yet_to_join = [member for scene in scenes if not scene.stage for member in scene.joins]
    party = [member for member in document.whole_party() if member not in yet_to_join]
    encounters = []
    for scene in scenes:
        if scene.stage is None:
            encounters.append(_terms(scene) | _fight_in(document, scene) | {"joins": _fighters(document, scene.joins)})
        elif scene.stage == "checked":
            encounters.append(_terms(scene) | _fight_in(document, scene) | {"check": None})
        else:  # only its rest is to come
            encounters.append(_terms(scene) | {"check": None})
    return _adventure(document, party, encounters)


def alone(document: Document, scene: Scene) -> Adventure:
    """Return an adventure of just one encounter, for the party as it stands now."""
    return _adventure(document, document.party_at(scene), [_terms(scene) | _fight_in(document, scene)])


def staged(document: Document, scene: Scene) -> Staged:
    """Return an encounter's fight. Raises `RisusError` if it makes none."""
    if not present(document.party_at(scene)):
        raise RisusError("Paste a sheet for your side.")
    if not present(scene.foes):
        raise RisusError("This encounter has no foes.")
    fresh = fresh_fight(alone(document, scene), 0)
    cast = [member for member, _ in _cast(document, scene)]
    sides = [given.strip() or usual for given, usual in zip(document.sides, USUAL_SIDES, strict=True)]
    if fold(sides[0]) == fold(sides[1]):
        raise RisusError("The two sides need different names.")

    data = fresh.to_dict()
    data["aggressor"] = None if scene.aggressor is None else sides[scene.aggressor]
    data["teams"] = {sides[int(side)]: word for side, word in scene.teams.items()}
    opening = scene.opening or Opening()
    for fields, member, side in zip(data["fighters"], cast, fresh.sides, strict=True):
        fields |= {"side": sides[side], "now": opening.now.get(member.id)}
    if opening.order:
        places = {its_id: place for place, its_id in enumerate(opening.order)}
        in_order = sorted(zip(cast, fresh.names, strict=True), key=lambda head: places.get(head[0].id, len(places)))
        data["order"] = [name for _, name in in_order]
    if opening.under_way is not None:
        data["under_way"] = with_sides_renamed(opening.under_way, {"0": sides[0], "1": sides[1]})
    return Staged(parse(Scenario, data), cast)


def with_sides_renamed(under_way: Fields, names: dict[str, str]) -> Fields:
    """Return how far a fight has got, with other names for the sides."""
    deciding = [names.get(side, side) for side in under_way.get("to_decide", ())]
    return under_way | {"next": names.get(under_way.get("next") or ""), "to_decide": deciding}
