"""Putting a foe of another size into the GM's cards. All else that they hold stays."""

from collections.abc import Sequence

from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.model import Scenario
from risus_gym.sheets.rewriting import rewritten
from risus_lab.gm.balance.foes import Question
from risus_lab.gm.balance.sizes import Size
from risus_lab.gm.web.drafts import SheetCard
from risus_lab.gm.web.sheet_cards import Reading, one_card_each, read_cards


def resized_cards(cards: Sequence[SheetCard], scenario: Scenario, question: Question, size: Size) -> list[SheetCard]:
    """Every card of a scenario, with the foes in question unhurt and at one of the sizes that were found."""
    group = [scenario.fighters[place] for place in question.group]
    ratings = _ratings(size.scenario, question.group[0])
    resized = []
    is_first = True
    for reading in read_cards(_unmixed(cards)):
        if not _holds_any(reading, group):
            resized.append(reading.card)
        elif question.vary == "dice":
            resized.append(_resized(reading.card, ratings, len(reading.fighters)))
        elif is_first:  # one card takes the whole head count
            resized.append(_resized(reading.card, ratings, size.heads))
            is_first = False
    return resized


def _ratings(scenario: Scenario, place: int) -> list[int]:
    return [cliche.dice for cliche in scenario.fighters[place].sheet.cliches]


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
    members = {(member.name, member.cliches, member.wave) for member in group}
    return any((fighter.name, fighter.cliches, fighter.wave) in members for fighter in reading.fighters)


def _resized(card: SheetCard, ratings: list[int], heads: int) -> SheetCard:
    keys = {key: value for key, value in card.keys.items() if key != "health"}
    return card.model_copy(update={"text": rewritten(card.text, ratings, heads), "dice": {}, "keys": keys})
