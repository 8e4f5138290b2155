"""Printing. Results go to stdout and the rest to stderr; users' text is never read as markup."""

import json
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text


def console(stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 160
    return Console(file=stream, markup=False, emoji=False, highlight=False, width=width)


def _harmless(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def say(text: str = "", style: str = "") -> None:
    console().print(Text(_harmless(text), style), soft_wrap=not sys.stdout.isatty())


def warn(text: str, label: str = "Warning") -> None:
    console(stderr=True).print(Text.assemble((f"{label}: ", "bold yellow"), _harmless(text)), soft_wrap=True)


def fail(text: str) -> NoReturn:
    warn(text, "Error")
    sys.exit(2)


def note_slow_solve(states: float) -> None:
    warn(f"Solving about {states / 1e6:.0f} million states. For a quick estimate, add --max-states 100000.", "Note")


def command_line(arguments: Sequence[str]) -> str:
    """A command to suggest, quoted for the user's shell. Windows' cmd.exe would keep single quotes."""
    return subprocess.list2cmdline(arguments) if sys.platform == "win32" else shlex.join(arguments)


def say_json(data: Any) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


def say_table(headings: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> None:
    """The first `text_columns` are set left, and the rest are figures."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for i, heading in enumerate(headings):
        table.add_column(Text(_harmless(heading)), justify="left" if i < text_columns else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_harmless(cell)) for cell in row))
    console().print(table)


@contextmanager
def progress(doing: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar on stderr, and the function that advances it."""
    from rich import progress as parts

    columns = parts.BarColumn(), parts.TaskProgressColumn(), parts.TimeElapsedColumn(), parts.TimeRemainingColumn()
    title = parts.TextColumn("{task.description}", markup=False)
    with parts.Progress(
        title, *columns, console=console(stderr=True), redirect_stdout=False, refresh_per_second=2
    ) as bar:
        task = bar.add_task(_harmless(doing), total=total)
        yield lambda done: bar.advance(task, done)
