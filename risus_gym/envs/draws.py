"""Drawing the fresh fighters of each episode. Changing any of this makes a new version of the environments."""

from functools import cache
from typing import Annotated

from risus_gym.base.records import Int8, Int16, Int32, Record, Row
from risus_gym.jit.hashing import random_below
from risus_gym.rules.faces import Roller
from risus_gym.rules.options import NEVER_ALL_OUT
from risus_gym.rules.pools import DODGE_DICE
from risus_gym.rules.records import FIRST_ITEM, FighterSetup, Gear, Setup, is_advanced
from risus_gym.rules.recovery import lend_brevet_dice
from risus_gym.rules.setup import gear_record, rules_setup, use_dice_rule
from risus_gym.scenario.builds import starting_builds
from risus_gym.scenario.dice import UNARMED
from risus_gym.scenario.fighter import BASE_HEALTH
from risus_gym.scenario.rules import BREVET_DICE, Rules

GIVEN, DUELS, PARTIES, GAUNTLETS = range(4)  # what to draw: nothing, as the fight is given, or one of these
WAVES = 3  # in a gauntlet
_CLICHES = 4
_WEAPONS = 3  # bare hands included
_DAMAGE = ("small", "small", "medium", "medium", "medium", "medium", "large", "very large")
_HEALING = ("1d6", "2d6")


class DrawnBuild(Record):
    """One way to spend a starting character's dice."""

    dice: Annotated[Row[Int8], _CLICHES]
    double_pump: Annotated[Row[Int8], _CLICHES]
    n_cliches: Int8
    lucky: Int8


class Catalogue(Record):
    """What there is to draw from."""

    n_builds: Int32
    builds: Annotated[Row[DrawnBuild], 256]
    bare_hands: Gear
    nothing: Gear
    grenade: Gear
    weapons: Annotated[Row[Gear], len(_DAMAGE)]
    potions: Annotated[Row[Gear], len(_HEALING)]


class Sampling(Record):
    """How each episode's fight is drawn."""

    kind: Int32
    vary_zones: Int16
    vary_round_limit: Int16
    catalogue: Catalogue


@cache
def catalogue(pumps: bool) -> Catalogue:
    """Return all that fighters are drawn from. A build without Lucky Shots is listed thrice, to be the usual kind."""
    stock = Catalogue()
    builds = [b for b in starting_builds(pumps) if len(b.dice) <= _CLICHES and b.lucky_shots <= 3]
    builds += 2 * [build for build in builds if not build.lucky_shots]
    stock.n_builds = len(builds)
    for entry, build in zip(stock.builds, builds, strict=False):
        entry.n_cliches = len(build.dice)
        entry.lucky = build.lucky_shots
        for c in range(entry.n_cliches):
            entry.dice[c], entry.double_pump[c] = build.dice[c], build.double_pump[c]
    stock.bare_hands = gear_record(UNARMED)
    stock.grenade = gear_record("2d6")
    for i, size in enumerate(_DAMAGE):
        stock.weapons[i] = gear_record(size)
    for i, dice in enumerate(_HEALING):
        stock.potions[i] = gear_record(dice, uses=1)
    return stock


def blank_setup(rules: Rules, kind: int) -> Setup:
    """A setup for `draw_fight` to fill in."""
    setup = rules_setup(rules)
    setup.most_cliches = 2 if kind == DUELS and is_advanced(setup) else _CLICHES
    if is_advanced(setup):
        setup.most_weapons = _WEAPONS
        setup.most_items = 1
    if kind == DUELS:
        setup.n = 2
        setup.rows[1] = 1
        setup.rows[2] = 2
    if kind == GAUNTLETS:
        setup.n = 1 + WAVES
        setup.rows[1] = 1
        setup.rows[2] = 1 + WAVES
        setup.waves = WAVES
    if rules.dice_rule:
        use_dice_rule(setup, rules.dice_rule, largest_drawn_pool(rules, kind), {6}, rules.all_out != "never")
    return setup


