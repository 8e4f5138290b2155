"""Stopping long work that nobody waits for any more."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_signal: ContextVar[threading.Event | None] = ContextVar("cancel", default=None)


class CancelledError(Exception):
    """The work was no longer wanted."""


@contextmanager
def cancelled_by(signal: threading.Event) -> Iterator[None]:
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
