"""Learned policies: a small network as plain arrays, which runs on NumPy alone."""

import io
import json
import os
import warnings
import zipfile
import zlib
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from risus_agents.shared_weights import ClicheWeights, forward, shapes_for
from risus_gym.base.errors import OutsideEnvelopeError, RisusError
from risus_gym.base.files import write_file
from risus_gym.base.text import shorten
from risus_gym.encoding.actions import action_names
from risus_gym.encoding.decisions import Decisions, choices_for
from risus_gym.encoding.envelope import Envelope, has_gear, needed_by
from risus_gym.encoding.features import feature_names
from risus_gym.game.agent import EngineAgent
from risus_gym.jit.records import Floats, Ints, RecordArray
from risus_gym.rules.options import SWITCHES, rule_codes
from risus_gym.scenario.fields import parse
from risus_gym.scenario.rules import FIRST_RULINGS, Rules

FORMAT, VERSION = "risus-gym-policy", 2
RUN_POLICY = "policy.npz"  # its name in a run's folder
_MAX_BYTES = 256_000_000
_SLACK = 1e-3

Layers = tuple[tuple[NDArray[np.float32], NDArray[np.float32]], ...]  # weights and biases, with ReLU between layers


class OutsideTrainingWarning(UserWarning):
    """A policy was shown something that it never met in training."""


