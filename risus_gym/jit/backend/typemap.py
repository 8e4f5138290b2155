"""From the annotations of engine code to Numba's types."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, get_args, get_origin

from numba import from_dtype, types
from numba.core.datamodel import models
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import register_model

from risus_gym.base.records import Record, dtype_of
from risus_gym.jit.signatures import array_type, is_named_tuple, parameters

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.void}


class RecordType(types.Record):  # type: ignore[misc]
    """A record that knows its class, and so has a short name in Numba's errors."""

    def __init__(self, kind: type[Record]) -> None:
        dtype = dtype_of(kind)
        fields = []
        for field, annotation in inspect.get_annotations(kind).items():
            layout, offset = dict(dtype.fields or {})[field][:2]
            fields.append((field, {"type": _field_type(annotation, layout), "offset": offset}))
        super().__init__(fields, dtype.itemsize, aligned=True)
        self.kind = kind
        self.name = f"{kind.__module__}.{kind.__name__}"


register_model(RecordType)(models.RecordModel)


@infer_getattr
class _WideFields(AttributeTemplate):  # type: ignore[misc]
    """As in plain Python, every field reads as an `int` or a `float`, whatever its width."""

    key = RecordType

    def generic_resolve(self, record: RecordType, field: str) -> Any:
        kind = record.typeof(field) if field in record.fields else None
        return types.int64 if kind in types.integer_domain else types.float64 if kind in types.real_domain else kind


def _field_type(annotation: Any, layout: Any) -> Any:
    if layout.base.names is None:
        return from_dtype(layout)
    if layout.shape:
        return types.NestedArray(numba_type(get_args(get_args(annotation)[0])[0]), layout.shape)
    return numba_type(annotation)


@cache
def numba_type(annotation: Any) -> Any:
    """Return Numba's type for an annotation of engine code."""
    if array := array_type(annotation):
        return types.Array(
            numba_type(get_args(annotation)[0]) if array.record else from_dtype(array.dtype), array.ndim, "C"
        )
    if is_named_tuple(annotation):
        return types.BaseTuple.from_types([numba_type(kind) for kind in parameters(annotation).values()], annotation)
    if get_origin(annotation) is tuple:
        return types.BaseTuple.from_types([numba_type(kind) for kind in get_args(annotation)])
    return _SCALARS.get(annotation) or RecordType(annotation)


def signature_of(function: Callable[..., Any], given: tuple[Any, ...] = ()) -> Any:
    """Return Numba's signature for a function. A parameter that takes any record or array has the `given` type."""
    declared = parameters(function).values()
    arguments = [given[i] if kind in (Any, Record) else numba_type(kind) for i, kind in enumerate(declared)]
    return numba_type(inspect.get_annotations(function)["return"])(*arguments)
