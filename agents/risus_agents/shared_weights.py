"""A network that treats every cliché alike, so that what it learns of one holds for all.

The same code runs on NumPy arrays, to play, and on torch tensors, to train.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from risus_gym.encoding.actions import action_names
from risus_gym.encoding.envelope import Envelope
from risus_gym.encoding.features import feature_names
from risus_gym.jit.records import Ints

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
    of_a_cliche = np.array([bool(re.match(r"(me|foe)\.cliche_", name)) for name in feature_names(envelope)])
    return Columns(np.flatnonzero(of_a_cliche).reshape(2, envelope.cliches, -1), np.flatnonzero(~of_a_cliche))


def shapes_for(envelope: Envelope, width: int) -> tuple[ClicheWeights, int, int]:
    """The shapes of the shared matrices, and how many inputs and outputs the ordinary layers have."""
    cliches, rest = columns_of(envelope)
    shapes = ClicheWeights((cliches.shape[-1], width), (cliches.shape[-1], width), (width, WAYS_TO_NAME))
    other_actions = len(action_names(envelope)) - WAYS_TO_NAME * envelope.cliches
    return shapes, len(rest) + 2 * width, width + other_actions


def forward(
    library: Any, envelope: Envelope, shared: ClicheWeights, layers: Sequence[tuple[Any, Any]], observations: Any
) -> tuple[Any, Any]:
    """The logits, and the last hidden layer. The library is `numpy` or `torch`."""
    columns, (width, _), rows = columns_of(envelope), shared.score.shape, len(observations)
    relu = getattr(library, "relu", lambda signal: np.maximum(signal, 0))
    cliches = observations[:, columns.cliches]  # a missing cliché is all zeros, and so adds nothing
    fighters = relu(cliches @ shared.describe).sum(axis=2).reshape(rows, 2 * width)
    hidden = library.concatenate([observations[:, columns.rest], fighters], axis=1)
    for weights, biases in layers[:-1]:
        hidden = relu(hidden @ weights + biases)
    output = hidden @ layers[-1][0] + layers[-1][1]
    reading, other_logits = output[:, None, :width], output[:, width:]
    logits = relu(cliches[:, 0] @ shared.propose + reading) @ shared.score
    return library.concatenate([logits.reshape(rows, WAYS_TO_NAME * envelope.cliches), other_logits], axis=1), hidden
