"""A whole scenario: who fights whom, under which rules."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from risus_gym.base.errors import RisusError, at
from risus_gym.base.limits import MAX_DICE, MAX_FIGHTERS, MAX_PER_SIDE
from risus_gym.base.names import find, matching, numbered
from risus_gym.base.text import fold, shorten
from risus_gym.scenario.character import known_as
from risus_gym.scenario.fields import Model, Name, Names, parse
from risus_gym.scenario.fighter import Fighter, has_nothing_usable, is_standing, usable_cliches, with_sidekicks
from risus_gym.scenario.rules import BREVET_DICE, Rules, Teaming
from risus_gym.scenario.teams import check_formed_team, usual_teaming
from risus_gym.scenario.under_way import UnderWay
from risus_gym.sheets.notes import ONLY_IF_BROUGHT, ONLY_ON_QUEST

USUAL_SIDES = ("Heroes", "Foes")  # for sheets that come without a scenario
GRUNT_SQUAD = 'Make a crowd into one grunt squad: a single fighter with more dice, such as "Bandit Horde (6)".'
_ADVANCED_FIELDS = ("tough", "frail", "fast", "max_health", "health", "zone", "weapons", "items")


class Scenario(Model):
    """A fight, or a gauntlet of them. Side 0 is the side listed first.

    It holds up to 20 fighters, of whom at most 10 stand on one side at once. Each has up to 6 weapons and 6 items, and
    up to 28 dice in a cliché if there are brevet dice. An amount of damage has up to 3 groups of dice. A file has up to
    1 MB.

    A reference to a cliché or a fighter ignores case, accents and stray spaces. Part of a name is enough, if no other
    name has that part. One that fits nothing gets a suggestion. Keys and keywords may be in any case, and `$schema` and
    `$page` are skipped. A key that the combat system does not use gets a warning.

    In Python the keys of docs/reference/keys.md#scenario are its fields, and `to_dict()` gives them as plain data. Each
    of its `fighters` has a `Cliche` for each of its `cliches`, and also a `sheet`.
    """

    first: Name | None = Field(None, description="Whose turn it is. Default: the aggressor, or initiative.")
    order: Names = Field(
        (),
        description="Every fighter in turn order, if initiative is already rolled. In a gauntlet, only those of "
        "the first fight.",
    )
    aggressor: Name | None = Field(
        None, description="The side that must press, or a fighter on it. Default: the side listed first."
    )
    teams: dict[Name, Teaming] = Field(
        default={},
        description='By side: whether it may, always does or never does team up, as in { Foes = "may" }. Default:'
        " only characters may.",
    )
    under_way: UnderWay | None = Field(None, description="How far the fight has got, if it has begun.")
    rules: Rules = Field(default_factory=Rules, description="The rule options.")
    fighters: tuple[Fighter, ...] = Field(
        min_length=2,
        max_length=MAX_FIGHTERS,
        description="From 2 to 20, on exactly two sides. Odds and advice are for the side listed first.",
    )

    def __hash__(self) -> int:
        """Pydantic's own would fail on the table of teams."""
        return hash((self.first, self.order, self.aggressor, self.rules, self.fighters))

    @property
    def names(self) -> tuple[str, ...]:
        """Each fighter's name. Fighters that would share one by default are numbered."""
        return numbered([known_as(fighter) for fighter in self.fighters])

    @property
    def sides(self) -> tuple[int, ...]:
        """Each fighter's side, 0 or 1."""
        labels = [fold(label) for label in self._side_labels()]
        distinct = list(dict.fromkeys(labels))
        return tuple(distinct.index(label) for label in labels)

    @property
    def side_names(self) -> tuple[str, ...]:
        """What to call each side: its only fighter's name, or its own."""
        labels = self._side_labels()
        sides = self.sides
        names = self.names
        return tuple((names if sides.count(side) == 1 else labels)[sides.index(side)] for side in range(max(sides) + 1))

    @property
    def warnings(self) -> tuple[str, ...]:
        """What was given but plays no part in the fight."""
        found = []
        classic = self.rules.system == "classic"
        for i, (name, fighter) in enumerate(zip(self.names, self.fighters, strict=True)):
            if not i or fighter.warnings != self.fighters[i - 1].warnings or not fighter.mob:  # once for a head count
                found += [f"{name}: {warning}" for warning in self._sheet_warnings(fighter, self.sides[i])]
            if classic and (idle := [key for key in _ADVANCED_FIELDS if getattr(fighter, key)]):
                found.append(f'{name}: only system = "advanced" uses {", ".join(idle)}; this fight is classic.')
        if classic and self.rules.zones > 1:
            found.append('Only system = "advanced" uses zones; this fight is classic.')
        if not classic and "always" in self.teams.values():
            found.append("Teams exist only in classic combat; this fight is advanced.")
        return tuple(found)

    def with_rules(self, **changes: Any) -> Self:
        """The same fight under other rules."""
        data = self.to_dict()
        with at("rules"):
            given = parse(Rules, changes).model_dump(exclude_unset=True)
        return parse(type(self), data | {"rules": data.get("rules", {}) | given})

    def _sheet_warnings(self, fighter: Fighter, side: int) -> list[str]:
        """Those of a sheet's warnings that the scenario has not settled."""
        present = {ally.cliches for ally in fighters_of(self, side).values()}
        brought = all(sidekick.cliches in present for sidekick in fighter.sidekick_sheets)
        found = list(fighter.warnings)
        if fighter.on_quest:
            found = [warning for warning in found if not warning.endswith(ONLY_ON_QUEST)]
        if brought:
            found = [warning for warning in found if not warning.endswith(ONLY_IF_BROUGHT)]
        if fighter.questing_dice and not fighter.on_quest and not any(each.endswith(ONLY_ON_QUEST) for each in found):
            found.append("its questing_dice count only with on_quest = true.")
        if fighter.count > 1:
            found.append(f"it is one fighter here, in spite of its head count of {fighter.count}.")
        return found

    def _side_labels(self) -> list[str]:
        return [fighter.side or name for fighter, name in zip(self.fighters, self.names, strict=True)]

    @field_validator("fighters", mode="before")
    @classmethod
    def _within_limit(cls, fighters: Any) -> Any:
        if isinstance(fighters, list | tuple) and not 2 <= len(fighters) <= MAX_FIGHTERS:
            hint = f" {GRUNT_SQUAD}" if len(fighters) > MAX_FIGHTERS else ""
            raise RisusError(f"a fight needs 2 to {MAX_FIGHTERS} fighters, not {len(fighters)}.{hint}")
        return fighters

    @field_validator("fighters", mode="before")
    @classmethod
    def _no_name_given_twice(cls, fighters: Any) -> Any:
        """Names that come from sheets may well be alike, but to give one twice is a slip."""
        tables = [each for each in fighters if isinstance(each, Mapping)] if isinstance(fighters, list | tuple) else []
        names = [each["name"] for each in tables if isinstance(each.get("name"), str)]
        for name in names:
            if list(map(fold, names)).count(fold(name)) > 1:
                raise RisusError(f'two fighters have the name "{shorten(name)}".')
        return fighters

    @field_validator("fighters")
    @classmethod
    def _bring_sidekicks(cls, fighters: tuple[Fighter, ...]) -> Any:
        return cls._within_limit(tuple(each for fighter in fighters for each in with_sidekicks(fighter)))

    @field_validator("fighters")
    @classmethod
    def _number_namesakes(cls, fighters: tuple[Fighter, ...]) -> tuple[Fighter, ...]:
        """So that the scenario can be written out with every name given."""
        names = numbered([known_as(fighter) for fighter in fighters])
        if all(fighter.name in (None, name) for fighter, name in zip(fighters, names, strict=True)):
            return fighters
        return tuple(fighter.model_copy(update={"name": name}) for fighter, name in zip(fighters, names, strict=True))

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(sides := self.side_names) != 2:
            fix = "Give allies the same side." if len(sides) > 2 else "Give the foes another side."
            raise RisusError(f"fighters: side: a fight has two sides, not {len(sides)} ({', '.join(sides)}). {fix}")
        self._check_waves()
        self._check_ground()
        self._check_order()
        self._check_brevet()
        self._check_under_way()
        for side, word in enumerate(teaming(self)):
            check_formed_team(fighters_of(self, side), word, self.rules)
        return self

    def _check_under_way(self) -> None:
        for name, fighter in zip(self.names, self.fighters, strict=True):
            if fighter.wave > 1 and (fighter.now or not stands(self, fighter)):
                raise RisusError(f'fighter "{name}": wave: a foe of a later fight cannot be out, or have a now.')
        if not (begun := how_far(self)):
            for side, called in enumerate(self.side_names):
                if not any(stands(self, each) and each.wave == 1 for each in fighters_of(self, side).values()):
                    raise RisusError(f"fighters: the fight is over before it begins: nobody stands for {called}.")
            return
        with at("under_way"):
            for reference in filter(None, (begun.next, *begun.to_decide)):
                side_named(self, reference)
            if self.rules.round_limit and begun.round > self.rules.round_limit:
                raise RisusError(f"round: {begun.round} is past the round_limit of {self.rules.round_limit}.")

    def _check_brevet(self) -> None:
        most = MAX_DICE - BREVET_DICE
        for name, fighter in zip(self.names, self.fighters, strict=True):
            if has_nothing_usable(fighter) and not self.rules.brevet:
                raise RisusError(
                    f'fighter "{name}": unusable: no cliché is left to fight with. '
                    "Brevet dice would let it take part: set the rule brevet = true."
                )
            if self.rules.brevet and any(cliche.dice > most for cliche in usable_cliches(fighter)):
                raise RisusError(f'fighter "{name}": cliches: with brevet dice, no cliché may be rated above {most}.')

    def _check_waves(self) -> None:
        for name, fighter, side in zip(self.names, self.fighters, self.sides, strict=True):
            if side == 0 and fighter.wave > 1:
                raise RisusError(f'fighter "{name}": wave: the side listed first is in every fight.')
        sizes = Counter((side, fighter.wave) for fighter, side in zip(self.fighters, self.sides, strict=True))
        for wave in range(1, wave_count(self) + 1):
            if not sizes[1, wave]:
                raise RisusError(f"fighters: wave: no foe is in wave {wave}.")
        if max(sizes.values()) > MAX_PER_SIDE:
            raise RisusError(f"fighters: side: at most {MAX_PER_SIDE} fighters stand on a side at once. {GRUNT_SQUAD}")
        fights = wave_count(self)
        if fights > 1 and isinstance(self.rules.recover, tuple) and len(self.rules.recover) != fights - 1:
            raise RisusError(
                f"rules: recover: it lists {len(self.rules.recover)} rests, "
                f"but {fights} fights have {fights - 1} between them."
            )
        endless = self.rules.system == "advanced" and self.rules.round_limit is None
        if fights > 1 and aggressor_side(self) == 1 and endless:
            raise RisusError(
                "aggressor: in an advanced gauntlet the side listed first must press on, unless there is a round_limit."
            )

    def _check_ground(self) -> None:
        starts = starting_zones(self)
        self._check_zones(list(zip(self.names, self.sides, starts, strict=True)))
        everyone = zip(self.names, self.sides, present_zones(self), self.fighters, strict=True)
        self._check_zones([(name, side, zone) for name, side, zone, f in everyone if f.wave == 1 and stands(self, f)])

    def _check_zones(self, placed: list[tuple[str, int, int]]) -> None:
        aggressor = aggressor_side(self)
        for name, side, zone in placed:
            if zone >= self.rules.zones:
                raise RisusError(
                    f'fighter "{name}": zone: {zone} is off the ground, whose zones are 0 to '
                    f"{self.rules.zones - 1}. Raise the zones rule."
                )
            for other, other_side, other_zone in placed:
                if side == aggressor and other_side != aggressor and zone > other_zone:
                    raise RisusError(
                        f'fighter "{name}": zone: it is past its enemy {other}. Zone 0 is the aggressor\'s end.'
                    )

    def _check_order(self) -> None:
        opening = [name for name, fighter in zip(self.names, self.fighters, strict=True) if fighter.wave == 1]
        if self.first:
            with at("first"):
                find(self.first, opening, "fighter")
        with at("order"):
            listed = sorted(find(name, opening, "fighter") for name in self.order)
            if listed and listed != list(range(len(opening))):
                raise RisusError(f"list each of these once: {', '.join(opening)}.")


