"""Difficulty levels: noise over the true values of the choices, so that mistakes are the plausible ones."""

import numpy as np
from numpy.typing import NDArray

from risus_gym.agent import Batch, EngineAgent
from risus_gym.envs.actions import action_table
from risus_gym.players import Search, Solved
from risus_gym.rules.records import CHOICES, Array
from risus_gym.solver.graph import MAX_STATES, spans
from risus_gym.solver.play import Play

# The loss of score that makes a choice e times less likely. The level above these is `Optimal`.
LEVELS = {"novice": 0.15, "casual": 0.06, "seasoned": 0.025, "expert": 0.008}
PERFECT = "perfect"
_SEARCH_BUDGET = 500_000


class Noisy(EngineAgent):
    """Chooses by a softmax over the solver's values, or the search's where a fight is too large."""

    def __init__(self, temperature: float, max_states: int = MAX_STATES) -> None:
        self._temperature = temperature
        self._solved: Solved[Play] = Solved(lambda play: play, max_states)

    def probabilities(self, batch: Batch) -> NDArray[np.float64]:
        chances = self._chances(batch)
        rows, choices = np.nonzero(chances)
        by_action = np.zeros(batch.mask.shape)
        actions = action_table(batch._envelope)["action"][batch._states["phase"][rows], choices]
        by_action[rows, actions] = chances[rows, choices]
        return by_action

    def _choose(self, batch: Batch) -> Array:
        running = self._chances(batch).cumsum(axis=1)
        return (running > batch.rng.random((len(batch), 1)) * running[:, -1:]).argmax(axis=1)

    def _chances(self, batch: Batch) -> Array:
        values = self._values(batch)
        weights = np.exp((values - np.nanmax(values, axis=1, keepdims=True)) / self._temperature)
        return np.nan_to_num(weights) / np.nansum(weights, axis=1, keepdims=True)

    def _values(self, batch: Batch) -> Array:
        """By row and choice, the score of the side that chooses; NaN for what is not on offer."""
        values = np.full((len(batch), CHOICES), np.nan)
        for rows, play in self._solved.groups(batch):
            if play is not None:
                moves, whose = spans(play.graph.links.first_move, play.graph.nodes(batch._states[rows]))
                scores, first = play.move_scores(moves), batch._states["side"][rows[whose]] == 0
                values[rows[whose], play.graph.links.choice[moves]] = np.where(first, scores, 1 - scores)
                continue
            for row, (branches, best) in zip(rows, Search(_SEARCH_BUDGET)._branches(batch._rows(rows)), strict=True):
                tried = branches[branches["visits"] > 0]
                values[row, tried["choice"]] = np.minimum(tried["value"], branches["value"][best])
        return values
