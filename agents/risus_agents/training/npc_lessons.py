"""What both ways of training the exported NPC share: batches of examples, and the loss for its other prospects."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from risus_agents.networks.npc.facts import Inputs, describe
from risus_agents.networks.npc.moves import Moves, some_of
from risus_agents.training.fitting import add_up
from risus_agents.training.npc_examples import Examples
from risus_gym.base.records import Floats, joined
from risus_gym.rules.records import Situations

_OTHER_PROSPECTS = torch.tensor([1.0, 6.0, 6.0])  # weights in the loss, against 1 for the score itself


class Lesson(NamedTuple):
    """One batch of decisions, with what is wanted for each move."""

    inputs: Inputs
    prospects: Floats


def lessons_from(parts: Sequence[Examples], size: int, rng: np.random.Generator) -> Iterator[Lesson]:
    """Shuffle the decisions of some examples, which all have the same setups, and deal them out with their moves."""
    setups = parts[0].decisions.setups
    which = np.concatenate([part.decisions.which for part in parts])
    states = joined(part.decisions.states for part in parts)
    choices = np.concatenate([part.moves.last_choice for part in parts])
    prospects = np.concatenate([part.prospects for part in parts])
    first_decisions = np.cumsum([0, *(len(part.decisions.which) for part in parts[:-1])])
    decision_of = np.concatenate(
        [part.moves.decision + first for part, first in zip(parts, first_decisions, strict=True)]
    )

    shuffled = rng.permutation(len(which))
    batch_of, place_in_batch = np.divmod(shuffled.argsort()[decision_of], size)  # by move
    moves = Moves(place_in_batch, choices, choices, joined(part.moves.last_state for part in parts))
    for number, start in enumerate(range(0, len(shuffled), size)):
        rows = shuffled[start : start + size]
        their_moves = np.flatnonzero(batch_of == number)
        decisions = Situations(setups, which[rows], states.take(rows))
        yield Lesson(describe(decisions, some_of(moves, their_moves)), prospects[their_moves])


def other_prospects_loss(outputs: Tensor, wanted: Tensor, decision_of: Tensor, decisions: int) -> Tensor:
    """The mean loss of a decision, for all but the score. Only the differences within a decision matter."""
    share = 1 / add_up(torch.ones(len(outputs), 1), decision_of, decisions)[decision_of]
    is_known = ~wanted[:, 1:].isnan()  # the solver gives only the score
    errors = (outputs[:, 1:] - wanted[:, 1:].nan_to_num()) * is_known
    errors = errors - add_up(share * errors, decision_of, decisions)[decision_of]
    return ((share * errors**2) @ _OTHER_PROSPECTS).sum() / decisions
