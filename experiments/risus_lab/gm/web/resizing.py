"""Putting a foe of another size into the GM's cards. All else that they hold stays."""

from collections.abc import Sequence
from dataclasses import replace

from risus_gym.base.names import unnumbered
from risus_gym.scenario.character import known_as
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.model import Scenario
from risus_gym.sheets.sheet import Cliche
from risus_lab.gm.balance.foes import Question
from risus_lab.gm.balance.sizes import Size
from risus_lab.gm.web.drafts import SheetCard, showing
from risus_lab.gm.web.sheet_cards import Reading, one_card_each, read_cards


def resized_cards(cards: Sequence[SheetCard], scenario: Scenario, question: Question, size: Size) -> list[SheetCard]:
    """Every card of a scenario, with the foes in question unhurt and at one of the sizes that were found."""
    group = [scenario.fighters[place] for place in question.group]
    cliches = size.scenario.fighters[question.group[0]].cliches
    resized = []
    is_first = True
    for reading in read_cards(_unmixed(cards)):
        if not _holds_any(reading, group):
            resized.append(reading.card)
        elif question.vary == "dice":
            resized.append(_resized(reading, cliches, len(reading.fighters)))
        elif is_first:  # one card takes the whole head count
            resized.append(_resized(reading, cliches, size.heads))
            is_first = False
    return resized


def _unmixed(cards: Sequence[SheetCard]) -> list[SheetCard]:
    """The cards, but with one for each fighter where different foes share a box."""
    unmixed = []
    for reading in read_cards(cards):
        is_mixed = reading.sheet is None and reading.card.side == 1
        unmixed += one_card_each(reading) if is_mixed else [reading.card]
    return unmixed


def _holds_any(reading: Reading, group: list[Fighter]) -> bool:
    if reading.card.side == 0 or reading.card.sits_out:
        return False
    members = {(known_as(member), member.cliches, member.wave) for member in group}
    members |= {(unnumbered(name), cliches, wave) for name, cliches, wave in members}  # the scenario numbers namesakes
    return any((known_as(fighter), fighter.cliches, fighter.wave) in members for fighter in reading.fighters)


def _resized(reading: Reading, cliches: tuple[Cliche, ...], heads: int) -> SheetCard:
    sheet = reading.sheet or reading.fighters[0].sheet
    card = reading.card
    keys = {key: value for key, value in card.keys.items() if key != "health"}
    unhurt = card.model_copy(update={"dice": {}, "bonus_dice": dict(sheet.bonus_dice) | card.bonus_dice, "keys": keys})
    return showing(unhurt, replace(sheet, cliches=cliches, count=heads, dice_left=(), bonus_dice=()))
