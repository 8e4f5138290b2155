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

from risus_gym.base.errors import RisusError
from risus_gym.base.files import write_file
from risus_gym.base.text import shorten
from risus_gym.encoding.actions import action_names, action_table
from risus_gym.encoding.envelope import Envelope, needed_by
from risus_gym.encoding.features import feature_names
from risus_gym.game.agent import Batch, EngineAgent
from risus_gym.rules.records import Array
from risus_gym.rules.setup import rules_setup
from risus_gym.scenario.fields import parse
from risus_gym.scenario.rules import Rules

FORMAT, VERSION = "risus-gym-policy", 1
RUN_POLICY = "policy.npz"  # its name in a run's folder
_MAX_BYTES = 256_000_000
_RULE_FIELDS = {
    "system": "advanced",
    "all_out": "all_out",
    "pairing": "pair_lowest",
    "all_out_triples": "all_out_triples",
    "pumps": "pumps",
    "ties": "ties",
    "compare": "highest_die",
    "vengeance": "vengeance_at_once",
}
_SLACK = 1e-3


class OutsideTrainingWarning(UserWarning):
    """A policy was shown something that it never met in training."""


@dataclass(frozen=True, eq=False, repr=False)
class Policy(EngineAgent):
    """A learned agent. It plays its likeliest legal action, and refuses fights that it wasn't made for."""

    about: dict[str, Any]  # where it came from: `env`, `method`, `recipe` and so on
    _envelope: Envelope
    _rules: Rules
    _layers: tuple[tuple[Array, Array], ...]  # weights and biases, with ReLU between layers
    _seen: Array  # the least and the greatest value of each feature in training
    _warned: set[str] = field(default_factory=set)

    def logits(self, observations: NDArray[np.float32]) -> NDArray[np.float32]:
        """The network's output for observations from the environment that it was trained in."""
        signal = observations
        for depth, (weights, biases) in enumerate(self._layers):
            signal = (np.maximum(signal, 0, out=signal) if depth else signal) @ weights
            signal += biases
        return signal

    def save(self, path: str | os.PathLike[str]) -> None:
        meta = {"format": FORMAT, "version": VERSION, "about": self.about, "envelope": asdict(self._envelope)}
        meta |= {"rules": self._rules.to_dict(), "features": feature_names(self._envelope)}
        meta |= {"actions": action_names(self._envelope), "layers": len(self._layers)}
        arrays = {"meta": np.frombuffer(json.dumps(meta).encode(), np.uint8), "seen": self._seen}
        for depth, (weights, biases) in enumerate(self._layers):
            arrays |= {f"weights_{depth}": weights, f"biases_{depth}": biases}
        packed = io.BytesIO()
        np.savez_compressed(packed, **arrays)
        write_file(Path(path), packed.getvalue())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a policy file. Nothing in it is ever run."""
        try:
            arrays = _read_arrays(Path(path))
            meta = json.loads(arrays["meta"].tobytes()) if "meta" in arrays else None
            if not isinstance(meta, dict) or meta.get("format") != FORMAT:
                raise RisusError("it is not a Risus Gym policy file.")
            if meta["version"] != VERSION:
                raise RisusError(f"it has format version {meta['version']}, and this release reads {VERSION}. Upgrade.")
            layers = tuple(
                (arrays[f"weights_{depth}"].astype(np.float32), arrays[f"biases_{depth}"].astype(np.float32))
                for depth in range(meta["layers"])
            )
            envelope, rules = Envelope(**meta["envelope"]), parse(Rules, meta["rules"])
            policy = cls(dict(meta["about"]), envelope, rules, layers, arrays["seen"].astype(np.float32))
            policy._check_shapes(meta)
        except RisusError as error:
            raise RisusError(f"{path}: {error}") from None
        except (KeyError, TypeError, ValueError, RecursionError) as error:
            raise RisusError(f"{path}: the policy file is damaged: {shorten(repr(error))}.") from None
        return policy

    def _check_shapes(self, meta: dict[str, Any]) -> None:
        features, actions = feature_names(self._envelope), action_names(self._envelope)
        if tuple(meta["features"]) != features or tuple(meta["actions"]) != actions:
            raise RisusError("its observations or actions do not match those of its envelope.")
        widths = [len(features), *(len(biases) for _, biases in self._layers)]
        shapes = [(weights.shape, biases.shape) for weights, biases in self._layers]
        chained = shapes == [((a, b), (b,)) for a, b in pairwise(widths)]
        if not (shapes and chained and widths[-1] == len(actions) and self._seen.shape == (2, len(features))):
            raise RisusError("its arrays do not match its observations and actions.")
        if not all(np.isfinite(array).all() for layer in self._layers for array in layer):
            raise RisusError("some of its weights are not numbers.")

    def _choose(self, batch: Batch) -> Array:
        fits = not self._envelope.shortfall(batch._envelope)  # then one fight speaks for all, as they share rules
        self._check_fights(batch._setups[batch._which[:1] if fits else np.unique(batch._which)])
        mine = batch if batch._envelope == self._envelope else replace(batch, _envelope=self._envelope)
        self._check_features(mine.observation)
        return self._best(mine)

    def _best(self, batch: Batch, noise: Array = 0.0) -> Array:
        """The choices for a batch in this policy's own envelope, unchecked."""
        actions = np.where(batch.mask, self.logits(batch.observation) + noise, -np.inf).argmax(axis=1)
        return action_table(self._envelope)["choice"][actions].astype(np.int64)

    def _check_fights(self, setups: Array) -> None:
        trained = rules_setup(self._rules)
        for rule, name in _RULE_FIELDS.items():
            if (setups[name] != trained[name]).any():
                value = json.dumps(getattr(self._rules, rule))
                raise RisusError(f"This policy was trained with {rule} = {value}, and this fight has another rule.")
        if lacking := self._envelope.shortfall(needed_by(setups)):
            raise RisusError(f"This fight is outside the policy's envelope: it needs {lacking}.")

    def _check_features(self, observations: Array) -> None:
        low, high = observations.min(axis=0, initial=np.inf), observations.max(axis=0, initial=-np.inf)
        outside = np.flatnonzero((low < self._seen[0] - _SLACK) | (high > self._seen[1] + _SLACK))
        if len(outside) and not self._warned:
            self._warned.update(feature_names(self._envelope)[i] for i in outside)
            message = (
                f"This policy may play badly here: training never showed it such {', '.join(sorted(self._warned)[:4])}."
            )
            warnings.warn(message, OutsideTrainingWarning, stacklevel=2)


def _read_arrays(path: Path) -> dict[str, Array]:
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
        raise RisusError(f"it cannot be read: {error.strerror}.") from None
