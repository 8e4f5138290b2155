"""The `[rules]` table."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_FIGHTERS, MAX_HEALTH, MAX_ROUNDS, MAX_ZONES
from risus_gym.base.text import fold, shorten
from risus_gym.scenario.fields import Keyword, Model, Name, Number

AllOut = Annotated[Literal["attacker", "never", "always"], Keyword]
Teaming = Annotated[Literal["may", "always", "never"], Keyword]
Rest = Literal["all"] | Annotated[int, Field(ge=0, le=MAX_HEALTH)]
TEAMING = ("may", "always", "never")
BREVET_DICE = 2

# The only team rulings of release 0.1.0. A file that it stored names neither, and was made under these.
FIRST_RULINGS = {"turn_order": "listed", "team_hits": "one"}


class Rules(Model):
    """The rule options of a fight, which docs/rules.md explains. `--rule KEY=VALUE` sets them too.

    `round_limit` is "none" by default. A rest is up to 200, and a list of them is written as [0, "all"] or as 0,all.
    """

    system: Annotated[Literal["classic", "advanced"], Keyword] = Field(
        default="classic", description="Whether hits cost dice or health."
    )
    all_out: AllOut = Field(default="attacker", description="When an exchange is all-out.")
    pairing: Annotated[Literal["highest", "lowest"], Keyword] = Field(
        default="highest", description="Which end all-out dice pair off from."
    )
    all_out_triples: bool = Field(default=False, description="Inappropriate clichés hit triple when all-out too.")
    pumps: bool = Field(default=False, description="Fighters may pump.")
    brevet: bool = Field(
        default=False, description="Every usable cliché gains two dice, and a fighter with none is lent a (2)."
    )
    ties: Annotated[Literal["reroll", "underdog", "both"], Keyword] = Field(
        default="reroll", description="What a tied ordinary exchange does."
    )
    compare: Annotated[Literal["total", "highest", "boxcars", "best_set", "high_dice", "evens"], Keyword] = Field(
        default="total", description="How the faces of an ordinary exchange become a score."
    )
    crits: Annotated[Literal["none", "double", "multiples"], Keyword] = Field(
        default="none", description="Whether a winner who has a multiple of the loser's score deals more hits."
    )
    vengeance: Annotated[Literal["attack", "exchange"], Keyword] = Field(
        default="attack", description="When a team rolls the doubled pool that a volunteer earned."
    )
    turn_order: Annotated[Literal["alternating", "listed"], Keyword] = Field(
        default="alternating", description="Whether classic sides take turns, or fighters keep one fixed order."
    )
    team_hits: Annotated[Literal["spill", "one"], Keyword] = Field(
        default="spill", description="Whether all-out hits that a team's member can't pay go on to the next."
    )
    zones: Annotated[int, Field(ge=1, le=MAX_ZONES), Number] = Field(
        default=1, description="The length of the ground, in advanced combat."
    )
    round_limit: Annotated[int, Field(ge=1, le=MAX_ROUNDS), Number] | None = Field(
        default=None, description="The rounds that the aggressor has to win in."
    )
    recover: Rest | tuple[Rest, ...] = Field(
        default="all",
        description="Dice and health regained between the fights of a gauntlet: all, a number, or one for each rest.",
    )
    dice_rule: Name | None = Field(
        default=None, description="Set by --dice-rule: the name of a rule that has been loaded. It runs no code."
    )

    @field_validator("round_limit", mode="before")
    @classmethod
    def _no_limit(cls, value: Any) -> Any:
        return None if isinstance(value, str) and fold(value) == "none" else value

    @field_validator("recover", mode="before")
    @classmethod
    def _one_rest_or_several(cls, value: Any) -> Any:
        given = value if isinstance(value, list | tuple) else str(value).split(",")
        rests = tuple(map(read_rest, given))
        if not 0 < len(rests) < MAX_FIGHTERS:
            raise RisusError(f"should list 1 to {MAX_FIGHTERS - 1} rests, not {len(rests)}.")
        return rests if len(rests) > 1 else rests[0]

    @property
    def has_the_books_dice(self) -> bool:
        """Whether ordinary exchanges go as in the rulebook, so that a fight with no all-out is by the book."""
        return (self.compare, self.ties, self.crits, self.dice_rule) == ("total", "reroll", "none", None)

    @property
    def unit(self) -> str:
        """What a fighter loses under these rules."""
        return "health" if self.system == "advanced" else "dice"

    def rest_after(self, fight: int) -> Rest:
        """Return what is regained after a fight of a gauntlet, counting from 0. The last rest listed is repeated."""
        rests = self.recover if isinstance(self.recover, tuple) else (self.recover,)
        return rests[min(fight, len(rests) - 1)]


def read_rest(value: Any) -> Rest:
    """Return one rest, however it is written. Raises `RisusError` unless it is "all" or a whole number."""
    word = fold(str(value))
    if word == "all":
        return "all"
    if word.isdecimal() and len(word) < 9 and int(word) <= MAX_HEALTH:
        return int(word)
    raise RisusError(f'should be "all" or a number from 0 to {MAX_HEALTH}, not {shorten(repr(value))}.')
