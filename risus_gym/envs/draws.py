"""Drawing the fresh fighters of each episode. Changing any of this makes a new version of the environments."""

from functools import cache

import numpy as np

from risus_gym.jit import compiled
from risus_gym.rules.faces import whim
from risus_gym.rules.records import FIRST_ITEM, GEAR, Record, Setup, record
from risus_gym.rules.setup import gear_record, rules_setup
from risus_gym.scenario.builds import starting_builds
from risus_gym.scenario.dice import BARE_HANDS
from risus_gym.scenario.fighter import BASE_HEALTH
from risus_gym.scenario.rules import Rules

GIVEN, DUELS, PARTIES = range(3)  # what to draw: nothing, as the fight is given, or one of these
_CLICHES = 4
_WEAPONS = 3  # bare hands included
_DAMAGE = ("small", "small", "medium", "medium", "medium", "medium", "large", "very large")
_HEALING = ("1d6", "2d6")

BUILD = record(dice=("i1", (_CLICHES,)), double_pump=("i1", (_CLICHES,)), n_cliches="i1", lucky="i1")
CATALOGUE = record(
    n_builds="i4",
    builds=(BUILD, (256,)),
    bare_hands=GEAR,
    nothing=GEAR,
    grenade=GEAR,
    weapons=(GEAR, (len(_DAMAGE),)),
    potions=(GEAR, (len(_HEALING),)),
)
DRAW = record(kind="i4", vary_zones="i2", vary_round_limit="i2", catalogue=CATALOGUE)


@cache
def catalogue(pumps: bool) -> Record:
    """What there is to draw from. A build without Lucky Shots is listed three times, to be the usual kind."""
    stock = np.zeros(1, CATALOGUE)[0]
    builds = [b for b in starting_builds(pumps) if len(b.dice) <= _CLICHES and b.lucky_shots <= 3]
    builds += 2 * [build for build in builds if not build.lucky_shots]
    stock["n_builds"] = len(builds)
    for entry, build in zip(stock["builds"], builds, strict=False):
        entry["n_cliches"], entry["lucky"] = len(build.dice), build.lucky_shots
        entry["dice"][: len(build.dice)], entry["double_pump"][: len(build.dice)] = (
            build.dice,
            build.double_pump,
        )
    stock["bare_hands"], stock["grenade"] = gear_record(BARE_HANDS), gear_record("2d6")
    for i, size in enumerate(_DAMAGE):
        stock["weapons"][i] = gear_record(size)
    for i, dice in enumerate(_HEALING):
        stock["potions"][i] = gear_record(dice, uses=1)
    return stock


def blank_setup(rules: Rules, kind: int) -> Setup:
    """A setup for `draw_fight` to fill in."""
    setup = rules_setup(rules)
    setup["most_cliches"] = 2 if kind == DUELS and setup["advanced"] else _CLICHES
    if setup["advanced"]:
        setup["most_weapons"], setup["most_items"] = _WEAPONS, 1
    if kind == DUELS:
        setup["n"], setup["rows"] = 2, (0, 1, 2)
    return setup


@compiled
def _chance(tray: Record, percent: int) -> bool:
    return whim(tray, 100) < percent


@compiled
def _set_cliche(sheet: Record, c: int, dice: int, double_pump: int, odd: bool) -> None:
    cliche = sheet.cliches[c]
    cliche.rating = cliche.dice = dice
    cliche.sides, cliche.double_pump, cliche.inappropriate = 6 * (dice > 0), double_pump, odd and dice > 0


@compiled
def _character(stock: Record, sheet: Record, tray: Record) -> None:
    build = stock.builds[whim(tray, stock.n_builds)]
    sheet.n_cliches, sheet.lucky = build.n_cliches, build.lucky
    for c in range(_CLICHES):
        _set_cliche(sheet, c, build.dice[c], build.double_pump[c], _chance(tray, 30))