def largest_drawn_pool(rules: Rules, kind: int) -> int:
    """Return a number of dice that no pool of a drawn fight exceeds."""
    lent = BREVET_DICE if rules.brevet else 0
    hero, npc = 4 + lent, (8 if kind == DUELS else 10) + lent
    heros_pool, npcs_pool = hero + 1, npc  # with a Lucky Shot
    if rules.pumps:
        heros_pool += 2 * (hero - 1)  # a double pump
        npcs_pool += npc - 1
    if rules.system == "advanced":
        return max(heros_pool, npcs_pool) + DODGE_DICE
    if kind == PARTIES:  # a leader is doubled, and has up to five heroes or two of a horde to help
        return max(heros_pool + hero + 5 * hero, npcs_pool + npc + 2 * hero)
    return max(heros_pool, npcs_pool)


def _chance(roller: Roller, percent: int) -> bool:
    return random_below(roller.other, 100) < percent


def _set_cliche(sheet: FighterSetup, c: int, dice: int, double_pump: int, inappropriate: bool) -> None:
    cliche = sheet.cliches[c]
    cliche.rating = cliche.dice = dice
    cliche.sides = 6 if dice else 0
    cliche.double_pump = double_pump
    cliche.inappropriate = inappropriate and dice > 0


def _character(stock: Catalogue, sheet: FighterSetup, roller: Roller) -> None:
    build = stock.builds[random_below(roller.other, stock.n_builds)]
    sheet.n_cliches, sheet.lucky = build.n_cliches, build.lucky
    for c in range(_CLICHES):
        _set_cliche(sheet, c, build.dice[c], build.double_pump[c], _chance(roller, 30))


def _npc(sheet: FighterSetup, dice: int) -> None:
    sheet.n_cliches, sheet.lucky = 1, 0
    for c in range(_CLICHES):
        _set_cliche(sheet, c, dice if c == 0 else 0, 0, False)


def _duellist(sheet: FighterSetup, roller: Roller) -> None:
    """For advanced combat, where dice are never lost and so few clichés matter."""
    dice = 2 + random_below(roller.other, 2) + random_below(roller.other, 3)
    _npc(sheet, dice)
    sheet.lucky = _chance(roller, 8)
    if _chance(roller, 25):
        sheet.n_cliches = 2
        _set_cliche(sheet, 1, max(1, dice - 1 - random_below(roller.other, 2)), 0, True)


def _equip(stock: Catalogue, setup: Setup, sheet: FighterSetup, roller: Roller) -> None:
    dice = sheet.cliches[0].dice
    toughness = random_below(roller.other, 4)  # one in four is tough, and one frail
    sheet.max_health = BASE_HEALTH
    if toughness == 0:
        sheet.max_health += min(dice, 6)
    elif toughness == 1:
        sheet.max_health -= min(dice, 4)
    sheet.health = sheet.max_health - (random_below(roller.other, sheet.max_health - 2) if _chance(roller, 25) else 0)
    sheet.fast_dice = dice if _chance(roller, 30) else 1
    sheet.fast_sides = 6
    sheet.zone = 0 if sheet.side == setup.aggressor else setup.rules.zones - 1
    carried = random_below(roller.other, 100)
    sheet.n_weapons = 1 + (carried >= 10) + (carried >= 82)
    sheet.n_items = _chance(roller, 30)
    sheet.gear[0] = stock.bare_hands
    for slot in range(1, _WEAPONS):
        grenade = slot == 2 and _chance(roller, 40)
        sheet.gear[slot] = stock.grenade if grenade else stock.weapons[random_below(roller.other, len(stock.weapons))]
        if grenade:
            sheet.gear[slot].reach = 1
            sheet.gear[slot].uses = 1 + random_below(roller.other, 2)
        elif _chance(roller, 35):
            sheet.gear[slot].reach = 1 + random_below(roller.other, 2)
        if slot >= sheet.n_weapons:
            sheet.gear[slot] = stock.nothing
    sheet.gear[FIRST_ITEM] = (
        stock.potions[random_below(roller.other, len(stock.potions))] if sheet.n_items else stock.nothing
    )
    sheet.hand = sheet.n_weapons > 1 and _chance(roller, 50)


