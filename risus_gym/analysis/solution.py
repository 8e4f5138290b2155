"""A solved fight: exact values, best options, and exact grades for any agent."""

import copy
from dataclasses import astuple, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from risus_gym.analysis.transitions import Transitions, transitions_of
from risus_gym.base.errors import RisusError
from risus_gym.base.records import Floats, Ints, stack
from risus_gym.encoding.decisions import actions_for
from risus_gym.game.agent import Agent, EngineAgent, choices_of
from risus_gym.game.aims import MOST_WORTH, PROTECT, WIN_THE_FIGHT, Aim, AimLike, read_aim, worth
from risus_gym.game.fight import (
    Batch,
    Fight,
    Option,
    Position,
    fight_batch,
    last_choice,
    made_of,
    option_by,
    settled,
    setup_of,
    state_of,
)
from risus_gym.game.players import Optimal, Scripted
from risus_gym.game.strategies import Who, agent_of
from risus_gym.rules.dice_rule import under
from risus_gym.rules.records import State
from risus_gym.scenario.load import ScenarioLike
from risus_gym.solver.graph import MAX_STATES, Graph, check_budget, remaining
from risus_gym.solver.links import TAKES_EXCHANGE, edges_of, moves_for, spans
from risus_gym.solver.play import Odds, Play, Stakes, Strategy

_ENDINGS_AT_ONCE = 10_000  # whose whole states are held in memory


class UngradableError(RisusError):
    """An agent randomises without saying how, so it can only be graded by playing."""


