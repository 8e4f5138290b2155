"""Stopping long work that nobody waits for any more."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol


class Signal(Protocol):
    """Such as a `threading.Event`."""

    def is_set(self) -> bool:
        """Whether the work is no longer wanted."""


_signal: ContextVar[Signal | None] = ContextVar("cancel", default=None)


class CancelledError(Exception):
    """The work was no longer wanted."""


@contextmanager
def cancelled_by(signal: Signal) -> Iterator[None]:
    """Once the signal is set, long work inside this block raises `CancelledError`, within about a second."""
    token = _signal.set(signal)
    try:
        yield
    finally:
        _signal.reset(token)


def stop_if_cancelled() -> None:
    """Long work calls this between its slices. Python also notices Ctrl-C there."""
    if (signal := _signal.get()) and signal.is_set():
        raise CancelledError
