"""Fitting a stack of layers with torch, for every method but PPO, and the Muon optimiser."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from risus_agents.training.learner import layers_of
from risus_agents.training.recipe import Recipe
from risus_gym.judge.layers import Layer, Layers, Maths, through
from risus_gym.judge.weights import ignoring_new_facts

_MOMENTUM, _WEIGHT_DECAY = 0.9, 0.03
_ITERATIONS = 4
_COEFFICIENTS = (3.4445, -4.7750, 2.0315)  # of the Newton-Schulz polynomial


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    if len(matrix) > len(matrix.T):
        return _orthogonalised(matrix.T).T
    a, b, c = _COEFFICIENTS
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(_ITERATIONS):
        square = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(square, square, square, beta=b, alpha=c), matrix, beta=a)
    return matrix


class Muon(torch.optim.Optimizer):
    """An optimiser that takes a step of the same length in every direction that a matrix's gradient has.

    A vector counts as one row. It works in 32 bits, since most processors are slow at the 16 of torch's own.
    """

    def __init__(self, matrices: Iterable[torch.Tensor]) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": _WEIGHT_DECAY})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        """Update every matrix from its gradient."""
        for group in self.param_groups:
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                rows = matrix.grad.lerp(momentum, _MOMENTUM).view(-1, matrix.shape[-1])
                direction = _orthogonalised(rows).view_as(matrix)
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.sub_(direction, alpha=group["lr"] * 0.2 * max(matrix.shape) ** 0.5)  # as large as Adam's steps


def add_up(rows: Tensor, owners: Tensor, count: int) -> Tensor:
    """The sum of each owner's rows."""
    return rows.new_zeros(count, rows.shape[1]).index_add(0, owners, rows)


def _pooled(rows: Tensor, layer: Layer, owners: Tensor, count: int) -> Tensor:
    return add_up(torch.relu(through(rows, layer)), owners, count)


TORCH = Maths(torch, torch.relu, _pooled)


def muon_and_adam(layers: Sequence[nn.Linear]) -> list[torch.optim.Optimizer]:
    """Return Muon for the hidden layers' weights, and Adam for the biases and the last layer."""
    *hidden, last = layers
    others = [*last.parameters(), *(layer.bias for layer in hidden)]
    return [Muon(layer.weight for layer in hidden), torch.optim.Adam(others, fused=True)]


class Fitting:
    """A stack of layers that is being trained, and a running average of them, which is steadier than the latest.

    `shapes` are those of the layers' weights. `averaging` is how much of the average each step keeps.
    """

    def __init__(
        self,
        recipe: Recipe,
        shapes: Sequence[tuple[int, int]],
        optimisers: Callable[[Sequence[nn.Linear]], list[torch.optim.Optimizer]] = muon_and_adam,
        averaging: float = 0.99,
    ) -> None:
        torch.manual_seed(recipe.seed)
        self._recipe = recipe
        self._layers = [nn.Linear(*shape) for shape in shapes]
        self._model = nn.ModuleList(self._layers)
        self._average = AveragedModel(self._model, multi_avg_fn=get_ema_multi_avg_fn(averaging))  # type: ignore[no-untyped-call]
        self.optimisers = optimisers(self._layers)

    def layers(self) -> Layers:
        """Return the latest weights, as tensors for a forward pass with `TORCH`."""
        return tuple((layer.weight.T, layer.bias) for layer in self._layers)

    def start_from(self, layers: Layers) -> None:
        """Take these weights, which must have the same shapes, in place of random ones."""
        with torch.no_grad():
            for layer, (weights, biases) in zip(self._layers, layers, strict=True):
                layer.weight.copy_(torch.from_numpy(weights).T)
                layer.bias.copy_(torch.from_numpy(biases))
        self._average.update_parameters(self._model)

    def step(self, loss: Tensor, pace: float) -> None:
        """Take one step down a loss, at this share of the recipe's learning rate."""
        self._model.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = self._recipe.learning_rate * pace
            optimiser.step()
        self._average.update_parameters(self._model)

    def averaged(self) -> Layers:
        """Return the running average of the weights, as NumPy arrays."""
        return layers_of(self._average)

    def state(self) -> list[dict[str, Any]]:
        """Return all that a checkpoint must hold: the layers, their average, and each optimiser's state."""
        return [part.state_dict() for part in self._parts()]

    def add_new_facts(self, state: list[dict[str, Any]], depth: int, facts: int) -> None:
        """Bring a saved state up to date, if this layer's inputs then began with fewer than so many facts."""
        model, average, muon, _ = state
        known = facts - self._layers[depth].in_features + model[f"{depth}.weight"].shape[1]
        places = [(model, f"{depth}.weight"), (average, f"module.{depth}.weight")]
        if depth in muon["state"]:
            places.append((muon["state"][depth], "momentum"))
        for saved, key in places:
            saved[key] = torch.tensor(ignoring_new_facts(saved[key].numpy().T, known, facts).T)

    def restore(self, state: list[dict[str, Any]]) -> None:
        """Go on from what `state` gave."""
        for part, saved in zip(self._parts(), state, strict=True):
            part.load_state_dict(saved)

    def _parts(self) -> list[Any]:
        return [self._model, self._average, *self.optimisers]


def falling_pace(recipe: Recipe, steps: int) -> float:
    """Return the share of the learning rate to use after so many steps. It falls to almost nothing over the run."""
    return 1.01 - min(1.0, steps / recipe.steps)
