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

from risus_gym.jit.signatures import ArrayType, array_type, is_named_tuple, parameters

ENGINE_PATH = Path(__file__).with_name("engine.wasm")

Adder = Callable[["_Slots", Any], None]

_CODES = {int: "q", float: "d", bool: "?"}  # for `struct`


def export_name(function: Callable[..., Any]) -> str:
    """Return the name by which a module exports a kernel."""
    return f"{function.__module__.rpartition('.')[2]}_{function.__name__.strip('_')}"


class _Slots:
    """The arguments of one call."""

    def __init__(self) -> None:
        self.numbers: list[int] = []
        self._widened: list[tuple[Any, Any]] = []  # each array with its copy, which must outlive the call

    def add_array(self, wanted: ArrayType, given: Any) -> None:
        """NumPy makes indices of 32 bits in a browser, so an array may have to be widened in a copy."""
        if given.dtype != wanted.dtype:
            copy = given.astype(wanted.dtype, casting="safe")
            self._widened.append((given, copy))
            given = copy
        if given.ndim != wanted.ndim or not given.flags.c_contiguous:
            raise TypeError(f"A kernel wants {wanted}, in one block of memory.")
        self.numbers += 0, 0, given.size, given.itemsize, given.ctypes.data, *given.shape, *given.strides

    def refuse_lost_writes(self) -> None:
        if any((given != copy).any() for given, copy in self._widened):
            raise TypeError("A kernel wrote to a copy. An array that is written to must have its declared type.")

    def add_tuple(self, adders: list[Adder], given: Any) -> None:
        for add, field in zip(adders, given, strict=True):
            add(self, field)

    def add_float(self, given: float) -> None:
        self.numbers += struct.unpack("q", struct.pack("d", given))

    def add_int(self, given: int) -> None:
        self.numbers.append(int(given))

    def add_record(self, given: Any) -> None:
        self.numbers.append(ctypes.addressof(given))


def _adder(kind: Any) -> Adder:
    """How to add an argument that has this annotation."""
    if array := array_type(kind):
        return lambda slots, given: slots.add_array(array, given)
    if is_named_tuple(kind):
        adders = [_adder(field) for field in parameters(kind).values()]
        return lambda slots, given: slots.add_tuple(adders, given)
    return {float: _Slots.add_float, int: _Slots.add_int, bool: _Slots.add_int}.get(kind, _Slots.add_record)


@cache
def _engine() -> ctypes.CDLL:
    return ctypes.CDLL(str(ENGINE_PATH))


@cache
def load(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return a kernel of the shipped engine, as a function that takes what the native one does."""
    entry = getattr(_engine(), export_name(function))
    adders = [_adder(kind) for kind in parameters(function).values()]
    returned = inspect.get_annotations(function)["return"]
    layout = "".join(_CODES[kind] for kind in get_args(returned) or (returned,) if kind)
    result = ctypes.create_string_buffer(8 * max(1, len(layout)))

    def call(*arguments: Any) -> Any:
        slots = _Slots()
        slots.add_tuple(adders, arguments)
        status = entry(struct.pack(f"{len(slots.numbers)}q", *slots.numbers), result)
        if status > 0:  # Numba's codes for a return are 0 and below
            raise RuntimeError(f"The kernel {function.__name__} raised an exception.")
        slots.refuse_lost_writes()
        values = struct.unpack_from(layout, result)
        return values[0] if len(values) == 1 else values or None

    return call
