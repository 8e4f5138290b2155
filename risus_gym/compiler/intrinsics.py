"""The few machine-level operations that Numba doesn't offer."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

HASH = 0x2545F4914F6CDD1D  # multiplying by this stirs a number's low bits into its high ones
untyped_intrinsic: Any = intrinsic


def _words(typing: Any, record: Any) -> Any:
    """A state record seen as a run of 16-bit words."""
    pointer = types.CPointer(types.int16)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], context.get_value_type(pointer))

    return pointer(record), build


def _copy_bytes(typing: Any, target: Any, source: Any, size: Any) -> Any:
    """Copy the start of one record over another."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memcpy(builder, args[0], args[1], args[2], 1)

    return types.void(target, source, types.int64), build


def _clear_row(typing: Any, row: Any, length: Any) -> Any:
    """Fill the start of a contiguous array with zeros."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(row)(context, builder, args[0]).data
        cgutils.memset(builder, data, builder.mul(args[1], args[1].type(context.get_abi_sizeof(data.type.pointee))), 0)

    return types.void(row, types.int64), build


def _prefetch(typing: Any, data: Any, offset: Any) -> Any:
    """Start loading the cache line at so many bytes into a record or an array."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        start = context.make_array(data)(context, builder, args[0]).data if isinstance(data, types.Array) else args[0]
        pointer, number = cgutils.pointer_add(builder, start, args[1], cgutils.voidptr_t), cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, number, number, number])
        load = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(load, [pointer, number(0), number(3), number(1)])

    return types.void(data, types.int64), build


def _long_at(typing: Any, record: Any, offset: Any) -> Any:
    """The eight bytes at an offset into a record, as one integer."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = cgutils.pointer_add(builder, args[0], args[1], cgutils.intp_t.as_pointer())
        return builder.load(pointer, align=1)

    return types.int64(record, types.int64), build


def _lowest_bit(typing: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return types.int64(types.int64), build


def _count_bits(typing: Any, bits: Any) -> Any:
    """How many bits are set."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), build


def build_scramble(builder: Any, value: Any) -> Any:
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        value = builder.mul(builder.xor(value, builder.lshr(value, value.type(shift))), value.type(factor))
    return value


def _scramble(typing: Any, number: Any) -> Any:
    """The SplitMix64 finaliser: a hash, and the heart of the dice."""
    return types.int64(types.int64), lambda context, builder, signature, args: build_scramble(builder, args[0])


def _add_atomically(typing: Any, row: Any, index: Any, amount: Any) -> Any:
    """Add to a number that threads share, and return what it was."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = builder.gep(context.make_array(row)(context, builder, args[0]).data, [args[1]])
        return builder.atomic_rmw("add", pointer, args[2], "seq_cst")

    return types.int64(row, types.int64, types.int64), build


def _read_atomically(typing: Any, row: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = builder.gep(context.make_array(row)(context, builder, args[0]).data, [args[1]])
        return builder.load_atomic(pointer, "seq_cst", 8)

    return types.int64(row, types.int64), build


words = untyped_intrinsic(_words)
copy_bytes = untyped_intrinsic(_copy_bytes)
clear_row = untyped_intrinsic(_clear_row)
prefetch = untyped_intrinsic(_prefetch)
long_at = untyped_intrinsic(_long_at)
lowest_bit = untyped_intrinsic(_lowest_bit)
count_bits = untyped_intrinsic(_count_bits)
scramble = untyped_intrinsic(_scramble)
add_atomically = untyped_intrinsic(_add_atomically)
read_atomically = untyped_intrinsic(_read_atomically)
