"""Fitting a stack of layers with Muon, and keeping a running average of them, which is steadier than the latest."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from risus_agents.policy import Layers
from risus_agents.training.learner import layers_of
from risus_agents.training.muon import Muon
from risus_agents.training.recipe import Recipe
from risus_gym.judge.weights import ignoring_new_facts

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

    def start_from(self, layers: Layers) -> None:
        """Take these weights, which must have the same shapes, in place of random ones."""
        with torch.no_grad():
            for layer, (weights, biases) in zip(self.layers, layers, strict=True):
                layer.weight.copy_(torch.from_numpy(weights).T)
                layer.bias.copy_(torch.from_numpy(biases))
        self._average.update_parameters(self._model)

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

    def add_new_facts(self, state: list[dict[str, Any]], depth: int, facts: int) -> None:
        """Bring a saved state up to date, if this layer's inputs then began with fewer than so many facts."""
        model, average, muon, _ = state
        known = facts - self.layers[depth].in_features + model[f"{depth}.weight"].shape[1]
        places = [(model, f"{depth}.weight"), (average, f"module.{depth}.weight")]
        if depth in muon["state"]:
            places.append((muon["state"][depth], "momentum"))
        for saved, key in places:
            saved[key] = torch.tensor(ignoring_new_facts(saved[key].numpy().T, known, facts).T)

    def restore(self, state: list[dict[str, Any]]) -> None:
        for part, saved in zip(self._parts(), state, strict=True):
            part.load_state_dict(saved)

    def _parts(self) -> list[Any]:
        return [self._model, self._average, *self._optimisers]
