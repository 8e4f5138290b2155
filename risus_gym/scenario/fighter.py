"""One fighter of a scenario, and its gear."""

from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from risus_gym.base import limits
from risus_gym.base.errors import RisusError, at
from risus_gym.base.names import find, matching
from risus_gym.base.text import clean
from risus_gym.scenario.character import Character, cliche_place, dice_left, known_as, marked
from risus_gym.scenario.dice import read_dice
from risus_gym.scenario.fields import Model, Name, Names, Number, parse
from risus_gym.scenario.rules import BREVET_DICE, AllOut
from risus_gym.scenario.under_way import Now
from risus_gym.sheets.sheet import Cliche

BASE_HEALTH = 10
ON_LOAN = Cliche("Brevet Dice", BREVET_DICE)  # for a fighter with no usable cliché
MARKS = ("inappropriate", "unusable", "tough", "frail", "fast")


def _checked_dice(text: str) -> str:
    read_dice(text)
    return clean(text)


DiceText = Annotated[
    str,
    AfterValidator(_checked_dice),
    BeforeValidator(lambda value: str(value) if type(value) is int else value, str | int),
]
Health = Annotated[int, Field(ge=1, le=limits.MAX_HEALTH), Number]
Uses = Annotated[int, Field(ge=1, le=limits.MAX_USES), Number]


class Weapon(Model):
    """A carried weapon. Bare hands need no entry."""

    name: Name = Field(default="weapon", description="What it is called.")
    damage: DiceText = Field(description="A size, very small to very large, or dice such as 2d6+1.")
    reach: Annotated[int, Field(ge=0, le=limits.MAX_ZONES), Number] = Field(
        0, description="How many zones away it can hurt."
    )
    uses: Uses | None = Field(None, description="How many attacks it lasts. Default: no limit.")
    drawn: bool = Field(False, description="In hand when the fight starts.")


class Item(Model):
    """Something that restores health."""

    name: Name = Field(default="potion", description="What it is called.")
    heals: DiceText = Field(description="A size, very small to very large, or dice such as 1d6, 1d8+1d4 or 3.")
    uses: Uses = Field(default=1, description="How many times it heals.")


class Fighter(Character):
    """A character, NPC or grunt squad.

    If `cliches` is text, what it says fills in the keys that the fighter does not give. That text is known to be one
    character. So if it looks like a table or like several foes, and does not name two characters on separate lines, it
    is read as one sheet with a warning. A cliché as a table has `name`, `dice`, `sides` and `double_pump`, and its name
    may hold any characters.
    """

    side: Name | None = Field(None, description="A name that allies share. Default: a side of its own.")
    inappropriate: Names = Field(default=(), description="Those of its clichés that are so in this fight.")
    unusable: Names = Field(default=(), description="Those that it cannot use in this fight.")
    tough: Names = Field(default=(), description="Advanced combat: clichés whose dice add health.")
    frail: Names = Field(default=(), description="Advanced combat: clichés whose dice cost health.")
    fast: Names = Field(default=(), description="Advanced combat: clichés that roll for initiative.")
    all_out: AllOut | None = Field(None, description="Overrides the rule for this fighter's attacks.")
    max_health: Health | None = Field(
        None, description="Advanced combat: its full health. Default: 10, changed by tough and frail."
    )
    health: Annotated[int, Field(ge=0, le=limits.MAX_HEALTH), Number] | None = Field(
        None, description="Advanced combat: what it has left. At 0, it is out. Default: max_health."
    )
    zone: Annotated[int, Field(ge=0), Number] | None = Field(
        None, description="Advanced combat: where it stands, from 0 at the aggressor's end. Default: its side's end."
    )
    weapons: tuple[Weapon, ...] = Field(
        (), max_length=limits.MAX_WEAPONS, description="Advanced combat: a table for each weapon."
    )
    items: tuple[Item, ...] = Field(
        (), max_length=limits.MAX_ITEMS, description="Advanced combat: a table for each healing item."
    )
    on_quest: bool = Field(False, description="Its quest applies, so its Questing Dice count as Lucky Shots.")
    sidekicks: bool = Field(False, description="The sidekicks on its sheet join its side, as fighters of their own.")
    wave: Annotated[int, Field(ge=1, le=limits.MAX_FIGHTERS), Number] = Field(
        1, description="Which fight of a gauntlet this foe appears in."
    )
    mob: bool = Field(
        False, description="One of a head count, which is one sheet for teaming up and no character in a forecast."
    )
    contributes: Name | None = Field(None, description="The cliché that it brings to a team that is formed already.")
    leads: bool = Field(False, description="It leads that team. A member's sidekicks bring their best clichés.")
    now: Now | None = Field(None, description="Its part in a fight that is under way.")

    def __hash__(self) -> int:
        """Pydantic's own would fail on the table of bonus dice."""
        return hash((self.name, self.side, self.cliches, self.wave))

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        marks = {mark: marked(self, mark) for mark in MARKS}
        if self.contributes:
            contributed(self)
        if both := marks["tough"] & marks["frail"]:
            raise RisusError(f'frail: "{self.cliches[min(both)].name}" is marked tough as well.')
        if full_health(self) > limits.MAX_HEALTH:
            raise RisusError(f"tough: {full_health(self)} health is past the limit of {limits.MAX_HEALTH}.")
        if (self.health or 0) > full_health(self):
            raise RisusError(f"health: {self.health} is more than its max_health of {full_health(self)}.")
        if self.on_quest and self.questing_dice is None:
            raise RisusError('on_quest: the sheet has no Questing Dice. Add a line such as "Questing Dice: 5".')
        if lucky_shots(self) > limits.MAX_LUCKY_SHOTS:
            raise RisusError(
                f"questing_dice: with the Lucky Shots, they are past the limit of {limits.MAX_LUCKY_SHOTS}."
            )
        if self.sidekicks and not self.sidekick_sheets:
            raise RisusError('sidekicks: the sheet has none. Add a line such as "Sidekick: Stubborn Mule (3)".')
        if sum(weapon.drawn for weapon in self.weapons) > 1:
            raise RisusError("weapons: only one can be drawn at a time.")
        if self.now and (self.now.holding or 0) > len(self.weapons):
            raise RisusError(f"now: holding: it has no weapon number {self.now.holding}.")
        brevet_dice_left(self)
        return self


