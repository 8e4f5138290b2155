"""Distilling: supervised learning from the solver. This is not reinforcement learning."""

import math
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from risus_agents.policy import Policy
from risus_agents.training.learner import layers_of, policy_from, stage_rng, widen
from risus_agents.training.lessons import Lessons, lessons_from
from risus_agents.training.recipe import Recipe
from risus_gym.base.errors import RisusError
from risus_gym.rules.choices import PLAIN_ACTIONS

_SOFTNESS = 0.01  # the loss of score that makes an action e times less wanted
_DITHERING = 0.01  # charged for any action but the solver's, since waiting often ties with attacking
_STALLING = 0.3  # charged as well if an aggressor could repeat that action for ever, and so lose
_LEVEL = 0.002  # an aggressor is taught to press on if that costs less than this
_LOSS_WEIGHT = 30.0  # of the expected loss of score, against the cross-entropy
_WEIGHT_DECAY = 0.05


class Distiller:
    """A step is one example shown to the network."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self._spec = recipe, recipe.spec()
        torch.manual_seed(recipe.seed)
        widths = (len(self._spec.feature_names), *recipe.layers, len(self._spec.action_names))
        layers = [layer for pair in pairwise(widths) for layer in (nn.Linear(*pair), nn.ReLU())]
        self._network = nn.Sequential(*layers[:-1])
        self._optimiser = torch.optim.AdamW(self._network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
        self._seen = np.zeros((2, widths[0]), np.float32)
        self._steps = 0
        idle = ("bare_hands", "draw_", *PLAIN_ACTIONS)
        self._idle = torch.tensor([name.startswith(idle) for name in self._spec.action_names])
        self._aggressor, self._urgency = map(self._spec.feature_names.index, ("aggressor", "urgency"))

    @cached_property
    def _lessons(self) -> Lessons:
        found = [lessons_from(self._recipe, self._spec, number) for number in range(self._recipe.fights)]
        if not (parts := [part for part in found if part is not None and len(part.best)]):
            raise RisusError("None of the recipe's fights could be solved and held a choice that matters.")
        for part in parts:
            widen(self._seen, part.observations.astype(np.float32))
        return Lessons(*(torch.from_numpy(np.concatenate(arrays)) for arrays in zip(*parts, strict=True)))

    def learn(self, stage: int, advance: Callable[[int], None], logs: Path) -> int:
        recipe, lessons = self._recipe, self._lessons
        stage_rng(recipe, stage)
        while self._steps < recipe.steps * (stage + 1) // recipe.stages:
            done = self._steps / recipe.steps
            pace = min(1.0, 0.01 + 50 * done) * (1 + math.cos(math.pi * done)) / 2
            self._optimiser.param_groups[0]["lr"] = recipe.learning_rate * pace
            rows = torch.randint(len(lessons.best), (recipe.batch_size,))
            self._optimiser.zero_grad()
            self._loss(*(array[rows] for array in lessons)).backward()  # type: ignore[no-untyped-call]
            self._optimiser.step()
            self._steps += recipe.batch_size
            advance(recipe.batch_size)
        return self._steps

    def _loss(self, observations: torch.Tensor, losses: torch.Tensor, best: torch.Tensor) -> torch.Tensor:
        illegal = losses.isinf()
        stalls = self._idle & ((observations[:, self._aggressor] > 0) & (observations[:, self._urgency] == 0))[:, None]
        pressing = losses.masked_fill(stalls, math.inf).min(dim=1)
        best = torch.where(stalls.gather(1, best[:, None])[:, 0] & (pressing.values < _LEVEL), pressing.indices, best)
        losses = (losses.float() + _DITHERING + _STALLING * stalls).scatter(1, best[:, None], 0.0).clamp(max=1.0)
        wanted = torch.softmax((-losses / _SOFTNESS).clamp(min=-30.0), dim=1).masked_fill(illegal, 0.0)
        logs = torch.log_softmax(self._network(observations.float()).masked_fill(illegal, -1e4), dim=1)
        return (_LOSS_WEIGHT * logs.clamp(min=-30.0).exp() * losses - wanted * logs).sum(dim=1).mean()

    def policy(self) -> Policy:
        return policy_from(self._recipe, layers_of(self._network), self._seen)

    def state(self) -> dict[str, Any]:
        network, optimiser = self._network.state_dict(), self._optimiser.state_dict()
        return {"network": network, "optimiser": optimiser, "steps": self._steps, "seen": torch.tensor(self._seen)}

    def restore(self, state: dict[str, Any]) -> None:
        self._network.load_state_dict(state["network"])
        self._optimiser.load_state_dict(state["optimiser"])
        self._steps, self._seen = state["steps"], state["seen"].numpy()
