"""What every network here is made of: layers, the few sums that they do, and the file that holds them.

Each network's forward pass is written once, over a `Maths`. It plays with `NUMPY`, and learns with torch's.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.errors import RisusError, at
from risus_gym.base.records import Matrix
from risus_gym.base.text import shorten
from risus_gym.jit.kernel import ADVICE, NPCS, kernel
from risus_gym.judge.products import product

Layer = tuple[Any, Any]  # weights and biases, as NumPy arrays or as tensors
Layers = tuple[Layer, ...]

_MAX_BYTES = 256_000_000
_FOREIGN = "it is not a Risus Gym policy file."


class Maths(NamedTuple):
    """The operations that differ between NumPy and torch."""

    library: Any  # `numpy` or `torch`, for the functions that both have under one name
    rectified: Callable[[Any], Any]  # ReLU. It may overwrite its argument
    pooled: Callable[[Any, Layer, Any, int], Any]  # rows, a layer, each row's owner, and the number of owners


def through(rows: Any, layer: Layer) -> Any:
    """Return the outputs of one layer, before any ReLU."""
    weights, biases = layer
    outputs = product(rows, weights)
    outputs += biases
    return outputs


def through_hidden(maths: Maths, rows: Any, layers: Sequence[Layer]) -> Any:
    """Return the outputs of some layers in a row, with a ReLU after each."""
    for layer in layers:
        rows = maths.rectified(through(rows, layer))
    return rows


def through_all(maths: Maths, rows: Any, layers: Sequence[Layer]) -> Any:
    """Return the outputs of some layers in a row, with a ReLU after each but the last."""
    return through(through_hidden(maths, rows, layers[:-1]), layers[-1])


@kernel(ADVICE, NPCS)
def _add_up(
    rows: Matrix[np.float32], biases: NDArray[np.float32], owner: NDArray[np.int64], sums: Matrix[np.float32]
) -> None:
    """Finish a layer, and add each row to its owner's."""
    for row in range(len(rows)):
        to = owner[row]
        for column in range(len(biases)):
            sums[to, column] += max(np.float32(0), rows[row, column] + biases[column])


def _pooled(rows: Matrix[np.float32], layer: Layer, owner: NDArray[np.int64], owners: int) -> Matrix[np.float32]:
    """Pass rows through a layer and a ReLU, and add up those of each owner."""
    weights, biases = layer
    sums = np.zeros((owners, len(biases)), np.float32)
    _add_up(product(rows, weights), biases, owner, sums)
    return sums


def _rectified(rows: Matrix[np.float32]) -> Matrix[np.float32]:
    np.maximum(rows, 0, out=rows)
    return rows


NUMPY = Maths(np, _rectified, _pooled)


class NetworkFile(NamedTuple):
    """What the `.npz` file of a policy, a judge or an NPC holds."""

    meta: dict[str, Any]  # JSON data, with a `format` and a `version`
    layers: Layers
    others: dict[str, NDArray[np.float32]]  # any further arrays, by name

    def to_bytes(self) -> bytes:
        """Return the content of the file."""
        meta = json.dumps(self.meta | {"layers": len(self.layers)})
        arrays: dict[str, Any] = {"meta": np.frombuffer(meta.encode(), np.uint8), **self.others}
        for depth, (weights, biases) in enumerate(self.layers):
            arrays[f"weights_{depth}"] = weights
            arrays[f"biases_{depth}"] = biases
        packed = io.BytesIO()
        np.savez_compressed(packed, **arrays)
        return packed.getvalue()

    def check_format(self, name: str, latest: int) -> None:
        """Raise `RisusError` unless the file has this format, at a version from 1 to the latest."""
        if self.meta["format"] != name:
            raise RisusError(_FOREIGN)
        if self.meta["version"] not in range(1, latest + 1):
            raise RisusError(f"it has format version {self.meta['version']}, and this release reads {latest}. Upgrade.")


@contextmanager
def opened_network(path: Traversable) -> Iterator[NetworkFile]:
    """Read a network's file. Nothing in it is ever run.

    Raises `RisusError`, naming the file, if it cannot be read, or if the block finds something missing or wrong in it.
    """
    with at(str(path)):
        try:
            yield _unpacked(_read_arrays(path))
        except RisusError:
            raise
        except (LookupError, TypeError, ValueError, RecursionError) as error:
            raise RisusError(f"the file is damaged: {shorten(repr(error))}.") from None


def _unpacked(arrays: dict[str, NDArray[Any]]) -> NetworkFile:
    meta = json.loads(arrays.pop("meta").tobytes()) if "meta" in arrays else None
    if not isinstance(meta, dict) or not str(meta.get("format")).startswith("risus-gym-"):
        raise RisusError(_FOREIGN)
    numbers = {name: array.astype(np.float32) for name, array in arrays.items()}
    if not all(np.isfinite(array).all() for array in numbers.values()):
        raise RisusError("it is damaged: some of its weights are not numbers.")
    depths = range(meta.get("layers", 0))
    layers = tuple((numbers.pop(f"weights_{depth}"), numbers.pop(f"biases_{depth}")) for depth in depths)
    return NetworkFile(meta, layers, numbers)


def _read_arrays(path: Traversable) -> dict[str, NDArray[Any]]:
    try:
        with path.open("rb") as file:
            if file.read(2) != b"PK":
                raise RisusError(_FOREIGN)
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
