"""Training a judge by self-play, from its own look-ahead and how fights end. Solved fights may be added later on.

Most of its fights are what tables play: three to six full sheets against a boss, a pack, a horde or several fights in a
row. The bosses run from trivial to hopeless, and the fights are played with and without all-out, under each `teams`
setting. The rest are duels, crowds and fights under other rules.

It also learns how long the fight will last, what each side will have left and who will fall, which temperaments use. An
aggressor who stalls is taught a score 3 points lower. Without that, any value would seem right for a position to which
it can come back. The curve is the regret of a single look, on a few fights drawn like `table-v1` from another seed, so
it can move by a point from one stage to the next.

The bundled recipes go on from the shipped judge, through `start_from = "trained"`, and the shipped weights hold the
training of several such runs. So a run gives a new judge, and not a copy. Take that line out to train from nothing.
Runs differ in strength, so grade one before you use it.
"""

import math
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from risus_agents.training.fitting import TORCH, Fitting, falling_pace
from risus_agents.training.hindsight import charged_for_stalling, hindsight
from risus_agents.training.learner import METHODS, starting_layers
from risus_agents.training.recipe import Recipe
from risus_agents.training.solved_fights import solved_leaves
from risus_agents.training.wide_fights import WideFights, even_openings
from risus_gym.base.records import Ints, Matrix, RecordArray, joined, view, zeros
from risus_gym.game.judged import Judged
from risus_gym.judge.facts import describe_positions
from risus_gym.judge.lookahead import Lookahead
from risus_gym.judge.network import Network, forward, seen_from
from risus_gym.judge.playouts import plies
from risus_gym.judge.tree import DAMAGE_AT_LEAVES
from risus_gym.judge.values import COLUMNS, EXCHANGES, SCORE
from risus_gym.rules.records import Setup, Situations, State

_FIGHTS = 512  # played between lessons
_MOST_PLIES = 250  # that are learned from in one fight. Only one that may never end has more
_SLOPPINESS, _FORGIVENESS = 0.003, 0.04  # see `judge.values.Choosing`, and `hindsight`
_TAUGHT = 2400  # positions from solved fights, between lessons
_SOLVED_FIGHTS = 16  # drawn at a time
_KEPT = 1_000_000  # the most positions to learn from, and never more than the latest quarter of all
_LEAST = 10_000  # before the first lesson
_COLUMN_WEIGHTS = torch.tensor([1.0, 0.1, 0.03, 0.15, 0.15, 0.1, 0.1])


