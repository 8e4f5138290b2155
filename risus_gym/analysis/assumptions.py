"""What advice takes for granted, in words."""

from collections.abc import Iterator

from risus_gym.analysis.shortlist import MOST_OPTIONS
from risus_gym.base.phrases import count, listed
from risus_gym.rules.dice_rule import loaded_rule
from risus_gym.scenario.character import bonus_dice, marked
from risus_gym.scenario.dice import SIZES, UNARMED
from risus_gym.scenario.fighter import BASE_HEALTH, Fighter, contributed, full_health, has_nothing_usable, health_left
from risus_gym.scenario.model import (
    Scenario,
    aggressor_side,
    allows_all_out,
    can_team_up,
    fighters_of,
    fights_with_allies,
    how_far,
    sides_to_decide,
    stands,
    teaming,
    teaming_given,
    wave_count,
)

_ALL_OUT = {
    "attacker": "Whoever attacks may go all-out",
    "never": "Nobody may go all-out",
    "always": "Every exchange is all-out",
}
_TURN_ORDER = {
    "alternating": "The sides take turns, and each sends its fighters in the order listed.",
    "listed": "Fighters act in one fixed order, made by interleaving the two lists.",
}
_TEAM_HITS = {
    "spill": "All-out hits that a member of a team can't pay go on to another member.",
    "one": "One member of a team takes all its hits, and any that it can't pay are lost.",
}
_TEAMING = {"may": "they may team up", "always": "they team up whenever they can", "never": "they never team up"}
_COMPARED = {
    "total": "Tied totals",
    "highest": "Only the highest die counts, and ties",
    "boxcars": "A roll of all sixes is rolled again and added. Tied totals",
    "best_set": "Only the greatest sum of equal faces counts, and ties",
    "high_dice": "Only the dice that show the highest face count, and ties",
    "evens": "Each even face scores one, and each six is rolled again. Ties",
}
_CRITS = {
    "double": "A winner with at least twice the loser's score deals two hits.",
    "multiples": "A winner deals a hit for each whole multiple of the loser's score, up to ten.",
}
_TIES = {"reroll": "are rolled again", "underdog": "go to the smaller pool", "both": "hit both sides"}


def assumptions(scenario: Scenario, foe_style: str | None, exact: bool) -> Iterator[str]:
    """Yield a sentence for each thing that advice assumes. `foe_style` says how the foe plays, unless it plays best."""
    them = scenario.side_names[1]
    if exact and foe_style:
        yield f"The foe ({them}) plays as {foe_style}; this is the best reply to that."
    elif exact:
        yield "Both sides play best from here on."
    else:
        foe = f" The foe ({them}) plays as {foe_style} throughout." if foe_style else ""
        yield (
            "This fight is too large to solve, so these are the means of whole games, played by the computer."
            f"{foe} Each range holds the score of best play about 9 times in 10, as tested on large solved fights. "
            f"At most {MOST_OPTIONS} promising options are listed."
        )
    yield from setting(scenario)


def setting(scenario: Scenario) -> Iterator[str]:
    """Yield a sentence for each thing that is assumed about the fight itself, whoever plays it."""
    yield from _rules(scenario)
    yield from _so_far(scenario)
    yield from _teams(scenario)
    yield from _cliches(scenario)
    if scenario.rules.system == "advanced":
        yield from _bodies(scenario)
    if wave_count(scenario) > 1:
        yield f"{scenario.side_names[0]} must win {wave_count(scenario)} fights in a row. {_rests(scenario)}"


def _rests(scenario: Scenario) -> str:
    back = scenario.rules.recover
    if back == "all":
        rest = "everything lost comes back"
    elif isinstance(back, tuple):
        rest = f"each cliché and health recover by {', then '.join(map(str, back))}"
    else:
        rest = f"each cliché and health recover by {back}"
    return f"Between them {rest}, except Lucky Shots and items."


def _rules(scenario: Scenario) -> Iterator[str]:
    rules = scenario.rules
    aggressor = scenario.side_names[aggressor_side(scenario)]
    press = ", and loses if the fight never ends" if rules.system == "advanced" else ""
    if rules.round_limit:
        press = f", and loses if the fight outlasts {count(rules.round_limit, 'round')}"
    yield f"{rules.system.capitalize()} combat. The aggressor is {aggressor}{press}."
    if scenario.order:
        yield f"The order of turns is {', '.join(scenario.order)}."
    if scenario.first:
        rest = "; the sides then alternate as listed" if len(scenario.fighters) > 2 and not scenario.order else ""
        yield f"{scenario.first} opens each round." if how_far(scenario) else f"It is {scenario.first}'s turn{rest}."
    if rules.system == "classic" and len(scenario.fighters) > 2:
        if not scenario.order:
            yield _TURN_ORDER[rules.turn_order]
        if allows_all_out(scenario):
            yield _TEAM_HITS[rules.team_hits]
    own = [f"{name}: {f.all_out}" for name, f in zip(scenario.names, scenario.fighters, strict=True) if f.all_out]
    all_out = _ALL_OUT[rules.all_out] + (f" (except {listed(own)})" if own else "")
    if rules.all_out != "never" or own:
        triples = "hit triple then too" if rules.all_out_triples else "earn nothing extra then"
        all_out += f". Dice pair off from the {rules.pairing}, and inappropriate clichés {triples}"
    yield all_out + "."
    compared = _COMPARED.get(rules.compare, f"Pools are scored by {rules.compare}, and ties")
    yield f"{compared} {_TIES[rules.ties]}. Pumps are {'allowed' if rules.pumps else 'off'}."
    if rules.crits != "none":
        yield _CRITS[rules.crits]
    if rules.dice_rule:
        rule = loaded_rule(rules.dice_rule)
        yield f"{rule.title} overrides those rules with its own {listed(list(rule.functions))}."


