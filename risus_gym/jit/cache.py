"""Compiled kernels on disk, and what the user is told while waiting for one.

Nothing here ever fails: at worst a kernel is compiled again.
"""

import os
import sys
import time
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from risus_gym.base.errors import RisusError
from risus_gym.base.files import try_writing_in, write_file

_KEPT_VERSIONS = 3  # of each variant, so that a few installs can share the cache
_KEPT_SECONDS = 60 * 24 * 3600  # since a file was last used


def folder() -> Path:
    """Return the folder that holds compiled kernels: `RISUS_CACHE_DIR`, or else the user's cache."""
    return Path(os.environ.get("RISUS_CACHE_DIR") or user_cache_path("risus-gym", appauthor=False))


def _is_ours(path: Path) -> bool:
    """The cache holds code that will be run."""
    return not hasattr(os, "getuid") or path.stat().st_uid in (os.getuid(), 0)


def load(variant: str, version: str) -> bytes | None:
    """Return the code of one version of a kernel's variant, or None if it is missing or damaged."""
    path = folder() / f"{variant}.{version}.kernel"
    try:
        data = zlib.decompress(path.read_bytes()) if _is_ours(path) else None
    except (OSError, zlib.error):
        return None
    with suppress(OSError):
        path.touch()  # so that it is not pruned
    return data


def why_unwritable() -> str | None:
    """The system's reason, if nothing can be saved in the folder."""
    try:
        folder().mkdir(parents=True, exist_ok=True)
        try_writing_in(folder())
    except OSError as error:
        return error.strerror
    return None


def save(variant: str, version: str, data: bytes) -> bool:
    """Keep the code of one version of a kernel's variant, and return whether that worked."""
    try:
        write_file(folder() / f"{variant}.{version}.kernel", zlib.compress(data))
    except RisusError:
        return False
    with suppress(OSError):  # another process may be pruning too
        _prune(variant)
    return True


def _prune(variant: str) -> None:
    for old in sorted(folder().glob(f"{variant}.*.kernel"), key=os.path.getmtime)[:-_KEPT_VERSIONS]:
        old.unlink()
    for old in folder().glob("*.kernel"):
        if time.time() - old.stat().st_mtime > _KEPT_SECONDS:
            old.unlink()


def _say(text: str, end: str = "\n") -> None:
    if sys.stderr:  # a program with no console has none
        with suppress(OSError):
            print(text, end=end, file=sys.stderr, flush=True)


def show_progress(purpose: str, done: int, total: int) -> None:
    """Tell the user on stderr that `done` of `total` kernels are compiled, and for what `purpose`."""
    if done == 0:
        kept = "" if why_unwritable() else " Later runs will not wait for this."
        _say(f"risus-gym: compiling the engine for {purpose}, which can take a minute.{kept}")
    # A log gets a line for each part. So does a progress bar, which takes stderr over in order to stay below them.
    in_place = done < total and sys.stderr and sys.stderr.isatty() and not hasattr(sys.stderr, "rich_proxied_file")
    if in_place or done > 0:
        _say(f"risus-gym: compiled {done} of {total}.", "\r" if in_place else "\n")


@cache
def warn_unsaved() -> None:
    """Tell the user, once in a process, that compiled code could not be kept."""
    cause = why_unwritable() or "a file there cannot be written"
    advice = "so the next run will compile it again. Set RISUS_CACHE_DIR to a folder of your own."
    _say(f"risus-gym: compiled code could not be saved in {folder()} ({cause}), {advice}")
