"""The agents that play by the judge.

A look follows every choice to the start of the next turn, with the chances of the dice, and asks the network there. If
the budget allows, it drops the choices that look poor and looks again from what is left, up to six times more.

`trained` has a budget of about 200,000 steps of the rules for each decision, and `search` has 2,000,000. How far it
looks depends only on the decision, so a decision goes the same way alone as in a batch. In a plain duel, `trained` has
only 500 steps. That is a classic duel under the usual rules, with six-sided dice, no gear and at most ten dice each.
The network knows those best, and an environment plays thousands at a time. Levels, temperaments and cards look just
once.
"""

import math
from numbers import Real

import numpy as np

from risus_gym.base.errors import RisusError
from risus_gym.base.records import Bools, Floats, Ints, RecordArray
from risus_gym.base.text import shorten
from risus_gym.encoding.decisions import Decisions, rows_by_system, situations_of
from risus_gym.game.agent import NetworkAgent
from risus_gym.game.sense import Temperament, favourite, prospects_from, weighed
from risus_gym.judge.lookahead import ChoiceValues, Lookahead
from risus_gym.judge.network import Network, shipped_network
from risus_gym.judge.values import COLUMNS
from risus_gym.rules.choices import MAX_CHOICES
from risus_gym.rules.options import SWITCHES
from risus_gym.rules.records import Situations
from risus_gym.tactics.drastic import drastic_choices

_STARTING_DICE = 10


def plain_duels(setups: RecordArray, which: Ints) -> Bools:
    """Return which of these fights are classic duels of starting characters or less, under the usual rules.

    The judge knows those best, and has little need to look far ahead in them.
    """
    rules = setups["rules"][which]
    cliches = setups["sheets"]["cliches"][which, :2]
    usual = np.all([rules[option] == 0 for option in (*SWITCHES, "dice_rule") if option != "all_out"], axis=0)
    unusual_dice = (cliches["rating"] > 0) & (
        (cliches["sides"] != 6) | (cliches["bonus"] + cliches["without_tools"] > 0)
    )
    modest = (cliches["rating"].sum(axis=2) <= _STARTING_DICE).all(axis=1) & ~unusual_dice.any(axis=(1, 2))
    return np.asarray((setups["n"][which] == 2) & usual & modest)


DEFAULT_BUDGET, BRIEF_BUDGET = 2_000_000, 200_000
_PLAIN_DUEL_SHARE = 1 / 400


def weigh(
    looked: ChoiceValues, situations: Situations, temperament: Temperament | None = None
) -> tuple[Floats, Floats]:
    """By decision and choice: how much it is wanted, on the scale of a score, and its `thrift`."""
    prospects = prospects_from(looked.values, np.asarray(situations.states)["side"])
    return weighed(prospects, drastic_choices(situations), looked.prices, temperament)


class Judged(NetworkAgent[Network]):
    """An agent that takes the best choice by a judge's network, with a table's sense.

    By default the network is the shipped one. With no `budget` it looks ahead just once.
    """

    NOUN = "judge"

    def __init__(self, network: Network | None = None, budget: float = 0) -> None:
        super().__init__(network)
        self._budget = budget

    def look(self, decisions: Decisions) -> ChoiceValues:
        """What each choice leads to, by row and choice."""
        values = np.empty((len(decisions), MAX_CHOICES, COLUMNS), np.float32)
        prices = np.empty((len(decisions), MAX_CHOICES), np.float32)
        for system, rows in rows_by_system(decisions):
            lookahead = Lookahead(self.network_for(system), budget=self._budget)
            some = decisions if len(rows) == len(values) else decisions[rows]
            values[rows], prices[rows] = lookahead.by_choice(situations_of(some), self._shares(some))
        return ChoiceValues(values, prices)

    def _shares(self, decisions: Decisions) -> Floats | float:
        """Of the budget."""
        return 1.0

    def choose(self, decisions: Decisions) -> Ints:
        """Return the engine's choice for each row."""
        return favourite(*weigh(self.look(decisions), situations_of(decisions)))

    def _shipped(self, system: str) -> Network:
        return shipped_network(system)


class Trained(Judged):
    """The judge, looking a little further ahead. A plain duel has little need of that, and environments play many."""

    def __init__(self, network: Network | None = None) -> None:
        super().__init__(network, BRIEF_BUDGET)

    def _shares(self, decisions: Decisions) -> Floats:
        return np.where(plain_duels(decisions.setups, decisions.which), _PLAIN_DUEL_SHARE, 1.0)


class Search(Judged):
    """The judge, looking as many turns ahead as about `budget` steps of the rules allow."""

    def __init__(self, *, budget: int = DEFAULT_BUDGET) -> None:
        super().__init__(budget=checked_budget(budget))


def checked_budget(budget: float) -> float:
    """Return a budget for looking ahead. Raises `RisusError` unless it is a number of at least 1."""
    if isinstance(budget, bool) or not isinstance(budget, Real) or not 1 <= budget < math.inf:
        raise RisusError(f"budget must be a number of at least 1, not {shorten(repr(budget))}.")
    return budget
