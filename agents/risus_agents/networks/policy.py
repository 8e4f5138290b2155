"""Learned policies: a small network as plain arrays, which runs on NumPy alone.

The file is a NumPy `.npz` archive, and loading one runs no code. A truncated, foreign or mismatched file is refused
with the reason. Its format is `risus-gym-policy`, at version 2. Version 1 is the same without the shared matrices.

Arrays:
    meta: UTF-8 JSON with `format`, `version`, `about` (method and recipe), `envelope`, `rules`, `varied_rules`,
        `features`, `actions` and `layers`.
    weights_N, biases_N: layer N is `x @ weights + biases`, with ReLU between layers. Play the legal action with the
        highest output.
    seen: the least and the greatest value of each feature in training.
    cliche_describe, cliche_propose, cliche_score: only if weights are shared, the matrices that all clichés use.
"""

import json
import os
import warnings
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from risus_agents.networks.shared_weights import ClicheWeights, forward, shapes_for
from risus_gym.base.errors import OutsideEnvelopeError, RisusError
from risus_gym.base.files import write_file
from risus_gym.base.records import Floats, Ints, RecordArray
from risus_gym.encoding.actions import action_names
from risus_gym.encoding.decisions import Decisions, choices_for
from risus_gym.encoding.envelope import Envelope, has_gear, needed_by
from risus_gym.encoding.features import feature_names
from risus_gym.game.agent import EngineAgent
from risus_gym.judge.layers import NUMPY, Layers, NetworkFile, opened_network, through_all
from risus_gym.rules.options import SWITCHES, rule_codes
from risus_gym.scenario.fields import parse
from risus_gym.scenario.rules import FIRST_RULINGS, Rules

FORMAT, VERSION = "risus-gym-policy", 2
RUN_POLICY = "policy.npz"  # its name in a run's folder
_SLACK = 1e-3


class OutsideTrainingWarning(UserWarning):
    """A policy was shown something that it never met in training."""