def fighters_of(scenario: Scenario, side: int) -> dict[str, Fighter]:
    """A side's fighters by name, in the order listed."""
    everyone = zip(scenario.names, scenario.fighters, scenario.sides, strict=True)
    return {name: fighter for name, fighter, its_side in everyone if its_side == side}


def fighters_in(scenario: Scenario, side: int, wave: int) -> dict[str, Fighter]:
    """Those of a side's fighters who are in this fight of a gauntlet. The side listed first is in them all."""
    return {name: each for name, each in fighters_of(scenario, side).items() if side == 0 or each.wave == wave}


def side_labels(scenario: Scenario) -> tuple[str, str]:
    """What the `side` of a fighter has to be, for it to join the first side or the second."""
    labels = scenario._side_labels()
    return labels[scenario.sides.index(0)], labels[scenario.sides.index(1)]


def side_named(scenario: Scenario, reference: str) -> int:
    """The side with this name, or with a fighter of this name. Raises `RisusError` if there is none."""
    labelled = {fold(label): side for label, side in zip(scenario._side_labels(), scenario.sides, strict=True)}
    if fold(reference) in labelled:
        return labelled[fold(reference)]
    side_of = dict(zip(scenario._side_labels(), scenario.sides, strict=True))
    side_of |= dict(zip(scenario.names, scenario.sides, strict=True))
    names = list(side_of)
    sides = {side_of[names[place]] for place in matching(reference, names)}
    if len(sides) == 1:  # it may fit several fighters, as "Rats" fits each of a head count
        return sides.pop()
    return side_of[names[find(reference, names, "side or fighter")]]


