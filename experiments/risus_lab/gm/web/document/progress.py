"""What playing an encounter does to the party: the cost of a check, the wounds of a fight, and a rest."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from risus_gym.base.errors import RisusError
from risus_gym.base.phrases import count, listed
from risus_gym.base.records import RecordArray
from risus_gym.base.text import fold
from risus_gym.forecasts.checks import make_check
from risus_gym.forecasts.parties import setting_out, take_rest
from risus_gym.game.changes import absences
from risus_gym.game.leftovers import dice_as_they_stand, luck_left
from risus_gym.game.wording import Status
from risus_gym.scenario.character import dice_left
from risus_gym.scenario.course import Course, course_of
from risus_gym.scenario.fields import Model, parse
from risus_gym.scenario.fighter import Fighter, Item, Weapon, full_health, health_left, is_standing, unhurt
from risus_gym.scenario.model import fighters_of
from risus_lab.gm.session import Seed, Session
from risus_lab.gm.web.document.exporting import alone, present
from risus_lab.gm.web.document.model import AtScene, Document, Member, Scene

_GEAR: dict[str, type[Weapon | Item]] = {"weapons": Weapon, "items": Item}


class Role(Model):
    """Who a fighter of the party was when its fight began. It may have been renamed since."""

    id: str
    chips: dict[str, str]  # by the name of each cliché


class _CheckRequest(AtScene):
    seed: Seed


class _Veteran(NamedTuple):
    fighter: Fighter  # as it came into the fight
    status: Status
    wounds: dict[str, int]  # by name, the dice left in each cliché that has lost some


def _without_its_fight(document: Document, scene: Scene) -> Course:
    return course_of(alone(document, scene.model_copy(update={"foes": []})))


def _take_conditions(party: list[Member], conditions: RecordArray, course: Course) -> list[str]:
    """Put one game's conditions on the party, and return what each has lost by that."""
    losses = []
    for member, condition, fighter in zip(party, conditions, course.party, strict=True):
        for chip, cliche, left in zip(member.cliches, fighter.cliches, condition["dice"].tolist(), strict=False):
            if (more := cliche.dice - left - (chip.lost or 0)) > 0:
                losses.append(f"{fighter.name} loses {count(more, 'die', 'dice')} of {chip.name}")
            chip.lost = cliche.dice - left
        if course.rules.system == "advanced":
            if (more := health_left(fighter) - int(condition["health"])) > 0:
                losses.append(f"{fighter.name} loses {more} health")
            _set_health(member, int(condition["health"]), full_health(fighter))
    return losses


def _set_health(member: Member, health: int, full: int) -> None:
    member.keys.pop("health", None)
    if health < full:
        member.keys["health"] = health


def check(data: Any) -> dict[str, Any]:
    """Roll an encounter's check, as a forecast does, and return the `document` and what is `told` of it."""
    request = parse(_CheckRequest, data)
    document, scene = request.document, request.scene
    course = _without_its_fight(document, scene)
    if scene.stage or not (its_check := course.stages[0].check):
        raise RisusError("This encounter has no check to roll.")
    parties = setting_out(course, 1)
    passed = make_check(parties, course.party, its_check, course.rules, np.random.default_rng(request.seed))[0]
    losses = _take_conditions(present(document.party_at(scene)), parties[0], course)
    failing = "The check is failed" if passed == 0 else "Some fail the check"
    told = "The check is passed." if passed == 1 else f"{failing}: {listed(losses or ['nobody has more to lose'])}."
    scene.stage = "checked"
    scene.stories.append([told])
    return {"document": document.model_dump(), "told": told}


def rest(data: Any) -> dict[str, Any]:
    """Return the `document` after an encounter's rest. Those who sit out rest too."""
    request = parse(AtScene, data)
    document, scene = request.document, request.scene
    if scene.stage == "rested":
        raise RisusError("The party has had that rest already.")
    everyone = document.model_copy(deep=True)
    for member in everyone.everyone():
        member.sits_out = False
    course = _without_its_fight(everyone, scene)
    parties = setting_out(course, 1)
    take_rest(parties, course, course.stages[0])
    _take_conditions(document.party_at(scene), parties[0], course)
    scene.stage = "rested"
    return {"document": document.model_dump()}


