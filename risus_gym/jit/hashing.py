"""Hashes and random streams, in 64-bit arithmetic that is the same compiled or not."""

from risus_gym.base.records import Int64, Record
from risus_gym.jit.primitives import wrapping_add, wrapping_multiply

# The constants of SplitMix64, as signed numbers.
_GOLDEN, _FIRST, _SECOND = (n - 2**64 for n in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


def top_bits(number: int, count: int) -> int:
    """Return the highest `count` bits of a 64-bit number."""
    return (number >> (64 - count)) & ((1 << count) - 1)


def scramble(number: int) -> int:
    """Mix a number, so that every bit of the result depends on every bit of it."""
    number = wrapping_multiply(number ^ top_bits(number, 34), _FIRST)
    number = wrapping_multiply(number ^ top_bits(number, 37), _SECOND)
    return number ^ top_bits(number, 33)


def stir(digest: int, number: int) -> int:
    """Add a number to a running hash. Take the result's `top_bits`, which are the well-mixed ones."""
    return wrapping_multiply(digest ^ top_bits(digest, 32) ^ number, _GOLDEN)


class Stream(Record):
    """A SplitMix64 stream of random numbers."""

    seed: Int64


def random_below(stream: Stream, limit: int) -> int:
    """Draw a whole number from 0 to `limit` - 1. The limit is at most 32,768."""
    stream.seed = wrapping_add(stream.seed, _GOLDEN)
    return (top_bits(scramble(stream.seed), 48) * limit) >> 48
