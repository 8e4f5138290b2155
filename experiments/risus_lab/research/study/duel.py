"""One duel, solved under any habit of going all-out. Every other choice is still made as well as it can be."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from risus_gym.game.fight import Fight
from risus_gym.rules.records import ATTACKER, CLICHE, DRAWN, LOSS, WIN, Array
from risus_gym.scenario.load import ScenarioLike
from risus_gym.solver.graph import Graph, remaining
from risus_gym.solver.links import Links, spans
from risus_gym.solver.play import Play

# Given the dice now in the attacker's best cliché and in the defender's, whether to go all-out. None is best play.
Habit = Callable[[Array, Array], Array] | None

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
        return self.win + self.draw / 2


class _Attacks(NamedTuple):
    """Every move in which one side declares an attack."""

    node: Array
    move: Array
    all_out: Array
    mine: Array
    theirs: Array


class SolvedDuel:
    """A fight of one against one at a time, in which the side listed first presses and both may go all-out."""

    def __init__(self, scenario: ScenarioLike) -> None:
        self._fight = Fight(scenario)
        self._graph = Graph(self._fight._setup, _MAX_STATES)
        self._endings = self._graph.endings[1], self._graph.left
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
        barred = self._barred(first, second)
        if (key := barred.tobytes()) not in self._outcomes:
            self._outcomes[key] = self._outcome(barred)
        return self._outcomes[key]

    def _outcome(self, barred: Array) -> Outcome:
        results, left = self._endings
        lost = remaining(self._graph.setup, self._fight.start._states()) - left
        won, beaten = results == WIN, results == LOSS
        exchanges, win, draw, loss, cost = (
            self._play(barred)
            .expectations(_OPENING, won, results == DRAWN, beaten, won * lost[:, 0] + beaten * lost[:, 1])[0]
            .tolist()
        )
        return Outcome(win, draw, exchanges, cost / (win + loss) if win + loss else 0.0)

    def opening_gain(self) -> float:
        """The score that going all-out at the first attack adds to holding back, with best play afterwards."""
        nodes = self._attacks[0].node[:1]  # nodes are numbered from the opening
        moves = spans(self._graph.links.first_move, nodes)[0]
        scores, all_out = Play(self._graph, (None, None)).move_scores(moves), self._graph.links.choice[moves] % 2 == 1
        return float(scores[all_out].max() - scores[~all_out].max())

    def _attacks_of(self, side: int) -> _Attacks:
        graph, found = self._graph, [tuple(np.zeros((5, 0), np.int32))]  # a side may never live to attack
        for nodes in graph.owned_by(side):
            states = graph.states(nodes)
            declaring = (states["phase"] == CLICHE) & (states["role"] == ATTACKER)
            states, nodes = states[declaring], nodes[declaring]
            best = np.take_along_axis(states["fighters"]["dice"].max(axis=2), states["who"], axis=1)
            moves, rows = spans(graph.links.first_move, nodes)
            found.append((nodes[rows], moves, graph.links.choice[moves] % 2 == 1, *best[rows].T))
        return _Attacks(*map(np.concatenate, zip(*found, strict=True)))

    def _barred(self, *habits: Habit) -> Array:
        barred = [
            attacks.move[attacks.all_out != habit(attacks.mine, attacks.theirs)]
            for habit, attacks in zip(habits, self._attacks, strict=True)
            if habit
        ]
        return np.concatenate([np.zeros(0, np.int32), *barred], dtype=np.int32)

    def _play(self, barred: Array) -> Play:
        graph = copy(self._graph)
        graph.links = _without(graph.links, barred)
        return Play(graph, (None, None))


def _without(links: Links, barred: Array) -> Links:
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


def _starts(sizes: Array) -> Array:
    return np.concatenate([[0], np.cumsum(sizes)], dtype=np.int32)
