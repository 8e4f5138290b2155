"""What the judge's network and the NPC's have in common: each reads named facts, about one combat system.

A network shares its weights over clichés and over fighters, and is given derived facts, such as pools and chances to
hit. Each is an `.npz` file, of under 500 kB for a judge, that runs on NumPy alone, and nothing in it is ever executed.
Its `meta` holds JSON with the `format`, which is `risus-gym-judge` or `risus-gym-npc`; its `version`, which is 1; the
`system`; the names of the `facts` that it reads; the number of `layers`; and `about`, which has the recipe. The arrays
`weights_N` and `biases_N` are the layers. A file is given just the facts that it names, so an older one still plays.
One that was trained on unknown facts is refused.

A run's `policy.npz` is such a file, and can be named wherever an agent can. A judge's then plays as `trained` does. The
shipped judges are `classic.npz` and `advanced.npz`, in `risus_gym/judge`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from importlib.resources.abc import Traversable
from typing import Any, ClassVar, Self

import numpy as np

from risus_gym.base.errors import RisusError
from risus_gym.base.records import Matrix
from risus_gym.judge.layers import Layers, NetworkFile, opened_network


def ignoring_new_facts(weights: Matrix[np.float32], known: int, facts: int) -> Matrix[np.float32]:
    """Widen a layer that was trained on the first `known` of a record's `facts`, with no weight for the rest."""
    return np.insert(weights, [known] * (facts - known), 0, axis=0)


@dataclass(frozen=True, eq=False, repr=False)
class Weights:
    """A network for classic combat or for advanced. A subclass says what it reads, and how its layers fit together."""

    FORMAT: ClassVar[str]
    VERSION: ClassVar[int]
    READERS: ClassVar[tuple[int, ...]]  # by record of facts, the layer whose inputs begin with them

    system: str
    layers: Layers
    about: dict[str, Any]

    @staticmethod
    def fact_names(system: str) -> list[list[str]]:
        """Return the names of the facts that the network reads, as a list for each kind of record."""
        raise NotImplementedError

    @classmethod
    def shapes(cls, system: str, widths: Sequence[int]) -> list[tuple[int, int]]:
        """Return the shape of each layer's weights, given how many outputs all but the last have."""
        raise NotImplementedError

    def to_bytes(self) -> bytes:
        """Return the content of this network's file."""
        meta = {
            "format": self.FORMAT,
            "version": self.VERSION,
            "about": self.about,
            "system": self.system,
            "facts": self.fact_names(self.system),
        }
        return NetworkFile(meta, self.layers, {}).to_bytes()

    @classmethod
    def from_package(cls, package: str, name: str) -> Self:
        """Return a network that is shipped in a package."""
        return cls.load(resources.files(package) / name)

    @classmethod
    def load(cls, path: Traversable) -> Self:
        """Return the network in a file."""
        with opened_network(path) as file:
            return cls.from_file(file)

    @classmethod
    def from_file(cls, file: NetworkFile) -> Self:
        """Return the network in a file. Raises `RisusError` if it does not fit the facts of this release."""
        file.check_format(cls.FORMAT, cls.VERSION)
        system = file.meta["system"]
        if system not in ("classic", "advanced"):
            raise RisusError("it is for no combat system that this release has.")

        layers = list(file.layers)
        for depth, named, facts in zip(cls.READERS, file.meta["facts"], cls.fact_names(system), strict=True):
            if named != facts[: len(named)]:
                raise RisusError("it was trained on other facts than this release gives it.")
            weights, biases = layers[depth]
            layers[depth] = ignoring_new_facts(weights, len(named), len(facts)), biases

        expected = cls.shapes(system, [len(biases) for _, biases in layers[:-1]])
        if [(weights.shape, biases.shape) for weights, biases in layers] != [(each, each[1:]) for each in expected]:
            raise RisusError("its weights are damaged.")
        return cls(system, tuple(layers), dict(file.meta["about"]))
