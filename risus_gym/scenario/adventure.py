"""An adventure: one party, and the encounters that it meets in turn. `course.py` makes a scenario of each fight."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_ENCOUNTERS, MAX_HEALTH, MAX_TARGET
from risus_gym.scenario.character import keys_of
from risus_gym.scenario.fields import Keyword, Model, Name, Names, Number, parse
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.rules import Rest, Rules, Teaming, read_rest
from risus_gym.sheets.reader import read_roster


def _fighters_in(given: Any, is_party: bool) -> Any:
    """Text is read as a roster, whether it stands alone or among tables."""
    if not isinstance(given, str | list | tuple):
        return given
    fighters: list[Any] = []
    for entry in [given] if isinstance(given, str) else given:
        if not isinstance(entry, str):
            fighters.append(entry)
        else:
            is_one_line = "\n" not in entry.strip()  # a hero's clichés on one line are no bestiary
            roster = read_roster(entry, False if is_party and is_one_line else None)
            found = [keys_of(sheet) for sheet in roster.sheets]
            if roster.doubt:
                found[0]["warnings"] += (roster.doubt,)
            fighters += found
    return fighters


_AS_WRITTEN = str | list[str | Fighter]
Friends = Annotated[tuple[Fighter, ...], BeforeValidator(lambda given: _fighters_in(given, True), _AS_WRITTEN)]
Foes = Annotated[tuple[Fighter, ...], BeforeValidator(lambda given: _fighters_in(given, False), _AS_WRITTEN)]


def _check_keys(fighters: tuple[Fighter, ...]) -> tuple[Fighter, ...]:
    for fighter in fighters:
        if fighter.wave > 1:
            raise RisusError("wave: an adventure has no waves. Give the later foes an encounter of their own.")
        if fighter.now:
            raise RisusError("now: an adventure cannot hold a fight that is under way. Use a scenario for that.")
    return fighters


class Check(Model):
    """A trap or an obstacle: a roll against a target number, which costs those who fail.

    It never takes anyone out. The fallen do not roll, and nobody spends a Lucky Shot on one.
    """

    target: Annotated[int, Field(ge=1, le=MAX_TARGET), Number] = Field(
        description="A total that equals it or beats it passes."
    )
    cliches: Names = Field(
        (),
        description="Those that apply. Each character rolls whichever gives it the best chance, and one who has "
        "none fails. Default: any.",
    )
    who: Annotated[Literal["each", "best"], Keyword] = Field(
        "each",
        description="With each, everyone rolls. With best, the best placed rolls, and all pass or fail together.",
    )
    cost: Annotated[int, Field(ge=0, le=MAX_HEALTH), Number] = Field(
        1,
        description="The dice that each who fails loses, from that cliché or else from its largest. In advanced "
        "combat it is health.",
    )


class Encounter(Model):
    """One scene. Whoever joins does so first, then comes any check, then any fight, and then the rest."""

    name: Name | None = Field(None, description="Default: its foes, or its check.")
    joins: Friends = Field((), description="Who joins the party here, and stays in it.")
    check: Check | None = Field(default=None, description="A roll against a target number.")
    foes: Foes = Field(
        (), description="With any, the encounter is a fight. The limit of ten a side is for each fight alone."
    )
    allies: Friends = Field((), description="Who helps the party in this fight alone.")
    inappropriate: Names = Field(
        (), description='Clichés that are so in this fight, whoever has them. Write "Ada: Sailor" for one character\'s.'
    )
    unusable: Names = Field((), description="Likewise. Whoever has no other cliché sits the fight out.")
    rules: Rules = Field(default_factory=Rules, description="Any that differ in this fight. Not the system.")
    teams: dict[Name, Teaming] = Field(default={}, description="As in a scenario. The sides are Heroes and Foes.")
    aggressor: Name | None = Field(None, description="The side that opens and must press. Default: Heroes.")
    first: Name | None = Field(None, description="Whose turn it is. Default: the aggressor, or initiative.")
    rest: Annotated[Rest, BeforeValidator(read_rest)] | None = Field(
        None,
        description="The dice of each cliché, and the health, regained afterwards: all, or a number. Default: the"
        " rule recover.",
    )

    _no_waves = field_validator("joins", "foes", "allies")(_check_keys)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.foes:
            for key in ("allies", "inappropriate", "unusable", "teams", "aggressor", "first"):
                if getattr(self, key):
                    raise RisusError(f"{key}: this is for a fight, and the encounter has no foes.")
        return self

    def to_dict(self) -> dict[str, Any]:
        """Plain data. A rule that was given is kept even at its default, since the adventure's own may differ."""
        rules = self.rules.model_dump(mode="json", exclude_unset=True)
        return super().to_dict() | ({"rules": rules} if rules else {})


class Adventure(Model):
    """A party and its encounters. In Python the keys of docs/reference/keys.md#adventure are its fields."""

    name: Name | None = Field(default=None, description="What it is called.")
    party: Friends = Field((), description="A roster as text, or a list of fighters.")
    rules: Rules = Field(default_factory=Rules, description="The rule options.")
    encounters: tuple[Encounter, ...] = Field(min_length=1, description="Up to 50, in the order in which they are met.")

    _no_waves = field_validator("party")(_check_keys)

    @field_validator("encounters", mode="before")
    @classmethod
    def _within_limit(cls, encounters: Any) -> Any:
        if isinstance(encounters, list | tuple) and len(encounters) > MAX_ENCOUNTERS:
            raise RisusError(f"there are {len(encounters)}, and the limit is {MAX_ENCOUNTERS}. Split the adventure.")
        return encounters

    def with_rules(self, **changes: Any) -> Self:
        """The same adventure under other rules. An encounter keeps any that it sets itself."""
        data = self.to_dict()
        return parse(type(self), data | {"rules": data.get("rules", {}) | changes})

    def to_dict(self) -> dict[str, Any]:
        """Plain data that `load_adventure` reads back."""
        return super().to_dict() | {"encounters": [encounter.to_dict() for encounter in self.encounters]}
