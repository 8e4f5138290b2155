"""Building a scenario from flags."""

import re
from collections.abc import Iterator
from typing import Any

from risus_gym.base.errors import RisusError, at
from risus_gym.base.text import fold, shorten
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import MARKS, Fighter, usable_cliches
from risus_gym.scenario.load import load_scenario
from risus_gym.scenario.model import USUAL_SIDES, Scenario, by_the_book, side_named, teaming_given
from risus_gym.scenario.references import find_cliches, find_fighters
from risus_gym.scenario.rules import Rules
from risus_lab.cli.flags import FightFlags
from risus_lab.cli.pastes import StandIn, fighters_in, show_reading
from risus_lab.terminal import warn

Fields = dict[str, Any]  # one fighter, as a scenario file has it


def pair(text: str, flag: str, form: str) -> tuple[str, str]:
    """Split KEY=VALUE. Raises `RisusError`, naming the `flag` and the `form` that it takes, if the text is not that."""
    key, equals, value = text.rpartition("=")
    if not (equals and key.strip() and value.strip()):
        raise RisusError(f'{flag} takes {form}, not "{shorten(text)}".')
    return key.strip(), value.strip()


def rules_of(flags: list[str] | None) -> dict[str, Any]:
    """The rule options that were given, checked."""
    given = dict(pair(text, "--rule", "KEY=VALUE") for text in flags or ())
    with at("--rule"):
        return parse(Rules, given).model_dump(exclude_unset=True)


def scenario_of(flags: FightFlags) -> Scenario:
    """Return the fight that the flags describe, and say how any sheets were read.

    Raises `RisusError`, naming the flag, for one that does not fit.
    """
    rules = rules_of(flags.rule)
    if flags.by_the_book and rules.get("all_out", "never") != "never":
        raise RisusError(f"--by-the-book means that nobody may go all-out, so drop --rule all_out={rules['all_out']}.")
    if flags.tough or flags.frail or flags.fast or flags.weapon or flags.health:
        rules.setdefault("system", "advanced")
    if flags.brevet:
        rules["brevet"] = True
    draft = _Draft(_base(flags, rules))
    for name in flags.sidekick or ():
        for fighter in draft.fighters("--sidekick", name):
            fighter["sidekicks"] = True
    draft = _Draft(parse(Scenario, draft.data))  # the other flags may now speak of the sidekicks
    _mark_cliches(draft, flags)
    _equip_fighters(draft, flags)
    _set_teams(draft, flags)
    for fighter, name in zip(draft.data["fighters"], draft.scenario.names, strict=True):
        fighter["name"] = name
    if flags.first:
        draft.data["first"] = draft.fighters("--first", flags.first)[0]["name"]
    scenario = parse(Scenario, draft.data | {"rules": draft.data.get("rules", {}) | rules})
    for side, sheet in enumerate(flags.sheets or ()):
        if not isinstance(sheet, StandIn):
            show_reading(scenario, side)
    return by_the_book(scenario) if flags.by_the_book else scenario


