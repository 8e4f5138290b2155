"""A character as a scenario holds it. Text is read here, once, and from then on it is data."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from risus_gym.base import limits
from risus_gym.base.errors import RisusError, at
from risus_gym.base.names import find
from risus_gym.base.text import clean
from risus_gym.scenario.fields import Model, Name, Names, Number, parse
from risus_gym.sheets.reader import read_fighters_sheet
from risus_gym.sheets.sheet import Cliche, Sheet

_read_sheet = lru_cache(maxsize=32)(read_fighters_sheet)  # an environment may be given the same text for each episode


class ClicheTable(Model):
    """One cliché and its rating."""

    name: Name
    dice: Annotated[int, Field(ge=1, le=limits.MAX_DICE), Number] = Field(description="Its rating.")
    sides: Annotated[int, Field(ge=2, le=limits.MAX_SIDES), Number] = 6
    double_pump: bool = False


def _cliche(given: Any) -> Cliche:
    """A string among tables is one cliché."""
    if isinstance(given, str):
        sheet = _read_sheet(given)
        if sheet != Sheet(None, sheet.cliches[:1]):
            raise RisusError('among tables, a string holds one cliché and nothing else, such as "Viking (4)".')
        return sheet.cliches[0]
    return Cliche(**dict(parse(ClicheTable, vars(given) if isinstance(given, Cliche) else given)))


Text = Annotated[str, AfterValidator(clean)]
Cliches = Annotated[
    tuple[Annotated[Cliche, BeforeValidator(_cliche)], ...],
    Field(min_length=1, max_length=limits.MAX_CLICHES),
    BeforeValidator(lambda given: given, json_schema_input_type=str | list[str | ClicheTable]),  # only for the schema
]
Pool = Annotated[int, Field(ge=0, le=limits.MAX_LUCKY_SHOTS), Number]


class Character(Model):
    """All that a sheet can say. If `cliches` is text, what that says fills in the keys which are not given."""

    name: Name | None = Field(None, description="Default: the name on the sheet, else its first cliché.")
    cliches: Cliches = Field(description="A table or a string for each cliché, or a whole sheet as people write it.")
    count: Annotated[int, Field(ge=1), Number] = Field(
        1, description="A head count: how many fighters share this sheet."
    )
    dice: dict[Name, Annotated[int, Field(ge=0, le=limits.MAX_DICE), Number]] = Field(
        default={},
        description="Dice left in clichés that have lost some, as in { Poet = 1 }. With none in any one, it is out.",
    )
    bonus_dice: dict[Name, Annotated[int, Field(ge=0, le=limits.MAX_BONUS_DICE), Number]] = Field(
        default={}, description="By cliché, up to 10 dice that gear adds to every roll. It overrides the sheet."
    )
    without_tools: Names = Field(
        default=(), description="Clichés that roll half their dice, besides any that the sheet names."
    )
    lucky_shots: Pool | None = Field(None, description="Default: those on the sheet.")
    questing_dice: Pool | None = Field(None, description="With the Lucky Shots, up to 99. Default: those on the sheet.")
    sidekick_sheets: tuple["Character", ...] = Field(
        (),
        description="A table for each sidekick, with any keys that a sheet can give. They fight only if sidekicks"
        " is true.",
    )
    notes: dict[Name, Text] = Field(default={}, description="Its description, hook, gear and the like, by label.")
    warnings: tuple[Text, ...] = Field(
        (), description="What was doubtful or left out when its text was read. They are repeated until you delete them."
    )

    @classmethod
    def _prepared(cls, data: dict[str, Any]) -> dict[str, Any]:
        given = data.get("cliches")
        are_lines = isinstance(given, list | tuple) and all(isinstance(line, str) for line in given)
        if not (isinstance(given, str) or are_lines):
            return data
        with at("cliches"):
            sheet = _read_sheet(given if isinstance(given, str) else tuple(data["cliches"]))
        return with_sheet({key: value for key, value in data.items() if key != "cliches"}, sheet)

    @model_validator(mode="after")
    def _refers_to_its_cliches(self) -> Self:
        names = [cliche.name for cliche in self.cliches]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise RisusError(f'cliches: "{twice}" is listed twice.')
        marked(self, "without_tools")
        bonus_dice(self)
        for cliche, left in zip(self.cliches, dice_left(self), strict=True):
            if left > cliche.dice:
                raise RisusError(f"dice: {cliche} cannot have {left} dice left.")
        return self

    @property
    def sheet(self) -> Sheet:
        """The character in the form that `read_sheet` gives."""
        names = [cliche.name for cliche in self.cliches]
        left = zip(self.cliches, dice_left(self), strict=True)
        return Sheet(
            self.name,
            self.cliches,
            lucky_shots=self.lucky_shots or 0,
            warnings=self.warnings,
            count=self.count,
            bonus_dice=tuple((names[place], dice) for place, dice in bonus_dice(self).items() if dice),
            without_tools=tuple(names[place] for place in sorted(marked(self, "without_tools"))),
            questing_dice=self.questing_dice or 0,
            sidekicks=tuple(sidekick.sheet for sidekick in self.sidekick_sheets),
            dice_left=tuple((cliche.name, dice) for cliche, dice in left if dice < cliche.dice),
            notes=tuple(self.notes.items()),
        )


def keys_of(sheet: Sheet) -> dict[str, Any]:
    """Return what a sheet says, as the keys of a `Character`."""
    return {
        "name": sheet.name,
        "cliches": sheet.cliches,
        "count": sheet.count,
        "dice": dict(sheet.dice_left),
        "bonus_dice": dict(sheet.bonus_dice),
        "without_tools": sheet.without_tools,
        "lucky_shots": sheet.lucky_shots or None,
        "questing_dice": sheet.questing_dice or None,
        "sidekick_sheets": [keys_of(sidekick) for sidekick in sheet.sidekicks],
        "notes": dict(sheet.notes),
        "warnings": sheet.warnings,
    }


def with_sheet(given: Mapping[str, Any], sheet: Sheet) -> dict[str, Any]:
    """Return a fighter's keys, filled in from its sheet. Given keys override the sheet, cliché by cliché."""
    on_sheet = keys_of(sheet)
    keys = on_sheet | {key: value for key, value in given.items() if value is not None}
    for key in ("dice", "bonus_dice", "notes"):
        if isinstance(keys[key], Mapping):  # anything else is for the model to refuse
            keys[key] = on_sheet[key] | dict(keys[key])
    if isinstance(lost := keys["without_tools"], str | list | tuple):
        lost = [lost] if isinstance(lost, str) else list(lost)
        keys["without_tools"] = [name for name in sheet.without_tools if name not in lost] + lost
    return keys


def known_as(character: Character) -> str:
    """The name that it goes by."""
    return character.name or character.cliches[0].name


def cliche_place(character: Character, reference: str) -> int:
    """Return the place on the sheet of the cliché that is meant. Raises `RisusError` unless there is just one."""
    return find(reference, [cliche.name for cliche in character.cliches], "cliché")


def marked(character: Character, mark: str) -> set[int]:
    """The places of the clichés that are listed under a key, such as `inappropriate` or `without_tools`."""
    with at(mark):
        return {cliche_place(character, reference) for reference in getattr(character, mark)}


def dice_left(character: Character) -> tuple[int, ...]:
    """The current dice of each cliché on the sheet."""
    with at("dice"):
        given = {cliche_place(character, reference): dice for reference, dice in character.dice.items()}
    return tuple(given.get(place, cliche.dice) for place, cliche in enumerate(character.cliches))


def bonus_dice(character: Character) -> dict[int, int]:
    """By place on the sheet, the dice that gear adds."""
    with at("bonus_dice"):
        return {cliche_place(character, reference): dice for reference, dice in character.bonus_dice.items()}
