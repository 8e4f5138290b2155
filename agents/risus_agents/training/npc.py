"""Distilling the exported NPC from the shipped judge, and from the solver wherever a fight is small."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from risus_agents.npc.agent import Exported
from risus_agents.npc.facts import Inputs, describe
from risus_agents.npc.moves import Moves, some_of
from risus_agents.npc.network import NpcNetwork, forward
from risus_agents.training.fitting import Fitting, add_up
from risus_agents.training.learner import METHODS, starting_layers
from risus_agents.training.npc_examples import Examples, judged_examples, solved_examples
from risus_agents.training.openings import even_openings
from risus_agents.training.recipe import Recipe
from risus_agents.training.wide_fights import WideFights
from risus_gym.jit.records import Floats, joined
from risus_gym.judge.lookahead import Lookahead
from risus_gym.judge.network import shipped_network
from risus_gym.judge.tree import DAMAGE_AT_LEAVES
from risus_gym.rules.records import Situations

_FIGHTS = 512  # played by the judge between lessons
_SOLVED = {"classic": 160, "advanced": 32}  # of those, how many the solver tries too
_KEPT = 600_000  # the most decisions to learn from
_SHARPNESS = 30.0  # what a difference of score is multiplied by, in the softmax that ranks moves
_OTHER_PROSPECTS = torch.tensor([1.0, 6.0, 6.0])  # weights in the loss, against 1 for the score itself


class _Batch(NamedTuple):
    inputs: Inputs
    prospects: Floats


def _batches(parts: Sequence[Examples], size: int, rng: np.random.Generator) -> Iterator[_Batch]:
    """Shuffled examples, which must all have the same setups."""
    setups, which = parts[0].decisions.setups, np.concatenate([part.decisions.which for part in parts])
    states = joined(part.decisions.states for part in parts)
    starts, order = np.cumsum([0, *(len(part.decisions.which) for part in parts)]), rng.permutation(len(which))
    place = order.argsort()[
        np.concatenate([part.moves.decision + start for part, start in zip(parts, starts, strict=False)])
    ]
    choices = np.concatenate([part.moves.last_choice for part in parts])
    moves = Moves(place % size, choices, choices, joined(part.moves.last_state for part in parts))
    prospects = np.concatenate([part.prospects for part in parts])
    for number, rows in enumerate(np.split(order, range(size, len(order), size))):
        theirs = np.flatnonzero(place // size == number)
        decisions = Situations(setups, which[rows], states.take(rows))
        yield _Batch(describe(decisions, some_of(moves, theirs)), prospects[theirs])


def _loss(outputs: Tensor, wanted: Tensor, decision_of: Tensor, decisions: int) -> Tensor:
    """For one decision. Most of it is for ranking the moves as the teacher does."""

    def share_of_decision(weights: Tensor) -> Tensor:
        return weights / add_up(weights, decision_of, decisions)[decision_of]

    logits, scores = outputs[:, :1], wanted[:, :1].clamp(0, 1)
    ranked, true = (share_of_decision((_SHARPNESS * (each - 0.5)).exp()) for each in (logits.sigmoid(), scores))
    evenly = share_of_decision(torch.ones_like(scores))
    errors = (outputs[:, 1:] - wanted[:, 1:].nan_to_num()) * ~wanted[:, 1:].isnan()
    errors = errors - add_up(evenly * errors, decision_of, decisions)[decision_of]  # only differences matter
    each = binary_cross_entropy_with_logits(logits, scores, reduction="none") + errors**2 @ _OTHER_PROSPECTS[:, None]
    return (evenly * each - true * ranked.log()).sum() / decisions


class NpcLearner:
    """A step is one decision. A resumed run starts its memory of decisions afresh."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self._system = recipe, recipe.rules.system
        *trunk, move, deeper = recipe.layers
        shapes = NpcNetwork.shapes(self._system, [*trunk, move, move, deeper])
        self._fitting = Fitting(recipe, shapes)
        if recipe.start_from:
            self._fitting.start_from(starting_layers(recipe, recipe.start_from, Exported, shapes))
        self._recent: deque[_Batch] = deque(maxlen=max(1, _KEPT // recipe.batch_size))
        self._steps = 0

    def learn(self, stage: int, advance: Callable[[int], None], logs: Path) -> int:
        recipe, rng = self._recipe, np.random.default_rng([self._recipe.seed, stage])
        draws, judge = WideFights(self._system, int(rng.integers(2**63))), shipped_network(self._system)
        while (left := recipe.steps * (stage + 1) // recipe.stages - self._steps) > 0:
            start = even_openings(judge, draws, rng, min(_FIGHTS, 1 + left // 20))
            few = start._replace(which=start.which[: 1 + len(start.which) * _SOLVED[self._system] // _FIGHTS])
            parts = [*solved_examples(few, rng), *judged_examples(Lookahead(judge, DAMAGE_AT_LEAVES), start, rng)]
            batches = list(_batches(parts, recipe.batch_size, rng)) if parts else []
            self._recent.extend(batches)
            for _ in range(recipe.epochs * len(batches)):
                self._lesson(self._recent[rng.integers(len(self._recent))])
            self._steps += (met := sum(len(batch.inputs.fights) for batch in batches))
            advance(met)
        return self._steps

    def _lesson(self, batch: _Batch) -> None:
        inputs = [torch.from_numpy(part) for part in batch.inputs]
        outputs = forward(torch, add_up, [(layer.weight.T, layer.bias) for layer in self._fitting.layers], inputs)
        loss = _loss(outputs, torch.from_numpy(batch.prospects), inputs[-1], len(inputs[0]))
        self._fitting.step(loss, self._steps)

    def policy(self) -> Exported:
        about = {"method": METHODS["npc"], "recipe": self._recipe.to_dict()}
        return Exported(NpcNetwork(self._system, self._fitting.averaged(), about))

    def state(self) -> dict[str, Any]:
        return {"parts": self._fitting.state(), "steps": self._steps}

    def restore(self, state: dict[str, Any]) -> None:
        self._fitting.restore(state["parts"])
        self._steps = state["steps"]
