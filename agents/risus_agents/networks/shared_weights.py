"""A network that treats every cliché alike, so that what it learns of one holds for all.

The same code runs on NumPy arrays, to play, and on torch tensors, to train.

Here `c` is the features named `me.cliche_N.*` or `foe.cliche_N.*`.

1. For each fighter, sum `relu(c @ cliche_describe)` over its clichés.
2. The layers' input is every other feature in order, then my sum, then the foe's.
3. Their output starts with a vector `r`, as long as each sum. The rest is for the actions that name no cliché.
4. The outputs of my `cliche_N` and `cliche_N_all_out` are `relu(c @ cliche_propose + r) @ cliche_score`.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from risus_gym.base.records import Ints
from risus_gym.encoding.actions import action_names
from risus_gym.encoding.envelope import Envelope
from risus_gym.encoding.features import feature_names
from risus_gym.judge.layers import Layer, Maths, through, through_hidden

WAYS_TO_NAME = 2  # a cliché's actions: held back, and all-out. The clichés' actions come first in every envelope


class ClicheWeights(NamedTuple):
    """The matrices that all clichés share."""

    describe: Any  # a cliché's features to a description, which is summed over each fighter's clichés
    propose: Any  # a cliché's features to a vector, which is added to the network's reading of the fight
    score: Any  # that sum to the logits of the cliché's actions


class Columns(NamedTuple):
    """Places in an observation."""

    cliches: Ints  # by fighter (mine first), cliché and feature
    rest: Ints


@cache
def columns_of(envelope: Envelope) -> Columns:
    """Return which columns of an envelope's observations are about a cliché, and which are not."""
    of_a_cliche = np.array([bool(re.match(r"(me|foe)\.cliche_", name)) for name in feature_names(envelope)])
    return Columns(np.flatnonzero(of_a_cliche).reshape(2, envelope.cliches, -1), np.flatnonzero(~of_a_cliche))


def shapes_for(envelope: Envelope, width: int) -> tuple[ClicheWeights, int, int]:
    """The shapes of the shared matrices, and how many inputs and outputs the ordinary layers have."""
    cliches, rest = columns_of(envelope)
    shapes = ClicheWeights((cliches.shape[-1], width), (cliches.shape[-1], width), (width, WAYS_TO_NAME))
    other_actions = len(action_names(envelope)) - WAYS_TO_NAME * envelope.cliches
    return shapes, len(rest) + 2 * width, width + other_actions


def forward(
    maths: Maths, envelope: Envelope, shared: ClicheWeights, layers: Sequence[Layer], observations: Any
) -> tuple[Any, Any]:
    """Return the logits of the actions and the last hidden layer, each with a row for each observation."""
    columns = columns_of(envelope)
    width = len(shared.score)
    rows = len(observations)

    cliches = observations[:, columns.cliches]  # a missing cliché is all zeros, and so adds nothing
    fighters = maths.rectified(cliches @ shared.describe).sum(axis=2).reshape(rows, 2 * width)
    hidden = through_hidden(maths, maths.library.hstack([observations[:, columns.rest], fighters]), layers[:-1])
    output = through(hidden, layers[-1])

    reading = output[:, None, :width]
    my_cliches = cliches[:, 0]
    cliche_logits = maths.rectified(my_cliches @ shared.propose + reading) @ shared.score
    cliche_logits = cliche_logits.reshape(rows, WAYS_TO_NAME * envelope.cliches)
    return maths.library.hstack([cliche_logits, output[:, width:]]), hidden