class Solution:
    """A fight under one way of playing it. Scores and odds are those of the side listed first.

    `solve` returns one, in which both sides play best. Its `fight` is the `Fight` that was solved.
    """

    def __init__(self, fight: Fight, graph: Graph, strategies: tuple[Strategy | None, Strategy | None]) -> None:
        self.fight = fight
        self._graph = graph
        self._strategies = strategies
        self._sensible = False  # see `with_sense`
        self._stakes: Stakes | None = None  # see `with_aim`

    @cached_property
    def _play(self) -> Play:
        return Play(self._graph, self._strategies, stakes=self._stakes)

    @property
    def states(self) -> int:
        """How many states the solver holds: decisions, rolls and endings."""
        return len(self._graph)

    def score(self, position: Position | None = None) -> float:
        """The chance of a win plus half the chance of a draw, from a position or from the start."""
        if position is None:
            return self._play.score()
        if self._own(position).score is not None:
            return position.score or 0.0
        nodes, chances, _ = self._next(position)
        return float(chances @ self._play.scores(nodes))

    def odds(self, position: Position | None = None) -> Odds:
        """Return the chances, the length and the losses from a position, or from the start."""
        position = self._own(position)
        return self._odds([position], position)[0]

    def best(self, position: Position | None = None) -> Option:
        """Return the option played in a position, or at the start. Of equally good ones, it ends the fight soonest.

        Raises `RisusError` if nobody has a choice there.
        """
        position = self._own(position)
        if position.side is None:
            raise RisusError(f"Nobody has a choice here. {position.prompt}.")
        return option_by(position, lambda at: int(self._graph.links.choice[self._played(self._node(state_of(at)))]))

    def ranked(self, position: Position | None = None) -> list[tuple[Option, Odds]]:
        """Every option in a position, best first for the side that chooses."""
        position = self._own(position)
        if position.side is None:
            return []
        options = position.options
        sign = 1 if position.side else -1
        best = made_of(self.best(position))[1] if self._strategies[position.side] is None else None
        pairs = zip(options, self._odds([option.after for option in options], position), strict=True)
        return sorted(pairs, key=lambda p: (made_of(p[0])[1] != best, sign * round(p[1].score, 10), p[1].exchanges))

    def played_by(self, first: Who | None, second: Who | None) -> "Solution":
        """Return the same fight with each side played by an agent. A side given None plays the best response.

        Raises `RisusError` if an agent plays at random without stating its chances.
        """
        return Solution(self.fight, self._graph, (self._strategy(first, 0), self._strategy(second, 1)))

    def worth(self, aim: AimLike, side: int) -> float:
        """Return the mean worth of an aim to a side: from 0 to 1, and a tenth of its score.

        If no agent plays that side, it makes the best reply under the aim. Raises `RisusError` for a bad aim.
        """
        for_side_0 = with_aim(self, read_aim(aim), side).score()
        return MOST_WORTH * (1 - for_side_0 if side else for_side_0)

    def transitions(self) -> Transitions:
        """The whole fight as sparse arrays, for planners."""
        return transitions_of(self.fight, self._play)

    def _own(self, position: Position | None) -> Position:
        if position and position.fight is not self.fight and setup_of(position.fight) != setup_of(self.fight):
            raise RisusError("This position is from another fight than the one that was solved.")
        return position or self.fight.start

    def _strategy(self, who: Who | None, side: int) -> Strategy | None:
        if who is None:
            return None
        agent = agent_of(who)
        if isinstance(agent, Optimal):
            best = self._play if self._strategies == (None, None) else Play(self._graph, (None, None))
            return Strategy(pick=agent.picks_in(best))
        return strategy_of(agent, self.fight, self._graph, side)

    def _node(self, state: State) -> int:
        return int(self._graph.nodes(stack([state]))[0])

    def _played(self, node: int) -> int:
        """The move played at a node; of a mixed strategy's, the likeliest."""
        links = self._graph.links
        strategy = self._strategies[links.owner[node]]
        if strategy is None or strategy.weight is None:
            return int((self._play.sensible_picks if self._sensible else self._play.picks)[node])
        return int(
            links.first_move[node] + strategy.weight[links.first_move[node] : links.first_move[node + 1]].argmax()
        )

    def _next(self, position: Position) -> tuple[Ints, Floats, int]:
        """The nodes that a position stands for, their chances, and the exchanges rolled on the way."""
        links = self._graph.links
        if (via := last_choice(position)) is None:
            return np.array([self._node(state_of(settled(position)))]), np.ones(1), 0
        node = self._node(via[0])
        start = links.first_move[node]
        move = start + links.choice[start : links.first_move[node + 1]].tolist().index(via[1])
        targets, chances, _ = edges_of(links, np.array([move]))
        return targets, chances, int(links.takes[move] >= TAKES_EXCHANGE)

    def _odds(self, positions: list[Position], since: Position) -> list[Odds]:
        following = [self._next(position) for position in positions]
        nodes = np.unique(np.concatenate([entry[0] for entry in following]))
        had = int(remaining(self._graph.setup, stack([state_of(since)]))[0, 0])
        table = np.array([astuple(odds)[:-1] for odds in self._play.odds(nodes, had, self._sensible)])
        mixed = [Odds(*(chances @ table[np.searchsorted(nodes, at)]).tolist()) for at, chances, _ in following]
        return [
            replace(odds, exchanges=odds.exchanges + rolled)
            for odds, (_, _, rolled) in zip(mixed, following, strict=True)
        ]


def play_of(solution: Solution) -> Play:
    """The solver's arrays behind a solution."""
    return solution._play


def with_sense(solution: Solution) -> Solution:
    """The same scores, but with the best option, the exchanges and what is lost as a table's sense has them."""
    sensible = copy.copy(solution)
    sensible._sensible = True
    return sensible


