"""Eight dice at a time, in one vector. A loop over single dice is slowed mostly by not knowing when it ends.

Each operation takes a row of 16-bit numbers and the first of the eight places to work on. The row needs room
for all eight, and the places from `size` on count as 0.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from risus_gym.compiler.intrinsics import build_scramble, untyped_intrinsic

LANES = 8
GOLDEN = 0x9E3779B97F4A7C15 - 2**64  # the step of a SplitMix64 stream
_SHORTS, _LONGS = ir.VectorType(ir.IntType(16), LANES), ir.VectorType(ir.IntType(64), LANES)
_NUMBER = types.int64


def _spread(builder: Any, kind: Any, number: Any) -> Any:
    one = builder.insert_element(kind(0), builder.trunc(number, kind.element), cgutils.int32_t(0))
    return builder.shuffle_vector(one, one, ir.VectorType(cgutils.int32_t, LANES)(0))


def _pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.bitcast(builder.gep(row.data, [args[1]]), _SHORTS.as_pointer())


def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    left = _spread(builder, _SHORTS, builder.sub(args[2], args[1]))
    loaded = builder.load(_pointer(context, builder, signature, args), align=2)
    return builder.select(builder.icmp_signed("<", _SHORTS(list(range(LANES))), left), loaded, _SHORTS(0))


def _reduce(builder: Any, operation: str, lanes: Any) -> Any:
    kind, name = ir.FunctionType(_SHORTS.element, [_SHORTS]), f"llvm.vector.reduce.{operation}.v{LANES}i16"
    reduced = builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [lanes])
    return builder.zext(reduced, _LONGS.element)


def _build_below(builder: Any, seed: Any, limit: Any) -> Any:
    fraction = builder.lshr(build_scramble(builder, seed), seed.type(16))
    return builder.lshr(builder.mul(fraction, limit), seed.type(48))


def _below(typing: Any, seed: Any, limit: Any) -> Any:
    """The random number below `limit`, at most 32,768, at one point of a stream."""
    return _NUMBER(_NUMBER, _NUMBER), lambda context, builder, signature, args: _build_below(builder, *args)


def _roll_lanes(typing: Any, row: Any, start: Any, seed: Any, sides: Any) -> Any:
    """Put 1 more than `below` in each place, for the points that follow `seed` in its stream."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        steps = _LONGS([GOLDEN * (lane + 1) % 2**64 for lane in range(LANES)])
        seeds = builder.add(_spread(builder, _LONGS, args[2]), steps)
        faces = builder.trunc(_build_below(builder, seeds, _spread(builder, _LONGS, args[3])), _SHORTS)
        builder.store(builder.add(faces, _SHORTS(1)), _pointer(context, builder, signature, args), align=2)

    return types.void(row, _NUMBER, _NUMBER, _NUMBER), build


def _sum_lanes(typing: Any, row: Any, start: Any, size: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _reduce(builder, "add", _load(context, builder, signature, args))

    return _NUMBER(row, _NUMBER, _NUMBER), build


def _max_lanes(typing: Any, row: Any, start: Any, size: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _reduce(builder, "umax", _load(context, builder, signature, args))

    return _NUMBER(row, _NUMBER, _NUMBER), build


def _count_lanes(typing: Any, row: Any, start: Any, size: Any, number: Any) -> Any:
    """How many places hold a number, which is not 0."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        same = builder.icmp_signed("==", _load(context, builder, signature, args), _spread(builder, _SHORTS, args[3]))
        return builder.ctpop(builder.zext(builder.bitcast(same, ir.IntType(LANES)), _LONGS.element))

    return _NUMBER(row, _NUMBER, _NUMBER, _NUMBER), build


below = untyped_intrinsic(_below)
roll_lanes = untyped_intrinsic(_roll_lanes)
sum_lanes = untyped_intrinsic(_sum_lanes)
max_lanes = untyped_intrinsic(_max_lanes)
count_lanes = untyped_intrinsic(_count_lanes)
