"""What an agent gives up in one solved fight: against optimal play, and against its best response.

Every regret in the project is worked out here: those of `grade`, the benchmark, the scorecard and learning curves.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import numpy as np

from risus_agents.grading.parts import ACTION_PART, PARTS, losses_by_part
from risus_gym.analysis.solution import Solution, UngradableError, play_of, strategy_of
from risus_gym.base.records import Floats
from risus_gym.encoding.actions import checked_actions
from risus_gym.encoding.decisions import choices_for
from risus_gym.game.agent import Agent, EngineAgent
from risus_gym.game.games import Games
from risus_gym.game.levels import Noisy
from risus_gym.game.players import Following, Optimal
from risus_gym.rules.turns import PATIENCE
from risus_gym.solver.links import moves_for
from risus_gym.solver.play import Play, Strategy

POINTS = 100  # in a whole win
BOTH_SEATS = (0, 1)
PLAYS = 50  # from each seat, for what is sampled

# Of each sample play, only so many of the agent's decisions are watched. With more, a stalemate would drown the rest.
_WATCHED_FOR_PARTS = 200
_WATCHED_FOR_ILLEGAL = 30


class Regret(NamedTuple):
    """The points given up against optimal play, as the mean over the seats."""

    points: float
    variance: float | None  # of that mean; None if it is exact
    losses: Floats  # by each of `PARTS`: the mean points given up in sample plays
    is_estimated: bool = False  # against the judge, since the fight cannot be solved. It then has no parts


class Plays(NamedTuple):
    """Sample plays from one seat against optimal play."""

    given_up: Floats  # of score, with a row for each play and a column for each of `PARTS`
    decisions: int
    illegal: int  # of those decisions


class Graded:
    """One agent in one solved fight, from these `sides`. Its figures are exact unless it plays at random unannounced.

    Unless it is to be graded `against_anyone`, the agent is asked only about the states that optimal play leads to.
    Those are far fewer, but they give only its regret.
    """

    def __init__(
        self, solution: Solution, agent: Agent, sides: Sequence[int] = BOTH_SEATS, against_anyone: bool = False
    ) -> None:
        self._solution = solution
        self._agent = agent
        self._sides = sides
        self._against_anyone = against_anyone
        self.strategies: dict[int, Strategy] = {}  # by side. There are none if the agent has to be sampled
        with suppress(UngradableError):
            self.strategies = {side: self._strategy_at(side) for side in sides}

    def regret(self, plays: int = PLAYS, seed: int = 0) -> Regret:
        """Return the agent's regret. Whatever has to be sampled is from so many plays from each seat."""
        exact = self.exact_regret()
        if exact == 0:
            return Regret(0.0, None, np.zeros(len(PARTS)))
        rng = np.random.default_rng(seed)
        most = None if exact is None else _WATCHED_FOR_PARTS
        by_seat = [sample_plays(self._solution, self._agent, side, plays, rng, most).given_up for side in self._sides]
        losses = POINTS * np.mean(by_seat, axis=0)
        if exact is not None:
            return Regret(exact, None, losses.mean(axis=0))
        points = losses.sum(axis=1)
        return Regret(float(points.mean()), float(points.var(ddof=1) / plays), losses.mean(axis=0))

    def exact_regret(self) -> float | None:
        """Return the points given up against optimal play, or None if the agent has to be sampled."""
        return self._given_up(Strategy(pick=play_of(self._solution).picks)) if self.strategies else None

    def exploitability(self) -> float | None:
        """Return the points given up against the best response, or None if that cannot be worked out."""
        return self._given_up(None) if self._is_known_everywhere() else None

    def score_against(self, other: "Graded") -> float | None:
        """Return the exact mean score over both seats against another agent, or None if that cannot be worked out."""
        if not (self._is_known_everywhere() and other._is_known_everywhere()):
            return None
        return fmean(self._score(side, other.strategies[1 - side]) for side in BOTH_SEATS)

    def illegal_actions(self, seed: int = 0) -> tuple[int, int]:
        """Return how many of the agent's actions were illegal in sample plays, and how many it took."""
        if isinstance(self._agent, EngineAgent):  # our own agents are never illegal
            return 0, 0
        rng = np.random.default_rng(seed)
        watched = [
            sample_plays(self._solution, self._agent, side, PLAYS, rng, _WATCHED_FOR_ILLEGAL) for side in self._sides
        ]
        return sum(plays.illegal for plays in watched), sum(plays.decisions for plays in watched)

    def _is_known_everywhere(self) -> bool:
        return bool(self.strategies) and self._against_anyone

    def _strategy_at(self, side: int) -> Strategy:
        best = play_of(self._solution)
        if isinstance(self._agent, Optimal):
            return Strategy(pick=self._agent.picks_in(best))
        if type(self._agent) is Noisy:  # and not a subclass, whose temperament changes its chances
            return self._agent.strategy_in(best)
        replies = None if self._against_anyone else best.picks
        return strategy_of(self._agent, self._solution.fight, best.graph, side, everywhere=False, replies=replies)

    def _score(self, side: int, theirs: Strategy | None) -> float:
        """The agent's score from one seat. Against None, it is against the best response."""
        ours = self.strategies[side]
        strategies = (theirs, ours) if side else (ours, theirs)
        for_side_0 = Play(play_of(self._solution).graph, strategies, everywhere=False).score()
        return 1 - for_side_0 if side else for_side_0

    def _given_up(self, theirs: Strategy | None) -> float:
        best = {0: self._solution.score(), 1: 1 - self._solution.score()}
        short = fmean(best[side] - self._score(side, theirs) for side in self._sides)
        return max(0.0, round(POINTS * short, 9))


def regret(solution: Solution, agent: Agent, sides: Sequence[int] = BOTH_SEATS) -> float:
    """Return the points that an agent gives up against optimal play, as the mean over these seats."""
    graded = Graded(solution, agent, sides)
    exact = graded.exact_regret()
    return graded.regret().points if exact is None else exact


def sample_plays(
    solution: Solution, agent: Agent, side: int, plays: int, rng: np.random.Generator, most: int | None = None
) -> Plays:
    """Play a solved fight against optimal play, with the solver pricing the agent's choices, or only the first `most`.

    The luck of the dice drops out, so a few plays say as much as thousands of wins and losses would.
    """
    best = play_of(solution)
    games = Games.of(solution.fight, plays, rng)
    given_up = np.zeros((plays, len(PARTS)))
    expected = np.zeros(plays)  # the score of side 0, after the agent's latest choice
    decisions = illegal = 0
    for rows in islice(games.decisions_of(side, Following(best)), most):
        batch = games.now[rows]
        actions = checked_actions(agent.act(batch), len(batch), len(batch.action_names))
        choices = choices_for(batch, actions)
        games.choose(rows, choices)
        decisions += len(batch)
        illegal += int((~batch.mask[np.arange(len(batch)), actions]).sum())

        nodes = best.graph.nodes(batch.states)
        moves = moves_for(best.graph.links, nodes, choices)
        given_up[rows] += losses_by_part(best, side, nodes, moves)
        expected[rows] = best.move_scores(moves)

    # To go round in circles gives up nothing at any one choice, and yet the aggressor loses by it.
    is_endless = (games.states["quiet_rounds"] >= PATIENCE) | (games.notes["called_off"] > 0)
    stalled = expected[is_endless] - games.scores(0)[is_endless]
    given_up[is_endless, ACTION_PART] += -stalled if side else stalled
    return Plays(given_up, decisions, illegal)
