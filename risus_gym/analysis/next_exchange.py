"""Looking one exchange ahead: how the dice can fall, and what each result leaves."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from risus_gym.analysis.estimate import Estimate
from risus_gym.analysis.solution import Solution
from risus_gym.base.errors import TooLargeError
from risus_gym.game.fight import Position, setup_of, state_of
from risus_gym.game.hands import Hand, hands, roll_awaited
from risus_gym.game.narration import after_roll
from risus_gym.rules.fighters import side_of
from risus_gym.rules.harm import counted_hits
from risus_gym.rules.outcomes import roll_outcomes
from risus_gym.rules.records import ATTACKER, DEFENDER, is_advanced

_MOST_WORK = 3e8  # a huge pool is not worth a long wait here


def exchange_costs(position: Position) -> Iterator[tuple[float, list[int], Position]]:
    """Yield each result of the exchange that is next: its chance, its cost to each role, and the position after it.

    The cost is in hits in advanced combat, and otherwise in dice, pumps included. The positions alone would not do,
    since a gauntlet's party has already recovered in the one after a win.
    """
    setup = setup_of(position.fight)
    state = state_of(position)
    for outcome in roll_outcomes(setup, state, _MOST_WORK):
        costs = list(counted_hits(setup, state, outcome.first, outcome.second))
        for role, row in enumerate(() if is_advanced(setup) else state.who):
            costs[role] += state.pump[role]
            if not state.teamed[side_of(setup, row)]:
                costs[role] = min(costs[role], state.fighters[row].dice[state.cliche[role]])
        yield outcome.chance, costs, after_roll(position, outcome.first, outcome.second)


_MOST_CHOICES = 40  # to follow in search of an exchange: best play may put it off for ever


Valuation = Solution | Estimate


class Result(NamedTuple):
    """One way that an exchange can fall, for the side that is being advised."""

    chance: float
    dealt: int  # what it costs the other side
    taken: int
    score: float  # from then on
    ends: bool  # the fight


@dataclass(frozen=True)
class NextExchange:
    """The two pools of an exchange, and every way that it can fall."""

    own: Hand
    other: Hand
    advanced: bool
    pumps: tuple[int, int]  # the part of each result's cost that is paid for pumps: this side's, and the other's
    results: tuple[Result, ...]  # best first

    @property
    def unit(self) -> tuple[str, str]:
        """What a cost is counted in, in the singular and the plural."""
        return ("hit", "hits") if self.advanced else ("die", "dice")

    @property
    def dealt(self) -> float:
        """What it costs the other side, on average."""
        return self.mean(lambda result: result.dealt)

    @property
    def taken(self) -> float:
        """What it costs the side that is advised, on average."""
        return self.mean(lambda result: result.taken)

    @property
    def edge(self) -> float:
        """How much more it costs the other side, on average."""
        return self.dealt - self.taken

    @property
    def wins(self) -> float:
        """The chance of dealing more than is taken, leaving pumps aside."""
        return self.chance(lambda result: result.dealt - self.pumps[1] > result.taken - self.pumps[0])

    @property
    def finishes(self) -> float:
        """The chance that it wins the whole fight."""
        return self.chance(lambda result: result.ends and result.score == 1)

    @property
    def fatal(self) -> float:
        """The chance that it loses the whole fight."""
        return self.chance(lambda result: result.ends and result.score == 0)

    def chance(self, wanted: Callable[[Result], bool]) -> float:
        """Return the chance of a result that is `wanted`."""
        return sum(result.chance for result in self.results if wanted(result))

    def mean(self, figure: Callable[[Result], float], among: Callable[[Result], bool] = lambda _: True) -> float:
        """Return the mean of a `figure`, over the results that `among` accepts."""
        return sum(result.chance * figure(result) for result in self.results if among(result)) / self.chance(among)


def next_exchange(
    valuation: Valuation, position: Position, side: int, overall: float | None = None
) -> NextExchange | None:
    """The next exchange for `side`, if both play best until then.

    None if other dice or the end come first, or if the pools are too large to list their results. An estimate plays
    games from each result, unless it is given the `overall` score: then all that go on share what that leaves them.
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
    scores = _scores(valuation, list(alike.values()), overall)
    for ((dealt, taken), (chance, after)), score in zip(alike.items(), scores, strict=True):
        results.append(Result(chance, dealt, taken, 1 - score if side else score, after.over))
    results.sort(key=lambda result: (-result.score, result.taken - result.dealt))
    pools = hands(position)
    advanced = position.fight.scenario.rules.system == "advanced"
    pumps = (0, 0) if advanced else (state_of(position).pump[own], state_of(position).pump[other])
    return NextExchange(pools[own], pools[other], advanced, pumps, tuple(results))


def _scores(valuation: Valuation, outcomes: list[tuple[float, Position]], overall: float | None) -> list[float]:
    """For side 0, after each of a roll's outcomes."""
    going_on = [(chance, after) for chance, after in outcomes if after.score is None]
    chances, positions = [chance for chance, _ in going_on], [after for _, after in going_on]
    if isinstance(valuation, Solution) or not going_on:
        later = [valuation.score(after) for after in positions]
    elif overall is None:
        later = valuation.scores(positions, chances)
    else:
        settled = sum(chance * (after.score or 0.0) for chance, after in outcomes)
        later = [min(1.0, max(0.0, (overall - settled) / sum(chances)))] * len(positions)
    following = iter(later)
    return [next(following) if after.score is None else after.score for _, after in outcomes]
