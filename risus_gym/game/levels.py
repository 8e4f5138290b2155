"""Difficulty levels: noise over the true values of the choices, so that mistakes are the plausible ones."""

import numpy as np
from numpy.typing import NDArray

from risus_gym.encoding.decisions import Decisions, actions_for
from risus_gym.game.agent import EngineAgent
from risus_gym.game.judged import Judged
from risus_gym.game.players import Solved
from risus_gym.jit.records import Floats, Ints
from risus_gym.rules.choices import MAX_CHOICES
from risus_gym.solver.graph import MAX_STATES
from risus_gym.solver.links import spans
from risus_gym.solver.play import Play, Strategy

# The loss of score that makes a choice e times less likely. The level above these is `Optimal`.
LEVELS = {"novice": 0.15, "casual": 0.06, "seasoned": 0.025, "expert": 0.008}
NO_SLIPS = 0.0001  # the like, for a temperament without a level: only choices that are all but equal share its chances


class Noisy(EngineAgent):
    """Chooses by a softmax over the solver's values, or the judge's where a fight is too large."""

    def __init__(self, temperature: float, max_states: int = MAX_STATES) -> None:
        self._temperature = temperature
        self._solved: Solved[Play] = Solved(_whole, max_states)

    def probabilities(self, batch: Decisions) -> NDArray[np.float64]:
        chances = self._chances(batch)
        rows, choices = np.nonzero(chances)
        by_action = np.zeros(batch.mask.shape)
        actions = actions_for(batch, choices, rows)
        by_action[rows, actions] = chances[rows, choices]
        return by_action

    def strategy_in(self, best: Play) -> Strategy:
        """How it plays both sides of a fight that is solved already: far quicker than asking about each state."""
        weight = np.zeros(len(best.graph.links.choice))
        for nodes in (*best.graph.owned_by(0), *best.graph.owned_by(1)):
            moves, whose, own = _own_scores(best, nodes)
            weight[moves] = self._softmax(own, whose)
        return Strategy(weight=weight)

    def choose(self, batch: Decisions) -> Ints:
        running = self._chances(batch).cumsum(axis=1)
        return np.asarray((running > batch.rng.random((len(batch), 1)) * running[:, -1:]).argmax(axis=1))

    def scores(self, batch: Decisions) -> Floats:
        """By row and choice, for the side that decides. A choice that it would never make has minus infinity."""
        scores = np.full((len(batch), MAX_CHOICES), -np.inf)
        for rows, best in self._solved.groups(batch):
            if best is None:
                scores[rows] = Judged().scores(batch[rows])
            else:
                moves, whose, own = _own_scores(best, best.graph.nodes(batch.states[rows]))
                scores[rows[whose], best.graph.links.choice[moves]] = own
        return scores

    def _chances(self, batch: Decisions) -> Floats:
        """By row and choice."""
        return softmax(self.scores(batch), self._temperature)

    def _softmax(self, values: Floats, whose: Ints) -> Floats:
        """Within each run of equal `whose`, which counts up from 0."""
        highest = np.maximum.reduceat(values, np.flatnonzero(np.diff(whose, prepend=-1)))
        weights = np.exp((values - highest[whose]) / self._temperature)
        return np.asarray(weights / np.bincount(whose, weights)[whose])


def softmax(values: Floats, temperature: float) -> Floats:
    """Along the last axis."""
    weights = np.exp((values - values.max(axis=-1, keepdims=True)) / temperature)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _own_scores(best: Play, nodes: Ints) -> tuple[Ints, Ints, Floats]:
    """The moves of these decisions, whose each is, and its score for the side that makes it."""
    moves, whose = spans(best.graph.links.first_move, nodes)
    scores = best.move_scores(moves)
    return moves, whose, np.where(best.graph.links.owner[nodes][whose] == 0, scores, 1 - scores)


def _whole(play: Play) -> Play:
    """Not a lambda, so that a level can be pickled."""
    return play
