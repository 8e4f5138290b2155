"""A draft is a scenario as the page edits it: a card for each sheet, which may be unfinished."""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainSerializer

from risus_gym.base.limits import MAX_FIGHTERS
from risus_gym.base.names import find
from risus_gym.scenario.character import Character, cliche_place, keys_of
from risus_gym.scenario.fields import Model, parse
from risus_gym.scenario.fighter import MARKS, Fighter, contributed
from risus_gym.scenario.load import bundled, load_scenario
from risus_gym.scenario.model import Scenario, aggressor_side, side_named, teaming_given
from risus_gym.scenario.rules import Teaming
from risus_gym.scenario.under_way import UnderWay
from risus_gym.sheets.sheet import Sheet

TICKS = (*MARKS, "without_tools")
MAX_CARDS = 2 * MAX_FIGHTERS  # some may sit a fight out
Side = Annotated[int, Field(ge=0, le=1)]


class Known(Model):
    """A sheet as it was last read, by which it is recognised after an edit."""

    name: str | None
    cliches: tuple[tuple[str, int], ...] = Field(min_length=1, max_length=100)

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        """Return what is remembered of this sheet."""
        return cls(name=sheet.name, cliches=tuple((cliche.name, cliche.dice) for cliche in sheet.cliches))


class Read(Model):
    """What a card's text was read as. It stands until the text changes, so a stored card is never read again."""

    text: str
    bestiary: bool | None = None
    characters: tuple[Character, ...] = Field(min_length=1)
    doubt: str | None = None

    @classmethod
    def of(cls, text: str, sheets: Iterable[Sheet], bestiary: bool | None = None, doubt: str | None = None) -> Self:
        """Return the record that this text gave these sheets."""
        return parse(cls, {"text": text, "bestiary": bestiary, "characters": [*map(keys_of, sheets)], "doubt": doubt})


class SheetCard(Model):
    """One sheet, and what the GM says about it."""

    id: str = Field(default_factory=lambda: secrets.token_hex(6))
    side: Side
    text: str = ""
    read: Annotated[Read | None, PlainSerializer(lambda read: read and read.to_dict())] = None
    known: Known | None = None
    bestiary: bool | None = None  # whether an ambiguous list has a fighter on each line, once the GM has said
    # These three go by a cliché's name. What is set for a cliché that has left the sheet is kept, but ignored.
    marks: dict[str, list[str]] = Field(default_factory=dict)
    dice: dict[str, Any] = Field(default_factory=dict)
    bonus_dice: dict[str, Any] = Field(default_factory=dict)
    sits_out: bool = False
    first: bool = False
    place: int | None = None  # in a fixed order of turns
    keys: dict[str, Any] = Field(default_factory=dict)  # the rest of its keys in a scenario


class Draft(Model):
    """All that the GM has entered on the page."""

    sides: tuple[str, str] = ("", "")
    aggressor: Side | None = None
    teams: dict[Literal["0", "1"], Teaming] = Field(default_factory=dict)  # by side, where the GM has said
    rules: dict[str, Any] = Field(default_factory=dict)
    by_the_book: bool = False
    under_way: UnderWay | None = None  # from a loaded file. Its sides are named "0" and "1"
    cards: list[SheetCard] = Field(max_length=MAX_CARDS)


def showing(card: SheetCard, sheet: Sheet, text: str | None = None) -> SheetCard:
    """Return the card with this sheet on it, as the given text or else written plainly."""
    text = str(sheet) if text is None else text
    return card.model_copy(update={"text": text, "read": Read.of(text, [sheet]), "bestiary": None})


def card_of(fighter: Fighter, side: int) -> SheetCard:
    """Return the card that describes a scenario's fighter. Its wounds and gear go into their own controls."""
    cliches = [cliche.name for cliche in fighter.cliches]
    sheet = replace(fighter.sheet, dice_left=(), bonus_dice=(), without_tools=())
    elsewhere = ("side", *Character.model_fields, *TICKS)
    keys = {key: value for key, value in fighter.to_dict().items() if key not in elsewhere}
    keys |= {pool: 0 for pool in ("lucky_shots", "questing_dice") if getattr(fighter, pool) == 0}  # no text says so
    if fighter.contributes:
        keys["contributes"] = contributed(fighter).name
    card = SheetCard(
        side=side,
        known=Known.of(sheet),
        marks={mark: [cliches[cliche_place(fighter, name)] for name in getattr(fighter, mark)] for mark in TICKS},
        dice={cliches[cliche_place(fighter, cliche)]: left for cliche, left in fighter.dice.items()},
        bonus_dice={cliches[cliche_place(fighter, cliche)]: dice for cliche, dice in fighter.bonus_dice.items()},
        keys=keys,
    )
    return showing(card, sheet)


def with_sides_renamed(under_way: UnderWay, rename: Callable[[str], str]) -> UnderWay:
    """Return how far a fight has got, with other names for the sides."""
    renamed = {"next": under_way.next and rename(under_way.next), "to_decide": tuple(map(rename, under_way.to_decide))}
    return under_way.model_copy(update=renamed)


def draft_of(scenario: Scenario) -> Draft:
    """Return the draft that describes a scenario."""
    names = scenario.names
    opening = [name for name, fighter in zip(names, scenario.fighters, strict=True) if fighter.wave == 1]
    first = scenario.first and opening[find(scenario.first, opening, "fighter")]
    places = {opening[find(name, opening, "fighter")]: place for place, name in enumerate(scenario.order)}
    cards = []
    sides = ["", ""]
    for fighter, name, side in zip(scenario.fighters, names, scenario.sides, strict=True):
        sides[side] = sides[side] or fighter.side or ""
        cards.append(card_of(fighter, side).model_copy(update={"first": name == first, "place": places.get(name)}))
    aggressor = None if scenario.aggressor is None else aggressor_side(scenario)
    teams = {str(side): word for side, word in teaming_given(scenario).items()}
    whole = {"sides": sides, "aggressor": aggressor, "teams": teams, "rules": scenario.rules.to_dict(), "cards": cards}
    under_way = scenario.under_way and with_sides_renamed(
        scenario.under_way, lambda name: str(side_named(scenario, name))
    )
    return parse(Draft, whole | {"under_way": under_way})


def examples() -> dict[str, dict[str, Any]]:
    """Return the draft of each bundled scenario, by name."""
    return {name: draft_of(load_scenario(path)).model_dump() for name, path in bundled("scenarios").items()}
