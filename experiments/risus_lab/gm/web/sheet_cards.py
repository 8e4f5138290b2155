"""Reading one card: the fighter that it makes, and what is wrong with which control."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from risus_gym.base.errors import RisusError
from risus_gym.base.phrases import count
from risus_gym.base.text import fold
from risus_gym.scenario.character import known_as, with_sheet
from risus_gym.scenario.fields import Model, parse
from risus_gym.scenario.fighter import Fighter, Item, Weapon, with_sidekicks
from risus_gym.scenario.pasted import fighters_from
from risus_gym.sheets.reader import Roster, read_fighters_sheet, read_roster
from risus_gym.sheets.sheet import Sheet
from risus_lab.gm.web.controls import LABELS, in_page_words
from risus_lab.gm.web.drafts import TICKS, Known, Read, SheetCard, card_of, showing
from risus_lab.gm.web.identity import follow, is_same

GEAR: dict[str, type[Model]] = {"weapons": Weapon, "items": Item}


@dataclass
class Reading:
    """What one card turned out to say."""

    card: SheetCard
    sheet: Sheet | None = None
    fighters: list[Fighter] = field(default_factory=list)
    name: str | None = None
    doubt: str | None = None
    notes: list[str] = field(default_factory=list)
    problems: dict[str, str] = field(default_factory=dict)  # by control: "sheet", "health", "weapons.0.damage"

    def blame(self, message: str, within: str = "") -> None:
        """Put an error beside the control that its first word names."""
        key, _, cause = message.partition(": ")
        if key not in LABELS:
            self.problems["sheet"] = in_page_words(message)
        else:
            self.problems["ticks" if key in TICKS else within + key] = in_page_words(cause)

    @property
    def error(self) -> str | None:
        """The first problem, with the label of its control."""
        for control, problem in self.problems.items():
            first, last = control.partition(".")[0], control.rpartition(".")[2]
            label = LABELS.get(last if first in GEAR else first)
            return f"{label}: {problem}" if label else problem
        return None


def read_cards(cards: Sequence[SheetCard]) -> list[Reading]:
    """Read every card. Where a pasted party names someone who has a card on that side, that card is updated."""
    by_card = [read_card(card) for card in cards]
    singles = [readings for readings in by_card if len(readings) == 1]
    pastes = [readings for readings in by_card if len(readings) > 1]
    for paste in pastes:
        for pasted in list(paste):
            own = next((readings for readings in singles if _are_namesakes(readings[0], pasted)), None)
            if own:
                own[:] = read_card(own[0].card.model_copy(update={"text": pasted.card.text, "read": pasted.card.read}))
                paste.remove(pasted)
    return [reading for readings in by_card for reading in readings]


def _are_namesakes(one: Reading, other: Reading) -> bool:
    if not (one.sheet and one.sheet.name and other.sheet and other.sheet.name):
        return False
    return one.card.side == other.card.side and fold(one.sheet.name) == fold(other.sheet.name)


def one_card_each(reading: Reading) -> list[SheetCard]:
    """A card for each fighter that shares this one, as those of a head count do."""
    card = reading.card
    if len(reading.fighters) <= 1:
        return [card]
    shared = {"sits_out": card.sits_out, "place": card.place}
    cards = [card_of(fighter, card.side).model_copy(update=shared) for fighter in reading.fighters]
    cards[0] = cards[0].model_copy(update={"id": card.id, "first": card.first})
    return cards


def read_card(card: SheetCard) -> list[Reading]:
    """Return one reading, unless the text holds several characters. Then each gets a card of its own."""
    if not card.text.strip():
        return [Reading(card)]
    try:
        roster = _roster_on(card)
        if len(roster.sheets) > 1 and not roster.doubt:
            return _split(card, roster)
        heads = fighters_from(roster.sheets)
    except RisusError as error:
        name = card.known.name if card.known else None
        return [Reading(card, name=name, problems={"sheet": in_page_words(str(error))})]
    card = card.model_copy(update={"read": Read.of(card.text, roster.sheets, card.bestiary, roster.doubt)})
    if len(roster.sheets) > 1:  # they stay in one box, so that the doubt can still be settled either way
        wave = {key: value for key, value in card.keys.items() if key == "wave"}
        reading = Reading(card, name=count(len(heads), "fighter"), doubt=roster.doubt)
        return [_with_fighters(reading, [entry | wave for entry in heads])]
    sheet = roster.sheets[0]
    followed, notes = follow(card, sheet)
    if followed.bestiary != card.bestiary:  # what was settled was about another text
        return [replace(reading, notes=notes) for reading in read_card(followed)]
    reading = Reading(followed, sheet, name=sheet.name or sheet.cliches[0].name, notes=notes, doubt=roster.doubt)
    _check_parts(reading, sheet)
    one = with_sheet(_keys(followed, sheet), sheet) | {"count": 1}
    entries = [one | {"mob": True} for _ in heads] if sheet.count > 1 else [one]
    for entry in entries[1:]:  # a head count has only one leader
        entry.pop("leads", None)
    if len(entries) > 1 and (name := followed.keys.get("name")):
        entries = [entry | {"name": f"{name} {number}"} for number, entry in enumerate(entries, 1)]
    return [reading if reading.problems else _with_fighters(reading, entries)]


def _roster_on(card: SheetCard) -> Roster:
    """What is on a card. Its text is read only if it has changed."""
    read = card.read
    if read and (read.text, read.bestiary) == (card.text, card.bestiary):
        sheets = tuple(each.sheet for each in read.characters)
        return Roster(sheets, tuple(map(str, sheets)), read.doubt)
    if card.known and not read:  # an earlier release stored it, and noted only roughly what it had made of it
        with suppress(RisusError):
            if Known.of(sheet := read_fighters_sheet(card.text)) == card.known:
                return Roster((sheet,), (card.text,), None)
    return read_roster(card.text, card.bestiary)


def _split(card: SheetCard, roster: Roster) -> list[Reading]:
    """The character that the card held before keeps it. If there is none, the first takes it over."""
    heir = next((i for i, sheet in enumerate(roster.sheets) if card.known and is_same(card.known, Known.of(sheet))), 0)
    wave = {key: value for key, value in card.keys.items() if key == "wave"}
    readings = []
    for i, (sheet, lines) in enumerate(zip(roster.sheets, roster.texts, strict=True)):
        own = card if i == heir else SheetCard(side=card.side, keys=wave)
        readings += read_card(showing(own, sheet, lines if _reads_as(lines, sheet) else None))
    return readings


def _reads_as(text: str, sheet: Sheet) -> bool:
    """Whether a character's own lines would do for its card, where the GM may go on to edit them."""
    with suppress(RisusError):
        return read_roster(text).sheets == (sheet,)
    return False