def full_health(fighter: Fighter) -> int:
    """`max_health`, or what its tough and frail clichés give."""
    tough, frail = (sum(fighter.cliches[i].dice for i in marked(fighter, m)) for m in ("tough", "frail"))
    return fighter.max_health or max(1, BASE_HEALTH + tough - frail)


def health_left(fighter: Fighter) -> int:
    """Its `health`, or else its full health."""
    return full_health(fighter) if fighter.health is None else fighter.health


def brevet_dice_left(fighter: Fighter) -> list[int]:
    """For each of `usable_cliches`, the brevet dice that it has if the fight has any. The fallen have none there."""
    names = [cliche.name for cliche in usable_cliches(fighter)]
    left = [BREVET_DICE] * len(names)
    with at("now: brevet_dice"):
        for reference, dice in fighter.now.brevet_dice.items() if fighter.now else ():
            left[find(reference, names, "cliché")] = dice
    for row, place in enumerate(cliche_rows(fighter)):
        if dice_left(fighter)[place] == 0:
            left[row] = 0
    return left


def is_standing(fighter: Fighter, advanced: bool) -> bool:
    """Whether it takes part when the scenario opens: it has not fallen, and has not left."""
    has_lost_its_loan = has_nothing_usable(fighter) and brevet_dice_left(fighter) == [0]
    has_fallen = 0 in dice_left(fighter) or has_lost_its_loan or (advanced and fighter.health == 0)
    return not has_fallen and not (fighter.now and fighter.now.gone)


def unhurt(fighter: Fighter) -> Fighter:
    """The fighter with all its dice and health, and with no part in any team or fight that is under way."""
    return fighter.model_copy(update={"dice": {}, "health": None, "now": None, "contributes": None, "leads": False})


def with_sidekicks(fighter: Fighter) -> list[Fighter]:
    """The fighter, and after it any sidekicks that it brings in. The key is then spent, so none comes twice."""
    if not fighter.sidekicks:
        return [fighter]
    side = fighter.side or known_as(fighter)
    sidekicks = []
    for sidekick in fighter.sidekick_sheets:
        best = max(sidekick.cliches, key=lambda cliche: cliche.dice)
        keys = {"side": side, "wave": fighter.wave, "zone": fighter.zone, "count": 1, "mob": sidekick.count > 1}
        keys["contributes"] = best.name if fighter.contributes else None
        sidekicks += [parse(Fighter, sidekick.to_dict() | keys)] * min(sidekick.count, 99)
    return [fighter.model_copy(update={"side": side, "sidekicks": False}), *sidekicks]


def has_nothing_usable(fighter: Fighter) -> bool:
    """Whether only brevet dice would let it take part."""
    return len(marked(fighter, "unusable")) == len(fighter.cliches)


def contributed(fighter: Fighter) -> Cliche:
    """The cliché that its `contributes` names. Raises `RisusError` unless it has that cliché and can use it."""
    with at("contributes"):
        reference = fighter.contributes or ""
        if has_nothing_usable(fighter) and matching(reference, [ON_LOAN.name]):
            return ON_LOAN
        place = cliche_place(fighter, reference)
        if place in marked(fighter, "unusable"):
            raise RisusError(f"{fighter.cliches[place].name} is marked unusable.")
    return fighter.cliches[place]


def lucky_shots(fighter: Fighter) -> int:
    """All that it can spend as Lucky Shots."""
    return (fighter.lucky_shots or 0) + questing_dice(fighter)


def questing_dice(fighter: Fighter) -> int:
    """The Questing Dice that count in this fight."""
    return (fighter.questing_dice or 0) if fighter.on_quest else 0


def cliche_rows(fighter: Fighter) -> list[int]:
    """The positions on the sheet of the usable clichés, in the engine's order: most dice first."""
    unusable = marked(fighter, "unusable")
    dice = dice_left(fighter)
    return sorted((i for i in range(len(dice)) if i not in unusable), key=lambda i: -dice[i])


def usable_cliches(fighter: Fighter) -> list[Cliche]:
    """What a fighter fights with, in the engine's order. One with nothing usable has a cliché on loan."""
    return [fighter.cliches[i] for i in cliche_rows(fighter)] or [ON_LOAN]
