"""Difficulty levels: noise over the true values of the choices, so that mistakes are the plausible ones.

A level picks by a softmax over the solver's values, or over the judge's in a fight that is too large to solve. A choice
is e times less likely for every 15 points that it loses to a `novice`, 6 to a `casual` NPC, 2.5 to a `seasoned` one and
0.8 to an `expert`. So a `casual` NPC makes a move that loses 6 points about a third as often as the best move.
"""

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Floats, Ints
from risus_gym.encoding.decisions import Decisions, actions_for, situations_of
from risus_gym.game.agent import EngineAgent
from risus_gym.game.judged import Judged, weigh
from risus_gym.game.players import Solved
from risus_gym.game.sense import chances_of, drawn_by, unless_needless
from risus_gym.rules.choices import MAX_CHOICES
from risus_gym.solver.graph import MAX_STATES
from risus_gym.solver.links import spans
from risus_gym.solver.play import Play, Strategy

# The loss of score that makes a choice e times less likely. The level above these is `Perfect`.
LEVELS = {"novice": 0.15, "casual": 0.06, "seasoned": 0.025, "expert": 0.008}


class Noisy(EngineAgent):
    """An agent that errs by a softmax over the solver's values, or the judge's in a fight of more than `max_states`.

    `temperature` is the loss of score that makes a choice e times less likely.
    """

    def __init__(self, temperature: float, max_states: int = MAX_STATES) -> None:
        self.temperature = temperature
        self.solved: Solved[Play] = Solved(_whole, max_states)

    def probabilities(self, batch: Decisions) -> NDArray[np.float64]:
        """Return the chance of each action, a row for each decision."""
        chances = self._chances(batch)
        rows, choices = np.nonzero(chances)
        by_action = np.zeros(batch.mask.shape)
        actions = actions_for(batch, choices, rows)
        by_action[rows, actions] = chances[rows, choices]
        return by_action

    def strategy_in(self, best: Play) -> Strategy:
        """How it plays both sides of a fight that is solved already: far quicker than asking about each state."""
        links = best.graph.links
        weight = np.zeros(len(links.choice))
        for nodes in (*best.graph.owned_by(0), *best.graph.owned_by(1)):
            moves, whose = spans(links.first_move, nodes)
            width = links.choice[moves].max() + 1
            chances = chances_of(*_weighed_exactly(best, nodes, width), self.temperature)
            weight[moves] = chances[whose, links.choice[moves]]
        return Strategy(weight=weight)

    def choose(self, batch: Decisions) -> Ints:
        """Draw the engine's choice for each row."""
        return drawn_by(self._chances(batch), batch.rng)

    def weighed(self, batch: Decisions) -> tuple[Floats, Floats]:
        """By row and choice: how much it is wanted, on the scale of a score, and how thrifty it is."""
        wanted, thrifty = np.empty((2, len(batch), MAX_CHOICES))
        for rows, best in self.solved.groups(batch):
            if best is None:
                wanted[rows], thrifty[rows] = weigh(Judged().look(batch[rows]), situations_of(batch[rows]))
            else:
                wanted[rows], thrifty[rows] = _weighed_exactly(best, best.graph.nodes(batch.states[rows]))
        return wanted, thrifty

    def _chances(self, batch: Decisions) -> Floats:
        """By row and choice."""
        return chances_of(*self.weighed(batch), self.temperature)


def exact_scores(best: Play, nodes: Ints, width: int = MAX_CHOICES) -> Floats:
    """By decision and choice, the score of the side that decides. A choice that is not legal has minus infinity."""
    links = best.graph.links
    moves, whose = spans(links.first_move, nodes)
    for_side_0 = best.move_scores(moves)
    scores = np.full((len(nodes), width), -np.inf)
    scores[whose, links.choice[moves]] = np.where(links.owner[nodes][whose] == 0, for_side_0, 1 - for_side_0)
    return scores


def _weighed_exactly(best: Play, nodes: Ints, width: int = MAX_CHOICES) -> tuple[Floats, Floats]:
    """The solver has found the thriftiest choice already, so that one alone is marked."""
    links = best.graph.links
    moves, whose = spans(links.first_move, nodes)
    drastic = np.zeros((len(nodes), width), bool)
    drastic[whose, links.choice[moves]] = links.drastic[moves]
    is_thriftiest = np.arange(width) == links.choice[best.sensible_picks[nodes], None]
    return unless_needless(exact_scores(best, nodes, width), drastic), is_thriftiest.astype(float)


def _whole(play: Play) -> Play:
    """Not a lambda, so that a level can be pickled."""
    return play
