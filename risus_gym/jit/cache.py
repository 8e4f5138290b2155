"""Compiled kernels on disk. Nothing here ever fails: at worst a kernel is compiled again."""

import os
import time
import zlib
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from risus_gym.base.errors import RisusError
from risus_gym.base.files import try_writing_in, write_file

_KEPT_VERSIONS = 3  # of each build, so that a few installs can share the cache
_KEPT_SECONDS = 60 * 24 * 3600  # since a file was last used


def folder() -> Path:
    return Path(os.environ.get("RISUS_CACHE_DIR") or user_cache_path("risus-gym", appauthor=False))


def _is_ours(path: Path) -> bool:
    """The cache holds code that will be run."""
    return not hasattr(os, "getuid") or path.stat().st_uid in (os.getuid(), 0)


def load(build: str, version: str) -> bytes | None:
    """None if it is missing or damaged."""
    path = folder() / f"{build}.{version}.kernel"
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


def save(build: str, version: str, data: bytes) -> bool:
    """Returns whether it was saved."""
    try:
        write_file(folder() / f"{build}.{version}.kernel", zlib.compress(data))
    except RisusError:
        return False
    with suppress(OSError):  # another process may be pruning too
        _prune(build)
    return True


def _prune(build: str) -> None:
    for old in sorted(folder().glob(f"{build}.*.kernel"), key=os.path.getmtime)[:-_KEPT_VERSIONS]:
        old.unlink()
    for old in folder().glob("*.kernel"):
        if time.time() - old.stat().st_mtime > _KEPT_SECONDS:
            old.unlink()
