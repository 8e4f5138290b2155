"""Typed records: C structures that Python, NumPy and compiled code all read in place.

    class Fighter(Record):
        health: Int16
        dice: Annotated[Row[Int16], 12]

Whatever its width, a field reads as an ordinary `int` or `float`. Python checks each index into a `Row`.
"""

import ctypes
import inspect
import math
import mmap
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Protocol, Self, TypeAlias, TypeVar, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.platform import IN_BROWSER

T = TypeVar("T")
R = TypeVar("R", bound="Record")
Scalar = TypeVar("Scalar", bound=np.generic)

Int8: TypeAlias = Annotated[int, ctypes.c_int8]
Int16: TypeAlias = Annotated[int, ctypes.c_int16]
Int32: TypeAlias = Annotated[int, ctypes.c_int32]
Int64: TypeAlias = Annotated[int, ctypes.c_int64]
Float32: TypeAlias = Annotated[float, ctypes.c_float]
Float64: TypeAlias = Annotated[float, ctypes.c_double]

# To a kernel, an `NDArray` has one dimension and a `Matrix` two.
Matrix: TypeAlias = Annotated[NDArray[Scalar], "two dimensions"]
Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]
RecordArray: TypeAlias = NDArray[np.void]  # for NumPy code, which takes a field of all at once: states["phase"]

_BLOCK_BYTES = 4096


class Row(Protocol[T]):
    """An array inside a record, or an array of records as engine code sees it."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __iter__(self) -> Iterator[T]: ...
    def __len__(self) -> int: ...


def _c_type(annotation: Any) -> Any:
    if get_origin(annotation) is not Annotated:
        return annotation
    kind, detail = get_args(annotation)
    return _c_type(get_args(kind)[0]) * detail if get_origin(kind) is Row else detail


if TYPE_CHECKING:  # to mypy a ctypes structure has every attribute, which would hide a misspelt field

    class _Structure:
        def __buffer__(self, flags: int, /) -> memoryview: ...

else:

    class _FieldsFromAnnotations(type(ctypes.Structure)):
        def __new__(cls, name, bases, namespace):
            return super().__new__(cls, name, bases, namespace | {"__slots__": ()})

        def __init__(cls, name, bases, namespace):
            super().__init__(name, bases, namespace)
            if fields := inspect.get_annotations(cls):
                cls._fields_ = [(field, _c_type(annotation)) for field, annotation in fields.items()]

    class _Structure(ctypes.Structure, metaclass=_FieldsFromAnnotations):
        pass


class Record(_Structure):
    """Subclass this and annotate the fields. A new record is all zeros."""

    @property
    def data(self) -> Self:
        """Where Numba looks for a record's memory."""
        return self

    def copy(self) -> Self:
        """Return a record with the same bytes, in memory of its own."""
        return _from_bytes(type(self), bytes(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and bytes(self) == bytes(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_bytes, (type(self), bytes(self))

    def __repr__(self) -> str:
        """Without the zeros, of which there are many."""
        shown = ((field, _shown(getattr(self, field))) for field in field_names(type(self)))
        return f"{type(self).__name__}({', '.join(f'{field}={value}' for field, value in shown if value)})"


def _shown(value: Any) -> Any:
    if isinstance(value, ctypes.Array):
        used_bytes = len(bytes(value).rstrip(b"\0"))
        used_items = math.ceil(used_bytes * len(value) / ctypes.sizeof(value))
        return [_shown(item) for item in value[:used_items]]
    return value


def _from_bytes(kind: type[R], data: bytes) -> R:
    return view(kind, bytearray(data))


def view(kind: type[R], memory: Any, index: int = 0) -> R:
    """The record at an index of an array, or of any other writable buffer. Writing to it changes the array."""
    record: R = kind.from_buffer(memory, int(index) * size_of(kind))  # type: ignore[attr-defined]
    return record


def size_of(kind: type[Record]) -> int:
    """Return the number of bytes in a record of this kind."""
    return ctypes.sizeof(kind)  # type: ignore[arg-type]


def field_names(kind: type[Record]) -> tuple[str, ...]:
    """Return the names of a record's fields, in order."""
    return tuple(inspect.get_annotations(kind))


def column_names(kind: type[Record]) -> list[str]:
    """Return the names of a record's fields, with those of any inner record written out, as in "ours.pool"."""
    names = []
    for field, inner in inspect.get_annotations(kind).items():
        is_record = isinstance(inner, type) and issubclass(inner, Record)
        names += [f"{field}.{name}" for name in column_names(inner)] if is_record else [field]
    return names


def dtype_of(kind: Any) -> np.dtype[Any]:
    """NumPy's name for the layout of a record."""
    return _dtype_of(kind)


@cache
def _dtype_of(kind: Any) -> np.dtype[Any]:
    if issubclass(kind, Record):
        return np.dtype([(field, dtype_of(c_type)) for field, c_type in getattr(kind, "_fields_", ())], align=True)
    if issubclass(kind, ctypes.Array):
        item = dtype_of(kind._type_)
        return np.dtype((item.base, (kind._length_, *item.shape)))
    scalar: np.dtype[Any] = np.dtype(kind)
    return scalar


def zeros(kind: type[Record], length: int) -> RecordArray:
    """Return an array of so many new records."""
    return np.zeros(length, dtype_of(kind))


def sparse_zeros(dtype: np.dtype[Any], length: int) -> NDArray[Any]:
    """Zeros of which little will be touched. NumPy would ask for huge pages, and wait for each to be cleared."""
    size = length * dtype.itemsize
    memory = _zeroed_where_used(size) if IN_BROWSER else mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    return np.frombuffer(memory, dtype, length)


def _zeroed_where_used(size: int) -> Any:
    """In a browser, asking for zeros writes them all. New memory is 0 already, and takes no room if it is only read."""
    blocks = np.empty((math.ceil(size / _BLOCK_BYTES), _BLOCK_BYTES // 8), np.int64)
    blocks[np.bitwise_or.reduce(blocks, axis=1) != 0] = 0
    return blocks


def sparse_record(kind: type[R]) -> R:
    """Return a new record that takes memory only where it is written to."""
    return view(kind, sparse_zeros(dtype_of(kind), 1))


def stack(records: Iterable[Record]) -> RecordArray:
    """Copies of one or more records of a kind, as an array."""
    listed = list(records)
    return np.frombuffer(bytearray().join(map(bytes, listed)), dtype_of(type(listed[0])))


def joined(arrays: Iterable[Any]) -> RecordArray:
    """One or more arrays of a kind of record, end to end. NumPy's `concatenate` would copy them field by field."""
    listed = list(arrays)
    return np.frombuffer(bytearray().join(array.tobytes() for array in listed), listed[0].dtype)


def columns(record: Record) -> Any:
    """A NumPy view of one record, for taking a field of all its rows at once: columns(setup)["sheets"]["side"]."""
    return np.frombuffer(memoryview(record).cast("B"), dtype_of(type(record)))[0]


def distinct_rows(rows: NDArray[Any]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the place of one of each different row of a matrix, and which of those each row equals."""
    as_bytes = np.ascontiguousarray(rows).view(f"V{rows[0].nbytes}").ravel()  # far quicker to sort than rows are
    _, firsts, equal_to = np.unique(as_bytes, return_index=True, return_inverse=True)
    return firsts.astype(np.int64), equal_to.astype(np.int64)
