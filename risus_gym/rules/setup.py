"""Turning a scenario into the engine's `Setup`."""

from risus_gym.base.names import find
from risus_gym.rules.chances import mean_amount
from risus_gym.rules.dice_rule import Terms, loaded_rule
from risus_gym.rules.options import code, rule_codes
from risus_gym.rules.pools import largest_pool
from risus_gym.rules.records import FIRST_ITEM, NOBODY, FighterSetup, Gear, Setup, is_advanced
from risus_gym.rules.recovery import lend_brevet_dice
from risus_gym.rules.scores import Scoring
from risus_gym.scenario.character import bonus_dice, dice_left, marked
from risus_gym.scenario.dice import UNARMED, Dice, read_dice
from risus_gym.scenario.fighter import (
    ON_LOAN,
    Fighter,
    brevet_dice_left,
    cliche_rows,
    contributed,
    full_health,
    health_left,
    lucky_shots,
    usable_cliches,
)
from risus_gym.scenario.model import (
    Scenario,
    aggressor_side,
    allows_all_out,
    how_far,
    present_zones,
    side_named,
    stands,
    starting_zones,
    teaming,
)
from risus_gym.scenario.rules import BREVET_DICE, TEAMING, Rules
from risus_gym.scenario.under_way import Now, UnderWay
from risus_gym.sheets.sheet import Cliche


def fighter_rows(scenario: Scenario) -> list[int]:
    """For each engine row, the fighter's position in the scenario."""
    sides = scenario.sides
    return sorted(range(len(sides)), key=sides.__getitem__)


def rules_setup(rules: Rules) -> Setup:
    """A setup with rules and no fighters."""
    setup = Setup()
    setup.rules = rule_codes(rules)
    setup.waves = 1
    setup.first = NOBODY
    return setup


def use_dice_rule(setup: Setup, name: str, dice: int, sides: set[int], has_all_out: bool) -> None:
    """Put a setup under a user's loaded rule, tabulated for pools of up to so many dice of these sides."""
    rules = setup.rules
    terms = Terms(tuple(sorted(sides)), Scoring(0, 0, rules.compare, rules.ties, rules.crits, 0), has_all_out)
    rules.dice_rule = loaded_rule(name).key_for(terms, dice)


def gear_record(expression: str, reach: int = 0, uses: int | None = None) -> Gear:
    """Return a weapon or an item that rolls a dice expression such as "1d6+2". With no `uses` it never runs out."""
    dice = read_dice(expression)
    gear = Gear()
    gear.mean = mean_amount(dice)
    gear.bonus = dice.bonus
    gear.reach = reach
    gear.uses = uses or 0
    for term, (count, sides) in enumerate(dice.groups):
        gear.counts[term], gear.sides[term] = count, sides
    return gear


def gear_dice(gear: Gear) -> Dice:
    """Return the dice that a weapon or an item rolls."""
    groups = zip(gear.counts, gear.sides, strict=True)
    return Dice(tuple(group for group in groups if group[0]), gear.bonus)


def sum_up(setup: Setup) -> None:
    """Fill in all that follows from the first `setup.n` sheets. The exported rules call this too."""
    setup.rows[2] = setup.n
    for row in range(setup.n):
        sheet = setup.sheets[row]
        if sheet.side == 0:
            setup.rows[1] = row + 1
        setup.waves = max(setup.waves, sheet.wave + 1)
        setup.most_cliches = max(setup.most_cliches, sheet.n_cliches)
        setup.most_weapons = max(setup.most_weapons, sheet.n_weapons)
        setup.most_items = max(setup.most_items, sheet.n_items)


def make_leader(setup: Setup, row: int) -> None:
    """Have a fight open with this fighter's side as a team, which it leads."""
    side = setup.sheets[row].side
    setup.formed[side] = 1
    setup.leader[side] = row


