"""The agents that play by the judge."""

import math
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.errors import RisusError
from risus_gym.base.text import shorten
from risus_gym.encoding.decisions import Decisions, rows_by_system, situations_of
from risus_gym.game.network_agent import NetworkAgent
from risus_gym.jit.records import Floats, Ints
from risus_gym.judge.experience import plain_duels
from risus_gym.judge.lookahead import Lookahead
from risus_gym.judge.network import Network, shipped_network
from risus_gym.judge.values import COLUMNS, SCORE
from risus_gym.rules.choices import MAX_CHOICES

DEFAULT_BUDGET, BRIEF_BUDGET = 2_000_000, 200_000
_PLAIN_DUEL_SHARE = 1 / 400
_EQUAL = 1e-5


class Judged(NetworkAgent[Network]):
    """It takes the choice with the best value. By default it uses the shipped judge, and looks ahead just once."""

    NOUN = "judge"

    def __init__(self, network: Network | None = None, budget: float = 0) -> None:
        super().__init__(network)
        self._budget = budget

    def values(self, decisions: Decisions) -> NDArray[np.float32]:
        """By row, choice and column of `judge.values`, for side 0. A choice that it would never make has NaN."""
        found = np.empty((len(decisions), MAX_CHOICES, COLUMNS), np.float32)
        for system, rows in rows_by_system(decisions):
            lookahead = Lookahead(self.network_for(system), budget=self._budget)
            some = decisions if len(rows) == len(found) else decisions[rows]
            found[rows] = lookahead.by_choice(situations_of(some), self._shares(some))
        return found

    def _shares(self, decisions: Decisions) -> Floats | float:
        """Of the budget."""
        return 1.0

    def scores(self, decisions: Decisions) -> NDArray[np.float32]:
        """By row and choice, for the side that decides. A choice that it would never make has minus infinity."""
        scores = self.values(decisions)[:, :, SCORE]
        return np.nan_to_num(np.where(decisions.states["side"][:, None] > 0, 1 - scores, scores), nan=-np.inf)

    def choose(self, decisions: Decisions) -> Ints:
        scores = self.scores(decisions)
        return np.asarray((scores >= scores.max(axis=1, keepdims=True) - _EQUAL).argmax(axis=1))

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
    if isinstance(budget, bool) or not isinstance(budget, Real) or not 1 <= budget < math.inf:
        raise RisusError(f"budget must be a number of at least 1, not {shorten(repr(budget))}.")
    return budget
