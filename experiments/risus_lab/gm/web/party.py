"""Taking a party from the end of one fight to the next, with what it has lost and spent.

The GM's own cards are updated, so whatever else they hold stays, edits made during the fight included.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from risus_gym.base.names import unnumbered
from risus_gym.base.phrases import listed
from risus_gym.base.text import fold
from risus_gym.game.changes import absences
from risus_gym.game.leftovers import dice_as_they_stand, luck_left
from risus_gym.game.wording import Status
from risus_gym.scenario.fighter import Fighter, Item, Weapon, health_left, is_standing
from risus_gym.scenario.model import Scenario, fighters_of
from risus_lab.gm.session import Session
from risus_lab.gm.web.drafts import Known, SheetCard, card_of
from risus_lab.gm.web.identity import is_same, same_cliches
from risus_lab.gm.web.sheet_cards import GEAR, one_card_each, read_cards

_OF_ONE_FIGHT = ("zone", "contributes", "leads", "now")


class _Veteran(NamedTuple):
    """A fighter of the party, as the fight left it."""

    fighter: Fighter  # as it came into the fight
    status: Status
    wounds: dict[str, int]  # by name, the dice left in each cliché that has lost some


def kept_party(
    scenario: Scenario, session: Session, cards: Sequence[SheetCard], party: Sequence[str]
) -> dict[str, Any]:
    """Every card after the fight, the ids of the party's cards, and a few words about them.

    `cards` are those that the page holds now, and `party` has the ids of those that fought. A fighter whose card has
    gone gets a new one.
    """
    waiting = list(_veterans(scenario, session))
    fallen = [veteran.status.name for veteran in waiting if not veteran.status.standing]
    kept = []
    for reading in read_cards(cards):
        if reading.card.id in party:
            before = one_card_each(reading)
            after = [_matched(card, waiting) for card in before]
            kept += [reading.card] if after == before else after
        else:
            kept.append(reading.card)
    kept += [_after_fight(card_of(veteran.fighter, 0), veteran) for veteran in waiting]

    told = "The party keeps its wounds and what it has spent. Paste its next foes."
    if fallen:
        told += f" Sitting out until healed: {listed(fallen)}."
    known_ids = {card.id for card in cards}
    new_ids = [card.id for card in kept if card.id not in known_ids]
    return {"cards": [card.model_dump() for card in kept], "party": [*party, *new_ids], "told": told}


def _veterans(scenario: Scenario, session: Session) -> Iterator[_Veteran]:
    position = session.position
    on_arrival = fighters_of(scenario, 0)
    for fight in dict.fromkeys(each.fight for each in session.positions):  # every correction makes another
        on_arrival = fighters_of(fight.scenario, 0) | on_arrival
    absent = absences(position)
    for row, (name, fighter) in enumerate(fighters_of(position.fight.scenario, 0).items()):
        dice, _ = dice_as_they_stand(position, session.this_fights_start, fighter, row)
        status = position.fighters[row]
        if absent.get(name) == "gone" and is_standing(fighter.model_copy(update={"now": None}), advanced=True):
            status = replace(status, standing=True, health=None if status.health is None else health_left(fighter))
        yield _Veteran(on_arrival[name], status, {cliche: max(1, left) for cliche, left in dice.items()})


def _matched(card: SheetCard, waiting: list[_Veteran]) -> SheetCard:
    """The card after the fight. Its fighter is taken out of `waiting`. A card for someone else is unchanged."""
    if not card.known:
        return card
    name = card.keys.get("name") or card.known.name
    held = card.known.model_copy(update={"name": name and unnumbered(name)})
    matching = [each for each in waiting if is_same(_known(each.fighter), held)]
    if not matching:
        return card
    veteran = next((each for each in matching if each.fighter.name == name), matching[0])
    waiting.remove(veteran)
    return _after_fight(card, veteran)


def _known(fighter: Fighter) -> Known:
    """Without any number that the fight gave it, to tell it from its like."""
    return Known.of(replace(fighter.sheet, name=fighter.name and unnumbered(fighter.name)))


def _after_fight(card: SheetCard, veteran: _Veteran) -> SheetCard:
    """The fallen sit out, with the least that a card can hold: one die, or one health."""
    fighter, status, wounds = veteran
    keys = {key: value for key, value in card.keys.items() if key not in _OF_ONE_FIGHT}
    keys |= luck_left(fighter, status.lucky_shots)
    if status.health is not None:
        keys.pop("health", None)
        if status.health != status.max_health:
            keys["health"] = max(1, status.health)
        keys |= _gear_left(card, fighter, status)

    fought_as = Known.of(fighter.sheet)
    now = card.known or fought_as
    names = same_cliches(fought_as, now)
    ratings = dict(now.cliches)
    renamed = {names[name]: dice for name, dice in wounds.items() if name in names}
    healed = {name: ratings[name] for name in card.read.characters[0].dice if name in ratings} if card.read else {}
    dice = healed | {name: left for name, left in renamed.items() if left <= ratings[name]}  # over wounds in the text
    return card.model_copy(update={"dice": dice, "keys": keys, "sits_out": not status.standing})


def _gear_left(card: SheetCard, fighter: Fighter, status: Status) -> dict[str, list[dict[str, Any]]]:
    """The card's weapons and items, with the uses that the fight left in each that can run out."""
    carried: tuple[Weapon | Item, ...] = (*fighter.weapons, *fighter.items)
    uses_left = [
        *status.uses_left,
        *((piece.name, 0) for piece in carried if piece.uses),
    ]  # a correction drops the spent
    gear = {kind: [dict(piece) for piece in card.keys[kind]] for kind in GEAR if kind in card.keys}
    for kind, pieces in gear.items():
        usual = GEAR[kind].model_fields
        for piece in pieces:
            name = piece.get("name", usual["name"].default)
            found = next((entry for entry in uses_left if fold(entry[0]) == fold(name)), None)
            if found and piece.get("uses", usual["uses"].default):
                uses_left.remove(found)
                piece["uses"] = found[1]
    return gear