@dataclass(frozen=True, eq=False, repr=False)
class Policy(EngineAgent):
    """A learned agent. It plays its likeliest legal action, and refuses fights that it wasn't made for.

    It gives an action straight from an observation, which is far quicker than looking ahead. It refuses a fight under
    other rules or too large for its observations, and warns once if it meets a feature outside the range that it saw,
    such as funky dice. For those fights, use `trained` or a difficulty level, or train a new policy.
    """

    about: dict[str, Any]  # where it came from: `env`, `method`, `recipe` and so on
    envelope: Envelope
    rules: Rules  # those that it was trained under
    layers: Layers
    seen: NDArray[np.float32]  # the least and the greatest value of each feature in training
    varied_rules: tuple[str, ...] = ()  # the rules that varied in training, and so may have any value
    shared: ClicheWeights | None = field(default=None, kw_only=True)  # None: `layers` is the whole network
    _warned: list[str] = field(default_factory=list, init=False)

    def logits(self, observations: NDArray[np.float32]) -> NDArray[np.float32]:
        """The network's output for observations from the environment that it was trained in."""
        if self.shared:
            return np.asarray(forward(NUMPY, self.envelope, self.shared, self.layers, observations)[0])
        return np.asarray(through_all(NUMPY, observations, self.layers))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a policy file. Raises `RisusError` if it cannot be written."""
        meta = {
            "format": FORMAT,
            "version": VERSION,
            "about": self.about,
            "envelope": asdict(self.envelope),
            "rules": self.rules.to_dict() | self.rules.model_dump(include=set(FIRST_RULINGS)),
            "varied_rules": self.varied_rules,
            "features": feature_names(self.envelope),
            "actions": action_names(self.envelope),
        }
        others = {"seen": self.seen}
        if self.shared:
            others |= {f"cliche_{name}": matrix for name, matrix in self.shared._asdict().items()}
        write_file(Path(path), NetworkFile(meta, self.layers, others).to_bytes())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a policy file. Nothing in it is ever run. Raises `RisusError` if it is foreign or damaged."""
        with opened_network(Path(path)) as file:
            return cls.from_file(file)

    @classmethod
    def from_file(cls, file: NetworkFile) -> Self:
        """Return the policy in a file that is open. Version 1 is the same as 2, but never has shared weights."""
        file.check_format(FORMAT, VERSION)
        shared = None
        if any(name.startswith("cliche_") for name in file.others):
            shared = ClicheWeights(*(file.others[f"cliche_{name}"] for name in ClicheWeights._fields))
        policy = cls(
            about=dict(file.meta["about"]),
            envelope=Envelope(**file.meta["envelope"]),
            rules=parse(Rules, FIRST_RULINGS | file.meta["rules"]),
            layers=file.layers,
            seen=file.others["seen"],
            varied_rules=tuple(file.meta.get("varied_rules", ())),
            shared=shared,
        )
        policy._check_shapes(file.meta)
        return policy

    def _check_shapes(self, meta: dict[str, Any]) -> None:
        features, actions = feature_names(self.envelope), action_names(self.envelope)
        if tuple(meta["features"]) != features or tuple(meta["actions"]) != actions:
            raise RisusError("its observations or actions do not match those of its envelope.")
        matrices = self.shared or ()
        inputs = len(features)
        outputs = len(actions)
        expected: tuple[Any, ...] = ()
        if self.shared:
            expected, inputs, outputs = shapes_for(self.envelope, len(self.shared.score))
        widths = [inputs, *(len(biases) for _, biases in self.layers)]
        shapes = [(weights.shape, biases.shape) for weights, biases in self.layers]
        chained = shapes == [((a, b), (b,)) for a, b in pairwise(widths)] and widths[-1] == outputs
        others_fit = [array.shape for array in (self.seen, *matrices)] == [(2, len(features)), *expected]
        if not (shapes and chained and others_fit):
            raise RisusError("its arrays do not match its observations and actions.")

    def choose(self, batch: Decisions) -> Ints:
        """Return the engine's choice for each row. Raises `RisusError` for other rules, or a fight outside its
        envelope.
        """
        self._check_rules(batch.setups["rules"].take(batch.which), batch.setups["n"][batch.which])
        fits = not self.envelope.shortfall(batch.envelope)  # then one fight speaks for all
        self._check_size(batch.setups[batch.which[:1] if fits else np.unique(batch.which)])
        mine = batch if batch.envelope == self.envelope else replace(batch, envelope=self.envelope)
        self._check_features(mine.observation)
        return self.best_choices(mine)

    def best_choices(self, batch: Decisions, noise: Floats | float = 0.0) -> Ints:
        """Return the choices for a batch in this policy's envelope, unchecked, after adding `noise` to the logits."""
        actions = np.where(batch.mask, self.logits(batch.observation) + noise, -np.inf).argmax(axis=1)
        return choices_for(batch, actions)

    def check_fights(self, setups: RecordArray) -> None:
        """Raise `RisusError` unless this policy can play all of these fights."""
        self._check_rules(setups["rules"], setups["n"])
        self._check_size(setups)

    def _check_rules(self, rules: RecordArray, fighters: NDArray[Any]) -> None:
        trained = rule_codes(self.rules)
        if rules["dice_rule"].any():
            self._warn_once("it cannot see the fight's dice rule")
        for rule in SWITCHES:
            if rule not in self.varied_rules and (differing := rules[rule] != getattr(trained, rule)).any():
                value = json.dumps(getattr(self.rules, rule))
                if rule not in FIRST_RULINGS:
                    raise RisusError(f"This policy was trained with {rule} = {value}, and this fight has another rule.")
                if (fighters[differing] > 2).any() and self.rules.system == "classic":
                    self._warn_once(f"it was trained with {rule} = {value}")

    def _check_size(self, setups: RecordArray) -> None:
        if not self.envelope.gear and has_gear(setups):
            self._warn_once("it cannot see bonus dice or lost tools")
        if lacking := self.envelope.shortfall(needed_by(setups)):
            raise OutsideEnvelopeError(f"This fight is outside the policy's envelope: it needs {lacking}.")

    def _check_features(self, observations: NDArray[np.float32]) -> None:
        low = observations.min(axis=0, initial=np.inf)
        high = observations.max(axis=0, initial=-np.inf)
        outside = np.flatnonzero((low < self.seen[0] - _SLACK) | (high > self.seen[1] + _SLACK))
        if len(outside):
            names = sorted(feature_names(self.envelope)[i] for i in outside)
            self._warn_once(f"training never showed it such {', '.join(names[:4])}")

    def _warn_once(self, reason: str) -> None:
        if not self._warned:
            self._warned.append(reason)
            warnings.warn(f"This policy may play badly here: {reason}.", OutsideTrainingWarning, stacklevel=3)
