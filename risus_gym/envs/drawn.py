"""The scenario, with stock names, of a fight that an environment drew."""

from typing import Any

from risus_gym.rules.fighters import rows_of
from risus_gym.rules.records import FIRST_ITEM, FighterSetup, Setup, is_advanced
from risus_gym.rules.setup import gear_dice
from risus_gym.scenario.dice import SIZES
from risus_gym.scenario.fields import parse
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.rules import BREVET_DICE, Rules
from risus_gym.sheets.sheet import Cliche

_SIDE_NAMES = ("Red", "Blue")
_CLICHE_NAMES = ("Brawler", "Duellist", "Trickster", "Acrobat")


def drawn_scenario(setup: Setup, rules: Rules) -> Scenario:
    varied = {"zones": setup.rules.zones, "round_limit": setup.rules.round_limit or None}
    fighters = [_drawn_fighter(setup, row) for row in range(setup.n)]
    aggressor = _SIDE_NAMES[1] if setup.aggressor else None
    return parse(Scenario, {"aggressor": aggressor, "rules": rules.to_dict() | varied, "fighters": fighters})


def _drawn_fighter(setup: Setup, row: int) -> dict[str, Any]:
    sheet = setup.sheets[row]
    side, (first, stop) = _SIDE_NAMES[sheet.side], rows_of(setup, sheet.side)
    rated = list(zip(_CLICHE_NAMES[: sheet.n_cliches], sheet.cliches, strict=False))
    lent = BREVET_DICE if setup.rules.brevet else 0
    cliches = [Cliche(name, cliche.dice - lent, cliche.sides, bool(cliche.double_pump)) for name, cliche in rated]
    fighter: dict[str, Any] = (
        {"name": side} if stop - first == 1 else {"name": f"{side} {row - first + 1}", "side": side}
    )
    fighter["cliches"] = ", ".join(map(str, cliches))
    fighter["inappropriate"] = [name for name, cliche in rated if cliche.inappropriate]
    fighter["lucky_shots"] = sheet.lucky or None
    if sheet.all_out != setup.rules.all_out:
        fighter["all_out"] = "never"
    fighter["wave"] = 1 + sheet.wave
    if is_advanced(setup):
        fighter |= {"max_health": sheet.max_health, "health": sheet.health, "zone": sheet.zone}
        fighter["fast"] = [cliches[0].name] if sheet.fast_dice > 1 else []
        fighter["weapons"] = [_drawn_weapon(sheet, slot) for slot in range(1, sheet.n_weapons)]
        items = (sheet.gear[FIRST_ITEM + item] for item in range(sheet.n_items))
        fighter["items"] = [{"heals": str(gear_dice(item)), "uses": item.uses} for item in items]
    return fighter


def _drawn_weapon(sheet: FighterSetup, slot: int) -> dict[str, Any]:
    gear = sheet.gear[slot]
    dice = str(gear_dice(gear))
    kind = "grenade" if gear.uses else "gun" if gear.reach else "blade"
    return {
        "name": kind if slot == 1 else f"spare {kind}",
        "damage": next((size for size, expression in SIZES.items() if expression == dice), dice),
        "reach": gear.reach,
        "uses": gear.uses or None,
        "drawn": sheet.hand == slot,
    }
