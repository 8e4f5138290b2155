"""Printing. Results go to stdout and the rest to stderr; users' text is never read as markup."""

import io
import json
import shlex
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_FIRST_PAUSE = 5.0  # seconds before a log is first told how far some work has got


def set_up_streams() -> None:
    """Make stdout and stderr able to take any name. Windows would write to a file or a pipe in a narrow code page."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    if sys.stdout is None:
        fail("Standard output cannot be written: it is closed.")


def console(stderr: bool = False) -> Console:
    """Return a Rich console that reads nothing as markup."""
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream and stream.isatty() else 160
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


@contextmanager
def _writing_a_result() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has seen enough, as with `| head`, and Typer ends the command quietly
    except OSError as error:
        sys.stdout = None  # or Python would try what is left in the buffer again as it exits
        fail(f"Standard output cannot be written: {error.strerror or error}.")


def _harmless(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def say(text: str = "", style: str = "") -> None:
    """Print a line of the result, wrapped to the terminal."""
    with _writing_a_result():
        console().print(Text(_harmless(text), style), soft_wrap=not sys.stdout.isatty())


def say_list(title: str, items: Iterable[str]) -> None:
    """Print a blank line, a title, and a bullet for each item."""
    say(f"\n{title}:")
    for item in items:
        say(f"- {item}")


def say_verbatim(text: str) -> None:
    """Print text that is for a program to read."""
    with _writing_a_result():
        print(text, flush=True)


def warn(text: str, label: str = "Warning") -> None:
    """Print a labelled line on stderr. One that cannot be written is dropped, so that it costs no result."""
    try:
        console(stderr=True).print(Text.assemble((f"{label}: ", "bold yellow"), _harmless(text)), soft_wrap=True)
    except OSError:
        sys.stderr = None


def fail(text: str) -> NoReturn:
    """Print an error, and exit with 2."""
    warn(text, "Error")
    sys.exit(2)


def note_slow_solve(states: float) -> None:
    """Tell the user that a solve of about so many states is starting, and how to avoid the wait."""
    warn(f"Solving about {states / 1e6:.0f} million states. For a quick estimate, add --max-states 100000.", "Note")


def command_line(arguments: Sequence[str]) -> str:
    """A command to suggest, quoted for the user's shell. Windows' cmd.exe would keep single quotes."""
    return subprocess.list2cmdline(arguments) if sys.platform == "win32" else shlex.join(arguments)


def say_json(data: Any) -> None:
    """Print data as JSON."""
    say_verbatim(json.dumps(data, indent=2, allow_nan=False))


def say_table(headings: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> None:
    """Print a table. The first `text_columns` are set left, and the rest are figures."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for i, heading in enumerate(headings):
        table.add_column(Text(_harmless(heading)), justify="left" if i < text_columns else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_harmless(cell)) for cell in row))
    with _writing_a_result():
        console().print(table)


@contextmanager
def progress(doing: str, total: float) -> Iterator[Callable[[float], None]]:
    """Show on stderr how far some work has got, and yield the function that is told of each part as it is done.

    A terminal gets a bar. A log gets a line every few seconds, and so nothing for work that is quick.
    """
    from rich import progress as parts

    columns = parts.BarColumn(), parts.TaskProgressColumn(), parts.TimeElapsedColumn(), parts.TimeRemainingColumn()
    title = parts.TextColumn("{task.description}", markup=False)
    errors = console(stderr=True)
    bar = parts.Progress(title, *columns, console=errors, redirect_stdout=False, refresh_per_second=2, transient=True)
    task = bar.add_task(_harmless(doing), total=total)
    with bar if errors.is_terminal else _logged(lambda: warn(f"{bar.tasks[0].percentage:.0f}% done.", doing)):
        yield lambda done: bar.advance(task, done)


@contextmanager
def working(doing: str) -> Iterator[None]:
    """Show on stderr that work of unknown length is going on: by a spinner in a terminal, and by lines in a log."""
    errors = console(stderr=True)
    with errors.status(Text(_harmless(doing))) if errors.is_terminal else _logged(lambda: warn("still at it.", doing)):
        yield


@contextmanager
def _logged(write_line: Callable[[], None]) -> Iterator[None]:
    """Write a line at intervals while the block runs. The intervals lengthen, so that long work leaves a short log."""
    finished = threading.Event()

    def keep_writing() -> None:
        pause = _FIRST_PAUSE
        while not finished.wait(pause):
            write_line()
            pause *= 1.2

    threading.Thread(target=keep_writing, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
