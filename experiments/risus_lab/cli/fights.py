"""Building a scenario from flags."""

import os
import re
from typing import Any

from risus_gym.base.errors import RisusError, at
from risus_gym.base.names import find
from risus_gym.base.text import fold, read_text, shorten
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import MARKS
from risus_gym.scenario.load import load_scenario
from risus_gym.scenario.model import USUAL_SIDES, Scenario, find_cliche
from risus_gym.scenario.rules import Rules
from risus_gym.sheets.reader import read_sheet
from risus_lab.cli.flags import FightFlags


def _pair(text: str, flag: str, form: str) -> tuple[str, str]:
    key, equals, value = text.rpartition("=")
    if not (equals and key.strip() and value.strip()):
        raise RisusError(f'{flag} takes {form}, not "{shorten(text)}".')
    return key.strip(), value.strip()


def rules_of(flags: list[str] | None) -> dict[str, Any]:
    """The rule options that were given, checked."""
    given = dict(_pair(text, "--rule", "KEY=VALUE") for text in flags or ())
    with at("--rule"):
        return parse(Rules, given).model_dump(exclude_unset=True)


def sheet_text(argument: str, bare_word_is_file: bool = False) -> str:
    """A sheet from the command line: the text itself, or a file that holds it."""
    like_a_path = r"[^\n()\[\]]*\w\.[a-zA-Z]{2,4}" + r"|[^\s()\[\]]+" * bare_word_is_file
    is_file = argument == "-" or os.path.exists(argument) or re.fullmatch(like_a_path, argument[:1000])
    text = read_text(argument) if is_file else argument
    with at(argument if is_file else f'sheet "{shorten(argument)}"'):
        read_sheet(text)
    return text


def scenario_of(flags: FightFlags) -> Scenario:
    rules = rules_of(flags.rule)
    data = _base(flags)
    scenario = parse(Scenario, data)
    if flags.tough or flags.frail or flags.fast or flags.weapon or flags.health:
        rules.setdefault("system", "advanced")
    fighters = data["fighters"]
    for mark in MARKS:
        for reference in getattr(flags, mark) or ():
            with at(f"--{mark}"):
                i, c = find_cliche(scenario, reference)
            fighters[i][mark] = [*fighters[i].get(mark, ()), scenario.fighters[i].sheet.cliches[c].name]
    for reference, left in (_pair(text, "--dice", "CLICHE=N") for text in flags.dice or ()):
        with at("--dice"):
            i, c = find_cliche(scenario, reference)
        fighters[i].setdefault("dice", {})[scenario.fighters[i].sheet.cliches[c].name] = left
    for name, left in (_pair(text, "--health", "FIGHTER=N") for text in flags.health or ()):
        with at("--health"):
            fighters[find(name, scenario.names, "fighter")]["health"] = left
    for text in flags.weapon or ():
        name, weapon = _weapon(text)
        with at("--weapon"):
            carried = fighters[find(name, scenario.names, "fighter")].setdefault("weapons", [])
        weapon["drawn"] = weapon["drawn"] and not any(other.get("drawn") for other in carried)
        carried.append(weapon)
    for fighter, name in zip(fighters, scenario.names, strict=True):
        fighter["name"] = name
    first = {"first": flags.first} if flags.first else {}
    return parse(Scenario, data | first | {"rules": data.get("rules", {}) | rules})


def _base(flags: FightFlags) -> dict[str, Any]:
    if flags.scenario is not None:
        if flags.sheets or flags.ally or flags.foe:
            raise RisusError("Give sheets or --scenario, not both.")
        return load_scenario(flags.scenario).to_dict()
    if len(sheets := flags.sheets or []) != 2:
        raise RisusError(
            f"Give two sheets, each in quotes, or --scenario FILE; got {len(sheets)}. For example: "
            '"Catman: Super Hero (4)" "Robot: Infernal Device (3)". Add more fighters with --ally and --foe.'
        )
    sides = zip(USUAL_SIDES, ([sheets[0], *(flags.ally or ())], [sheets[1], *(flags.foe or ())]), strict=True)
    return {"fighters": [{"side": side, "cliches": sheet_text(text)} for side, texts in sides for text in texts]}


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
    known = dict(zip((*scenario.side_names, *scenario.names), (0, 1, *scenario.sides), strict=True)) | {"1": 0, "2": 1}
    with at(flag):
        return list(known.values())[find(given, list(known), "side or fighter")]
