"""Opening the *drafts* that earlier releases of the page stored. They had a card of text for each sheet."""

from contextlib import suppress
from typing import Any

from pydantic import Field

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_FIGHTERS
from risus_gym.scenario.character import keys_of
from risus_gym.scenario.earlier import with_earlier_teaming
from risus_gym.scenario.fields import Model, parse
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.model import teaming_given
from risus_gym.scenario.rules import Rules
from risus_gym.sheets.reader import read_fighters_sheet, read_roster
from risus_gym.sheets.sheet import Sheet
from risus_lab.gm.web.document.exporting import staged
from risus_lab.gm.web.document.importing import members, placed, with_rests
from risus_lab.gm.web.document.model import MARKS, TICKS, Document, Member, Opening, Scene, Side


class _Card(Model):
    id: str = ""
    side: Side
    text: str = ""
    read: Any = None
    known: dict[str, Any] | None = None  # the name and the clichés that its text was last read as
    bestiary: bool | None = None
    marks: dict[str, list[str]] = Field(default={})  # these three go by a cliché's name
    dice: dict[str, Any] = Field(default={})
    bonus_dice: dict[str, Any] = Field(default={})
    sits_out: bool = False
    first: bool = False
    place: int | None = None  # in a fixed order of turns
    keys: dict[str, Any] = Field(default={})


class _Draft(Model):
    sides: tuple[str, str] = ("", "")
    aggressor: Side | None = None
    teams: dict[str, Any] = Field(default={})
    rules: dict[str, Any] = Field(default={})
    by_the_book: bool = False
    under_way: dict[str, Any] | None = None
    cards: list[_Card] = Field(max_length=2 * MAX_FIGHTERS)


class _Request(Model):
    draft: dict[str, Any]
    from_a_first_link: bool = False  # which keeps the teams of its day


def earlier(data: Any) -> dict[str, Any]:
    """Return a draft as a `document`, and by side the text of any cards that cannot be read."""
    request = parse(_Request, data)
    document, unread = from_draft(request.draft)
    for scene in document.encounters if request.from_a_first_link else ():
        with suppress(RisusError):  # an unfinished draft has no teams to keep
            words = teaming_given(with_earlier_teaming(staged(document, scene).scenario))
            scene.teams = parse(Scene, {"teams": {str(side): word for side, word in words.items()}}).teams
    return {"document": document.model_dump(), "unread": unread}


def from_draft(data: Any) -> tuple[Document, list[str]]:
    """Return a draft as a document, and by side the text that cannot be read. Each wave becomes an encounter."""
    draft = parse(_Draft, data)
    waves = sorted({_wave(card) for card in draft.cards if card.side} | {1})
    scenes = {wave: parse(Scene, {"teams": draft.teams, "aggressor": draft.aggressor}) for wave in waves}
    document = Document(
        sides=draft.sides, rules=draft.rules, by_the_book=draft.by_the_book, encounters=[*scenes.values()]
    )
    opening = Opening(under_way=draft.under_way)
    places = {}
    unread: list[list[str]] = [[], []]
    for card in draft.cards:
        try:
            found = _members_on(card)
        except RisusError:
            if card.text.strip():
                unread[card.side].append(card.text)
            continue
        (scenes[_wave(card)].foes if card.side else document.party).extend(found)
        for member in found:
            _take_settings(member, card, [scenes[_wave(card)]] if card.side else document.encounters)
            if card.keys.get("now"):
                opening.now[member.id] = card.keys["now"]
            if card.place is not None:
                places[member.id] = card.place
        if card.first:
            scenes[1].first = found[0].id
    opening.order = sorted(places, key=places.__getitem__)
    scenes[1].opening = None if opening == Opening() else opening
    with suppress(RisusError):  # the page will say what is wrong with the rules
        with_rests(document, parse(Rules, draft.rules))
    return document, ["\n\n".join(texts) for texts in unread]


def _wave(card: _Card) -> int:
    wave = card.keys.get("wave")
    return wave if isinstance(wave, int) and wave > 0 else 1


def _sheets_on(card: _Card) -> tuple[Sheet, ...]:
    """A text that was one sheet then stays one, though a paste of it might now be read as several."""
    with suppress(RisusError):
        sheet = read_fighters_sheet(card.text)
        if card.known == {"name": sheet.name, "cliches": [[cliche.name, cliche.dice] for cliche in sheet.cliches]}:
            return (sheet,)
    return read_roster(card.text, card.bestiary).sheets


def _members_on(card: _Card) -> list[Member]:
    named = {"name": card.keys["name"]} if card.keys.get("name") else {}
    found = members(placed([parse(Fighter, keys_of(sheet) | named) for sheet in _sheets_on(card)], card.side == 0))
    for member in found:
        member.keys |= {
            key: value for key, value in card.keys.items() if key not in ("name", "wave", "now", "contributes")
        }
    for member in found[1:]:
        member.keys.pop("leads", None)
    return found


def _take_settings(member: Member, card: _Card, scenes: list[Scene]) -> None:
    member.sits_out = card.sits_out
    for chip in member.cliches:
        if isinstance(left := card.dice.get(chip.name), int):
            chip.lost = (chip.dice or 0) - left
        if isinstance(bonus := card.bonus_dice.get(chip.name), int):
            chip.bonus = bonus
        if chip.name == card.keys.get("contributes"):
            member.brings = chip.id
        chip.marks = [mark for mark in MARKS if mark in chip.marks or chip.name in card.marks.get(mark, ())]
        for tick in TICKS:
            for scene in scenes if chip.name in card.marks.get(tick, ()) else ():
                scene.ticks.setdefault(tick, []).append(chip.id)
