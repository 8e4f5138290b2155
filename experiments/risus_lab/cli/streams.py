"""Standard output and error, which may be closed, redirected or on a full disk."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

from risus_lab.terminal import fail


@contextmanager
def guarded_streams() -> Iterator[None]:
    """A result that cannot be printed ends the command. A warning or a progress bar that cannot is dropped."""
    with ExitStack() as stack:
        errors = sys.stderr or stack.enter_context(open(os.devnull, "w"))
        stack.enter_context(redirect_stderr(_guarded(errors, lambda _: None)))
        if sys.stdout is None:
            fail("Standard output cannot be written: it is closed.")
        stack.enter_context(redirect_stdout(_guarded(sys.stdout, _give_up)))
        yield


def _give_up(error: OSError) -> None:
    if isinstance(error, BrokenPipeError):  # the reader has seen enough, as with `| head`
        sys.exit(2)
    fail(f"Standard output cannot be written: {error.strerror or error}.")


def _guarded(stream: TextIO, on_failure: Callable[[OSError], None]) -> TextIO:
    if isinstance(stream, io.TextIOWrapper):
        # Windows would write to a file or a pipe in a code page that lacks most names' letters.
        stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    return cast(TextIO, _Guarded(stream, on_failure))


class _Guarded:
    """A stream that writes at once, so that no failure is left for Python to find as it exits."""

    def __init__(self, stream: TextIO, on_failure: Callable[[OSError], None]) -> None:
        self._stream, self._on_failure = stream, on_failure

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            with open(os.devnull, "w") as nowhere:  # for whatever is still in the buffer
                os.dup2(nowhere.fileno(), self._stream.fileno())
            self._on_failure(error)
        return len(text)
