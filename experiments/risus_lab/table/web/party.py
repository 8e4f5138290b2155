"""Taking a party from the end of one fight to the next, with what it has lost and spent."""

from collections.abc import Iterator
from typing import Any

from risus_gym.base.phrases import listed
from risus_gym.game.fight import state_of
from risus_gym.game.wording import Status
from risus_gym.scenario.fighter import Fighter, cliche_rows, dice_left, lucky_shots, questing_dice
from risus_gym.scenario.model import Scenario, fighters_of
from risus_gym.scenario.rules import BREVET_DICE
from risus_lab.table.session import Session
from risus_lab.table.web.drafts import Card, card_of


def kept_party(scenario: Scenario, session: Session) -> dict[str, Any]:
    """The cards of the side listed first as it now stands, and a few words about them."""
    positions = [session.start, *(step.after for step in session.steps)]
    opening = next(each for each in positions if state_of(each).wave == state_of(session.position).wave)
    own = fighters_of(scenario, 0).values()
    lent = BREVET_DICE if scenario.rules.brevet else 0
    cards, fallen = [], []
    for fighter, then, now in zip(own, opening.fighters, session.position.fighters, strict=False):
        # Brevet dice are the first to be lost, and any that are left go back.
        dice = [min(was.dice - lent, left.dice) for was, left in zip(then.cliches, now.cliches, strict=True)]
        cards.append(_card(fighter, now, dice).model_dump())
        if not now.standing:
            fallen.append(now.name)
    told = "The party keeps its wounds and what it has spent. Paste its next foes."
    if fallen:
        told += f" Sitting out until healed: {listed(fallen)}."
    return {"cards": cards, "told": told}


def _card(fighter: Fighter, status: Status, dice: list[int]) -> Card:
    """The fallen sit out, with the least that a card can hold: one die, or one health."""
    card = card_of(fighter, 0)
    keys = {key: value for key, value in card.keys.items() if key not in ("zone", "contributes", "leads")}
    keys |= _luck_left(fighter, lucky_shots(fighter) - status.lucky_shots)
    if status.health is not None:
        keys.pop("health", None)
        keys |= {"health": max(1, status.health)} if status.health != status.max_health else {}
        keys |= _gear_left(fighter, (uses for _, uses in status.uses_left))
    return card.model_copy(update={"dice": _wounds(fighter, dice), "keys": keys, "sits_out": not status.standing})


def _wounds(fighter: Fighter, usable: list[int]) -> dict[str, int]:
    """By name, the dice of each wounded cliché. `usable` has those of the usable ones, in the engine's order."""
    left = list(dice_left(fighter))
    for place, dice in zip(cliche_rows(fighter), usable, strict=False):  # a cliché on loan has no place
        left[place] = max(1, dice)
    return {cliche.name: dice for cliche, dice in zip(fighter.sheet.cliches, left, strict=True) if dice < cliche.dice}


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
