"""An adventure as the page holds it. It may be unfinished, so a number that is being typed can be None.

Every part has an id, which it keeps through any edit. Whatever refers to a character or a cliché does so by that id.
"""

import secrets
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from risus_gym.base.errors import RisusError
from risus_gym.scenario.fields import Model
from risus_gym.scenario.rules import Teaming

Side = Annotated[int, Field(ge=0, le=1)]
Tick = Literal["inappropriate", "unusable"]  # which is said for each encounter
Mark = Literal["without_tools", "tough", "frail", "fast"]  # which stays with a cliché
Roster = Literal["party", "joins", "allies", "foes"]
TICKS: tuple[Tick, ...] = ("inappropriate", "unusable")
MARKS: tuple[Mark, ...] = ("without_tools", "tough", "frail", "fast")
GEAR = ("weapons", "items")


def _new_id() -> str:
    return secrets.token_hex(5)


class Part(Model):
    """A part of the document, which is changed in place."""

    model_config = ConfigDict(frozen=False)


class Chip(Part):
    """One cliché."""

    id: str = Field(default_factory=_new_id)
    name: str
    dice: int | None
    sides: int | None = 6
    double_pump: bool = False
    lost: int | None = 0  # dice
    bonus: int | None = None  # dice, from gear
    marks: list[Mark] = Field(default_factory=list)


class Member(Part):
    """A character, or a head count of foes or allies. Each of the party is one head, since each has its own wounds."""

    id: str = Field(default_factory=_new_id)
    name: str = ""
    count: int | None = 1
    cliches: list[Chip]
    sits_out: bool = False
    stand_in: bool = False  # it is from the opening example, and gives way to the first paste
    brings: str | None = None  # the chip that it brings to a team that is formed already
    keys: dict[str, Any] = Field(default_factory=dict)  # the rest of a fighter's. Gear with no uses left stays here

    @property
    def called(self) -> str:
        """The name that it goes by."""
        return self.name.strip() or next((chip.name.strip() for chip in self.cliches), "")


class Opening(Part):
    """What a loaded scenario said of a fight that had begun. An adventure's own keys cannot say that."""

    order: list[str] = Field(default_factory=list)  # of members
    under_way: dict[str, Any] | None = None  # its sides are named "0" and "1"
    now: dict[str, Any] = Field(default_factory=dict)  # by member


class Scene(Part):
    """An encounter, and how far it has been played."""

    id: str = Field(default_factory=_new_id)
    name: str = ""
    joins: list[Member] = Field(default_factory=list)
    allies: list[Member] = Field(default_factory=list)
    foes: list[Member] = Field(default_factory=list)
    ticks: dict[Tick, list[str]] = Field(default_factory=dict)  # of chips
    named: dict[Tick, list[str]] = Field(default_factory=dict)  # the ticks as a file gave them, for later pastes
    check: dict[str, Any] | None = None
    rest: int | str | None = None
    rules: dict[str, Any] = Field(default_factory=dict)
    teams: dict[Literal["0", "1"], Teaming] = Field(default_factory=dict)
    aggressor: Side | None = None
    first: str | None = None  # a member
    opening: Opening | None = None
    stage: Literal["checked", "played", "rested"] | None = None  # the last thing that was done in it
    stories: list[list[str]] = Field(default_factory=list)  # the lines of each check and fight that was played

    def has(self, tick: Tick, chip: Chip) -> bool:
        """Whether a cliché is ticked so in this encounter."""
        return chip.id in self.ticks.get(tick, ())


class Document(Part):
    """All that the GM has entered. A single fight is an adventure of one encounter."""

    name: str = ""
    sides: tuple[str, str] = ("", "")
    rules: dict[str, Any] = Field(default_factory=dict)
    by_the_book: bool = False
    party: list[Member] = Field(default_factory=list)
    encounters: list[Scene] = Field(min_length=1)

    def scene(self, its_id: str) -> Scene:
        """Return an encounter. Raises `RisusError` if it has gone."""
        for scene in self.encounters:
            if scene.id == its_id:
                return scene
        raise RisusError("That encounter is no longer in the adventure.")

    def party_at(self, scene: Scene) -> list[Member]:
        """Return the party, with whoever joins by this encounter or has joined in one that was played."""
        place = self.encounters.index(self.scene(scene.id))
        met = [other for i, other in enumerate(self.encounters) if i <= place or other.stage]
        return [*self.party, *(member for other in met for member in other.joins)]

    def whole_party(self) -> list[Member]:
        """Return the party, with everyone who joins it in any encounter."""
        return [*self.party, *(member for scene in self.encounters for member in scene.joins)]

    def everyone(self) -> Iterator[Member]:
        """Yield every member of every roster."""
        yield from self.party
        for scene in self.encounters:
            yield from (*scene.joins, *scene.allies, *scene.foes)


class AtScene(Model):
    """A request about one encounter of a document."""

    document: Document
    at: str

    @property
    def scene(self) -> Scene:
        """That encounter."""
        return self.document.scene(self.at)
