"""Calling a kernel that is compiled to WebAssembly, from Python in a browser.

Its arguments are flattened as Numba flattens them, into slots of eight bytes. A number takes one slot, and so does a
record, as its address. A named tuple is its fields in turn. An array is two unused slots, its size, the size of an
item, its address, its shape and its strides. The result comes back in slots too.
"""

import ctypes
import inspect
import struct
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, get_args

import numpy as np

from risus_gym.jit.signatures import array_type, is_named_tuple, parameters

ENGINE_PATH = Path(__file__).with_name("engine.wasm")

_CODES = {int: "q", float: "d", bool: "?"}  # for `struct`


def export_name(function: Callable[..., Any]) -> str:
    """Return the name by which a module exports a kernel."""
    return f"{function.__module__.rpartition('.')[2]}_{function.__name__.strip('_')}"


def widened(owner: Any, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return a function's arguments with 64-bit copies of any indices, which NumPy makes with 32 bits in a browser.

    An array for a kernel to write to is always made with its declared type, and so is never copied.
    """
    return tuple(map(_widened, _kinds(owner), arguments))


def _widened(kind: Any, given: Any) -> Any:
    if is_named_tuple(kind):
        return kind(*widened(kind, given))
    wanted = array_type(kind)
    return given.astype(np.int64) if wanted and wanted.dtype == np.int64 and given.dtype == np.int32 else given


def _slots(kind: Any, given: Any) -> bytes:
    if array_type(kind):
        numbers = 0, 0, given.size, given.itemsize, given.ctypes.data, *given.shape, *given.strides
        return struct.pack(f"{len(numbers)}q", *numbers)
    if is_named_tuple(kind):
        return b"".join(map(_slots, _kinds(kind), given))
    if kind is float:
        return struct.pack("d", given)
    return struct.pack("q", int(given) if kind in (int, bool) else ctypes.addressof(given))


@cache
def _kinds(owner: Any) -> list[Any]:
    return list(parameters(owner).values())


@cache
def _engine() -> ctypes.CDLL:
    return ctypes.CDLL(str(ENGINE_PATH))


def load(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return a kernel of the shipped engine, ready to call."""
    entry = getattr(_engine(), export_name(function))
    returned = inspect.get_annotations(function)["return"]
    layout = "".join(_CODES[kind] for kind in get_args(returned) or (returned,) if kind)

    def call(*arguments: Any) -> Any:
        result = ctypes.create_string_buffer(8 * max(1, len(layout)))
        if entry(b"".join(map(_slots, _kinds(function), arguments)), result) > 0:
            raise RuntimeError(f"The kernel {function.__name__} raised an exception.")
        values = struct.unpack_from(layout, result)
        return values[0] if len(values) == 1 else values or None

    return call
