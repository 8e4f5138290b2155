"""Looking one exchange ahead: how the dice can fall, and what each result leaves."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from risus_gym.base.errors import TooLargeError
from risus_gym.game.costs import exchange_costs
from risus_gym.game.fight import Option, Position, state_of
from risus_gym.game.hands import Hand, hands, roll_awaited
from risus_gym.rules.records import ATTACKER, DEFENDER

_MOST_CHOICES = 40  # to follow in search of an exchange: best play may put it off for ever


class Valuation(Protocol):
    def score(self, position: Position) -> float: ...

    def best(self, position: Position) -> Option: ...


class Result(NamedTuple):
    """One way that an exchange can fall, for the side that is being advised."""

    chance: float
    dealt: int  # what it costs the other side
    taken: int
    score: float  # from then on
    ends: bool  # the fight


@dataclass(frozen=True)
class Forecast:
    own: Hand
    other: Hand
    advanced: bool
    results: tuple[Result, ...]  # best first

    @property
    def unit(self) -> tuple[str, str]:
        """Of costs, for one and for several."""
        return ("hit", "hits") if self.advanced else ("die", "dice")

    def chance(self, wanted: Callable[[Result], bool]) -> float:
        return sum(result.chance for result in self.results if wanted(result))

    def mean(self, figure: Callable[[Result], float], among: Callable[[Result], bool] = lambda _: True) -> float:
        return sum(result.chance * figure(result) for result in self.results if among(result)) / self.chance(among)


def forecast(valuation: Valuation, position: Position, side: int) -> Forecast | None:
    """The next exchange for `side`, if both play best until then.

    None if other dice or the end come first, or if the pools are too large to list their results.
    """
    for _ in range(_MOST_CHOICES):
        if position.side is None:
            break
        position = valuation.best(position).after
    if roll_awaited(position) != "exchange":
        return None
    attacking = position.fighters[state_of(position).who[ATTACKER]].side == side
    own, other = (ATTACKER, DEFENDER) if attacking else (DEFENDER, ATTACKER)
    alike: dict[tuple[int, int], tuple[float, Position]] = {}  # rolls that cost the same lead to the same
    try:
        for chance, costs, after in exchange_costs(position):
            so_far, _ = alike.get(cost := (costs[other], costs[own]), (0.0, after))
            alike[cost] = so_far + chance, after
    except TooLargeError:
        return None
    results = []
    for (dealt, taken), (chance, after) in alike.items():
        score = valuation.score(after) if after.score is None else after.score
        results.append(Result(chance, dealt, taken, 1 - score if side else score, after.over))
    results.sort(key=lambda result: (-result.score, result.taken - result.dealt))
    pools = hands(position)
    advanced = position.fight.scenario.rules.system == "advanced"
    return Forecast(pools[own], pools[other], advanced, tuple(results))
