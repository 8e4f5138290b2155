"""Training a judge by self-play, from its own look-ahead and how fights end. Solved fights may be added later on."""

import math
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, relu
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from risus_agents.training.learner import METHODS, layers_of
from risus_agents.training.muon import Muon
from risus_agents.training.recipe import Recipe
from risus_agents.training.solved_leaves import solved_leaves
from risus_agents.training.wide_fights import WideFights
from risus_gym.game.judged import Judged
from risus_gym.jit.records import Ints, Matrix, RecordArray, dtype_of, stack, view, zeros
from risus_gym.judge.facts import Description, describe_positions
from risus_gym.judge.lookahead import Lookahead
from risus_gym.judge.network import Network, layer_shapes, seen_from
from risus_gym.judge.playouts import hindsight, plies
from risus_gym.judge.records import GROUPS
from risus_gym.judge.tree import DAMAGE_AT_LEAVES
from risus_gym.judge.values import COLUMNS, EXCHANGES, SCORE
from risus_gym.rules.records import Setup, Situations, State
from risus_gym.rules.steps import begin
from risus_gym.rules.turns import proceed

_FIGHTS = 192  # played between lessons
_LONGEST = 150  # steps of one fight
_SLOPPINESS, _FORGIVENESS, _TRUST, _DECIDED = 0.004, 0.04, 0.88, 0.015  # see `judge.playouts`
_TAUGHT = 3000  # positions from solved fights, between lessons
_SOLVED_FIGHTS = 16  # drawn at a time
_KEPT = 1_000_000  # the most positions to learn from, and never more than the latest quarter of all
_LEAST = 10_000  # before the first lesson
_WEIGHT_DECAY = 0.03
_AVERAGING = 0.99  # it plays with a running average of its weights, which is steadier than the latest
_COLUMN_WEIGHTS = torch.tensor([1.0, 0.1, 0.03, 0.06, 0.06, 0.06, 0.06])


class _Model(nn.Module):
    """The twin of `judge.network.Network`, for learning."""

    def __init__(self, shapes: list[tuple[int, int]]) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(*shape) for shape in shapes)

    def forward(self, described: Description) -> torch.Tensor:
        def pooled(rows: torch.Tensor, owner: torch.Tensor, owners: int) -> torch.Tensor:
            return rows.new_zeros(owners, rows.shape[1]).index_add(0, owner, relu(rows))

        fights, fighters, cliches, group_of, fighter_of = map(torch.from_numpy, described)
        of_cliche, of_fighter, of_fighter_again, *of_fight, last = self.layers
        signal = relu(of_fighter(torch.hstack([fighters, pooled(of_cliche(cliches), fighter_of, len(fighters))])))
        groups = pooled(of_fighter_again(signal), group_of, GROUPS * len(fights))
        signal = torch.hstack([fights, groups.reshape(len(fights), -1)])
        for layer in of_fight:
            signal = relu(layer(signal))
        outputs: torch.Tensor = last(signal)
        return outputs


class _Recent:
    """The latest positions, with the values that they turned out to have."""

    def __init__(self) -> None:
        self.situations = Situations(zeros(Setup, _KEPT), np.zeros(_KEPT, np.int64), zeros(State, _KEPT))
        self.values = np.zeros((_KEPT, COLUMNS), np.float32)
        self.count = self._setups = 0

    def add(self, setups: RecordArray, which: Ints, states: RecordArray, values: Matrix[np.float32]) -> None:
        rows, places = (
            (first + np.arange(len(new))) % _KEPT for first, new in ((self.count, states), (self._setups, setups))
        )
        np.asarray(self.situations.setups).put(places, setups)
        np.asarray(self.situations.states).put(rows, states)
        self.situations.which[rows], self.values[rows] = places[which], seen_from(states["side"], values)
        self.count, self._setups = self.count + len(states), self._setups + len(setups)