def build_setup(scenario: Scenario) -> Setup:
    """Return the engine's record of a scenario."""
    setup = rules_setup(scenario.rules)
    rows = fighter_rows(scenario)
    sides = scenario.sides
    zones = starting_zones(scenario)
    setup.n = len(rows)
    setup.aggressor = aggressor_side(scenario)
    for row, listed in enumerate(rows):
        fighter, sheet = scenario.fighters[listed], setup.sheets[row]
        sheet.side = sides[listed]
        sheet.wave = fighter.wave - 1
        sheet.all_out = code("all_out", fighter.all_out or scenario.rules.all_out)
        _fill_cliches(sheet, fighter)
        if is_advanced(setup):
            sheet.zone = zones[listed]
            _fill_advanced(sheet, fighter)
        if not stands(scenario, fighter):
            sheet.health = 0
        if fighter.contributes:
            sheet.contributes = usable_cliches(fighter).index(contributed(fighter))
        if fighter.leads:
            make_leader(setup, row)
    sum_up(setup)
    if begun := how_far(scenario):
        _fill_progress(setup, scenario, begun)
    lend_brevet_dice(setup)
    for wave in range(setup.waves):
        for side, word in enumerate(teaming(scenario, wave + 1)):
            setup.teams[wave].sides[side] = TEAMING.index(word)

    if scenario.rules.dice_rule:
        kinds = {cliche.sides for fighter in scenario.fighters for cliche in usable_cliches(fighter)}
        use_dice_rule(setup, scenario.rules.dice_rule, largest_pool(setup), kinds, allows_all_out(scenario))

    opening = [row for row, listed in enumerate(rows) if scenario.fighters[listed].wave == 1]
    names = [scenario.names[rows[row]] for row in opening]
    if scenario.first:
        setup.first = opening[find(scenario.first, names, "fighter")]
    if scenario.order:
        order = [opening[find(name, names, "fighter")] for name in scenario.order]
        setup.ordered = True
        for place, row in enumerate(order + order[:1] * (len(rows) - len(order))):
            setup.order[place] = row
    return setup


def _fill_progress(setup: Setup, scenario: Scenario, begun: UnderWay) -> None:
    progress = setup.progress
    progress.under_way = True
    progress.rounds_played = begun.round - 1
    progress.fights_won = begun.fights_won
    progress.next_side = NOBODY if begun.next is None else side_named(scenario, begun.next)
    for reference in begun.to_decide:
        progress.to_decide[side_named(scenario, reference)] = True
    zones = present_zones(scenario)
    for sheet, listed in zip(setup.sheets, fighter_rows(scenario), strict=False):
        now = scenario.fighters[listed].now or Now()
        sheet.now.acted = now.acted
        sheet.now.doubled = now.doubled
        sheet.now.dodging = now.dodging
        sheet.now.zone = min(zones[listed], scenario.rules.zones - 1)  # that of the fallen is not checked
        sheet.now.hand = sheet.hand if now.holding is None else now.holding


def _fill_cliches(sheet: FighterSetup, fighter: Fighter) -> None:
    usable = cliche_rows(fighter)
    inappropriate = marked(fighter, "inappropriate")
    dice = dice_left(fighter)
    bonuses = bonus_dice(fighter)
    without_tools = marked(fighter, "without_tools")
    for c, i in enumerate(usable):
        cliche = fighter.cliches[i]
        rated = sheet.cliches[c]
        rated.rating = cliche.dice
        rated.dice = dice[i]
        rated.sides = cliche.sides
        rated.double_pump = cliche.double_pump
        rated.inappropriate = i in inappropriate
        rated.bonus = bonuses.get(i, 0)
        rated.without_tools = i in without_tools
    if not usable:
        sheet.cliches[0].sides = ON_LOAN.sides
    sheet.n_cliches = len(usable_cliches(fighter))
    for c, left in enumerate(brevet_dice_left(fighter)):
        sheet.cliches[c].brevet_lost = BREVET_DICE - left
    sheet.lucky = lucky_shots(fighter)
    sheet.health = sheet.max_health = 1


def _fill_advanced(sheet: FighterSetup, fighter: Fighter) -> None:
    sheet.max_health = full_health(fighter)
    sheet.health = health_left(fighter)
    fast = [fighter.cliches[i] for i in sorted(marked(fighter, "fast"))]
    best = max(fast, key=lambda cliche: cliche.dice * (cliche.sides + 1), default=Cliche("", 1))
    sheet.fast_dice, sheet.fast_sides = best.dice, best.sides
    sheet.n_weapons = 1 + len(fighter.weapons)
    sheet.n_items = len(fighter.items)
    sheet.gear[0] = gear_record(UNARMED)
    for slot, weapon in enumerate(fighter.weapons, start=1):
        sheet.gear[slot] = gear_record(weapon.damage, weapon.reach, weapon.uses)
        if weapon.drawn:
            sheet.hand = slot
    for slot, item in enumerate(fighter.items, start=FIRST_ITEM):
        sheet.gear[slot] = gear_record(item.heals, uses=item.uses)
