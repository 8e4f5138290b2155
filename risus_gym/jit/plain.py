"""Running a kernel as plain Python."""

from collections.abc import Callable
from typing import Any

import numpy as np

from risus_gym.base.records import Record, stack, view
from risus_gym.jit.signatures import array_type, is_named_tuple, parameters


class _PlainArray:
    """An array whose items are Python's own numbers and records. NumPy's narrow integers would overflow."""

    def __init__(self, array: Any, record: type[Record] | None) -> None:
        self._array = array
        self._record = record

    def __len__(self) -> int:
        return len(self._array)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return self._array

    def __getitem__(self, index: Any) -> Any:
        item = self._array[self._checked(index)]
        if self._record:
            return view(self._record, self._array, index)
        return _PlainArray(item, None) if isinstance(item, np.ndarray) else item.item()

    def __setitem__(self, index: Any, value: Any) -> None:
        if self._record:
            (value,) = stack([value])
        self._array[self._checked(index)] = value

    def _checked(self, index: Any) -> Any:
        if (min(index) if isinstance(index, tuple) else index) < 0:
            raise IndexError("Compiled code does not count from the end of an array.")
        return index


def _plain(kind: Any, given: Any) -> Any:
    if array := array_type(kind):
        return _PlainArray(given, array.record)
    if is_named_tuple(kind):
        return kind(*map(_plain, parameters(kind).values(), given))
    return kind(given) if kind in (int, float, bool) else given


def run_plainly(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a kernel's function as plain Python, with the arguments that its compiled form takes."""
    return function(*map(_plain, parameters(function).values(), arguments))
