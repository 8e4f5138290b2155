"""Fitting a stack of layers with Muon, and keeping a running average of them, which is steadier than the latest."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from risus_agents.policy import Layers
from risus_agents.training.learner import layers_of
from risus_agents.training.muon import Muon
from risus_agents.training.recipe import Recipe

_AVERAGING = 0.99


def add_up(rows: Tensor, owners: Tensor, count: int) -> Tensor:
    """The sum of each owner's rows."""
    return rows.new_zeros(count, rows.shape[1]).index_add(0, owners, rows)


class Fitting:
    def __init__(self, recipe: Recipe, shapes: list[tuple[int, int]]) -> None:
        torch.manual_seed(recipe.seed)
        self._recipe, self.layers = recipe, [nn.Linear(*shape) for shape in shapes]
        self._model = nn.ModuleList(self.layers)
        self._average = AveragedModel(self._model, multi_avg_fn=get_ema_multi_avg_fn(_AVERAGING))  # type: ignore[no-untyped-call]
        *hidden, last = self.layers
        others = [*last.parameters(), *(layer.bias for layer in hidden)]
        self._optimisers = Muon(layer.weight for layer in hidden), torch.optim.Adam(others, fused=True)

    def step(self, loss: Tensor, steps: int) -> None:
        """The learning rate falls to almost nothing as `steps` reaches the recipe's."""
        self._model.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = self._recipe.learning_rate * (1.01 - min(1.0, steps / self._recipe.steps))
            optimiser.step()
        self._average.update_parameters(self._model)

    def averaged(self) -> Layers:
        return layers_of(self._average)

    def state(self) -> list[dict[str, Any]]:
        return [part.state_dict() for part in self._parts()]

    def restore(self, state: list[dict[str, Any]]) -> None:
        for part, saved in zip(self._parts(), state, strict=True):
            part.load_state_dict(saved)

    def _parts(self) -> list[Any]:
        return [self._model, self._average, *self._optimisers]
