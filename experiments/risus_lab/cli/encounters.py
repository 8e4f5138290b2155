"""The scenario for `risus balance`, in which one side may be left out."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from risus_gym.base.errors import RisusError, at
from risus_gym.base.text import fold
from risus_gym.scenario.character import known_as
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.load import load_scenario, read_mapping
from risus_gym.scenario.model import Scenario
from risus_lab.cli.drafts import rules_of
from risus_lab.cli.fights import scenario_of
from risus_lab.cli.flags import FightFlags
from risus_lab.cli.pastes import StandIn

_PLAIN_FOE = StandIn("Foe: Menace (1)")
_ANY_BUILD = StandIn("Build: Anything (1)")
_FIELD = (
    "Thug: Bruiser (3)",
    "Veteran: Old Hand (4)",
    "Champion: Prize Fighter (5)",
    "Monster: Terror (6)",
    "Rival: Duellist (4), Scout (3), Gambler (2), Cook (1)",
)


def encounter_of(flags: FightFlags) -> Scenario:
    """The party and its foes. With no foe, it gets one with a single cliché."""
    sheets, foes = flags.sheets or [], flags.foe or []
    if flags.scenario is not None:
        data = read_mapping(flags.scenario, "scenarios")
        brevet = flags.brevet or rules_of(flags.rule).get("brevet", False)
        with at(flags.scenario):
            loaded: Any = load_scenario(_with_a_foe(data), brevet=brevet)  # a Scenario loads as itself
        return scenario_of(replace(flags, scenario=loaded))
    if len(sheets) not in (1, 2):
        raise RisusError(
            f"Give the party, then the foes if you have any; got {len(sheets)} sheets. For example: "
            '"Marta: Harbour Pilot (4); Osk: Goatherd (3)". Or give --scenario FILE, or --builds.'
        )
    hero, foe, *others = [*sheets, *foes] if sheets[1:] or foes else [*sheets, _PLAIN_FOE]
    return scenario_of(replace(flags, sheets=[hero, foe], foe=others))


def field_of(flags: FightFlags) -> Scenario:
    """A scenario whose second side is the field that builds are ranked against."""
    if flags.ally or flags.first:
        raise RisusError("--builds ranks lone characters who open the fight, so it takes no --ally or --first.")
    if flags.scenario is not None:
        return scenario_of(flags)
    field: list[str] = [*(flags.sheets or ()), *(flags.foe or ())] or [StandIn(sheet) for sheet in _FIELD]
    foe, *others = field
    return scenario_of(replace(flags, sheets=[_ANY_BUILD, foe], foe=others))


def _with_a_foe(data: Any) -> Any:
    """Anything malformed is left for the scenario's own checks to explain."""
    key = next((key for key in data if fold(key) == "fighters"), None)
    if not isinstance(listed := data.get(key), list):
        return data
    with suppress(RisusError):
        fighters = [parse(Fighter, fighter) for fighter in listed]
        sides = {fold(fighter.side) for fighter in fighters if fighter.side}
        if len(sides) + sum(not fighter.side and fold(known_as(fighter)) not in sides for fighter in fighters) != 1:
            return data
    return data | {key: [*listed, {"cliches": str(_PLAIN_FOE)}]}