def with_aim(solution: Solution, aim: Aim, side: int) -> Solution:
    """The same players, with a side's aim in place of the score, scaled to run from 0 to 1."""
    graph = solution._graph
    rng = np.random.default_rng(0)
    endings = np.array_split(graph.endings[0], 1 + len(graph.endings[0]) // _ENDINGS_AT_ONCE)
    worths = [worth(aim, side, fight_batch(solution.fight, graph.states(nodes), rng)) for nodes in endings]
    # A side that only has to hold its ground wins a fight that never ends, and loses nobody in it.
    holds_out = side != graph.setup.aggressor and all(wish.kind in (WIN_THE_FIGHT, PROTECT) for wish in aim.wishes)
    aimed = Solution(solution.fight, graph, solution._strategies)
    aimed._stakes = Stakes(side, np.concatenate(worths) / MOST_WORTH, holds_out)
    return aimed


def replying_to(solution: Solution, opponent: Who | None, side: int, aim: Aim | None) -> Solution:
    """Return a side's best reply to an opponent, or with None to best play, under any aim."""
    if opponent is None and aim is None:
        return solution
    theirs = opponent or "optimal"
    replying = solution.played_by(theirs, None) if side else solution.played_by(None, theirs)
    return with_aim(replying, aim, side) if aim else replying


def solve(scenario: ScenarioLike | Fight, *, max_states: int = MAX_STATES, dice_rule: Any = None) -> Solution:
    """Solve a fight exactly, with both sides playing best.

    Args:
        scenario: a `Fight`, or any form that `load_scenario` takes.
        max_states: the most decisions, rolls and endings that the solver may hold.
        dice_rule: your own rule: a Python file, or any object with `score`, `hits` or `all_out`.

    Raises:
        RisusError: if the scenario is not valid.
        TooLargeError: if the fight has more states than that.
    """
    check_budget(max_states)
    fight = scenario if isinstance(scenario, Fight) else Fight(scenario)
    if dice_rule is not None:
        fight = Fight(under(dice_rule, fight.scenario))
    solution = Solution(fight, Graph(setup_of(fight), max_states), (None, None))
    solution.score()
    return solution


def strategy_of(
    agent: Agent, fight: Fight, graph: Graph, side: int, everywhere: bool = True, replies: Ints | None = None
) -> Strategy:
    """Ask an agent about every decision of a side; unless `everywhere`, only those that its own play can meet.

    Those are far fewer if the other side's `replies` are known: a move for each node.
    """
    links = graph.links
    rng = np.random.default_rng(0)
    probabilities = getattr(agent, "probabilities", None)
    repeatable = getattr(agent, "repeatable", None)
    if probabilities is None and repeatable is False:
        raise UngradableError("This agent's choices are random, so it cannot be graded exactly.")
    pick = np.array(links.first_move[:-1] if replies is None else replies)
    weight = np.zeros(len(links.choice) if probabilities else 0)
    everywhere = everywhere or probabilities is not None or isinstance(agent, Scripted)  # asking is then quicker
    for nodes in graph.owned_by(side) if everywhere else graph.reached_by(side, pick, any_reply=replies is None):
        batch = fight_batch(fight, graph.states(nodes), rng)
        if probabilities:
            moves, rows = spans(links.first_move, nodes)
            actions = actions_for(batch, links.choice[moves], rows)
            weight[moves] = _legal_chances(probabilities(batch), batch)[rows, actions]
            continue
        choices = choices_of(agent, batch)
        if not (repeatable and isinstance(agent, EngineAgent)) and (choices != choices_of(agent, batch)).any():
            raise UngradableError("This agent randomises. Give it a probabilities(batch) method to grade it exactly.")
        pick[nodes] = moves_for(links, nodes, choices)
    return Strategy(weight=weight) if probabilities else Strategy(pick=pick)


def _legal_chances(given: ArrayLike, batch: Batch) -> Floats:
    """An agent's chances, with those of illegal actions moved to the first legal one, as in play."""
    chances = np.array(given, float)
    if chances.shape != batch.mask.shape or (chances < 0).any() or not np.allclose(chances.sum(axis=1), 1, atol=1e-4):
        raise RisusError(f"probabilities() must give an array of shape {batch.mask.shape} whose rows add up to 1.")
    chances[np.arange(len(batch)), batch.mask.argmax(axis=1)] += (chances * ~batch.mask).sum(axis=1)
    chances *= batch.mask
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))
