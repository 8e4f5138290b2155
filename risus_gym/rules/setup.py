"""Turning a scenario into the engine's `SETUP` record, and a record back into a scenario."""

from typing import Any

import numpy as np

from risus_gym.base.limits import MAX_HEALTH
from risus_gym.base.names import find
from risus_gym.rules.chances import mean_amount
from risus_gym.rules.records import ALL_OUT_RULES, FIRST_ITEM, GEAR, NOBODY, SETUP, TIE_RULES, Record, Setup
from risus_gym.scenario.dice import BARE_HANDS, SIZES, Dice, read_dice
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter, dice_left, full_health, marked
from risus_gym.scenario.model import Scenario, aggressor_side, starting_zones, wave_count
from risus_gym.scenario.rules import Rules
from risus_gym.sheets.sheet import Cliche

_SIDE_NAMES = ("Red", "Blue")
_CLICHE_NAMES = ("Brawler", "Duellist", "Trickster", "Acrobat")


def fighter_rows(scenario: Scenario) -> list[int]:
    """For each engine row, the fighter's position in the scenario."""
    sides = scenario.sides
    return sorted(range(len(sides)), key=sides.__getitem__)


def cliche_rows(fighter: Fighter) -> list[int]:
    """The positions on the sheet of the usable clichés, in the engine's order: most dice first."""
    unusable, dice = marked(fighter, "unusable"), dice_left(fighter)
    return sorted((i for i in range(len(dice)) if i not in unusable), key=lambda i: -dice[i])


def wave_rows(setup: Setup, wave: int) -> list[int]:
    """The rows of those who take part in one fight of a gauntlet: side 0, and that wave's foes."""
    return [
        row for row, sheet in enumerate(setup["fighters"][: setup["n"]]) if sheet["side"] == 0 or sheet["wave"] == wave
    ]


def rules_setup(rules: Rules) -> Setup:
    """A setup with rules and no fighters."""
    setup = np.zeros(1, SETUP)[0]
    setup["advanced"] = rules.system == "advanced"
    setup["pumps"] = rules.pumps
    setup["pair_lowest"] = rules.pairing == "lowest"
    setup["all_out"] = ALL_OUT_RULES.index(rules.all_out)
    setup["all_out_triples"] = rules.all_out_triples
    setup["ties"] = TIE_RULES.index(rules.ties)
    setup["highest_die"] = rules.compare == "highest"
    setup["vengeance_at_once"] = rules.vengeance == "exchange"
    setup["zones"] = rules.zones if setup["advanced"] else 1
    setup["round_limit"] = rules.round_limit or 0
    setup["recover"] = MAX_HEALTH if rules.recover == "all" else rules.recover
    setup["waves"], setup["first"] = 1, NOBODY
    return setup


def gear_record(expression: str, reach: int = 0, uses: int | None = None) -> Record:
    dice = read_dice(expression)
    gear = np.zeros(1, GEAR)[0]
    gear["mean"], gear["bonus"], gear["reach"], gear["uses"] = mean_amount(dice), dice.bonus, reach, uses or 0
    for term, (count, sides) in enumerate(dice.groups):
        gear["counts"][term], gear["sides"][term] = count, sides
    return gear


def gear_dice(gear: Record) -> Dice:
    groups = zip(gear["counts"].tolist(), gear["sides"].tolist(), strict=True)
    return Dice(tuple(group for group in groups if group[0]), int(gear["bonus"]))


def build_setup(scenario: Scenario) -> Setup:
    setup = rules_setup(scenario.rules)
    rows, sides, zones = fighter_rows(scenario), scenario.sides, starting_zones(scenario)
    setup["n"], setup["rows"] = len(rows), (0, sides.count(0), len(rows))
    setup["waves"], setup["aggressor"] = wave_count(scenario), aggressor_side(scenario)
    for row, listed in enumerate(rows):
        fighter, sheet = scenario.fighters[listed], setup["fighters"][row]
        sheet["side"], sheet["wave"] = sides[listed], fighter.wave - 1
        sheet["all_out"] = ALL_OUT_RULES.index(fighter.all_out or scenario.rules.all_out)
        _fill_cliches(sheet, fighter)
        if setup["advanced"]:
            sheet["zone"] = zones[listed]
            _fill_advanced(sheet, fighter)
    for things in ("cliches", "weapons", "items"):
        setup[f"most_{things}"] = setup["fighters"][f"n_{things}"].max()

    opening = [row for row, listed in enumerate(rows) if scenario.fighters[listed].wave == 1]
    names = [scenario.names[rows[row]] for row in opening]
    if scenario.first:
        setup["first"] = opening[find(scenario.first, names, "fighter")]
    if scenario.order:
        order = [opening[find(name, names, "fighter")] for name in scenario.order]
        setup["ordered"], setup["order"][: len(rows)] = 1, order + order[:1] * (len(rows) - len(order))
    return setup


