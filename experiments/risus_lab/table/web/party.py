"""Taking a party from the end of one fight to the next, with what it has lost and spent."""

from collections.abc import Iterator
from typing import Any

from risus_gym.base.phrases import listed
from risus_gym.game.fight import Position
from risus_gym.game.wording import Status
from risus_gym.scenario.fighter import Fighter, lucky_shots, marked, questing_dice
from risus_gym.scenario.model import Scenario
from risus_lab.table.web.drafts import Card, card_of


def kept_party(scenario: Scenario, position: Position) -> dict[str, Any]:
    """The cards of the side listed first as it now stands, and a few words about them."""
    statuses = {status.name: status for status in position.fighters}
    members = zip(scenario.fighters, scenario.names, scenario.sides, strict=True)
    party = [(fighter, statuses[name]) for fighter, name, side in members if side == 0]
    told = "The party keeps its wounds and what it has spent. Paste its next foes."
    if fallen := [status.name for _, status in party if not status.standing]:
        told += f" Sitting out until healed: {listed(fallen)}."
    return {"cards": [_card(fighter, status).model_dump() for fighter, status in party], "told": told}


def _card(fighter: Fighter, status: Status) -> Card:
    """The fallen sit out, with the least that a card can hold: one die, or one health."""
    card = card_of(fighter, 0)
    unusable = marked(fighter, "unusable")
    usable = [cliche for place, cliche in enumerate(fighter.sheet.cliches) if place not in unusable]
    left = {full.name: now.dice for full, now in zip(usable, status.cliches, strict=True) if now.dice < full.dice}
    keys = {key: value for key, value in card.keys.items() if key != "zone"}
    keys |= _luck_left(fighter, lucky_shots(fighter) - status.lucky_shots)
    if status.health is not None:
        keys.pop("health", None)
        keys |= {"health": max(1, status.health)} if status.health != status.max_health else {}
        keys |= _gear_left(fighter, (uses for _, uses in status.uses_left))
    dice = {name: dice for name, dice in card.dice.items() if name not in [cliche.name for cliche in usable]}
    dice |= {name: max(1, dice) for name, dice in left.items()}
    return card.model_copy(update={"dice": dice, "keys": keys, "sits_out": not status.standing})


def _luck_left(fighter: Fighter, spent: int) -> dict[str, int]:
    """Questing Dice are taken to be spent first, since Lucky Shots are good off the quest too."""
    questing = questing_dice(fighter)
    left = {"questing_dice": max(0, questing - spent)} if spent and questing else {}
    return left | ({"lucky_shots": lucky_shots(fighter) - spent} if spent > questing else {})


def _gear_left(fighter: Fighter, uses_left: Iterator[int]) -> dict[str, list[dict[str, Any]]]:
    """`uses_left` has a number for each weapon that runs out, and then for each item."""
    gear = {}
    for kind, pieces in (("weapons", fighter.weapons), ("items", fighter.items)):
        left = [piece.to_dict() | ({"uses": next(uses_left)} if piece.uses else {}) for piece in pieces]
        gear[kind] = [piece for piece in left if piece.get("uses") != 0]
    return gear