class _Draft:
    """A scenario as plain data, in which flags find what to change."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.data = scenario.to_dict()

    def fighters(self, flag: str, reference: str) -> list[Fields]:
        with at(flag):
            return [self.data["fighters"][i] for i in find_fighters(self.scenario, reference)]

    def cliches(self, flag: str, reference: str) -> Iterator[tuple[Fields, str]]:
        with at(flag):
            places = find_cliches(self.scenario, reference)
        return ((self.data["fighters"][i], self.scenario.fighters[i].cliches[c].name) for i, c in places)


def _base(flags: FightFlags, rules: dict[str, Any]) -> Scenario:
    if flags.scenario is not None:
        if flags.sheets or flags.ally or flags.foe or flags.then:
            raise RisusError("Give sheets or --scenario, not both.")
        return load_scenario(flags.scenario, brevet=rules.get("brevet", False))
    if len(sheets := flags.sheets or []) != 2:
        raise RisusError(
            f"Give two sheets, each in quotes, or --scenario FILE; got {len(sheets)}. For example: "
            '"Catman: Super Hero (4)" "Robot: Infernal Device (3)". Each may hold several characters.'
        )
    sides = zip(USUAL_SIDES, ([sheets[0], *(flags.ally or ())], [sheets[1], *(flags.foe or ())]), strict=True)
    fighters = [each for side, given in sides for each in fighters_in(given, flags.bestiary, {"side": side})]
    for wave, foes in enumerate(flags.then or (), start=2):
        fighters += fighters_in([foes], flags.bestiary, {"side": USUAL_SIDES[1], "wave": wave})
    return parse(Scenario, {"fighters": fighters})


def _mark_cliches(draft: _Draft, flags: FightFlags) -> None:
    for mark in (*MARKS, "without_tools"):
        for reference in getattr(flags, mark) or ():
            for fighter, cliche in draft.cliches(_flag(mark), reference):
                fighter.setdefault(mark, []).append(cliche)
    for key in ("dice", "bonus_dice"):
        for reference, number in (pair(text, _flag(key), "CLICHE=N") for text in getattr(flags, key) or ()):
            for fighter, cliche in draft.cliches(_flag(key), reference):
                fighter.setdefault(key, {})[cliche] = number


def _equip_fighters(draft: _Draft, flags: FightFlags) -> None:
    for name, left in (pair(text, "--health", "FIGHTER=N") for text in flags.health or ()):
        for fighter in draft.fighters("--health", name):
            fighter["health"] = left
    for key in ("acted", "doubled"):
        for name in getattr(flags, key) or ():
            for fighter in draft.fighters(_flag(key), name):
                fighter.setdefault("now", {})[key] = True
    for name, weapon in map(_weapon, flags.weapon or ()):
        for fighter in draft.fighters("--weapon", name):
            carried = fighter.setdefault("weapons", [])
            carried.append(weapon | {"drawn": weapon["drawn"] and not any(other.get("drawn") for other in carried)})
    for text in flags.quest or ():
        name, dice = pair(text, "--quest", "FIGHTER or FIGHTER=N") if "=" in text else (text, None)
        for fighter in draft.fighters("--quest", name):
            fighter |= {"on_quest": True} | ({"questing_dice": dice} if dice else {})


def _set_teams(draft: _Draft, flags: FightFlags) -> None:
    """A member whose cliché is not given brings its highest, so that `--leads` alone forms a team."""
    scenario = draft.scenario
    words = teaming_given(scenario)
    for name, word in (pair(text, "--teams", "SIDE=WHEN, such as Foes=never") for text in flags.teams or ()):
        words[side_of(scenario, name, "--teams")] = word
    draft.data["teams"] = {scenario.side_names[side]: word for side, word in words.items()}
    for reference in flags.contributes or ():
        for fighter, cliche in draft.cliches("--contributes", reference):
            fighter["contributes"] = cliche
    for name in flags.leads or ():
        draft.fighters("--leads", name)[0]["leads"] = True
        side = side_of(scenario, name, "--leads")
        for fighter, its in zip(draft.data["fighters"], scenario.sides, strict=True):
            if its == side and fighter.get("wave", 1) == 1:
                fighter.setdefault("contributes", usable_cliches(parse(Fighter, fighter))[0].name)


def _flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def _weapon(text: str) -> tuple[str, dict[str, Any]]:
    """FIGHTER=DAMAGE, then any of name=, reach=, uses= and sheathed, after commas."""
    found = re.fullmatch(r"(.+?)=([^=,]+)((?:,[^,]*)*)", text[:1000])
    if not found:
        raise RisusError(f'--weapon takes FIGHTER=DAMAGE, such as Bob=medium, not "{shorten(text)}".')
    damage = found[2].strip()
    weapon: dict[str, Any] = {"name": f"{damage} weapon", "damage": damage, "drawn": True}
    for detail in found[3].split(",")[1:]:
        key, _, value = detail.partition("=")
        if fold(detail) == "sheathed":
            weapon["drawn"] = False
        elif fold(key) in ("name", "reach", "uses") and value.strip():
            weapon[fold(key)] = value.strip()
        else:
            raise RisusError(
                f'--weapon takes name=, reach=, uses= or sheathed after the damage, not "{shorten(detail)}".'
            )
    return found[1], weapon


def side_of(scenario: Scenario, given: str, flag: str) -> int:
    """The side that a flag names: by its name, by one of its fighters, or as 1 or 2."""
    if given.strip() in ("1", "2"):
        return int(given) - 1
    with at(flag):
        return side_named(scenario, given)


def scenario_and_npcs(flags: FightFlags, npc: str | None) -> tuple[Scenario, int]:
    """Return the scenario, and the side that `--npc` names or else the second. This prints the scenario's warnings."""
    scenario = scenario_of(flags)
    side = 1 if npc is None else side_of(scenario, npc, "--npc")
    for warning in scenario.warnings:
        warn(warning)
    return scenario, side
