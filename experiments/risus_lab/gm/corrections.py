"""What a GM may change in mid-fight: a fighter's dice or health, and who takes part."""

from dataclasses import replace
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_FIGHTERS
from risus_gym.base.names import find
from risus_gym.base.phrases import listed
from risus_gym.base.text import fold
from risus_gym.game.fight import Fight, Position
from risus_gym.game.leftovers import Fields, own_share
from risus_gym.game.snapshot import scenario_at
from risus_gym.scenario.character import Character, dice_left, keys_of, known_as
from risus_gym.scenario.fields import Model, Name, Number, parse
from risus_gym.scenario.fighter import Fighter, cliche_rows, full_health, usable_cliches
from risus_gym.scenario.model import Scenario, aggressor_side, side_labels, stands
from risus_gym.scenario.pasted import fighters_from
from risus_gym.scenario.rules import BREVET_DICE
from risus_gym.sheets.reader import read_roster

Amount = Annotated[int, Field(ge=0), Number]


def _read_once(given: Any) -> Any:
    """A fight's record keeps newcomers as data. In mid-fight nobody can be asked how a doubtful list was meant."""
    if not isinstance(given, str):
        return given
    if not given.strip():
        raise RisusError('Give the newcomer a sheet, such as "Town Guard (3) x2".')
    roster = read_roster(given)
    if roster.doubt and "\n" in given.strip():
        raise RisusError(f"{roster.doubt} Put a name before each character's clichés, to make that plain.")
    first, *others = roster.sheets
    first = replace(first, warnings=(roster.doubt, *first.warnings)) if roster.doubt else first
    return [keys_of(sheet) for sheet in (first, *others)]


class Correction(Model):
    """One ruling of the GM's. It names a `fighter` to change, or has a sheet to `add`."""

    fighter: Name | None = None
    dice: dict[Name, Amount] = Field(default={})  # by cliché, as the fight shows them: with any brevet dice
    health: Amount | None = None
    leaves: bool = False  # any other correction of a fighter who has left brings it back
    add: Annotated[tuple[Character, ...] | None, BeforeValidator(_read_once)] = None
    side: Annotated[int, Field(ge=0, le=1)] = 1  # that the sheet's characters join

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        if (self.fighter is None) == (self.add is None):
            raise RisusError("a correction names a fighter, or has a sheet to add.")
        if (self.add is not None) + self.leaves + bool(self.dice or self.health is not None) > 1:
            raise RisusError("a correction adds a fighter, removes one, or changes its dice and health.")
        return self


class Corrected(NamedTuple):
    """The fight from a correction on, and the sentence that tells of it."""

    fight: Fight
    line: str


def corrected(position: Position, opening: Position, correction: Correction) -> Corrected:
    """Return the fight that goes on from a position, once it is corrected. `opening` is as for `scenario_at`.

    Raises `RisusError` if the correction does not fit, or if the position is not between turns.
    """
    scenario = scenario_at(position, opening)
    data = scenario.to_dict()
    warnings = []
    if correction.add is not None:
        newcomers = _newcomers(scenario, correction.add, correction.side)
        warnings = [warning for character in correction.add for warning in character.warnings]
        data["fighters"] += newcomers
        if scenario.order:
            data["order"] += [each["name"] for each in newcomers]
        verb = "join" if len(newcomers) > 1 else "joins"
        told = f"{listed([each['name'] for each in newcomers])} {verb} the fight"
    else:
        present = [place for place, fighter in enumerate(scenario.fighters) if fighter.wave == 1]
        place = present[find(correction.fighter or "", [scenario.names[each] for each in present], "fighter")]
        told = _correct(data["fighters"][place], scenario, place, correction)
    _join_teams(data["fighters"])
    return Corrected(Fight(parse(Scenario, data)), " ".join([f"The GM rules that {told}.", *dict.fromkeys(warnings)]))


def _newcomers(scenario: Scenario, characters: tuple[Character, ...], side: int) -> list[Fields]:
    """Each has a name of its own, so that nobody who is in the story already is renamed."""
    taken = {fold(name) for name in scenario.names}
    fighters = fighters_from(character.sheet for character in characters)
    called = [known_as(parse(Fighter, fields)) for fields in fighters]
    newcomers = []
    for fields, base in zip(fighters, called, strict=True):
        name = base
        if called.count(base) > 1 or {fold(base), fold(f"{base} 1")} & taken:
            numbered = (f"{base} {number}" for number in range(2 if fold(base) in taken else 1, 2 * MAX_FIGHTERS))
            name = next(each for each in numbered if fold(each) not in taken)
        taken.add(fold(name))
        newcomers.append(fields | {"name": name, "side": side_labels(scenario)[side]})
    return newcomers


def _correct(fields: Fields, scenario: Scenario, place: int, correction: Correction) -> str:
    """Change one fighter's fields, and return the words for that."""
    fighter = scenario.fighters[place]
    name = scenario.names[place]
    now = fields.setdefault("now", {})
    now["gone"] = correction.leaves
    if correction.leaves:
        return f"{name} leaves the fight"
    said = [_set_dice(fields, scenario, fighter, cliche, dice) for cliche, dice in correction.dice.items()]
    if correction.health is not None:
        if scenario.rules.system != "advanced":
            raise RisusError("Classic combat has no health. Correct the dice instead.")
        if correction.health > full_health(fighter):
            raise RisusError(f"{name} has at most {full_health(fighter)} health.")
        fields["health"] = correction.health
        said.append(f"{correction.health} health")
    if not said and not (fighter.now and fighter.now.gone):
        raise RisusError(f"That changes nothing for {name}.")
    if not stands(scenario, parse(Fighter, fields)):
        return f"{name} is out, at {listed(said)}" if said else f"{name} is out"
    if not stands(scenario, fighter) and scenario.rules.system == "advanced":
        # It comes back at its side's end of the ground, since the foes may have gone past where it lay.
        now["zone"] = 0 if scenario.sides[place] == aggressor_side(scenario) else scenario.rules.zones - 1
    return f"{name} is at {listed(said)}" if said else f"{name} is back in the fight"


def _set_dice(fields: Fields, scenario: Scenario, fighter: Fighter, reference: str, total: int) -> str:
    usable = usable_cliches(fighter)
    row = find(reference, [cliche.name for cliche in usable], "cliché")
    cliche = usable[row]
    on_loan = not cliche_rows(fighter)
    lent = BREVET_DICE if scenario.rules.brevet else 0
    most = lent if on_loan else cliche.dice + lent
    if total > most:
        raise RisusError(f"{cliche.name} has at most {most} dice.")
    own = total
    if lent:
        own = 0 if on_loan else own_share(total, max(1, dice_left(fighter)[cliche_rows(fighter)[row]]))
        fields["now"].setdefault("brevet_dice", {})[cliche.name] = total - own
    if not on_loan:
        fields.setdefault("dice", {})[cliche.name] = own
    return f"{cliche.name} ({total})"


def _join_teams(fighters: list[Fields]) -> None:
    """A team is of all who stand on its side, so whoever arrives or gets up brings its best cliché."""
    teamed = {fields["side"] for fields in fighters if fields.get("leads")}
    for fields in fighters:
        if fields["side"] in teamed and fields.get("wave", 1) == 1 and not fields.get("contributes"):
            fields["contributes"] = usable_cliches(parse(Fighter, fields))[0].name