def _with_fighters(reading: Reading, entries: list[dict[str, Any]]) -> Reading:
    try:
        reading.fighters = [each for entry in entries for each in with_sidekicks(parse(Fighter, entry))]
    except RisusError as error:
        reading.blame(str(error))
    if len(reading.fighters) == 1:
        reading.name = known_as(reading.fighters[0])
    elif reading.sheet and reading.fighters:
        reading.name = f"{reading.card.keys.get('name') or reading.name} ×{len(reading.fighters)}"
    return reading


def _keys(card: SheetCard, sheet: Sheet) -> dict[str, Any]:
    """The card as a scenario would give it."""
    cliches = [cliche.name for cliche in sheet.cliches]
    gear = {kind: _unspent(card.keys[kind]) for kind in GEAR if isinstance(card.keys.get(kind), list)}
    return (
        card.keys
        | gear
        | {mark: [name for name in cliches if name in card.marks.get(mark, ())] for mark in TICKS}
        | {"dice": {name: card.dice[name] for name in cliches if name in card.dice}}
        | {"bonus_dice": {name: card.bonus_dice[name] for name in cliches if name in card.bonus_dice}}
    )


def _unspent(pieces: list[Any]) -> list[Any]:
    return [piece for piece in pieces if not _is_spent(piece)]


def _is_spent(piece: Any) -> bool:
    """Gear with no uses left stays on its card, to be refilled, but is no part of a fight."""
    return isinstance(piece, dict) and piece.get("uses") == 0


def _check_parts(reading: Reading, sheet: Sheet) -> None:
    """Check the controls of which a card has several, one at a time, so that an error finds the right one."""
    card = reading.card
    for cliche in sheet.cliches:
        if card.dice.get(cliche.name, 1) not in range(cliche.dice + 1):
            reading.problems[f"dice.{cliche.name}"] = f"{cliche.name} has 0 to {cliche.dice} dice."
        if cliche.name in card.bonus_dice:
            try:
                parse(Fighter, {"cliches": [cliche], "bonus_dice": {cliche.name: card.bonus_dice[cliche.name]}})
            except RisusError as error:
                reading.problems[f"bonus_dice.{cliche.name}"] = in_page_words(str(error).rpartition(": ")[2])
    for kind, model in GEAR.items():
        held = card.keys.get(kind)
        for place, piece in enumerate(held if isinstance(held, list) else ()):
            if _is_spent(piece):
                continue
            try:
                parse(model, piece)
            except RisusError as error:
                reading.blame(str(error), f"{kind}.{place}.")
