"""The flags that change fighters and rules, in a scenario or an adventure alike."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from risus_gym.base.errors import RisusError, at
from risus_gym.base.text import fold, shorten
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import MARKS
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.references import find_cliches, find_fighters
from risus_gym.scenario.rules import Rules
from risus_lab.cli.flags import FightFlags

Fields = dict[str, Any]  # one fighter, as a scenario file has it


def pair(text: str, flag: str, form: str) -> tuple[str, str]:
    """Split KEY=VALUE. Raises `RisusError`, naming the `flag` and the `form` that it takes, if the text is not that."""
    key, equals, value = text.rpartition("=")
    if not (equals and key.strip() and value.strip()):
        raise RisusError(f'{flag} takes {form}, not "{shorten(text)}".')
    return key.strip(), value.strip()


def rules_of(flags: list[str] | None, dice_rule: str | None = None) -> dict[str, Any]:
    """The rule options that were given, checked. A dice rule is loaded, and joins them."""
    given = dict(pair(text, "--rule", "KEY=VALUE") for text in flags or ())
    with at("--rule"):
        rules = parse(Rules, given).model_dump(exclude_unset=True)
    if dice_rule is None:
        return rules
    from risus_gym.rules.dice_rule import option_for  # it is slow to import

    return rules | option_for(dice_rule)


def rules_asked_for(flags: FightFlags) -> dict[str, Any]:
    """The rule options that were given, and those that other flags imply."""
    rules = rules_of(flags.rule, flags.dice_rule)
    if flags.by_the_book and rules.get("all_out", "never") != "never":
        raise RisusError(f"--by-the-book means that nobody may go all-out, so drop --rule all_out={rules['all_out']}.")
    if flags.tough or flags.frail or flags.fast or flags.weapon or flags.health:
        rules.setdefault("system", "advanced")
    if flags.brevet:
        rules["brevet"] = True
    return rules


@dataclass(frozen=True)
class Draft:
    """A scenario, in which flags find what to change, and the same as plain data, in which they change it."""

    scenario: Scenario
    data: Fields

    @classmethod
    def of(cls, scenario: Scenario) -> Self:
        """Return a draft of a scenario."""
        return cls(scenario, scenario.to_dict())

    def fighters(self, flag: str, reference: str) -> list[Fields]:
        """Return the fighter, group or side that a flag names."""
        with at(flag):
            return [self.data["fighters"][i] for i in find_fighters(self.scenario, reference)]

    def cliches(self, flag: str, reference: str) -> Iterator[tuple[Fields, str]]:
        """Yield each cliché that a flag names, after the fighter who has it."""
        with at(flag):
            places = find_cliches(self.scenario, reference)
        return ((self.data["fighters"][i], self.scenario.fighters[i].cliches[c].name) for i, c in places)


def bring_sidekicks(draft: Draft, flags: FightFlags) -> None:
    """Mark the fighters whose sidekicks are to join them."""
    for name in flags.sidekick or ():
        for fighter in draft.fighters("--sidekick", name):
            fighter["sidekicks"] = True


def change_fighters(draft: Draft, flags: FightFlags) -> None:
    """Apply the flags that mark clichés, and that equip or wound fighters."""
    _mark_cliches(draft, flags)
    _equip_fighters(draft, flags)


def _mark_cliches(draft: Draft, flags: FightFlags) -> None:
    for mark in (*MARKS, "without_tools"):
        for reference in getattr(flags, mark) or ():
            for fighter, cliche in draft.cliches(_flag(mark), reference):
                fighter.setdefault(mark, []).append(cliche)
    for key in ("dice", "bonus_dice"):
        for reference, number in (pair(text, _flag(key), "CLICHE=N") for text in getattr(flags, key) or ()):
            for fighter, cliche in draft.cliches(_flag(key), reference):
                fighter.setdefault(key, {})[cliche] = number


def _equip_fighters(draft: Draft, flags: FightFlags) -> None:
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