@compiled
def _npc(sheet: Record, dice: int) -> None:
    sheet.n_cliches, sheet.lucky = 1, 0
    for c in range(_CLICHES):
        _set_cliche(sheet, c, dice * (c == 0), 0, False)


@compiled
def _duellist(sheet: Record, tray: Record) -> None:
    """For advanced combat, where dice are never lost and so few clichés matter."""
    dice = 2 + whim(tray, 2) + whim(tray, 3)
    _npc(sheet, dice)
    sheet.lucky = _chance(tray, 8)
    if _chance(tray, 25):
        sheet.n_cliches = 2
        _set_cliche(sheet, 1, max(1, dice - 1 - whim(tray, 2)), 0, True)


@compiled
def _equip(stock: Record, setup: Setup, sheet: Record, tray: Record) -> None:
    dice, build = sheet.cliches[0].dice, whim(tray, 4)  # one in four is tough, and one frail
    sheet.max_health = BASE_HEALTH + (min(dice, 6) if build == 0 else -min(dice, 4) if build == 1 else 0)
    sheet.health = sheet.max_health - (whim(tray, sheet.max_health - 2) if _chance(tray, 25) else 0)
    sheet.fast_dice, sheet.fast_sides = dice if _chance(tray, 30) else 1, 6
    sheet.zone = 0 if sheet.side == setup.aggressor else setup.zones - 1
    carried = whim(tray, 100)
    sheet.n_weapons, sheet.n_items = 1 + (carried >= 10) + (carried >= 82), _chance(tray, 30)
    sheet.gear[0] = stock.bare_hands
    for slot in range(1, _WEAPONS):
        grenade = slot == 2 and _chance(tray, 40)
        sheet.gear[slot] = stock.grenade if grenade else stock.weapons[whim(tray, len(stock.weapons))]
        sheet.gear[slot].reach = 1 if grenade else 1 + whim(tray, 2) if _chance(tray, 35) else 0
        sheet.gear[slot].uses = 1 + whim(tray, 2) if grenade else 0
        if slot >= sheet.n_weapons:
            sheet.gear[slot] = stock.nothing
    sheet.gear[FIRST_ITEM] = stock.potions[whim(tray, len(stock.potions))] if sheet.n_items else stock.nothing
    sheet.hand = sheet.n_weapons > 1 and _chance(tray, 50)


@compiled
def draw_fight(draw: Record, setup: Setup, tray: Record) -> None:
    """Fill in the fighters of a blank setup, or of one that was drawn before."""
    heroes = foes = 1
    rivals = False
    if draw.kind == PARTIES:
        heroes, rivals = 5 + whim(tray, 2) if _chance(tray, 10) else 2 + whim(tray, 3), _chance(tray, 30)
        foes = heroes if rivals else 1 + whim(tray, 3)
        setup.n, setup.rows[1], setup.rows[2] = heroes + foes, heroes, heroes + foes
    setup.aggressor = whim(tray, 2)
    if draw.vary_zones:
        setup.zones = 1 + whim(tray, 3)
    if draw.vary_round_limit:
        setup.round_limit = 3 + whim(tray, 4) if _chance(tray, 10) else 0
    for row in range(heroes + foes):
        sheet = setup.fighters[row]
        sheet.side, sheet.all_out, sheet.health, sheet.max_health = row >= heroes, setup.all_out, 1, 1
        if draw.kind == DUELS and setup.advanced:
            _duellist(sheet, tray)
        elif _chance(tray, 70) if draw.kind == DUELS else row < heroes or rivals:
            _character(draw.catalogue, sheet, tray)
        elif draw.kind == DUELS:
            _npc(sheet, 2 + whim(tray, 7))
        else:  # a boss to match the party, then hordes
            _npc(sheet, min(10, heroes + 3 - foes // 2 + whim(tray, 3)) if row == heroes else 2 + whim(tray, 3))
        if setup.advanced:
            _equip(draw.catalogue, setup, sheet, tray)
