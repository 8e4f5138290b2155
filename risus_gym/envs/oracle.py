"""What any agent would do in the learner's seat, and what each action there is worth."""

import os
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from risus_gym.analysis.solution import Solution, play_of, replying_to
from risus_gym.base.errors import TooLargeError
from risus_gym.base.records import Floats
from risus_gym.encoding.decisions import actions_for
from risus_gym.envs.episodes import Episodes
from risus_gym.envs.spec import Who, agent_for
from risus_gym.game.agent import Agent, choices_of
from risus_gym.game.aims import MOST_WORTH, Aim, scores_of, worth
from risus_gym.game.fight import Batch
from risus_gym.game.players import Optimal, Solved
from risus_gym.rules.records import OVER
from risus_gym.solver.graph import MAX_STATES
from risus_gym.solver.links import spans
from risus_gym.solver.play import Play


class Oracle:
    """Answers questions about the learner's seat. It keeps the agents that it loads and the fights that it solves."""

    def __init__(self) -> None:
        self._named: dict[str, Agent] = {}
        self._solved: Solved[Play] = Solved(lambda play: play, MAX_STATES)
        self._responses: WeakKeyDictionary[Play, dict[int, tuple[Agent, Play]]] = WeakKeyDictionary()  # by seat

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy starts afresh."""
        return Oracle, ()

    def actions(self, episodes: Episodes, who: Who) -> NDArray[np.int64]:
        """Return the action that an agent would take in each episode. Where the fight is over, the only action is 0."""
        agent = self._agent(who)
        actions = np.zeros(len(episodes.states), np.int64)
        if len(rows := np.flatnonzero(episodes.states["phase"] != OVER)):
            batch = episodes.batch(rows, episodes.asking_rng)
            actions[rows] = actions_for(batch, choices_of(agent, batch))
        return actions

    def values(self, episodes: Episodes, against: Who) -> NDArray[np.float64]:
        """Return the mean reward of each action in each episode, if best play `against` an agent follows.

        An illegal action has minus infinity. Raises `TooLargeError` if an episode's fight cannot be solved.
        """
        foe = self._agent(against)
        seats = episodes.episodes["seat"]
        over = episodes.states["phase"] == OVER
        values = np.full(episodes.masks().shape, -np.inf)
        for seat in range(2):
            if len(ended := np.flatnonzero(over & (seats == seat))):
                values[ended, 0] = _rewards(episodes.aim, seat, episodes.batch(ended))
            rows = np.flatnonzero(~over & (seats == seat))
            batch = episodes.batch(rows)
            for alike, best in self._solved.groups(batch) if len(rows) else ():
                if best is None:
                    raise TooLargeError(f"An episode's fight is past the solver's budget of {MAX_STATES:,} states.")
                part = batch[alike]
                links = best.graph.links
                moves, whose = spans(links.first_move, best.graph.nodes(part.states))
                scores = abs(seat - self._response(best, part, seat, foe, episodes.aim).move_scores(moves))
                rewards = MOST_WORTH * scores if episodes.aim else 2 * scores - 1
                values[rows[alike][whose], actions_for(part, links.choice[moves], whose)] = rewards
        return values

    def _agent(self, who: Who) -> Agent:
        if not isinstance(who, str | os.PathLike):
            return agent_for(who)
        if (name := os.fspath(who)) not in self._named:
            self._named[name] = agent_for(name)
        return self._named[name]

    def _response(self, best: Play, batch: Batch, seat: int, foe: Agent, aim: Aim | None) -> Play:
        """Best play from a seat against this foe, in the one fight of a batch."""
        if type(foe) is Optimal and not aim:
            return best
        known = self._responses.setdefault(best, {})
        if seat not in known or known[seat][0] is not foe:
            solution = Solution(batch.position(0).fight, best.graph, (None, None))
            known[seat] = foe, play_of(replying_to(solution, foe, seat, aim))
        return known[seat][1]


def _rewards(aim: Aim | None, seat: int, ended: Batch) -> Floats:
    return worth(aim, seat, ended) if aim else 2 * scores_of(seat, ended) - 1


class ConsultedInBatches:
    """The oracle's methods, for an environment of many episodes."""

    _oracle: Oracle

    def ask(self, agent: Who) -> NDArray[np.int64]:
        """The action that an agent would take in the learner's seat of each episode."""
        return self._oracle.actions(self._under_way(), agent)

    def action_values(self, against: Who = "optimal") -> NDArray[np.float64]:
        """By episode and action: the exact mean reward if best play against that agent follows. Illegal is -inf."""
        return self._oracle.values(self._under_way(), against)

    def _under_way(self) -> Episodes:
        raise NotImplementedError
