"""What an agent gives up in one solved fight: against optimal play, and against its best response.

Every regret in the project is worked out here: those of `grade`, the benchmark, the scorecard and learning curves.
"""

from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean
from typing import NamedTuple

import numpy as np

from risus_agents.grading.parts import ACTION_PART, PARTS, losses_by_part
from risus_gym.analysis.solution import Solution, UngradableError, play_of, strategy_of
from risus_gym.base.records import Floats
from risus_gym.encoding.actions import checked_actions
from risus_gym.encoding.decisions import choices_for
from risus_gym.game.agent import Agent, EngineAgent
from risus_gym.game.fight import fight_batch
from risus_gym.game.levels import Noisy
from risus_gym.game.players import Optimal
from risus_gym.solver.links import NO_ONE, spans
from risus_gym.solver.play import Play, Strategy
from risus_gym.solver.walks import followed

POINTS = 100  # in a whole win
BOTH_SEATS = (0, 1)
PLAYS = 50  # from each seat, for what is sampled

# The choices and rolls after which a sample play counts as one that never ends, by what the plays are for.
_STEPS_FOR_REGRET = 2000
_STEPS_FOR_PARTS = 400  # they only show how an exact regret divides
_STEPS_FOR_ILLEGAL = 60  # with more, one stalemate would drown the other plays


class Regret(NamedTuple):
    """The points given up against optimal play, as the mean over the seats."""

    points: float
    variance: float | None  # of that mean; None if it is exact
    losses: Floats  # by each of `PARTS`: the mean points given up in sample plays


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
        steps = _STEPS_FOR_REGRET if exact is None else _STEPS_FOR_PARTS
        by_seat = [sample_plays(self._solution, self._agent, side, plays, rng, steps).given_up for side in self._sides]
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
            sample_plays(self._solution, self._agent, side, PLAYS, rng, _STEPS_FOR_ILLEGAL) for side in self._sides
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
    solution: Solution, agent: Agent, side: int, plays: int, rng: np.random.Generator, steps: int = _STEPS_FOR_REGRET
) -> Plays:
    """Play a solved fight against optimal play, for at most so many steps, with the solver pricing each choice.

    The luck of the dice drops out, so a few plays say as much as thousands of wins and losses would.
    """
    best = play_of(solution)
    graph = best.graph
    links = graph.links
    nodes = np.zeros(plays, np.int64)
    given_up = np.zeros((plays, len(PARTS)))
    decisions = illegal = 0
    for _ in range(steps):
        going = np.flatnonzero(links.owner[nodes] != NO_ONE)
        if not len(going):
            break
        moves = best.picks[nodes[going]]
        ours = links.owner[nodes[going]] == side
        if ours.any():
            here = nodes[going[ours]]
            batch = fight_batch(solution.fight, graph.states(here), rng)
            actions = checked_actions(agent.act(batch), len(batch), len(batch.action_names))
            offered, rows = spans(links.first_move, here)
            moves[ours] = offered[links.choice[offered] == choices_for(batch, actions)[rows]]
            given_up[going[ours]] += losses_by_part(best, side, here, moves[ours])
            decisions += len(batch)
            illegal += int((~batch.mask[np.arange(len(batch)), actions]).sum())
        nodes[going] = followed(links, moves, rng)

    endless = links.owner[nodes] != NO_ONE
    endless_score = 0.0 if graph.setup.aggressor == 0 else 1.0  # for side 0, since the aggressor loses these
    stalled = best.scores(nodes[endless]) - endless_score
    given_up[endless, ACTION_PART] += -stalled if side else stalled
    return Plays(given_up, decisions, illegal)
