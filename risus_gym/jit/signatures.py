"""Reading the annotations of engine code, which say exactly what each function is given."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Record, Row, dtype_of


class ArrayType(NamedTuple):
    """A contiguous array."""

    dtype: np.dtype[Any]
    ndim: int
    record: type[Record] | None


@cache
def array_type(annotation: Any) -> ArrayType | None:
    """What a `Row`, an `NDArray` or a `Matrix` stands for. None for anything else."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return (inner := array_type(arguments[0])) and inner._replace(ndim=2)
    if origin is Row:
        return ArrayType(dtype_of(arguments[0]), 1, arguments[0])
    if origin is NDArray:  # from NumPy 2.5 it is a `type` alias, whose one argument is the scalar
        return ArrayType(np.dtype(arguments[0]), 1, None)
    if origin is np.ndarray:  # before that it stood for ndarray[shape, dtype[scalar]]
        return ArrayType(np.dtype(get_args(arguments[1])[0]), 1, None)
    return None


def is_named_tuple(annotation: Any) -> bool:
    """Whether an annotation is a `NamedTuple` class."""
    return isinstance(annotation, type) and issubclass(annotation, tuple)


@cache
def parameters(owner: Callable[..., Any]) -> dict[str, Any]:
    """The annotations of a function's parameters, or of a named tuple's fields."""
    return {name: kind for name, kind in inspect.get_annotations(owner).items() if name != "return"}


@cache
def _expected(owner: Callable[..., Any]) -> list[tuple[str, Any, ArrayType | None]]:
    return [(name, kind, array_type(kind)) for name, kind in parameters(owner).items()]


def check_arguments(owner: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    """Raise `TypeError` unless the arguments fit a function's annotations. Compiled code trusts what it is given."""
    for (name, kind, array), given in zip(_expected(owner), arguments, strict=True):
        if array:
            fits = given.dtype == array.dtype and given.ndim == array.ndim and given.flags.c_contiguous
        elif is_named_tuple(kind):
            check_arguments(kind, given)
            continue
        else:
            fits = isinstance(given, kind) or kind in (int, float, bool)
        if not fits:
            raise TypeError(f"{owner.__name__}: {name} should be {array or kind}, not {given!r:.200}")