def _loss(outputs: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
    """Cross-entropy for each column of a value but `EXCHANGES`, which has a squared error. NaN marks an unknown one."""
    is_known = ~values.isnan()
    wanted = values.nan_to_num()
    losses = binary_cross_entropy_with_logits(outputs, wanted.clamp(0, 1), reduction="none")
    log_length = wanted[:, EXCHANGES].clamp(min=0).log1p()
    losses[:, EXCHANGES] = (outputs[:, EXCHANGES] - log_length) ** 2
    return ((losses * is_known) @ _COLUMN_WEIGHTS).mean()


class _Recent:
    """The latest positions, with the values that they turned out to have."""

    def __init__(self) -> None:
        self.situations = Situations(zeros(Setup, _KEPT), np.zeros(_KEPT, np.int64), zeros(State, _KEPT))
        self.values = np.zeros((_KEPT, COLUMNS), np.float32)
        self.count = self._setups = 0

    def add(self, setups: RecordArray, which: Ints, states: RecordArray, values: Matrix[np.float32]) -> None:
        rows = (self.count + np.arange(len(states))) % _KEPT
        places = (self._setups + np.arange(len(setups))) % _KEPT
        np.asarray(self.situations.setups).put(places, setups)
        np.asarray(self.situations.states).put(rows, states)
        self.situations.which[rows] = places[which]
        self.values[rows] = seen_from(states["side"], values)
        self.count, self._setups = self.count + len(states), self._setups + len(setups)


class SelfPlay:
    """Trains a judge. A step is one position met in play, and a resumed run starts its memory of positions afresh."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._system = recipe.rules.system
        shapes = Network.shapes(self._system, recipe.layers)
        self._fitting = Fitting(recipe, shapes)
        if recipe.start_from:
            self._fitting.start_from(starting_layers(recipe, recipe.start_from, Judged, shapes))
        self._recent = _Recent()
        self._steps = 0

    def learn(self, stage: int, advance: Callable[[int], None], logs: Path) -> int:
        """Do one stage, and return the steps taken so far."""
        recipe = self._recipe
        rng = np.random.default_rng([self._recipe.seed, stage])
        draws = WideFights(self._system, int(rng.integers(2**63)))
        while self._steps < recipe.steps * (stage + 1) // recipe.stages:
            met = self._play(draws, rng)
            if recipe.solved_after is not None and self._steps >= recipe.solved_after:
                met += self._teach(draws, rng)
            self._steps += met
            if self._recent.count >= min(max(_LEAST, self._steps // 20), recipe.steps // 4):
                for _ in range(math.ceil(recipe.epochs * met / recipe.batch_size)):
                    self._lesson(rng)
            advance(met)
        return self._steps

    def _play(self, draws: WideFights, rng: np.random.Generator) -> int:
        network = self.network()
        start = even_openings(network, draws, rng, _FIGHTS)
        played = list(islice(plies(Lookahead(network, DAMAGE_AT_LEAVES), start, rng, _SLOPPINESS), _MOST_PLIES))
        aggressors = np.asarray(start.setups)["aggressor"]
        played = [charged_for_stalling(ply, aggressors[ply.games]) for ply in played]
        which = np.concatenate([ply.games for ply in played])
        values = np.concatenate(hindsight(played, self._recipe.gae_lambda, _FORGIVENESS))
        states = joined(ply.states for ply in played)
        self._recent.add(np.asarray(start.setups), which, states, values)
        return len(which)

    def _teach(self, draws: WideFights, rng: np.random.Generator) -> int:
        met = 0
        wanted = min(_TAUGHT, self._recipe.steps // self._recipe.stages)
        while met < wanted:
            setups = np.asarray(even_openings(self.network(), draws, rng, _SOLVED_FIGHTS).setups)
            for i in range(len(setups)):
                if met < wanted and (solved := solved_leaves(view(Setup, setups, i), rng)):
                    values = np.full((len(solved[1]), COLUMNS), np.nan, np.float32)  # only the score is known
                    values[:, SCORE] = solved[1]
                    self._recent.add(setups[i : i + 1], np.zeros(len(values), np.int64), solved[0], values)
                    met += len(values)
        return met

    def _lesson(self, rng: np.random.Generator) -> None:
        recent = self._recent
        window = min(recent.count, _KEPT, max(_LEAST, self._steps // 4))
        rows = (recent.count - 1 - rng.integers(window, size=self._recipe.batch_size)) % _KEPT
        described = describe_positions(recent.situations, rows, self._system == "advanced")
        outputs = forward(TORCH, self._fitting.layers(), [torch.from_numpy(part) for part in described])
        self._fitting.step(
            _loss(outputs, torch.from_numpy(recent.values[rows])), falling_pace(self._recipe, self._steps)
        )

    def network(self) -> Network:
        """Return the judge's network as it is now."""
        about = {"method": METHODS["judge"], "recipe": self._recipe.to_dict()}
        return Network(self._system, self._fitting.averaged(), about)

    def policy(self) -> Judged:
        """Return the agent as it is now."""
        return Judged(self.network())

    def state(self) -> dict[str, Any]:
        """Return what a checkpoint must hold."""
        return {"parts": self._fitting.state(), "steps": self._steps}

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from a checkpoint."""
        for depth, facts in zip(Network.READERS, Network.fact_names(self._system), strict=True):
            self._fitting.add_new_facts(state["parts"], depth, len(facts))
        self._fitting.restore(state["parts"])
        self._steps = state["steps"]
