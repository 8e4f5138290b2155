"""What a position has left one fighter, in the keys of a scenario: its dice, its luck and its gear."""

from typing import Any

from risus_gym.game.fight import Position, setup_of, state_of
from risus_gym.rules.records import FIRST_ITEM, State
from risus_gym.scenario.character import dice_left
from risus_gym.scenario.fighter import Fighter, cliche_rows, lucky_shots, questing_dice, usable_cliches
from risus_gym.scenario.rules import BREVET_DICE

Fields = dict[str, Any]  # as a scenario file has them


def dice_as_they_stand(
    position: Position, opening: Position | None, fighter: Fighter, row: int
) -> tuple[dict[str, int], dict[str, int]]:
    """Return a fighter's `dice` and its `brevet_dice`. `opening` is as for `scenario_at`."""
    state = state_of(position)
    totals = list(state.fighters[row].dice)
    ceilings = _own_dice_at_first(position, opening, fighter, row)
    left = {cliche.name: dice for cliche, dice in zip(fighter.cliches, dice_left(fighter), strict=True)}
    brevet = {}
    for cliche, total, ceiling in zip(usable_cliches(fighter), totals, ceilings, strict=False):
        own = own_share(total, ceiling) if position.fight.scenario.rules.brevet else total
        left[cliche.name] = own
        if position.fight.scenario.rules.brevet and total - own < BREVET_DICE:
            brevet[cliche.name] = total - own
    return {cliche.name: left[cliche.name] for cliche in fighter.cliches if left[cliche.name] != cliche.dice}, brevet


def own_share(total: int, own_at_first: int) -> int:
    """Return how many of a cliché's dice are its own, in a fight with brevet dice. Those are the first to be lost."""
    return max(min(total, own_at_first), total - BREVET_DICE)


def _own_dice_at_first(position: Position, opening: Position | None, fighter: Fighter, row: int) -> list[int]:
    """For each usable cliché, the dice of its own that it had when this fight began."""
    setup = setup_of(position.fight)
    state = state_of(position)
    if state.wave == 0 or setup.sheets[row].side == 1:
        return [dice_left(fighter)[place] for place in cliche_rows(fighter)] or [0]
    if state.wave + 1 < setup.waves:
        return list(state.fighters[row].before_brevet)
    if opening:
        return [max(0, dice - BREVET_DICE) for dice in state_of(opening).fighters[row].dice]
    return [fighter.cliches[place].dice for place in cliche_rows(fighter)] or [0]


def luck_left(fighter: Fighter, left: int) -> Fields:
    """Return the keys that leave a fighter so many to spend.

    Questing Dice are taken to be spent first, since Lucky Shots are good off the quest too.
    """
    spent = lucky_shots(fighter) - left
    questing = questing_dice(fighter)
    fields = {}
    if spent and questing:
        fields["questing_dice"] = max(0, questing - spent)
    if spent > questing:
        fields["lucky_shots"] = left
    return fields


def weapons_left(state: State, fighter: Fighter, row: int) -> tuple[list[Fields], int]:
    """The weapons that are not spent, and which of those is in hand."""
    body = state.fighters[row]
    weapons = []
    holding = 0
    for slot, weapon in enumerate(fighter.weapons, start=1):
        if weapon.uses is None or body.uses[slot] > 0:
            weapons.append(weapon.to_dict() | {"uses": body.uses[slot] or None})
            if slot == body.hand:
                holding = len(weapons)
    return weapons, holding


def items_left(state: State, fighter: Fighter, row: int) -> list[Fields]:
    """The healing items that are not spent."""
    uses = list(state.fighters[row].uses)[FIRST_ITEM:]
    return [item.to_dict() | {"uses": left} for item, left in zip(fighter.items, uses, strict=False) if left > 0]
