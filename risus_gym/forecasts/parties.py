"""What each game's party has left, as it goes from one encounter to the next.

*Parties* are an array of `Condition`, by game and member, with the clichés in the order of the sheet. A fight has its
own, by game and fighter of the first side, with only the usable clichés, in the engine's order, and any brevet dice.
"""

from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np

from risus_gym.base.limits import MAX_CLICHES, MAX_HEALTH
from risus_gym.base.records import Bools, Int16, Ints, Record, RecordArray, Row, columns, field_names, zeros
from risus_gym.game.fight import Fight, setup_of
from risus_gym.rules.records import FIRST_ITEM, GEAR_SLOTS
from risus_gym.scenario.character import dice_left
from risus_gym.scenario.course import Course, Stage
from risus_gym.scenario.fighter import Fighter, cliche_rows, full_health, health_left, lucky_shots
from risus_gym.scenario.model import fighters_of
from risus_gym.scenario.rules import Rules


class Condition(Record):
    """What one fighter has left. The fields are those of the engine's `FighterState`."""

    health: Int16  # in classic combat, 1 if it stands
    lucky: Int16
    dice: Annotated[Row[Int16], MAX_CLICHES]
    uses: Annotated[Row[Int16], GEAR_SLOTS]


def setting_out(course: Course, games: int) -> RecordArray:
    """Return the party of each game, as it is before the first encounter."""
    party = zeros(Condition, len(course.party))
    for member, fighter in zip(party, course.party, strict=True):
        member["health"] = health_left(fighter)
        member["lucky"] = lucky_shots(fighter)
        member["dice"][: len(fighter.cliches)] = dice_left(fighter)
        member["uses"][1 : 1 + len(fighter.weapons)] = [weapon.uses or 0 for weapon in fighter.weapons]
        member["uses"][FIRST_ITEM : FIRST_ITEM + len(fighter.items)] = [item.uses for item in fighter.items]
    _note_who_stands(party[None], course)
    return party[None].take(np.zeros(games, np.int64), axis=0)


def _ratings(party: Sequence[Fighter]) -> Ints:
    """By member and cliché, with 0 past the end of a sheet."""
    ratings = np.zeros((len(party), MAX_CLICHES), np.int16)
    for row, fighter in zip(ratings, party, strict=True):
        row[: len(fighter.cliches)] = [cliche.dice for cliche in fighter.cliches]
    return ratings


def _note_who_stands(parties: RecordArray, course: Course) -> None:
    """Whoever has a cliché with no dice is out. In classic combat, everyone else stands."""
    has_dice = ((parties["dice"] > 0) | (_ratings(course.party) == 0)).all(axis=-1)
    health = parties["health"] if course.rules.system == "advanced" else 1
    parties["health"] = np.where(has_dice, health, 0)


def take_rest(parties: RecordArray, course: Course, stage: Stage) -> None:
    """Give the party the rest that follows a stage. It brings back the fallen, but no Lucky Shot and no gear."""
    regained = MAX_HEALTH if stage.rest == "all" else stage.rest
    party = course.party[: stage.joined]
    present = parties[:, : stage.joined]
    present["dice"] = np.minimum(present["dice"] + regained, _ratings(party))
    present["health"] = np.minimum(present["health"] + regained, [full_health(fighter) for fighter in party])
    _note_who_stands(parties, course)


def stand(conditions: RecordArray) -> Bools:
    """Return whether each fighter stands."""
    return np.asarray(conditions["health"] > 0)


def amounts(conditions: RecordArray, rules: Rules) -> Ints:
    """Return each fighter's dice, or in advanced combat its health."""
    return np.asarray(conditions["health"] if rules.system == "advanced" else conditions["dice"].sum(axis=-1))


def strength(conditions: RecordArray, rules: Rules) -> Ints:
    """Return, by game, the dice or health of those who stand."""
    return np.asarray((amounts(conditions, rules) * stand(conditions)).sum(axis=-1))


def _members_in(stage: Stage, fight: Fight) -> Iterator[tuple[int, int, Fighter]]:
    """Each of the party who is in a fight: its row, its place in the party, and its sheet there. Allies come after."""
    side = list(fighters_of(fight.scenario, 0).values())
    return ((row, member, side[row]) for row, member in enumerate(stage.members))


def entering(parties: RecordArray, stage: Stage, fight: Fight) -> RecordArray:
    """Return how the first side of a stage's fight stands as it opens. Any allies are as the fight has them."""
    setup = setup_of(fight)
    sheets = columns(setup)["sheets"][: setup.rows[1]]
    as_written = zeros(Condition, len(sheets))
    as_written["health"] = sheets["health"]
    as_written["lucky"] = sheets["lucky"]
    as_written["dice"] = sheets["cliches"]["dice"]
    as_written["uses"] = sheets["gear"]["uses"]
    side = as_written[None].take(np.zeros(len(parties), np.int64), axis=0)

    for row, member, fighter in _members_in(stage, fight):
        own = parties[:, member]
        usable = cliche_rows(fighter)
        # The fight's dice may include brevet dice, so take off what this party has fewer than the fight's own sheet.
        fewer = np.array(dice_left(fighter))[usable] - own["dice"][:, usable]
        side["dice"][:, row, : len(usable)] -= fewer.astype(np.int16)
        # A fight that is under way may have somebody as gone, which the party does not know of.
        side["health"][:, row] = np.minimum(own["health"], as_written["health"][row])
        side["lucky"][:, row] = own["lucky"]
        side["uses"][:, row] = own["uses"]
    return side


def write_conditions(setups: RecordArray, side: RecordArray) -> None:
    """Have the first side of each setup start in the conditions of one game."""
    sheets = setups["sheets"][:, : side.shape[1]]
    sheets["health"] = side["health"]
    sheets["lucky"] = side["lucky"]
    sheets["cliches"]["dice"] = side["dice"]
    sheets["gear"]["spent"] = (sheets["gear"]["uses"] - side["uses"]).clip(0)


def conditions_in(states: RecordArray, size: int) -> RecordArray:
    """Return how the first so many fighters stand, in each state."""
    found = zeros(Condition, len(states) * size).reshape(len(states), size)
    for field in field_names(Condition):
        found[field] = states["fighters"][field][:, :size]
    return found


def leave_fight(parties: RecordArray, course: Course, stage: Stage, fight: Fight, side: RecordArray) -> None:
    """Put on the party what a fight has cost it, given how the first side stood at its end."""
    for row, member, fighter in _members_in(stage, fight):
        if not setup_of(fight).sheets[row].health:  # it had fallen or left before a fight that was under way
            continue
        usable = cliche_rows(fighter)
        own = parties[:, member]
        # Brevet dice are the first to be lost, so a cliché keeps its own until it has fewer than those.
        own["dice"][:, usable] = np.minimum(own["dice"][:, usable], side["dice"][:, row, : len(usable)])
        for field in ("health", "lucky", "uses"):
            own[field] = side[field][:, row]
    _note_who_stands(parties, course)