def _draw_gauntlet(stock: Catalogue, setup: Setup, roller: Roller) -> None:
    """A runner, two guards and their captain. The foes differ only in dice, so the one in sight tells of the rest."""
    dice, lucky = 3 + random_below(roller.other, 2), 1 + random_below(roller.other, 2)
    health, foes_health = 11 + random_below(roller.other, 3), 3 + random_below(roller.other, 3)
    odd_runner, odd_foes = _chance(roller, 15), _chance(roller, 15)  # whose clichés are inappropriate
    for row in range(setup.n):
        sheet = setup.sheets[row]
        if row == 0:
            _set_cliche(sheet, 0, dice, 0, odd_runner)
            sheet.lucky = lucky
            sheet.all_out = setup.rules.all_out
            sheet.max_health = health
        else:
            _set_cliche(sheet, 0, 4 if row == WAVES else 2, 0, odd_foes)
            sheet.side = 1
            sheet.wave = row - 1
            sheet.all_out = NEVER_ALL_OUT
            sheet.max_health = foes_health
        if is_advanced(setup):
            sheet.gear[0] = stock.bare_hands
            sheet.n_weapons = 1
            sheet.fast_dice = 1
            sheet.fast_sides = 6
            sheet.zone = sheet.side * (setup.rules.zones - 1)
        else:
            sheet.max_health = 1
        sheet.n_cliches = 1
        sheet.health = sheet.max_health


def draw_fight(sampling: Sampling, setup: Setup, roller: Roller) -> None:
    """Fill in the fighters of a blank setup, or of one that was drawn before."""
    if sampling.kind == GAUNTLETS:
        _draw_gauntlet(sampling.catalogue, setup, roller)
    else:
        _draw_single_fight(sampling, setup, roller)
    lend_brevet_dice(setup)


def _draw_single_fight(sampling: Sampling, setup: Setup, roller: Roller) -> None:
    heroes = foes = 1
    rivals = False
    if sampling.kind == PARTIES:
        heroes = 5 + random_below(roller.other, 2) if _chance(roller, 10) else 2 + random_below(roller.other, 3)
        rivals = _chance(roller, 30)
        foes = heroes if rivals else 1 + random_below(roller.other, 3)
        setup.n = heroes + foes
        setup.rows[1] = heroes
        setup.rows[2] = heroes + foes
    setup.aggressor = random_below(roller.other, 2)
    if sampling.vary_zones:
        setup.rules.zones = 1 + random_below(roller.other, 3)
    if sampling.vary_round_limit:
        setup.rules.round_limit = 3 + random_below(roller.other, 4) if _chance(roller, 10) else 0
    for row in range(heroes + foes):
        sheet = setup.sheets[row]
        sheet.side = row >= heroes
        sheet.all_out = setup.rules.all_out
        sheet.health = 1
        sheet.max_health = 1
        if sampling.kind == DUELS and is_advanced(setup):
            _duellist(sheet, roller)
        elif sampling.kind == DUELS and _chance(roller, 70):
            _character(sampling.catalogue, sheet, roller)
        elif sampling.kind == DUELS:
            _npc(sheet, 2 + random_below(roller.other, 7))
        elif row < heroes or rivals:
            _character(sampling.catalogue, sheet, roller)
        elif row == heroes:  # a boss to match the party
            _npc(sheet, min(10, heroes + 3 - foes // 2 + random_below(roller.other, 3)))
        else:  # a horde
            _npc(sheet, 2 + random_below(roller.other, 3))
        if is_advanced(setup):
            _equip(sampling.catalogue, setup, sheet, roller)