class SelfPlay:
    """A step is one position met in play. A resumed run starts its memory of positions afresh."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self._system = recipe, recipe.rules.system
        torch.manual_seed(recipe.seed)
        self._model = _Model(layer_shapes(self._system, recipe.layers))
        self._average = AveragedModel(self._model, multi_avg_fn=get_ema_multi_avg_fn(_AVERAGING))  # type: ignore[no-untyped-call]
        *hidden, last = cast(Iterable[nn.Linear], self._model.layers)
        others = [*last.parameters(), *(layer.bias for layer in hidden)]
        self._optimisers = Muon((layer.weight for layer in hidden), _WEIGHT_DECAY), torch.optim.Adam(others, fused=True)
        self._recent, self._steps = _Recent(), 0

    def learn(self, stage: int, advance: Callable[[int], None], logs: Path) -> int:
        recipe, rng = self._recipe, np.random.default_rng([self._recipe.seed, stage])
        draws = WideFights(self._system, int(rng.integers(2**63)))
        while self._steps < recipe.steps * (stage + 1) // recipe.stages:
            met = self._play(draws, rng)
            if recipe.solved_after is not None and self._steps >= recipe.solved_after:
                met += self._teach(draws, rng)
            done = min(1.0, self._steps / recipe.steps)
            for optimiser in self._optimisers:
                optimiser.param_groups[0]["lr"] = recipe.learning_rate * (1.01 - done)
            self._steps += met
            if self._recent.count >= min(max(_LEAST, self._steps // 20), recipe.steps // 4):
                for _ in range(math.ceil(recipe.epochs * met / recipe.batch_size)):
                    self._lesson(rng)
            advance(met)
        return self._steps

    def _even_openings(self, network: Network, draws: WideFights, rng: np.random.Generator, count: int) -> Situations:
        """Drawn fights, most of them from among those that the network thinks could go either way."""
        setups = [draws.draw() for _ in range(3 * count)]
        states = [State() for _ in setups]
        for setup, state in zip(setups, states, strict=True):
            begin(setup, state)
            proceed(setup, state)
        drawn = Situations(stack(setups), np.arange(len(setups)), stack(states))
        scores = network.values(drawn, drawn.which)[:, SCORE].astype(float)
        appeal = 0.02 + scores * (1 - scores)
        kept = rng.choice(len(setups), count, replace=False, p=appeal / appeal.sum())
        return Situations(stack(setups[i] for i in kept), np.arange(count), stack(states[i] for i in kept))

    def _play(self, draws: WideFights, rng: np.random.Generator) -> int:
        network = self.network()
        start = self._even_openings(network, draws, rng, _FIGHTS)
        played = list(islice(plies(Lookahead(network, DAMAGE_AT_LEAVES), start, rng, _SLOPPINESS, _DECIDED), _LONGEST))
        which, values = (
            np.concatenate([ply.fights for ply in played]),
            np.concatenate(hindsight(played, _TRUST, _FORGIVENESS)),
        )
        states = np.frombuffer(bytearray().join(ply.states.tobytes() for ply in played), dtype_of(State))
        self._recent.add(np.asarray(start.setups), which, states, values)
        return len(which)

    def _teach(self, draws: WideFights, rng: np.random.Generator) -> int:
        met, wanted = 0, min(_TAUGHT, self._recipe.steps // self._recipe.stages)
        while met < wanted:
            setups = np.asarray(self._even_openings(self.network(), draws, rng, _SOLVED_FIGHTS).setups)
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
        outputs = self._model(describe_positions(recent.situations, rows, self._system == "advanced"))
        values = torch.from_numpy(recent.values[rows])
        wanted, known = values.nan_to_num(), ~values.isnan()
        losses = binary_cross_entropy_with_logits(outputs, wanted.clamp(0, 1), reduction="none")
        losses[:, EXCHANGES] = (outputs[:, EXCHANGES] - wanted[:, EXCHANGES].clamp(min=0).log1p()) ** 2
        self._model.zero_grad()
        ((losses * known) @ _COLUMN_WEIGHTS).mean().backward()  # type: ignore[no-untyped-call]
        for optimiser in self._optimisers:
            optimiser.step()
        self._average.update_parameters(self._model)

    def network(self) -> Network:
        about = {"method": METHODS["judge"], "recipe": self._recipe.to_dict()}
        return Network(self._system, layers_of(self._average), about)

    def policy(self) -> Judged:
        return Judged(self.network())

    def _parts(self) -> list[Any]:
        return [self._model, self._average, *self._optimisers]

    def state(self) -> dict[str, Any]:
        return {"parts": [part.state_dict() for part in self._parts()], "steps": self._steps}

    def restore(self, state: dict[str, Any]) -> None:
        for part, saved in zip(self._parts(), state["parts"], strict=True):
            part.load_state_dict(saved)
        self._steps = state["steps"]