def aggressor_side(scenario: Scenario) -> int:
    """The side that has to press the fight."""
    with at("aggressor"):
        return 0 if scenario.aggressor is None else side_named(scenario, scenario.aggressor)


def teaming_given(scenario: Scenario) -> dict[int, str]:
    """By side, what the scenario says of its teaming up, if it says anything."""
    with at("teams"):
        given: dict[int, str] = {side_named(scenario, name): word for name, word in scenario.teams.items()}
        if len(given) < len(scenario.teams):
            raise RisusError("one side is named twice.")
    return given


def sides_to_decide(scenario: Scenario) -> set[int]:
    """The sides that open a fight under way by choosing whether to team up, or to stay together."""
    return {side_named(scenario, name) for name in scenario.under_way.to_decide} if scenario.under_way else set()


def teaming(scenario: Scenario, wave: int = 1) -> list[str]:
    """By side, whether it teams up in this fight of a gauntlet: "may", "always" or "never"."""
    sides = [list(fighters_in(scenario, side, wave).values()) for side in range(2)]
    words = {side: usual_teaming(sides, side) for side in range(2)}
    if wave == 1:
        words |= dict.fromkeys(sides_to_decide(scenario), "may")
    return list((words | teaming_given(scenario)).values())


def has_allies(scenario: Scenario, side: int, wave: int) -> bool:
    """Whether the rules would let a side be a team in this fight of a gauntlet, whatever the GM says."""
    return scenario.rules.system == "classic" and len(fighters_in(scenario, side, wave)) > 1


