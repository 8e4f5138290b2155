"""The parts of a regret: how much of it comes from each kind of choice.

Parts:
    all_out: going all-out or holding back, even with the best cliché for that.
    cliche: the cliché, in attack or defence, given that choice.
    boost: pumps and Lucky Shots.
    action: the turn's action or target, and any stalemate.
    team: teaming up, contributing, leading, placing a loss and disbanding.

The solver prices each choice that the agent makes in sample plays against optimal play. Those losses add up to the
regret on average, so they are scaled to add up to it exactly. The split is therefore sampled even where the regret is
exact.
"""

import numpy as np

from risus_gym.base.records import Floats, Ints
from risus_gym.rules.choices import is_all_out
from risus_gym.rules.records import BOOST, CLICHE, TURN
from risus_gym.solver.links import spans
from risus_gym.solver.play import Play

PARTS = ("all_out", "cliche", "boost", "action", "team")
ALL_OUT_PART, CLICHE_PART, BOOST_PART, ACTION_PART, TEAM_PART = range(len(PARTS))
TITLES = ("all-out", "cliché", "pump or luck", "action", "team")


def losses_by_part(best: Play, side: int, nodes: Ints, moves: Ints) -> Floats:
    """Return the score that a side gives up by each of these moves, with a column for each of `PARTS`.

    One choice names a cliché and says whether to go all-out. All-out is blamed for what is lost even with the best
    cliché for that way of rolling, and the cliché for the rest.
    """
    links = best.graph.links
    sign = -1 if side else 1
    lost = sign * (best.scores(nodes) - best.move_scores(moves))

    offered, rows = spans(links.first_move, nodes)
    same_way = is_all_out(links.choice[offered]) == is_all_out(links.choice[moves])[rows]
    best_that_way = np.full(len(nodes), -np.inf)
    np.maximum.at(best_that_way, rows[same_way], sign * best.move_scores(offered[same_way]))
    lost_that_way = sign * best.scores(nodes) - best_that_way

    phases = best.graph.phases(nodes)
    losses = np.zeros((len(nodes), len(PARTS)))
    losses[:, ALL_OUT_PART] = np.where(phases == CLICHE, lost_that_way, 0)
    losses[:, CLICHE_PART] = np.where(phases == CLICHE, lost - lost_that_way, 0)
    losses[:, BOOST_PART] = np.where(phases == BOOST, lost, 0)
    losses[:, ACTION_PART] = np.where(phases == TURN, lost, 0)
    losses[:, TEAM_PART] = np.where(np.isin(phases, (CLICHE, BOOST, TURN)), 0, lost)
    return losses


def shared_out(regret: float, losses: Floats) -> dict[str, float]:
    """Return a regret by each of `PARTS`, in the proportions of the losses that sample plays met."""
    losses = np.maximum(losses, 0)
    shares = losses / losses.sum() if losses.sum() > 0 else losses
    return dict(zip(PARTS, (regret * shares).tolist(), strict=True))
