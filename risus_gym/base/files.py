"""Writing files safely, and saying why when a file cannot be read or written.

A failure to read or write gives one message, which names the file and the cause. A command then exits with 2, and a
Python function raises `RisusError`.

- A command with `--out` refuses a folder that it cannot write to before it starts the work.
- A file is written whole or not at all. Files that belong together replace the old ones only once all of them are on
  the disk. If another program has locked one of them, the others are still written.
- `bench`, `scorecard` and `card` print a result that they cannot save, and save one that they cannot print.
- A closed pipe gets no message, and a warning that cannot be shown is dropped.
"""

import csv
import io
import os
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

from risus_gym.base.errors import RisusError
from risus_gym.base.text import clean


@contextmanager
def being(done: Literal["read", "written"], place: object) -> Iterator[None]:
    """Turn the system's refusal inside this block into a `RisusError` that names the place."""
    try:
        yield
    except OSError as error:
        raise RisusError(f"{place}: cannot be {done}: {error.strerror or error}.") from None


def write_file(path: Path, content: str | bytes) -> None:
    """Write a whole file atomically, making its folder if need be. Raises `RisusError` if the system refuses."""
    write_files({path: content})


def write_files(contents: Mapping[Path, str | bytes]) -> None:
    """Write several files atomically. Raises `RisusError`, naming each file that the system refuses.

    No file is replaced until all are on the disk. One that another program has locked holds up no other.
    """
    with ExitStack() as stack:
        scratch = {}
        for path, content in contents.items():
            with being("written", path):
                path.parent.mkdir(parents=True, exist_ok=True)
                scratch[path] = stack.enter_context(_scratch_file(path.parent, content))
        _put_in_place(scratch)


@contextmanager
def _scratch_file(folder: Path, content: str | bytes) -> Iterator[Path]:
    path = folder / f".{secrets.token_hex(8)}.tmp"
    try:
        with path.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        yield path
    finally:
        with suppress(OSError):
            path.unlink()


def try_writing_in(folder: Path) -> None:
    """Raise the system's error unless a file can be written in this folder."""
    with _scratch_file(folder, bytes(1024)):  # a full disk may still have room for an empty file
        pass


def _put_in_place(scratch: Mapping[Path, Path]) -> None:
    refusals = []
    for path, written in scratch.items():
        try:
            with being("written", path):
                _refuse_unless_a_file(path)
                written.replace(path)
        except RisusError as error:
            refusals.append(str(error))
    if refusals:
        others = " The other files were written." if len(refusals) < len(scratch) else ""
        raise RisusError(" ".join(refusals) + others)


def _refuse_unless_a_file(path: Path) -> None:
    """Replacing a device or a pipe would remove it."""
    if path.exists() and not path.is_file():
        raise OSError("it is a folder" if path.is_dir() else "it is not an ordinary file")


def check_writable(path: Path) -> None:
    """Raise `RisusError` now, before a long wait, if a file could not be written. This leaves nothing behind."""
    with being("written", path):
        _refuse_unless_a_file(path)
        nearest = next(parent for parent in path.parents if os.path.lexists(parent))
        if not nearest.is_dir():
            what = "a file and not a folder" if nearest.exists() else "a link that leads nowhere"
            raise RisusError(f"{path}: cannot be written, since {nearest} is {what}.")
        try_writing_in(nearest)


def refuse_to_overwrite(paths: Iterable[Path], force: bool) -> None:
    """Raise `RisusError` if any of these files cannot be written, or exists and `force` is not set."""
    for path in paths:
        check_writable(path)
        if path.exists() and not force:
            raise RisusError(f"{path} already exists. Choose another place, or pass --force to replace it.")


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """CSV with no control characters in its text. What a spreadsheet would run as a formula gets an apostrophe."""

    def inert(cell: object) -> object:
        if not isinstance(cell, str):
            return cell
        return f"'{text}" if (text := clean(cell)).startswith(("=", "+", "-", "@")) else text

    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([inert(cell) for cell in row] for row in rows)
    return out.getvalue()


def png_bytes(figure: Any) -> bytes:
    """Return a Matplotlib figure as the content of a PNG file."""
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=120)
    return image.getvalue()
