"""The errors that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class RisusError(ValueError):
    """Bad input. The message names the cause and is fit to show as it is."""


class TooLargeError(RisusError):
    """A fight has more states than the exact solver's budget allows."""


class UnknownArgumentError(RisusError, TypeError):
    """A keyword that a function does not take. Libraries probe with one, and expect Python's own kind of error."""


class OutsideEnvelopeError(RisusError):
    """A fight does not fit the observations and actions of an environment or an agent."""


@contextmanager
def at(place: str) -> Iterator[None]:
    """Prefix any `RisusError` raised inside with where it happened."""
    try:
        yield
    except RisusError as error:
        raise type(error)(f"{place}: {error}") from None
