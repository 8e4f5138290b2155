"""Checks: rolls against a target number, which wear a party down."""

from collections.abc import Sequence

import numpy as np

from risus_gym.base.records import Floats, Ints, RecordArray
from risus_gym.forecasts.parties import stand
from risus_gym.rules.chances import chance_to_meet
from risus_gym.rules.pools import rolled_dice
from risus_gym.rules.records import ClicheSetup
from risus_gym.scenario.adventure import Check
from risus_gym.scenario.character import bonus_dice, known_as, marked
from risus_gym.scenario.encounters import cliches_called
from risus_gym.scenario.fighter import Fighter
from risus_gym.scenario.rules import Rules


def make_check(
    parties: RecordArray, party: Sequence[Fighter], check: Check, rules: Rules, rng: np.random.Generator
) -> Floats:
    """Roll a check in each game, and have those who fail pay. Returns the share of the standing who pass, by game."""
    applying = {place for reference in check.cliches for place in cliches_called(reference, party)}
    chances = np.zeros((len(parties), len(party)))
    paying = np.zeros(chances.shape, np.int64)  # the cliché
    for member, fighter in enumerate(party):
        own = [c for c in range(len(fighter.cliches)) if (member, c) in applying or not check.cliches]
        chances[:, member], paying[:, member] = _best_cliche(fighter, own, parties["dice"][:, member], check.target)

    standing = stand(parties[:, : len(party)])
    if check.who == "best":
        passes = rng.random((len(parties), 1)) < (chances * standing).max(axis=1, keepdims=True)
    else:
        by_name = np.argsort([known_as(fighter) for fighter in party]).argsort()  # so that the typed order is no matter
        passes = rng.random(chances.shape)[:, by_name] < chances

    games, members = np.nonzero(standing & ~passes)
    if rules.system == "advanced":
        parties["health"][games, members] = np.maximum(1, parties["health"][games, members] - check.cost)
    else:
        paid_from = games, members, paying[games, members]
        parties["dice"][paid_from] = np.maximum(1, parties["dice"][paid_from] - check.cost)
    return np.asarray((standing & passes).sum(axis=1) / np.maximum(1, standing.sum(axis=1)))


def _best_cliche(fighter: Fighter, applying: list[int], dice: Ints, target: int) -> tuple[Floats, Ints]:
    """By game, a character's chance to pass and the cliché that it rolls. With none that applies, it is its largest."""
    if not applying:
        return np.zeros(len(dice)), dice.argmax(axis=1)
    chances = np.column_stack([_chances_by_dice(fighter, cliche, target)[dice[:, cliche]] for cliche in applying])
    best = chances.max(axis=1)
    largest_of_the_best = np.where(chances == best[:, None], dice[:, applying], -1).argmax(axis=1)
    return best, np.array(applying)[largest_of_the_best]


def _chances_by_dice(fighter: Fighter, cliche: int, target: int) -> Floats:
    """The chance that a cliché meets the target, for each number of dice that it may have left."""
    rated = ClicheSetup()
    rated.bonus = bonus_dice(fighter).get(cliche, 0)
    rated.without_tools = cliche in marked(fighter, "without_tools")
    rating, sides = fighter.cliches[cliche].dice, fighter.cliches[cliche].sides
    return np.array([chance_to_meet(rolled_dice(rated, dice, False), sides, target) for dice in range(rating + 1)])