@dataclass(frozen=True, eq=False, repr=False)
class Policy(EngineAgent):
    """A learned agent. It plays its likeliest legal action, and refuses fights that it wasn't made for."""

    about: dict[str, Any]  # where it came from: `env`, `method`, `recipe` and so on
    envelope: Envelope
    rules: Rules
    layers: Layers
    seen: NDArray[np.float32]  # the least and the greatest value of each feature in training
    varied_rules: tuple[str, ...] = ()  # those that varied in training, and so may have any value
    shared: ClicheWeights | None = field(default=None, kw_only=True)  # None: `layers` is the whole network
    _warned: list[str] = field(default_factory=list, init=False)

    def logits(self, observations: NDArray[np.float32]) -> NDArray[np.float32]:
        """The network's output for observations from the environment that it was trained in."""
        if self.shared:
            return np.asarray(forward(np, self.envelope, self.shared, self.layers, observations)[0])
        signal = observations
        for depth, (weights, biases) in enumerate(self.layers):
            signal = (np.maximum(signal, 0, out=signal) if depth else signal) @ weights
            signal += biases
        return signal

    def save(self, path: str | os.PathLike[str]) -> None:
        meta = {"format": FORMAT, "version": VERSION, "about": self.about, "envelope": asdict(self.envelope)}
        meta |= {"rules": self.rules.to_dict() | self.rules.model_dump(include=set(FIRST_RULINGS))}
        meta |= {"features": feature_names(self.envelope)}
        meta |= {"actions": action_names(self.envelope), "layers": len(self.layers), "varied_rules": self.varied_rules}
        arrays: dict[str, Any] = {"meta": np.frombuffer(json.dumps(meta).encode(), np.uint8), "seen": self.seen}
        for depth, (weights, biases) in enumerate(self.layers):
            arrays |= {f"weights_{depth}": weights, f"biases_{depth}": biases}
        if self.shared:
            arrays |= {f"cliche_{name}": matrix for name, matrix in self.shared._asdict().items()}
        packed = io.BytesIO()
        np.savez_compressed(packed, **arrays)
        write_file(Path(path), packed.getvalue())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a policy file. Nothing in it is ever run."""
        try:
            arrays = read_arrays(Path(path))
            meta = json.loads(arrays["meta"].tobytes()) if "meta" in arrays else None
            if not isinstance(meta, dict) or meta.get("format") != FORMAT:
                raise RisusError("it is not a Risus Gym policy file.")
            if meta["version"] not in (1, VERSION):  # version 1 is the same, but never has shared weights
                raise RisusError(f"it has format version {meta['version']}, and this release reads {VERSION}. Upgrade.")
            layers = tuple(
                (arrays[f"weights_{depth}"].astype(np.float32), arrays[f"biases_{depth}"].astype(np.float32))
                for depth in range(meta["layers"])
            )
            envelope, rules = Envelope(**meta["envelope"]), parse(Rules, FIRST_RULINGS | meta["rules"])
            seen, varied_rules = arrays["seen"].astype(np.float32), tuple(meta.get("varied_rules", ()))
            policy = cls(dict(meta["about"]), envelope, rules, layers, seen, varied_rules)
            if any(name.startswith("cliche_") for name in arrays):
                matrices = (arrays[f"cliche_{name}"].astype(np.float32) for name in ClicheWeights._fields)
                policy = replace(policy, shared=ClicheWeights(*matrices))
            policy._check_shapes(meta)
        except RisusError as error:
            raise RisusError(f"{path}: {error}") from None
        except (KeyError, TypeError, ValueError, RecursionError) as error:
            raise RisusError(f"{path}: the policy file is damaged: {shorten(repr(error))}.") from None
        return policy

    def _check_shapes(self, meta: dict[str, Any]) -> None:
        features, actions = feature_names(self.envelope), action_names(self.envelope)
        if tuple(meta["features"]) != features or tuple(meta["actions"]) != actions:
            raise RisusError("its observations or actions do not match those of its envelope.")
        matrices, inputs, outputs = self.shared or (), len(features), len(actions)
        expected: tuple[Any, ...] = ()
        if self.shared:
            expected, inputs, outputs = shapes_for(self.envelope, len(self.shared.score))
        widths = [inputs, *(len(biases) for _, biases in self.layers)]
        shapes = [(weights.shape, biases.shape) for weights, biases in self.layers]
        chained = shapes == [((a, b), (b,)) for a, b in pairwise(widths)] and widths[-1] == outputs
        others_fit = [array.shape for array in (self.seen, *matrices)] == [(2, len(features)), *expected]
        if not (shapes and chained and others_fit):
            raise RisusError("its arrays do not match its observations and actions.")
        if not all(np.isfinite(array).all() for layer in (*self.layers, matrices) for array in layer):
            raise RisusError("some of its weights are not numbers.")

    def choose(self, batch: Decisions) -> Ints:
        self._check_rules(batch.setups["rules"].take(batch.which), batch.setups["n"][batch.which])
        fits = not self.envelope.shortfall(batch.envelope)  # then one fight speaks for all
        self._check_size(batch.setups[batch.which[:1] if fits else np.unique(batch.which)])
        mine = batch if batch.envelope == self.envelope else replace(batch, envelope=self.envelope)
        self._check_features(mine.observation)
        return self.best_choices(mine)

    def best_choices(self, batch: Decisions, noise: Floats | float = 0.0) -> Ints:
        """The choices for a batch in this policy's own envelope, unchecked."""
        actions = np.where(batch.mask, self.logits(batch.observation) + noise, -np.inf).argmax(axis=1)
        return choices_for(batch, actions)

    def check_fights(self, setups: RecordArray) -> None:
        self._check_rules(setups["rules"], setups["n"])
        self._check_size(setups)

    def _check_rules(self, rules: RecordArray, fighters: NDArray[Any]) -> None:
        trained = rule_codes(self.rules)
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
        low, high = observations.min(axis=0, initial=np.inf), observations.max(axis=0, initial=-np.inf)
        outside = np.flatnonzero((low < self.seen[0] - _SLACK) | (high > self.seen[1] + _SLACK))
        if len(outside):
            names = sorted(feature_names(self.envelope)[i] for i in outside)
            self._warn_once(f"training never showed it such {', '.join(names[:4])}")

    def _warn_once(self, reason: str) -> None:
        if not self._warned:
            self._warned.append(reason)
            warnings.warn(f"This policy may play badly here: {reason}.", OutsideTrainingWarning, stacklevel=3)


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    try:
        with path.open("rb") as file:
            if file.read(2) != b"PK":
                raise RisusError("it is not a Risus Gym policy file.")
            with zipfile.ZipFile(file) as archive:
                if "policy.pth" in archive.namelist():
                    raise RisusError("it is an SB3 zip, and loading one runs code. risus bench --allow-pickle will.")
                if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
                    raise RisusError("it unpacks to far more than any policy needs.")
                members = [name for name in archive.namelist() if name.endswith(".npy")]
                return {name[:-4]: np.load(io.BytesIO(archive.read(name)), allow_pickle=False) for name in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, MemoryError, NotImplementedError, RuntimeError):
        raise RisusError("the file is truncated or damaged.") from None
    except OSError as error:
        raise RisusError(f"it cannot be read: {error.strerror or error}.") from None
