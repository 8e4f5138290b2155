"""A network's file: its layers as plain arrays, and JSON that says what they are for."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.errors import RisusError
from risus_gym.jit.records import Matrix

Layer = tuple[Matrix[np.float32], NDArray[np.float32]]  # weights and biases


def ignoring_new_facts(weights: Matrix[np.float32], known: int, facts: int) -> Matrix[np.float32]:
    """A layer that was trained on the first `known` of a table's `facts`, with no weight for the rest."""
    return np.insert(weights, [known] * (facts - known), 0, axis=0)


@dataclass(frozen=True, eq=False, repr=False)
class Weights:
    """For classic combat or for advanced. A subclass says what its network reads, and how the layers fit together."""

    FORMAT: ClassVar[str]
    VERSION: ClassVar[int]
    READERS: ClassVar[tuple[int, ...]]  # by table of facts, the layer whose inputs begin with them

    system: str
    layers: tuple[Layer, ...]
    about: dict[str, Any]

    @staticmethod
    def fact_names(system: str) -> list[list[str]]:
        raise NotImplementedError

    @classmethod
    def shapes(cls, system: str, widths: Sequence[int]) -> list[tuple[int, int]]:
        """Of each layer's weights, given how many outputs all but the last have."""
        raise NotImplementedError

    def to_bytes(self) -> bytes:
        meta = {"format": self.FORMAT, "version": self.VERSION, "about": self.about, "system": self.system}
        meta |= {"facts": self.fact_names(self.system), "layers": len(self.layers)}
        arrays: dict[str, Any] = {"meta": np.frombuffer(json.dumps(meta).encode(), np.uint8)}
        for depth, (weights, biases) in enumerate(self.layers):
            arrays |= {f"weights_{depth}": weights, f"biases_{depth}": biases}
        packed = io.BytesIO()
        np.savez_compressed(packed, **arrays)
        return packed.getvalue()

    @classmethod
    def from_package(cls, package: str, name: str) -> Self:
        with resources.files(package).joinpath(name).open("rb") as file, np.load(file) as arrays:
            return cls.from_arrays(arrays)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        meta = json.loads(arrays["meta"].tobytes())
        if meta["version"] != cls.VERSION:
            raise RisusError(f"it has format version {meta['version']}, and this release reads {cls.VERSION}. Upgrade.")
        if meta["system"] not in ("classic", "advanced"):
            raise RisusError("it is for no combat system that this release has.")
        layers = [
            (arrays[f"weights_{depth}"].astype(np.float32), arrays[f"biases_{depth}"].astype(np.float32))
            for depth in range(meta["layers"])
        ]
        for depth, named, facts in zip(cls.READERS, meta["facts"], cls.fact_names(meta["system"]), strict=True):
            if named != facts[: len(named)]:
                raise RisusError("it was trained on other facts than this release gives it.")
            weights, biases = layers[depth]
            layers[depth] = ignoring_new_facts(weights, len(named), len(facts)), biases
        expected = cls.shapes(meta["system"], [len(biases) for _, biases in layers[:-1]])
        fits = [(weights.shape, biases.shape) for weights, biases in layers] == [(each, each[1:]) for each in expected]
        if not fits or not all(np.isfinite(array).all() for layer in layers for array in layer):
            raise RisusError("its weights are damaged.")
        return cls(meta["system"], tuple(layers), dict(meta["about"]))
