"""What a judge should learn from its own games."""

from collections.abc import Sequence

import numpy as np

from risus_gym.base.records import Ints, Matrix
from risus_gym.judge.playouts import Ply
from risus_gym.judge.stalling import AGGRESSORS_PRICE
from risus_gym.judge.values import COLUMNS, SCORE


def charged_for_stalling(ply: Ply, aggressors: Ints) -> Ply:
    """The ply as a network should learn it: where a game's aggressor stalls, its score falls by the price.

    Otherwise any value would seem right for a position to which the aggressor can come back. A network could then
    believe for ever that it is no use to dodge a pistol, since the foe need not fire yet.
    """
    aggressor_stalls = ply.stalled & (ply.states["side"] == aggressors)
    charge = np.where(aggressor_stalls, AGGRESSORS_PRICE, 0.0)
    values = ply.values.copy()
    values[:, SCORE] += np.where(aggressors == 0, -charge, charge)
    return ply._replace(values=values)


def hindsight(played: Sequence[Ply], trust: float, forgiveness: float) -> list[Matrix[np.float32]]:
    """Return each ply's values with the later surprises added, each `trust` times as much as the one before.

    After choices that gave up about `forgiveness`, what happened says little about best play, and counts for less.
    """
    surprises = np.zeros((len(played[0].games), COLUMNS), np.float32)
    found: list[Matrix[np.float32]] = []
    later = None
    for ply in reversed(played):
        if later is not None:
            surprises[later.games] = found[-1] - ply.reached[ply.going_on]
        weight = trust * np.exp(-ply.given_up / forgiveness)
        found.append((ply.values + weight[:, None] * surprises[ply.games]).astype(np.float32))
        later = ply
    return found[::-1]
