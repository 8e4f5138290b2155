"""Distilling the exported NPC from the shipped judge, and from the solver wherever a fight is small."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from risus_agents.networks.npc.agent import Exported
from risus_agents.networks.npc.facts import Inputs, describe
from risus_agents.networks.npc.moves import Moves, some_of
from risus_agents.networks.npc.network import NpcNetwork, forward
from risus_agents.training.fitting import TORCH, Fitting, add_up, falling_pace
from risus_agents.training.learner import METHODS, starting_layers
from risus_agents.training.npc_examples import Examples, judged_examples, solved_examples
from risus_agents.training.recipe import Recipe
from risus_agents.training.wide_fights import WideFights, even_openings
from risus_gym.base.records import Floats, joined
from risus_gym.judge.lookahead import Lookahead
from risus_gym.judge.network import Network, shipped_network
from risus_gym.judge.tree import DAMAGE_AT_LEAVES
from risus_gym.rules.records import Situations

_FIGHTS = 512  # played by the judge between lessons
_SOLVED = {"classic": 160, "advanced": 32}  # of those, how many the solver tries too
_DECISIONS_IN_A_FIGHT = 20  # roughly, so that the last fights of a stage do not overshoot it by much
_KEPT = 600_000  # the most decisions to learn from
_SHARPNESS = 30.0  # what a difference of score is multiplied by, in the softmax that ranks moves
_OTHER_PROSPECTS = torch.tensor([1.0, 6.0, 6.0])  # weights in the loss, against 1 for the score itself


class _Batch(NamedTuple):
    inputs: Inputs
    prospects: Floats


def _batches(parts: Sequence[Examples], size: int, rng: np.random.Generator) -> Iterator[_Batch]:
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
        yield _Batch(describe(decisions, some_of(moves, their_moves)), prospects[their_moves])


def _loss(outputs: Tensor, wanted: Tensor, decision_of: Tensor, decisions: int) -> Tensor:
    """The mean loss of a decision. Most of it is for ranking the moves as the teacher does."""

    def total_in_decision(values: Tensor) -> Tensor:
        return add_up(values, decision_of, decisions)[decision_of]

    def chances_by(scores: Tensor) -> Tensor:
        weights = (_SHARPNESS * (scores - 0.5)).exp()
        return weights / total_in_decision(weights)

    logits = outputs[:, :1]
    true_scores = wanted[:, :1].clamp(0, 1)
    share = 1 / total_in_decision(torch.ones_like(true_scores))  # each decision counts once, however many moves it has

    ranking_loss = -chances_by(true_scores) * chances_by(logits.sigmoid()).log()
    score_loss = binary_cross_entropy_with_logits(logits, true_scores, reduction="none")

    # Of the other prospects, which the solver does not give, only the differences within a decision matter.
    is_known = ~wanted[:, 1:].isnan()
    errors = (outputs[:, 1:] - wanted[:, 1:].nan_to_num()) * is_known
    errors = errors - total_in_decision(share * errors)
    others_loss = errors**2 @ _OTHER_PROSPECTS[:, None]

    return (ranking_loss + share * (score_loss + others_loss)).sum() / decisions


class NpcLearner:
    """Trains an NPC. A step is one decision, and a resumed run starts its memory of decisions afresh."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._system = recipe.rules.system
        *trunk, move, deeper = recipe.layers
        shapes = NpcNetwork.shapes(self._system, [*trunk, move, move, deeper])
        self._fitting = Fitting(recipe, shapes)
        if recipe.start_from:
            self._fitting.start_from(starting_layers(recipe, recipe.start_from, Exported, shapes))
        self._recent: deque[_Batch] = deque(maxlen=max(1, _KEPT // recipe.batch_size))
        self._steps = 0

    def learn(self, stage: int, advance: Callable[[int], None], logs: Path) -> int:
        """Do one stage, and return the steps taken so far."""
        recipe = self._recipe
        rng = np.random.default_rng([self._recipe.seed, stage])
        draws = WideFights(self._system, int(rng.integers(2**63)))
        judge = shipped_network(self._system)
        while (left := recipe.steps * (stage + 1) // recipe.stages - self._steps) > 0:
            start = even_openings(judge, draws, rng, min(_FIGHTS, 1 + left // _DECISIONS_IN_A_FIGHT))
            batches = self._batches_from(start, judge, rng)
            self._recent.extend(batches)
            for _ in range(recipe.epochs * len(batches)):
                self._lesson(self._recent[rng.integers(len(self._recent))])
            met = sum(len(batch.inputs.fights) for batch in batches)
            self._steps += met
            advance(met)
        return self._steps

    def _batches_from(self, start: Situations, judge: Network, rng: np.random.Generator) -> list[_Batch]:
        """The judge plays all of these fights, and the solver tries the first few."""
        to_solve = 1 + len(start.which) * _SOLVED[self._system] // _FIGHTS
        parts = list(solved_examples(start._replace(which=start.which[:to_solve]), rng))
        parts += judged_examples(Lookahead(judge, DAMAGE_AT_LEAVES), start, rng)
        return list(_batches(parts, self._recipe.batch_size, rng)) if parts else []

    def _lesson(self, batch: _Batch) -> None:
        outputs = forward(TORCH, self._fitting.layers(), [torch.from_numpy(part) for part in batch.inputs])
        decision_of = torch.from_numpy(batch.inputs.decision_of)
        loss = _loss(outputs, torch.from_numpy(batch.prospects), decision_of, len(batch.inputs.fights))
        self._fitting.step(loss, falling_pace(self._recipe, self._steps))

    def policy(self) -> Exported:
        """Return the agent as it is now."""
        about = {"method": METHODS["npc"], "recipe": self._recipe.to_dict()}
        return Exported(NpcNetwork(self._system, self._fitting.averaged(), about))

    def state(self) -> dict[str, Any]:
        """Return what a checkpoint must hold."""
        return {"parts": self._fitting.state(), "steps": self._steps}

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from a checkpoint."""
        self._fitting.restore(state["parts"])
        self._steps = state["steps"]
