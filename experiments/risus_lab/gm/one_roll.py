"""Settling a matter with one roll: against a target number, or in a single-action conflict."""

from typing import NamedTuple

import numpy as np

from risus_gym.base.errors import RisusError
from risus_gym.base.records import Floats
from risus_gym.rules.pools import pumped_dice, rolled_dice
from risus_gym.rules.records import ClicheSetup
from risus_gym.rules.score_chances import chances_of_scores
from risus_gym.rules.scores import scoring_of
from risus_gym.rules.setup import rules_setup, use_dice_rule
from risus_gym.scenario.rules import Rules
from risus_gym.sheets.sheet import Cliche

_BOOK = Rules()


class Pool(NamedTuple):
    """Some dice of one size."""

    dice: int
    sides: int

    def __str__(self) -> str:
        return f"{self.dice}d{self.sides}"


def pool_of(cliche: Cliche, has_tools: bool = True, extra: int = 0, pump: int = 0) -> Pool:
    """Return what a cliché rolls, with any `extra` dice from gear or a Lucky Shot."""
    rated = ClicheSetup()
    rated.double_pump = cliche.double_pump
    rated.without_tools = not has_tools
    return Pool(rolled_dice(rated, cliche.dice, False) + pumped_dice(rated, pump) + extra, cliche.sides)


def _scores(pool: Pool, rules: Rules) -> Floats:
    """The chance of each score, counted from 0."""
    setup = rules_setup(rules)
    if rules.dice_rule:
        use_dice_rule(setup, rules.dice_rule, pool.dice, {pool.sides}, has_all_out=False)
    return chances_of_scores(scoring_of(setup, 0), *pool)


def meets(pool: Pool, target: int, rules: Rules = _BOOK) -> float:
    """The chance of a score that equals or beats the target."""
    chances = _scores(pool, rules)
    return min(1.0, float(chances[target:].sum())) if chances[:target].any() else 1.0


def wins(pool: Pool, other: Pool, rules: Rules = _BOOK) -> float:
    """The chance of the higher score. A tie is rolled again, unless the rules give it to the smaller pool."""
    theirs = _scores(other, rules)
    leads = np.convolve(_scores(pool, rules), theirs[::-1])  # the chance of each difference
    tie = len(theirs) - 1
    ahead, behind = leads[tie + 1 :].sum(), leads[:tie].sum()
    if rules.ties == "underdog" and pool.dice != other.dice:
        return float(ahead + leads[tie] if pool.dice < other.dice else ahead)
    if ahead + behind == 0:
        raise RisusError(f"{pool} and {other} always tie under this rule.")
    return float(ahead / (ahead + behind))