def _fill_cliches(sheet: Record, fighter: Fighter) -> None:
    usable, odd, dice = cliche_rows(fighter), marked(fighter, "inappropriate"), dice_left(fighter)
    for c, i in enumerate(usable):
        cliche = fighter.sheet.cliches[i]
        sheet["cliches"][c] = (cliche.dice, dice[i], cliche.sides, cliche.double_pump, i in odd)
    sheet["n_cliches"] = len(usable)
    sheet["lucky"] = fighter.sheet.lucky_shots if fighter.lucky_shots is None else fighter.lucky_shots
    sheet["health"] = sheet["max_health"] = 1


def _fill_advanced(sheet: Record, fighter: Fighter) -> None:
    sheet["max_health"], sheet["health"] = full_health(fighter), fighter.health or full_health(fighter)
    fast = [fighter.sheet.cliches[i] for i in sorted(marked(fighter, "fast"))]
    best = max(fast, key=lambda cliche: cliche.dice * (cliche.sides + 1), default=Cliche("", 1))
    sheet["fast_dice"], sheet["fast_sides"] = best.dice, best.sides
    sheet["n_weapons"], sheet["n_items"] = 1 + len(fighter.weapons), len(fighter.items)
    sheet["gear"][0] = gear_record(BARE_HANDS)
    for slot, weapon in enumerate(fighter.weapons, start=1):
        sheet["gear"][slot] = gear_record(weapon.damage, weapon.reach, weapon.uses)
        if weapon.drawn:
            sheet["hand"] = slot
    for slot, item in enumerate(fighter.items, start=FIRST_ITEM):
        sheet["gear"][slot] = gear_record(item.heals, uses=item.uses)


def drawn_scenario(setup: Setup, rules: Rules) -> Scenario:
    """The scenario, with stock names, of a fight that an environment drew under these rules."""
    varied = {"zones": int(setup["zones"]), "round_limit": int(setup["round_limit"]) or None}
    fighters = [_drawn_fighter(setup, row) for row in range(setup["n"])]
    aggressor = _SIDE_NAMES[1] if setup["aggressor"] else None
    return parse(Scenario, {"aggressor": aggressor, "rules": rules.to_dict() | varied, "fighters": fighters})


def _drawn_fighter(setup: Setup, row: int) -> dict[str, Any]:
    sheet = setup["fighters"][row]
    side = _SIDE_NAMES[sheet["side"]]
    first, stop = setup["rows"][sheet["side"] : sheet["side"] + 2]
    rated = list(zip(_CLICHE_NAMES, sheet["cliches"][: sheet["n_cliches"]], strict=False))
    cliches = [Cliche(name, int(c["dice"]), int(c["sides"]), bool(c["double_pump"])) for name, c in rated]
    fighter: dict[str, Any] = (
        {"name": side} if stop - first == 1 else {"name": f"{side} {row - first + 1}", "side": side}
    )
    fighter["cliches"] = ", ".join(map(str, cliches))
    fighter["inappropriate"] = [name for name, c in rated if c["inappropriate"]]
    fighter["lucky_shots"] = int(sheet["lucky"]) or None
    if setup["advanced"]:
        fighter |= {key: int(sheet[key]) for key in ("max_health", "health", "zone")}
        fighter["fast"] = [cliches[0].name] if sheet["fast_dice"] > 1 else []
        fighter["weapons"] = [_drawn_weapon(sheet, slot) for slot in range(1, sheet["n_weapons"])]
        items = sheet["gear"][FIRST_ITEM : FIRST_ITEM + sheet["n_items"]]
        fighter["items"] = [{"heals": str(gear_dice(item)), "uses": int(item["uses"])} for item in items]
    return fighter


def _drawn_weapon(sheet: Record, slot: int) -> dict[str, Any]:
    gear = sheet["gear"][slot]
    dice = str(gear_dice(gear))
    size = next((size for size, expression in SIZES.items() if expression == dice), dice)
    kind = "grenade" if gear["uses"] else "gun" if gear["reach"] else "blade"
    return {
        "name": kind if slot == 1 else f"spare {kind}",
        "damage": size,
        "reach": int(gear["reach"]),
        "uses": int(gear["uses"]) or None,
        "drawn": bool(sheet["hand"] == slot),
    }
