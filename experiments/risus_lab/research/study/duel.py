"""One duel, solved under any habit of going all-out. Every other choice is still made as well as it can be."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Bools, Ints, stack
from risus_gym.game.fight import Fight, setup_of, state_of
from risus_gym.rules.choices import is_all_out
from risus_gym.rules.records import ATTACKER, BOTH_FALL, CLICHE, LOSS, WIN
from risus_gym.scenario.load import ScenarioLike
from risus_gym.solver.graph import Graph, remaining
from risus_gym.solver.links import Links, spans
from risus_gym.solver.play import Play

# Given the dice now in the attacker's best cliché and in the defender's, whether to go all-out. None is best play.
Habit = Callable[[Ints, Ints], Bools] | None

_MAX_STATES = 1_000_000
_OPENING = np.zeros(1, np.int64)


@dataclass(frozen=True)
class Outcome:
    """How a fight goes for the side listed first."""

    win: float
    draw: float
    exchanges: float
    winner_loses: float  # dice or health, over the fights that somebody wins

    @property
    def score(self) -> float:
        """The chance to win, plus half the chance that both fall."""
        return self.win + self.draw / 2


class _Attacks(NamedTuple):
    """Every move in which one side declares an attack."""

    node: Ints
    move: Ints
    all_out: Bools
    mine: Ints
    theirs: Ints


class SolvedDuel:
    """A fight of one against one at a time, in which the side listed first presses and both may go all-out."""

    def __init__(self, scenario: ScenarioLike) -> None:
        self._fight = Fight(scenario)
        self._graph = Graph(setup_of(self._fight), _MAX_STATES)
        self._endings = self._graph.endings[1], self._graph.left[0]
        self._attacks = self._attacks_of(0), self._attacks_of(1)
        self._scores: dict[bytes, float] = {}
        self._outcomes: dict[bytes, Outcome] = {}

    def score(self, first: Habit = None, second: Habit = None) -> float:
        """The first side's score. Each side knows the other's habit, and makes the most of it."""
        barred = self._barred(first, second)
        if (key := barred.tobytes()) not in self._scores:
            self._scores[key] = self._play(barred).score()
        return self._scores[key]

    def outcome(self, first: Habit = None, second: Habit = None) -> Outcome:
        """Return how the fight goes when each side has this habit."""
        barred = self._barred(first, second)
        if (key := barred.tobytes()) not in self._outcomes:
            self._outcomes[key] = self._outcome(barred)
        return self._outcomes[key]

    def _outcome(self, barred: Ints) -> Outcome:
        results, left = self._endings
        lost = remaining(self._graph.setup, stack([state_of(self._fight.start)])) - left
        won, beaten = results == WIN, results == LOSS
        winner_lost = np.select([won, beaten], [lost[:, 0], lost[:, 1]])
        means = self._play(barred).expectations(_OPENING, won, results == BOTH_FALL, beaten, winner_lost)
        exchanges, win, draw, loss, cost = means[0].tolist()
        return Outcome(win, draw, exchanges, cost / (win + loss) if win + loss else 0.0)

    def opening_gain(self) -> float:
        """The score that going all-out at the first attack adds to holding back, with best play afterwards."""
        nodes = self._attacks[0].node[:1]  # nodes are numbered from the opening
        moves = spans(self._graph.links.first_move, nodes)[0]
        scores = Play(self._graph, (None, None)).move_scores(moves)
        all_out = is_all_out(self._graph.links.choice[moves]) > 0
        return float(scores[all_out].max() - scores[~all_out].max())

    def _attacks_of(self, side: int) -> _Attacks:
        graph = self._graph
        found: list[tuple[NDArray[Any], ...]] = [tuple(np.zeros((5, 0), np.int32))]  # a side may never live to attack
        for nodes in graph.owned_by(side):
            states = graph.states(nodes)
            declaring = (states["phase"] == CLICHE) & (states["role"] == ATTACKER)
            states, nodes = states[declaring], nodes[declaring]
            best = np.take_along_axis(states["fighters"]["dice"].max(axis=2), states["who"], axis=1)
            moves, rows = spans(graph.links.first_move, nodes)
            found.append((nodes[rows], moves, is_all_out(graph.links.choice[moves]) > 0, *best[rows].T))
        return _Attacks(*map(np.concatenate, zip(*found, strict=True)))

    def _barred(self, *habits: Habit) -> Ints:
        barred = [
            attacks.move[attacks.all_out != habit(attacks.mine, attacks.theirs)]
            for habit, attacks in zip(habits, self._attacks, strict=True)
            if habit
        ]
        return np.concatenate([np.zeros(0, np.int32), *barred], dtype=np.int32)

    def _play(self, barred: Ints) -> Play:
        graph = copy(self._graph)
        graph.links = _without(graph.links, barred)
        return Play(graph, (None, None))


def _without(links: Links, barred: Ints) -> Links:
    kept = np.ones(len(links.choice), bool)
    kept[barred] = False
    sizes = np.diff(links.first_edge)
    edges = np.repeat(kept, sizes)
    return links._replace(
        first_move=_starts(kept)[links.first_move],
        choice=links.choice[kept],
        takes=links.takes[kept],
        first_edge=_starts(sizes[kept]),
        first_chance=links.first_chance[kept],
        target=links.target[edges],
    )


def _starts(sizes: NDArray[Any]) -> NDArray[np.int32]:
    return np.concatenate([[0], np.cumsum(sizes)], dtype=np.int32)
