"""Building an adventure from `--adventure` and the flags beside it."""

from collections.abc import Iterator
from typing import Any

from risus_gym.base.errors import RisusError, at
from risus_gym.scenario.adventure import Adventure
from risus_gym.scenario.course import Course, course_of
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.load import load_adventure
from risus_gym.scenario.model import USUAL_SIDES, Scenario
from risus_lab.cli.drafts import Draft, Fields, bring_sidekicks, change_fighters, pair, rules_asked_for
from risus_lab.cli.flags import FightFlags
from risus_lab.cli.pastes import fighters_in

_FOR_ONE_FIGHT = ("scenario", "ally", "foe", "then", "contributes", "leads", "first", "acted", "doubled")


def adventure_of(flags: FightFlags) -> Adventure:
    """Return the adventure that the flags describe. Raises `RisusError`, naming the flag, for one that does not fit."""
    if flags.adventure is None:
        raise RisusError("--encounter names a fight of an adventure, so give --adventure FILE too.")
    for key in _FOR_ONE_FIGHT:
        if getattr(flags, key):
            raise RisusError(f"--{key} describes one fight, and does not go with --adventure. Put it in the file.")
    data = load_adventure(flags.adventure).to_dict()
    if flags.sheets:
        party = fighters_in(flags.sheets, flags.bestiary, {"side": USUAL_SIDES[0]})
        data["party"] = [fighter.to_dict() for fighter in party]
    data["rules"] = data.get("rules", {}) | rules_asked_for(flags)

    draft = _whole_cast(data)
    bring_sidekicks(draft, flags)
    change_fighters(draft, flags)
    teams = dict(pair(text, "--teams", "SIDE=WHEN, such as Foes=never") for text in flags.teams or ())
    for encounter in data["encounters"]:
        if encounter.get("foes"):
            encounter["teams"] = encounter.get("teams", {}) | teams
    if flags.by_the_book:
        for table in (data, *data["encounters"]):
            table["rules"] = table.get("rules", {}) | {"all_out": "never"}
        for fighter in draft.data["fighters"]:
            fighter["all_out"] = None
    with at(flags.adventure):
        return parse(Adventure, data)


def _rosters(data: Fields) -> Iterator[tuple[list[Fields], str]]:
    """Each list of fighters in an adventure, with the side that they are on."""
    heroes, foes = USUAL_SIDES
    yield data.get("party", []), heroes
    for encounter in data["encounters"]:
        for key, side in (("joins", heroes), ("allies", heroes), ("foes", foes)):
            yield encounter.get(key, []), side


def _whole_cast(data: Fields) -> Draft:
    """Everyone in an adventure, as if in one scenario. It is only for finding them by name, and is never checked."""
    cast = [(fields, side) for roster, side in _rosters(data) for fields in roster]
    fighters: Any = tuple(parse(Fighter, fields | {"side": side}) for fields, side in cast)
    return Draft(Scenario.model_construct(fighters=fighters), {"fighters": [fields for fields, _ in cast]})


def course_in(adventure: Adventure, flags: FightFlags) -> Course:
    """Return an adventure's course. Any error names its file."""
    with at(str(flags.adventure)):
        return course_of(adventure)


def course_and_fight(adventure: Adventure, flags: FightFlags) -> tuple[Course, int]:
    """Return an adventure's course, and the place in it of the fight that `--encounter` names."""
    course = course_in(adventure, flags)
    fights = [place for place, stage in enumerate(course.stages) if stage.fight]
    if flags.encounter is not None:
        with at("--encounter"):
            return course, course.find_fight(flags.encounter)
    if len(fights) != 1:
        named = "; ".join(f"{place + 1} ({course.stages[place].name})" for place in fights) or "none"
        raise RisusError(f"Say which fight, with --encounter and a name or a number. The adventure has: {named}.")
    return course, fights[0]
