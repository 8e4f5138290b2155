"""Distilling: supervised learning from the solver. This is not reinforcement learning."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from risus_agents.networks.policy import Policy
from risus_agents.training.fitting import TORCH, Fitting
from risus_agents.training.learner import policy_from, stage_rng, widen
from risus_agents.training.recipe import Recipe
from risus_gym.base.errors import RisusError, TooLargeError
from risus_gym.base.records import Floats, Ints, stack
from risus_gym.encoding.decisions import Decisions, actions_for
from risus_gym.envs.spec import Spec
from risus_gym.game.fight import setup_of
from risus_gym.judge.layers import through_all
from risus_gym.rules.choices import PLAIN_ACTIONS
from risus_gym.solver.graph import MAX_STATES, Graph
from risus_gym.solver.links import CHANCE, spans
from risus_gym.solver.play import Play
from risus_gym.solver.walks import visited

_DRAWN_STATES = 400_000  # a larger drawn fight is skipped, being slow to solve for what it teaches
_SLOPPINESS = 0.03  # the loss of score that makes a move e times less likely, in the walks
_NO_DIFFERENCE = 1e-4  # a state in which all actions are this close teaches nothing


class Lessons(NamedTuple):
    """States from solved fights, with what each action gives up."""

    observations: Any  # NumPy arrays, and later tensors
    regrets: Any  # by action: the score given up, or infinity if it is illegal
    best: Any  # the action that the solver plays


def lessons_from(recipe: Recipe, spec: Spec, number: int) -> Lessons | None:
    """Solve one of a recipe's fights, and sample states from slightly sloppy games of it.

    Half of the games start at the opening, and half at random decisions. Returns None if a drawn fight is too large or
    has no choice. A recipe's own scenario raises `TooLargeError` instead.
    """
    rng = np.random.default_rng([recipe.seed, number, 2])
    fight = spec.drawn(rng)
    try:
        play = Play(Graph(setup_of(fight), _DRAWN_STATES if recipe.scenario is None else MAX_STATES), (None, None))
    except TooLargeError:
        if recipe.scenario is None:
            return None
        raise
    graph = play.graph
    links = play.graph.links

    def own_scores(moves: Ints, nodes: Ints) -> Floats:
        return np.where(links.owner[nodes] == 1, -1, 1) * play.move_scores(moves)

    if not len(deciding := np.flatnonzero(links.owner < CHANCE)):
        return None
    walks = 1 + recipe.states_per_fight // 4
    starts = np.r_[np.zeros(walks, np.int64), rng.choice(deciding, walks)]
    walked = visited(graph, starts, lambda *at: own_scores(*at) / _SLOPPINESS, rng)
    met, visits = np.unique(walked.nodes, return_counts=True)
    # A sample without repeats, in which a state is as likely as it was common.
    nodes = met[np.argsort(-np.log(visits) - rng.gumbel(size=len(met)))[: recipe.states_per_fight]]

    setups = stack([setup_of(fight)])
    which = np.zeros(len(nodes), np.int64)
    batch = Decisions(rng, spec.envelope, setups, which, graph.states(nodes))
    moves, rows = spans(links.first_move, nodes)
    scores = np.full(batch.mask.shape, -np.inf)
    actions = actions_for(batch, links.choice[moves], rows)
    scores[rows, actions] = own_scores(moves, nodes[rows])
    regrets = scores.max(axis=1, keepdims=True) - scores
    kept = np.where(batch.mask, regrets, 0).max(axis=1) > _NO_DIFFERENCE
    best = actions_for(batch, links.choice[play.picks[nodes]])
    return Lessons(batch.observation[kept].astype(np.float16), regrets[kept].astype(np.float16), best[kept])


_SOFTNESS = 0.01  # the loss of score that makes an action e times less wanted
_DITHERING = 0.01  # charged for any action but the one that is taught, since waiting often ties with attacking
_STALLING = 0.3  # charged as well for an action that an aggressor could use to go round in circles, and so lose
_PRESSING_MARGIN = 0.002  # an aggressor is taught to press on if that costs less than this
_REGRET_WEIGHT = 30.0  # of the expected regret, against the cross-entropy
_WEIGHT_DECAY = 0.05
_LEAST_LOG = -30.0  # a floor on the logarithm of a chance, since denormal floats are slow


def _adamw(layers: Sequence[nn.Linear]) -> list[torch.optim.Optimizer]:
    parameters = [parameter for layer in layers for parameter in layer.parameters()]
    return [torch.optim.AdamW(parameters, weight_decay=_WEIGHT_DECAY, fused=True)]


def _pace(done: float) -> float:
    """The share of the learning rate: a short warm-up, and then a cosine down to nothing."""
    warm_up = min(1.0, 0.01 + 50 * done)
    return warm_up * (1 + math.cos(math.pi * done)) / 2


def _charged(regrets: torch.Tensor, best: torch.Tensor, stalls: torch.Tensor) -> torch.Tensor:
    """What each action is taught to lose: the score that it gives up, with charges for dithering and stalling."""
    pressing = regrets.masked_fill(stalls, math.inf).min(dim=1)
    solver_stalls = stalls.gather(1, best[:, None])[:, 0]
    taught = torch.where(solver_stalls & (pressing.values < _PRESSING_MARGIN), pressing.indices, best)
    charged = regrets.float() + _DITHERING + _STALLING * stalls
    return charged.scatter(1, taught[:, None], 0.0).clamp(max=1.0)


class Distiller:
    """Trains a policy on the solver's answers. A step is one example shown to the network."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._spec = recipe.spec()
        features, actions = self._spec.feature_names, self._spec.action_names
        shapes = list(pairwise((len(features), *recipe.layers, len(actions))))
        self._fitting = Fitting(recipe, shapes, _adamw, averaging=0.0)
        self._seen = np.zeros((2, len(features)), np.float32)
        self._steps = 0
        # Advancing and drawing count too, since retreating and drawing again can undo them.
        idle = ("bare_hands", "draw_", *PLAIN_ACTIONS)
        self._is_idle = torch.tensor([name.startswith(idle) for name in actions])

    @cached_property
    def _lessons(self) -> Lessons:
        found = [lessons_from(self._recipe, self._spec, number) for number in range(self._recipe.fights)]
        if not (parts := [part for part in found if part is not None and len(part.best)]):
            raise RisusError("None of the recipe's fights could be solved and held a choice that matters.")
        for part in parts:
            widen(self._seen, part.observations.astype(np.float32))
        return Lessons(*(torch.from_numpy(np.concatenate(arrays)) for arrays in zip(*parts, strict=True)))

    def learn(self, stage: int, advance: Callable[[int], None], logs: Path) -> int:
        """Do one stage, and return the steps taken so far."""
        recipe, lessons = self._recipe, self._lessons
        stage_rng(recipe, stage)  # this seeds torch too
        while self._steps < recipe.steps * (stage + 1) // recipe.stages:
            rows = torch.randint(len(lessons.best), (recipe.batch_size,))
            batch = Lessons(*(array[rows] for array in lessons))
            self._fitting.step(self._loss(batch), _pace(self._steps / recipe.steps))
            self._steps += recipe.batch_size
            advance(recipe.batch_size)
        return self._steps

    def _stalls(self, observations: torch.Tensor) -> torch.Tensor:
        """By example and action: whether an aggressor with no round limit would put the fight off."""
        column = self._spec.feature_names.index
        is_aggressor = observations[:, column("aggressor")] > 0
        has_time = observations[:, column("urgency")] == 0
        return self._is_idle & (is_aggressor & has_time)[:, None]

    def _loss(self, batch: Lessons) -> torch.Tensor:
        illegal = batch.regrets.isinf()
        regrets = _charged(batch.regrets, batch.best, self._stalls(batch.observations))
        wanted = torch.softmax((-regrets / _SOFTNESS).clamp(min=_LEAST_LOG), dim=1).masked_fill(illegal, 0.0)

        logits = through_all(TORCH, batch.observations.float(), self._fitting.layers())
        log_chances = torch.log_softmax(logits.masked_fill(illegal, -1e4), dim=1)
        expected_regret = (log_chances.clamp(min=_LEAST_LOG).exp() * regrets).sum(dim=1)
        cross_entropy = -(wanted * log_chances).sum(dim=1)
        return (_REGRET_WEIGHT * expected_regret + cross_entropy).mean()

    def policy(self) -> Policy:
        """Return the agent as it is now."""
        return policy_from(self._recipe, self._fitting.averaged(), self._seen)

    def state(self) -> dict[str, Any]:
        """Return what a checkpoint must hold."""
        network, _, optimiser = self._fitting.state()
        return {"network": network, "optimiser": optimiser, "steps": self._steps, "seen": torch.tensor(self._seen)}

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from a checkpoint."""
        arrays = [tensor.numpy() for tensor in state["network"].values()]  # each layer's weights, and then its biases
        self._fitting.start_from(
            tuple((weights.T, biases) for weights, biases in zip(arrays[::2], arrays[1::2], strict=True))
        )
        self._fitting.optimisers[0].load_state_dict(state["optimiser"])
        self._steps = state["steps"]
        self._seen = state["seen"].numpy()