def _so_far(scenario: Scenario) -> Iterator[str]:
    named = list(zip(scenario.names, scenario.fighters, strict=True))
    facts = {
        "Out of the fight": [name for name, fighter in named if not stands(scenario, fighter)],
        "Already acted in this round": [name for name, fighter in named if fighter.now and fighter.now.acted],
        "Holding a doubled pool": [name for name, fighter in named if fighter.now and fighter.now.doubled],
    }
    yield from (f"{fact}: {listed(names)}." for fact, names in facts.items() if names)


def _teams(scenario: Scenario) -> Iterator[str]:
    """For each side that could be a team: whether it is one, or will be."""
    under_way = how_far(scenario) or any(fighter.leads for fighter in scenario.fighters)
    for side, called in enumerate(scenario.side_names):
        own = fighters_of(scenario, side)
        may_team_up = can_team_up(scenario, side)
        given = teaming_given(scenario).get(side)
        if leader := next((name for name in own if own[name].leads), None):
            brought = [f"{name} brings {contributed(own[name]).name}" for name in own if own[name].contributes]
            yield f"{called}: a team already, led by {leader}. {listed(brought)}."
        elif may_team_up and under_way and given != "always" and side not in sides_to_decide(scenario):
            yield f"{called}: fighting apart, since the fight is under way."
        elif may_team_up or (given and fights_with_allies(scenario, side)):
            yield f"{called}: {_TEAMING[given or 'may']}."
    yield from apart_by_default(scenario)


def apart_by_default(scenario: Scenario) -> Iterator[str]:
    """Yield a sentence for each side that cannot team up only because the GM has not said that it may."""
    for side, called in enumerate(scenario.side_names):
        fights = fights_with_allies(scenario, side)
        apart = [str(wave) for wave in fights if teaming(scenario, wave)[side] == "never"]
        if apart and side not in teaming_given(scenario):
            when = "" if len(apart) == len(fights) else f" in fight {listed(apart)}"
            yield f"{called}: fighting apart{when}, since the rulebook keeps teams for player characters."


def _brevet(scenario: Scenario) -> str:
    lent = [
        name for name, fighter in zip(scenario.names, scenario.fighters, strict=True) if has_nothing_usable(fighter)
    ]
    gain = "Brevet dice: every usable cliché has two more dice in this fight, and they are the first to be lost."
    return f"{gain} A (2) is on loan to {listed(lent)}." if lent else gain


def _cliches(scenario: Scenario) -> Iterator[str]:
    if scenario.rules.brevet:
        yield _brevet(scenario)
    for mark in ("inappropriate", "unusable", "without_tools"):
        names = [
            f"{name}'s {fighter.cliches[i].name}"
            for name, fighter in zip(scenario.names, scenario.fighters, strict=True)
            for i in sorted(marked(fighter, mark))
        ]
        if names:
            yield f"{mark.capitalize().replace('_', ' ')}: {listed(names)}."
        elif mark == "inappropriate":
            yield "No cliché was marked inappropriate."
    gear = [
        f"{name}'s {fighter.cliches[i].name} +{dice}"
        for name, fighter in zip(scenario.names, scenario.fighters, strict=True)
        for i, dice in sorted(bonus_dice(fighter).items())
        if dice
    ]
    if gear:
        yield f"Bonus dice: {listed(gear)}."
    if questing := [name for name, fighter in zip(scenario.names, scenario.fighters, strict=True) if fighter.on_quest]:
        yield f"The Questing Dice of {listed(questing)} count as Lucky Shots."


def _bodies(scenario: Scenario) -> Iterator[str]:
    named = list(zip(scenario.names, scenario.fighters, strict=True))
    yield "Health: " + ", ".join(f"{name} {health_left(f)} of {full_health(f)}" for name, f in named) + "."
    if plain := [name for name, f in named if not (f.tough or f.frail or f.max_health)]:
        yield f"No toughness was given for {listed(plain)}: with no tough or frail cliché, health is {BASE_HEALTH}."
    if unarmed := [name for name, f in named if not f.weapons]:
        yield f"No weapon was given for {listed(unarmed)}: bare hands do {SIZES[UNARMED]}."
    for name, fighter in named:
        if carried := [_carried(fighter, number) for number in range(1, len(fighter.weapons) + 1)]:
            yield f"{name} carries {listed(carried)}."
    if not (scenario.first or scenario.order) and (slow := [name for name, f in named if not f.fast]):
        yield f"No fast cliché was given for {listed(slow)}: one die for initiative."


def _carried(fighter: Fighter, number: int) -> str:
    """One weapon, from 1. A name such as "large weapon" has said its damage already."""
    weapon = fighter.weapons[number - 1]
    is_held = weapon.drawn if not fighter.now or fighter.now.holding is None else fighter.now.holding == number
    where = "in hand" if is_held else "not drawn"
    if weapon.name == f"{weapon.damage} weapon":
        return f"a {weapon.name} ({where})"
    return f"{weapon.name} ({weapon.damage}, {where})"