def after_fight(document: Document, at: str | None, session: Session, cast: dict[str, Role]) -> None:
    """Put on the party what a fight has cost it, and keep the story with its encounter.

    Someone who arrived in mid-fight is not in the `cast`. It counts only if it has the name of one who sat out.
    """
    party = document.whole_party()
    by_id = {member.id: member for member in party}
    cast_ids = {role.id for role in cast.values()}
    by_name = {fold(member.called): member for member in party if member.id not in cast_ids}
    for name, veteran in _veterans(session):
        if name in cast and cast[name].id in by_id:
            _take_wounds(by_id[cast[name].id], veteran, cast[name].chips)
        elif name not in cast and fold(name) in by_name:
            member = by_name[fold(name)]
            for chip in member.cliches:  # the sheet that it arrived with says how it stands
                chip.lost = 0
            member.keys.pop("health", None)
            whole = veteran._replace(fighter=unhurt(veteran.fighter))
            _take_wounds(member, whole, {chip.name: chip.id for chip in member.cliches})
    for scene in document.encounters:
        if scene.id == at:
            scene.stage, scene.opening = "played", None
            scene.stories.append([" ".join(step.news) for step in session.steps if step.news])


def _veterans(session: Session) -> Iterator[tuple[str, _Veteran]]:
    position = session.position
    on_arrival: dict[str, Fighter] = {}
    for fight in dict.fromkeys(each.fight for each in session.positions):  # every correction makes another
        on_arrival = fighters_of(fight.scenario, 0) | on_arrival  # the earliest counts
    absent = absences(position)
    for row, (name, fighter) in enumerate(fighters_of(position.fight.scenario, 0).items()):
        dice, _ = dice_as_they_stand(position, session.this_fights_start, fighter, row)
        status = position.fighters[row]
        # The engine holds one who has left the fight at no health. Unless it had fallen, it has what it left with.
        if absent.get(name) == "gone" and is_standing(fighter.model_copy(update={"now": None}), advanced=True):
            status = replace(status, health=None if status.health is None else health_left(fighter))
        yield name, _Veteran(on_arrival[name], status, dice)


def _take_wounds(member: Member, veteran: _Veteran, chip_ids: dict[str, str]) -> None:
    """Add what the fight has cost to how the member stands now, since the GM may have changed that meanwhile."""
    fighter, status, wounds = veteran
    chips = {chip.id: chip for chip in member.cliches}
    for cliche, had in zip(fighter.cliches, dice_left(fighter), strict=True):
        if chip := chips.get(chip_ids.get(cliche.name, "")):
            cost = had - wounds.get(cliche.name, cliche.dice)
            chip.lost = max(0, min((chip.lost or 0) + cost, chip.dice or 0))
    member.brings = None  # a team that was formed, and a place on the ground, were for this fight alone
    member.keys = {key: value for key, value in member.keys.items() if key not in ("zone", "leads")}
    member.keys |= luck_left(fighter, status.lucky_shots)
    if status.health is not None and status.max_health is not None:
        cost = health_left(fighter) - status.health
        _set_health(member, max(0, member.keys.get("health", status.max_health) - cost), status.max_health)
        _spend_gear(member, fighter, status)


def _spend_gear(member: Member, fighter: Fighter, status: Status) -> None:
    """Gear that is used up stays, with no uses, so that the GM can refill it."""
    carried: tuple[Weapon | Item, ...] = (*fighter.weapons, *fighter.items)
    # After a correction, the fight no longer lists gear that was used up. So what it does not list has no uses.
    uses_left = [*status.uses_left, *((piece.name, 0) for piece in carried if piece.uses)]
    for kind, model in _GEAR.items():
        usual = model.model_fields
        for piece in member.keys.get(kind, ()):
            name = piece.get("name", usual["name"].default)
            found = next((entry for entry in uses_left if fold(entry[0]) == fold(name)), None)
            if found and piece.get("uses", usual["uses"].default):
                uses_left.remove(found)
                piece["uses"] = found[1]
