"""A solved way of playing a graph, and what it leads to."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from risus_gym.base.records import Floats, Ints
from risus_gym.base.sense import HASTE
from risus_gym.rules.records import BOTH_FALL, LOSS, WIN
from risus_gym.solver.components import ALONE, Order, dependency_order
from risus_gym.solver.graph import Graph
from risus_gym.solver.links import edges_of
from risus_gym.solver.sweep import bar_inferior_moves, bar_senseless_moves, sweep
from risus_gym.solver.task import MAXIMISE, MINIMISE, MIXED, PICKED, Task

_AN_END = 1e-6  # what any end is worth beside none at all, to a side that keeps nothing
_OPENING = np.zeros(1, np.int64)


class Strategy(NamedTuple):
    """How one side plays a graph: a move for each of its nodes, or else a chance for each of its moves."""

    pick: Ints | None = None
    weight: Floats | None = None

    def chances(self, moves: Ints, nodes: Ints) -> Floats:
        """Return the chance that each of these moves is made, at its node."""
        if self.weight is not None:
            return self.weight[moves]
        return np.asarray(np.asarray(self.pick)[nodes] == moves, float)


@dataclass(frozen=True)
class Odds:
    """How a fight is expected to go for the side listed first."""

    win: float  # the chance, from 0 to 1
    draw: float  # the chance that both sides fall
    loss: float  # the chance, from 0 to 1
    exchanges: float  # how many there will be, on average
    lost: float  # on average: dice in classic combat, health in advanced
    interval: tuple[float, float] | None = None  # the range of the score, if these odds are an estimate

    @property
    def score(self) -> float:
        """The chance to win, plus half the chance that both sides fall."""
        return self.win + self.draw / 2


class Stakes(NamedTuple):
    """What is played for, if it is not the score. What one side gets, the other loses."""

    side: int  # the one with the aim, which makes no drastic move by choice
    worth: Floats  # to that side, from 0 to 1, at each of `graph.endings`
    holds_out: bool  # whether a fight that never ends is worth 1 to it, and not 0


class Play:
    """Each side follows its fixed strategy or, given None, plays best against the other."""

    def __init__(
        self,
        graph: Graph,
        strategies: tuple[Strategy | None, Strategy | None],
        everywhere: bool = True,
        stakes: Stakes | None = None,
    ) -> None:
        """Unless `everywhere`, only the states that these strategies can reach get a value.

        With `stakes`, those stand in for the score throughout, and `odds` means nothing.
        """
        self.graph = graph
        self.strategies = strategies
        self.stakes = stakes
        self._aggressor = graph.setup.aggressor  # the side that gets nothing from a fight that never ends
        for_side_0: Floats = graph.endings[1] / WIN
        if stakes:
            self._aggressor = 1 - stakes.side if stakes.holds_out else stakes.side
            for_side_0 = 1 - stakes.worth if stakes.side else stakes.worth
        links = graph.links
        play = np.full(4, PICKED, np.int8)
        mixed = any(strategy is not None and strategy.weight is not None for strategy in strategies)
        pick = links.first_move[:-1].copy()
        weight = np.ones(len(links.choice) if mixed or stakes else 0)
        for side, strategy in enumerate(strategies):
            if strategy is None:
                play[side] = MAXIMISE if side == self._aggressor else MINIMISE
            elif strategy.weight is not None:
                play[side] = MIXED
                np.copyto(weight, strategy.weight, where=np.repeat(links.owner == side, np.diff(links.first_move)))
            elif strategy.pick is not None:
                np.copyto(pick, strategy.pick, where=links.owner == side)
        if stakes and strategies[stakes.side] is None:
            weight[np.repeat(links.owner == stakes.side, np.diff(links.first_move)) & (links.drastic > 0)] = 0
        payoff = 1 - for_side_0 if self._aggressor else for_side_0
        self._task = Task(play, weight, pick, self._at_endings(payoff), 0.0, 1.0)
        picked = bool((play[:2] == PICKED).any())
        if graph.order and (everywhere or not picked):
            self._order = graph.order
        else:
            roots = np.arange(len(graph)) if everywhere and picked else _OPENING
            self._order = dependency_order(links, self._task, roots)
        sweep(links, self._task, self._order)

    def score(self, node: int = 0) -> float:
        """The score of the side listed first."""
        value = min(1.0, float(self._task.value[node]))
        return value if self._aggressor == 0 else 1 - value

    def scores(self, nodes: Ints) -> Floats:
        """Return the score of the side listed first, at each node."""
        value = self._task.value[nodes]
        return value if self._aggressor == 0 else 1 - value

    def move_scores(self, moves: Ints) -> Floats:
        """Return the score of the side listed first, after each move."""
        targets, chances, whose = edges_of(self.graph.links, moves)
        return np.asarray(np.bincount(whose, chances * self.scores(targets), len(moves)), float)

    @cached_property
    def picks(self) -> NDArray[np.int32]:
        """By node, the move played: of those with the best score, the one that ends the fight soonest.

        With cycles the aggressor goes first, against a foe who drags things out, since it loses a fight
        that never ends and cannot count on the other to attack.
        """
        links = self.graph.links
        task = self._task
        free = task.play < PICKED
        pick = task.pick.copy()
        if not free.any():
            return pick
        weight = task.weight.copy() if len(task.weight) else np.ones(len(links.choice))
        bar_inferior_moves.sized(len(pick))(links, task, weight)
        stages = [np.where(free, MAXIMISE, task.play).astype(np.int8)]
        if free[:2].all() and (self._order.kind != ALONE).any():
            stages[0][self._aggressor] = PICKED
            stages.insert(0, task.play)
        for play in stages:
            sweep(links, Task(play, weight, pick, self._at_endings(1.0), 0.0, HASTE), self._order)
        return pick

    @cached_property
    def sensible_picks(self) -> NDArray[np.int32]:
        """By node, the move played with a table's sense: of those near enough to the best, the one that keeps most.

        The aggressor goes first, against a foe who spoils that as far as it can, since it loses a fight that never ends
        and cannot count on the other to attack. The other side then keeps as much as it can against those moves.
        """
        links = self.graph.links
        task = self._task
        pick = task.pick.copy()
        weight = task.weight.copy() if len(task.weight) else np.ones(len(links.choice))
        bar_senseless_moves.sized(len(pick))(links, task, weight, pick)
        play = task.play.copy()
        for side in (self._aggressor, 1 - self._aggressor):
            if play[side] < PICKED:
                play[side] = MAXIMISE
                standing = self.graph.left[1][:, side]
                kept = _AN_END + standing / max(1, standing.max(initial=0))
                sweep(links, Task(play, weight, pick, self._at_endings(kept), 0.0, HASTE), self._order)
                play[side] = PICKED
        return pick

    def expectations(self, nodes: Ints, *payoffs: ArrayLike, sensible: bool = False) -> Floats:
        """From each node: the exchanges still to come, then the mean of each payoff at `graph.endings`."""
        play = np.where(self._task.play == MIXED, MIXED, PICKED).astype(np.int8)
        task = self._task._replace(play=play, pick=self.sensible_picks if sensible else self.picks)
        order: Order = dependency_order(self.graph.links, task, np.asarray(nodes, np.int64))
        columns = []
        for column, payoff in enumerate((0.0, *payoffs)):
            task = task._replace(value=self._at_endings(payoff), per_exchange=float(column == 0))
            sweep(self.graph.links, task, order)
            columns.append(task.value[nodes])
        return np.column_stack(columns)

    def odds(self, nodes: Ints, had: int, sensible: bool = False) -> list[Odds]:
        """The odds from each node, for a first side that `had` so many dice or so much health.

        If `sensible`, the exchanges and what is lost are those of play with a table's sense.
        """
        results = self.graph.endings[1]
        lost = had - self.graph.left[0][:, 0]
        aggressor_wins = results == (LOSS if self._aggressor else WIN)
        chances = self.expectations(nodes, aggressor_wins, results == BOTH_FALL)[:, 1:]
        costs = self.expectations(nodes, lost, sensible=sensible)
        found = []
        for (pressed, draw), (exchanges, cost) in zip(chances.tolist(), costs.tolist(), strict=True):
            held = max(0.0, 1 - pressed - draw)
            pressed = min(1.0, pressed)
            win, loss = (held, pressed) if self._aggressor else (pressed, held)
            found.append(Odds(win, draw, loss, exchanges, cost))
        return found

    def _at_endings(self, payoff: ArrayLike) -> NDArray[np.float64]:
        value = np.zeros(len(self.graph))
        value[self.graph.endings[0]] = payoff
        return value
