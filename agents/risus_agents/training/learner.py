"""What the ways of learning share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from risus_agents.loading.names import load_agent
from risus_agents.networks.npc.agent import Exported
from risus_agents.networks.policy import Policy
from risus_agents.training.recipe import Recipe
from risus_gym.base.errors import RisusError, at
from risus_gym.game.judged import Judged
from risus_gym.judge.layers import Layers

METHODS = {
    "ppo": "reinforcement learning",
    "distil": "distilled from the solver",
    "judge": "self-play with look-ahead",
    "aim": "reinforcement learning for an aim",
    "npc": "distilled from the judge and the solver",
}


class Learner(Protocol):
    """Learns in stages. If `state()` holds all that a stage depends on, a resumed run is the same run."""

    def learn(self, stage: int, advance: Callable[[int], None], logs: Path) -> int:
        """Do one stage, reporting steps as they are taken. Returns the steps taken so far."""

    def policy(self) -> Policy | Judged | Exported:
        """Return the agent as it is now."""

    def state(self) -> dict[str, Any]:
        """Return what a checkpoint must hold, as tensors and plain data."""

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from what `state` gave."""


def starting_layers(recipe: Recipe, name: str, kind: type[Judged | Exported], shapes: list[tuple[int, int]]) -> Layers:
    """The weights of the agent that a run starts from. Raises `RisusError` unless it is of this kind and shape."""
    with at("start_from"):
        agent = load_agent(name)
        if not isinstance(agent, kind):
            raise RisusError(f"{name} is no {kind.NOUN}.")
        layers = agent.network_for(recipe.rules.system).layers
        if [weights.shape for weights, _ in layers] != shapes:
            raise RisusError(f"{name} has other layers than this recipe.")
    return layers


def stage_rng(recipe: Recipe, stage: int) -> np.random.Generator:
    """Return the random generator of one stage, and seed torch from it."""
    rng = np.random.default_rng([recipe.seed, stage, 1])
    torch.manual_seed(int(rng.integers(2**63)))
    return rng


def layers_of(*modules: nn.Module) -> Layers:
    """Return copies of the weights and biases of every linear layer in these modules, as NumPy arrays."""
    linear = [layer for module in modules for layer in module.modules() if isinstance(layer, nn.Linear)]
    return tuple((layer.weight.detach().numpy().T.copy(), layer.bias.detach().numpy().copy()) for layer in linear)


def policy_from(recipe: Recipe, layers: Layers, seen: NDArray[np.float32]) -> Policy:
    """Return a recipe's policy, with these layers and the range of each feature that it has `seen`."""
    spec = recipe.spec()
    about = {"env": recipe.env, "method": METHODS[recipe.method], "recipe": recipe.to_dict()}
    return Policy(about, spec.envelope, spec.rules, layers, seen.copy(), spec.varied_rules)


def widen(seen: NDArray[np.float32], observations: NDArray[np.float32]) -> None:
    """Stretch the range of each feature that training has met."""
    np.minimum(seen[0], observations.min(axis=0), out=seen[0])
    np.maximum(seen[1], observations.max(axis=0), out=seen[1])