def fights_with_allies(scenario: Scenario, side: int) -> list[int]:
    """The fights of a gauntlet, counting from 1, in which a side `has_allies`."""
    return [wave for wave in range(1, wave_count(scenario) + 1) if has_allies(scenario, side, wave)]


def can_team_up(scenario: Scenario, side: int) -> bool:
    """Whether a side could be a team in some fight."""
    return any(teaming(scenario, wave)[side] != "never" for wave in fights_with_allies(scenario, side))


def starting_zones(scenario: Scenario) -> tuple[int, ...]:
    """The zone that each fighter starts in."""
    ends = {aggressor_side(scenario): 0, 1 - aggressor_side(scenario): scenario.rules.zones - 1}
    return tuple(ends[s] if f.zone is None else f.zone for f, s in zip(scenario.fighters, scenario.sides, strict=True))


def present_zones(scenario: Scenario) -> tuple[int, ...]:
    """The zone that each fighter is in now. It differs from the starting one only in a fight that is under way."""
    moved = [fighter.now.zone if fighter.now else None for fighter in scenario.fighters]
    return tuple(start if zone is None else zone for start, zone in zip(starting_zones(scenario), moved, strict=True))


def stands(scenario: Scenario, fighter: Fighter) -> bool:
    """Whether one of a scenario's fighters is not out."""
    return is_standing(fighter, advanced=scenario.rules.system == "advanced")


def how_far(scenario: Scenario) -> UnderWay | None:
    """How far the fight has got, or None if it has not begun. A fighter's `now` is enough to say that it has."""
    if scenario.under_way is None and any(fighter.now for fighter in scenario.fighters):
        return UnderWay()
    return scenario.under_way


def wave_count(scenario: Scenario) -> int:
    """How many fights there are: more than one makes a gauntlet."""
    return max(fighter.wave for fighter in scenario.fighters)


def allows_all_out(scenario: Scenario) -> bool:
    """Whether anyone in the fight may go all-out."""
    return any((fighter.all_out or scenario.rules.all_out) != "never" for fighter in scenario.fighters)


def by_the_book(scenario: Scenario) -> Scenario:
    """The same fight with nobody allowed to go all-out, which is a house rule."""
    data = scenario.with_rules(all_out="never").to_dict()
    return parse(Scenario, data | {"fighters": [fighter | {"all_out": None} for fighter in data["fighters"]]})


def holding_back(scenario: Scenario, side: int) -> Scenario:
    """The same fight with one side's fighters never going all-out."""
    data = scenario.to_dict()
    for fighter, its_side in zip(data["fighters"], scenario.sides, strict=True):
        if its_side == side:
            fighter["all_out"] = "never"
    return parse(Scenario, data)
