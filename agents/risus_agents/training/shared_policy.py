"""`SharedPolicy` is the network of `shared_weights` for Stable-Baselines3. Its critic shares the hidden layers.

A plain network has to learn about the second cliché on a sheet apart from the first. With a recipe's `shared_width`,
every cliché goes through the same weights, and their order no longer matters. The network also reads "three dice" as
"at least one, two and three", and health likewise, so a lesson about one number carries over to its neighbours. It sees
only the environment's observations and rewards. It learns with the Muon optimiser in place of Adam, as the judge does,
so a learning rate that suits a plain network may not suit it.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from risus_agents.networks.shared_weights import ClicheWeights, columns_of, forward, shapes_for
from risus_agents.training.fitting import TORCH, Muon
from risus_gym.encoding.envelope import Envelope
from risus_gym.encoding.features import feature_names


def _at_least(names: Sequence[str]) -> Tensor:
    """The matrix that turns features such as "dice=3" into "dice are at least 3", and leaves the rest alone.

    What is learned about three dice then carries over to four.
    """
    counted = [re.sub(r"=\d+$", "", name) for name in names]
    return torch.tensor([[float(a == b) for b in counted] for a in counted]).tril()


def _matrix(shape: tuple[int, int], gain: float) -> nn.Parameter:
    return nn.Parameter(torch.randn(shape) * gain / shape[0] ** 0.5)


class SharedNetwork(nn.Module):
    """The weights of `shared_weights.forward` as torch parameters, in the place of SB3's `mlp_extractor`."""

    def __init__(self, envelope: Envelope, width: int, hidden: Sequence[int]) -> None:
        super().__init__()
        self._envelope = envelope
        shapes, inputs, outputs = shapes_for(envelope, width)
        self.describe, self.propose = _matrix(shapes.describe, gain=0.5), _matrix(shapes.propose, gain=1.0)
        self.score = _matrix(shapes.score, gain=0.05)
        self.matrices = nn.ParameterList(_matrix(shape, gain=1.0) for shape in pairwise((inputs, *hidden)))
        self.matrices.append(_matrix((hidden[-1], outputs), gain=0.3))
        self.biases = nn.ParameterList(torch.zeros(size) for size in (*hidden, outputs))
        names, columns = feature_names(envelope), columns_of(envelope)
        self._cliche_inputs = _at_least([names[i] for i in columns.cliches[0, 0]])
        self._first_inputs = _at_least([names[i] for i in columns.rest] + [f"summed {i}" for i in range(2 * width)])

    def weights(self) -> tuple[ClicheWeights, list[tuple[Tensor, Tensor]]]:
        """Return the shared matrices and the layers, as they apply to a raw observation."""
        shared = ClicheWeights(self._cliche_inputs @ self.describe, self._cliche_inputs @ self.propose, self.score)
        first, *later = self.matrices
        return shared, list(zip([self._first_inputs @ first, *later], self.biases, strict=True))

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits of the actions, and the hidden layer that the critic reads."""
        return forward(TORCH, self._envelope, *self.weights(), observations)

    def forward_actor(self, observations: Tensor) -> Tensor:
        """Return the logits of the actions."""
        return self.forward(observations)[0]

    def forward_critic(self, observations: Tensor) -> Tensor:
        """Return the hidden layer that the critic reads."""
        return self.forward(observations)[1]


class SharedPolicy(MaskableActorCriticPolicy):
    """A policy for MaskablePPO. Its `policy_kwargs` are the environment's `envelope`, a `width` and the `hidden`
    widths.
    """

    def __init__(self, *arguments: Any, envelope: Envelope, width: int, hidden: Sequence[int], **keywords: Any) -> None:
        self._sizes = envelope, width, hidden
        super().__init__(*arguments, **keywords)

    def _build(self, lr_schedule: Schedule) -> None:
        envelope, width, hidden = self._sizes
        self.mlp_extractor: Any = SharedNetwork(envelope, width, hidden)
        self.action_net = nn.Identity()
        self.value_net = nn.Linear(hidden[-1], 1)
        self.optimizer = Muon(self.parameters())
