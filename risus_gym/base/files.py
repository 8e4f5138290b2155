"""Writing files safely."""

import csv
import io
import os
import secrets
from collections.abc import Iterable, Sequence
from pathlib import Path

from risus_gym.base.errors import RisusError


def write_file(path: Path, content: str | bytes) -> None:
    """Write all of it or none of it."""
    scratch = path.parent / f".{path.name}.{secrets.token_hex(4)}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with scratch.open("xb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise RisusError(f"{path}: cannot be written: {error.strerror}.") from None


def refuse_to_overwrite(paths: Iterable[Path], force: bool) -> None:
    """Call this before the work that would fill these paths."""
    for path in paths:
        if blocker := next((parent for parent in path.parents if parent.is_file()), None):
            raise RisusError(f"{path}: cannot be written, since {blocker} is a file and not a folder.")
        if path.exists() and not force:
            raise RisusError(f"{path} already exists. Choose another place, or pass --force to replace it.")


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which text that a spreadsheet would run as a formula is quoted with an apostrophe."""

    def inert(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell

    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([inert(cell) for cell in row] for row in rows)
    return out.getvalue()
