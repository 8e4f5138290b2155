"""A solved fight: exact values, best options, and exact grades for any agent."""

from dataclasses import astuple, replace
from functools import cached_property

import numpy as np

from risus_gym.base.errors import RisusError
from risus_gym.encoding.actions import action_table
from risus_gym.game.agent import Agent, Batch, EngineAgent, choices_of, fight_batch
from risus_gym.game.fight import Fight, Option, Position
from risus_gym.game.players import Optimal, Scripted, player
from risus_gym.rules.records import STATE, Array
from risus_gym.scenario.load import ScenarioLike
from risus_gym.solver.graph import MAX_STATES, Graph, check_budget, remaining
from risus_gym.solver.links import TAKES_EXCHANGE, edges_of, spans
from risus_gym.solver.play import Odds, Play, Policy


class UngradableError(RisusError):
    """An agent randomises without saying how, so it can only be graded by playing."""


class Solution:
    """A fight under one way of playing it. Scores and odds are those of the side listed first."""

    def __init__(self, fight: Fight, graph: Graph, policies: tuple[Policy | None, Policy | None]) -> None:
        self.fight, self._graph, self._policies = fight, graph, policies

    @cached_property
    def _play(self) -> Play:
        return Play(self._graph, self._policies)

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
        position = self._own(position)
        return self._odds([position], position)[0]

    def best(self, position: Position | None = None) -> Option:
        """The option played in a position. Of equally good ones, it ends the fight soonest."""
        position = self._own(position)
        if position.side is None:
            raise RisusError(f"Nobody has a choice here. {position.prompt}.")
        return position._option_by(lambda at: int(self._graph.links.choice[self._played(self._node(at._state))]))

    def ranked(self, position: Position | None = None) -> list[tuple[Option, Odds]]:
        """Every option in a position, best first for the side that chooses."""
        position = self._own(position)
        if position.side is None:
            return []
        options, sign = position.options, 1 if position.side else -1
        best = self.best(position)._choices if self._policies[position.side] is None else None
        pairs = zip(options, self._odds([option.after for option in options], position), strict=True)
        return sorted(pairs, key=lambda p: (p[0]._choices != best, sign * round(p[1].score, 10), p[1].exchanges))

    def played_by(self, first: str | Agent | None, second: str | Agent | None) -> "Solution":
        """The same fight with each side played by an agent. A side given None plays the best response."""
        return Solution(self.fight, self._graph, (self._policy(first, 0), self._policy(second, 1)))

    def _own(self, position: Position | None) -> Position:
        if position and position.fight is not self.fight and position.fight._setup != self.fight._setup:
            raise RisusError("This position is from another fight than the one that was solved.")
        return position or self.fight.start

    def _policy(self, who: str | Agent | None, side: int) -> Policy | None:
        if who is None:
            return None
        agent = player(who)
        if isinstance(agent, Optimal):
            best = self._play if self._policies == (None, None) else Play(self._graph, (None, None))
            return Policy(pick=best.picks)
        return policy_of(agent, self.fight, self._graph, side)

    def _node(self, state: Array) -> int:
        return int(self._graph.nodes(np.array([state], STATE))[0])

    def _played(self, node: int) -> int:
        """The move played at a node; of a mixed policy's, the likeliest."""
        links = self._graph.links
        policy = self._policies[links.owner[node]]
        if policy is None or policy.weight is None:
            return int(self._play.picks[node])
        return int(links.first_move[node] + policy.weight[links.first_move[node] : links.first_move[node + 1]].argmax())

    def _next(self, position: Position) -> tuple[Array, Array, int]:
        """The nodes that a position stands for, their chances, and the exchanges rolled on the way."""
        links = self._graph.links
        if position._via is None:
            return np.array([self._node(position._settled()._state)]), np.ones(1), 0
        node = self._node(position._via[0])
        start = links.first_move[node]
        move = start + links.choice[start : links.first_move[node + 1]].tolist().index(position._via[1])
        targets, chances, _ = edges_of(links, np.array([move]))
        return targets, chances, int(links.takes[move] >= TAKES_EXCHANGE)

    def _odds(self, positions: list[Position], since: Position) -> list[Odds]:
        following = [self._next(position) for position in positions]
        nodes = np.unique(np.concatenate([entry[0] for entry in following]))
        had = int(remaining(self._graph.setup, since._states())[0, 0])
        table = np.array([astuple(odds)[:-1] for odds in self._play.odds(nodes, had)])
        mixed = [Odds(*(chances @ table[np.searchsorted(nodes, at)]).tolist()) for at, chances, _ in following]
        return [
            replace(odds, exchanges=odds.exchanges + rolled)
            for odds, (_, _, rolled) in zip(mixed, following, strict=True)
        ]


def solve(scenario: ScenarioLike | Fight, *, max_states: int = MAX_STATES) -> Solution:
    """Solve a fight exactly, both sides playing best. Raises `TooLargeError` past `max_states`."""
    check_budget(max_states)
    fight = scenario if isinstance(scenario, Fight) else Fight(scenario)
    solution = Solution(fight, Graph(fight._setup, max_states), (None, None))
    solution.score()
    return solution


def policy_of(agent: Agent, fight: Fight, graph: Graph, side: int, everywhere: bool = True) -> Policy:
    """Ask an agent about every decision of a side; unless `everywhere`, only those that its own play can meet."""
    links, rng = graph.links, np.random.default_rng(0)
    probabilities = getattr(agent, "probabilities", None)
    if probabilities is None and not getattr(agent, "_repeatable", True):
        raise UngradableError("This agent's choices are random, so it cannot be graded exactly.")
    pick, weight = links.first_move[:-1].copy(), np.zeros(len(links.choice) if probabilities else 0)
    everywhere = everywhere or probabilities is not None or isinstance(agent, Scripted)  # asking is then quicker
    for nodes in graph.owned_by(side) if everywhere else graph.reached_by(side, pick):
        batch = fight_batch(fight, graph.states(nodes), rng)
        moves, rows = spans(links.first_move, nodes)
        if probabilities:
            actions = action_table(batch._envelope)["action"][batch._states["phase"][rows], links.choice[moves]]
            weight[moves] = _legal_chances(probabilities(batch), batch)[rows, actions]
            continue
        choices = choices_of(agent, batch)
        if not isinstance(agent, EngineAgent) and (choices != choices_of(agent, batch)).any():
            raise UngradableError("This agent randomises. Give it a probabilities(batch) method to grade it exactly.")
        pick[nodes] = moves[links.choice[moves] == choices[rows]]
    return Policy(weight=weight) if probabilities else Policy(pick=pick)


def _legal_chances(given: Array, batch: Batch) -> Array:
    """An agent's chances, with those of illegal actions moved to the first legal one, as in play."""
    chances = np.array(given, float)
    if chances.shape != batch.mask.shape or (chances < 0).any() or not np.allclose(chances.sum(axis=1), 1, atol=1e-4):
        raise RisusError(f"probabilities() must give an array of shape {batch.mask.shape} whose rows add up to 1.")
    chances[np.arange(len(batch)), batch.mask.argmax(axis=1)] += (chances * ~batch.mask).sum(axis=1)
    chances *= batch.mask
    return chances / chances.sum(axis=1, keepdims=True)
