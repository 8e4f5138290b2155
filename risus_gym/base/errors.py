"""The errors that users are meant to see."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager


class RisusError(ValueError):
    """Bad input. It is a `ValueError`, whose message names the cause and is fit to show as it is."""


class TooLargeError(RisusError):
    """A `RisusError` for a fight that has more states than the exact solver's budget allows."""


class UnknownArgumentError(RisusError, TypeError):
    """A keyword that a function does not take. Libraries probe with one, and expect Python's own kind of error."""


class OutsideEnvelopeError(RisusError):
    """A fight does not fit the observations and actions of an environment or an agent."""


def crash_of(error: BaseException) -> str:
    """Say where and how a user's code failed, given an error that was caught just where that code was called."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    theirs = [frame for frame in frames if frame.filename == frames[0].filename]
    place = f" at line {theirs[-1].lineno} of {theirs[-1].filename}" if theirs else ""
    return f"failed{place}: {type(error).__name__}: {str(error).rstrip('.')}."


@contextmanager
def at(place: str) -> Iterator[None]:
    """Prefix any `RisusError` raised inside with where it happened."""
    try:
        yield
    except RisusError as error:
        raise type(error)(f"{place}: {error}") from None
