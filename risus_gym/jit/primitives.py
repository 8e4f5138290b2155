"""The few operations that compiled code does in its own way. `backend/intrinsics.py` has the twin of each."""

import ctypes
import struct
from typing import Any

import numpy as np

from risus_gym.base.records import Record


def _wrapped(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63


def wrapping_add(first: int, second: int) -> int:
    """Add in 64 bits, wrapping round. Any other integer arithmetic in the engine must never overflow."""
    return _wrapped(first + second)


def wrapping_multiply(first: int, second: int) -> int:
    """Multiply in 64 bits, wrapping round."""
    return _wrapped(first * second)


def lowest_bit(bits: int) -> int:
    """The position of the lowest bit that is set."""
    return (bits & -bits).bit_length() - 1


def count_bits(bits: int) -> int:
    """Return how many bits are set."""
    return bits.bit_count()


def read_int16(record: Record, offset: int) -> int:
    """Return the 16-bit number that lies `offset` bytes into a record."""
    return int(struct.unpack_from("h", record, offset)[0])


def read_int64(record: Record, offset: int) -> int:
    """Return the 64-bit number that lies `offset` bytes into a record."""
    return int(struct.unpack_from("q", record, offset)[0])


def int32_at(address: int, place: int) -> int:
    """Return one number of an array of 32-bit ones, given the array's address. The array must never be freed."""
    return ctypes.c_int32.from_address(address + 4 * place).value


def write_int16(record: Record, offset: int, number: int) -> None:
    """Write a 16-bit number `offset` bytes into a record."""
    struct.pack_into("h", record, offset, number)


def copy_bytes(target: Record, source: Record, size: int) -> None:
    """Copy the start of one record over another."""
    memoryview(target).cast("B")[:size] = memoryview(source).cast("B")[:size]


def clear_bytes(target: Any, size: int) -> None:
    """Fill the start of a record or an array with zeros."""
    memory: Any = target if isinstance(target, Record) else np.asarray(target)
    memoryview(memory).cast("B")[:size] = bytes(size)


def prefetch(data: Any, offset: int) -> None:
    """Compiled, this starts to load the cache line at so many bytes into a record or an array."""
