"""The machine code for each of `jit.primitives`. Each function takes a builder and the arguments' values.

A record or an array arrives as a pointer to its first byte.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from risus_gym.jit import primitives

_INT16, _INT32, _INT64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)


def _at(builder: Any, data: Any, offset: Any, kind: Any) -> Any:
    return cgutils.pointer_add(builder, data, offset, kind.as_pointer())


def _read_int16(builder: Any, record: Any, offset: Any) -> Any:
    return builder.sext(builder.load(_at(builder, record, offset, _INT16)), _INT64)


def _int32_at(builder: Any, address: Any, place: Any) -> Any:
    array = builder.inttoptr(address, _INT32.as_pointer())
    return builder.sext(builder.load(builder.gep(array, [place])), _INT64)


def _write_int16(builder: Any, record: Any, offset: Any, number: Any) -> None:
    builder.store(builder.trunc(number, _INT16), _at(builder, record, offset, _INT16))


def _prefetch(builder: Any, data: Any, offset: Any) -> None:
    pointer = cgutils.pointer_add(builder, data, offset, cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [pointer.type, _INT32, _INT32, _INT32])
    for_reading = _INT32(0)
    keep_close = _INT32(3)
    is_data = _INT32(1)
    load = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(load, [pointer, for_reading, keep_close, is_data])


INTRINSICS: dict[Callable[..., Any], Callable[..., Any]] = {
    primitives.wrapping_add: lambda builder, first, second: builder.add(first, second),
    primitives.wrapping_multiply: lambda builder, first, second: builder.mul(first, second),
    primitives.lowest_bit: lambda builder, bits: builder.cttz(bits, cgutils.false_bit),
    primitives.count_bits: lambda builder, bits: builder.ctpop(bits),
    primitives.read_int16: _read_int16,
    primitives.read_int64: lambda builder, record, offset: builder.load(_at(builder, record, offset, _INT64), align=1),
    primitives.int32_at: _int32_at,
    primitives.write_int16: _write_int16,
    primitives.copy_bytes: lambda builder, target, source, size: cgutils.raw_memcpy(builder, target, source, size, 1),
    primitives.clear_bytes: lambda builder, target, size: cgutils.memset(builder, target, size, 0),
    primitives.prefetch: _prefetch,
}
