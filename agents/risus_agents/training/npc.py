"""Distilling the exported NPC from the shipped judge, and from the solver wherever a fight is small.

It draws fights as widely as the judge's training does, and learns what the judge expects of each move. The bundled
recipes go on from the shipped network, so a run gives new weights and not a copy.
"""

from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from risus_agents.networks.npc.agent import Exported
from risus_agents.networks.npc.network import NpcNetwork, forward
from risus_agents.training.fitting import TORCH, Fitting, add_up, falling_pace
from risus_agents.training.learner import METHODS, starting_layers
from risus_agents.training.npc_examples import judged_examples, solved_examples
from risus_agents.training.npc_lessons import Lesson, lessons_from, other_prospects_loss
from risus_agents.training.recipe import Recipe
from risus_agents.training.wide_fights import WideFights, even_openings
from risus_gym.judge.lookahead import Lookahead
from risus_gym.judge.network import Network, shipped_network
from risus_gym.judge.tree import DAMAGE_AT_LEAVES
from risus_gym.rules.records import Situations

_FIGHTS = 512  # played by the judge between lessons
_SOLVED = {"classic": 160, "advanced": 32}  # of those, how many the solver tries too
_DECISIONS_IN_A_FIGHT = 20  # roughly, so that the last fights of a stage do not overshoot it by much
_KEPT = 600_000  # the most decisions to learn from
_SHARPNESS = 30.0  # what a difference of score is multiplied by, in the softmax that ranks moves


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

    others_loss = other_prospects_loss(outputs, wanted, decision_of, decisions)
    return (ranking_loss + share * score_loss).sum() / decisions + others_loss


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
        self._recent: deque[Lesson] = deque(maxlen=max(1, _KEPT // recipe.batch_size))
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

    def _batches_from(self, start: Situations, judge: Network, rng: np.random.Generator) -> list[Lesson]:
        """The judge plays all of these fights, and the solver tries the first few."""
        to_solve = 1 + len(start.which) * _SOLVED[self._system] // _FIGHTS
        parts = list(solved_examples(start._replace(which=start.which[:to_solve]), rng))
        parts += judged_examples(Lookahead(judge, DAMAGE_AT_LEAVES), start, rng)
        return list(lessons_from(parts, self._recipe.batch_size, rng)) if parts else []

    def _lesson(self, batch: Lesson) -> None:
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
        for depth, facts in zip(NpcNetwork.READERS, NpcNetwork.fact_names(self._system), strict=True):
            self._fitting.add_new_facts(state["parts"], depth, len(facts))
        self._fitting.restore(state["parts"])
        self._steps = state["steps"]
