"""How the engine is compiled.

Compiled code never allocates: Python hands it records and arrays. That lets Numba drop reference
counting, which would otherwise dominate both run time and compile time.
"""

import getpass
import hashlib
import os
import re
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event, types
from numba.core.registry import CPUDispatcher

F = TypeVar("F", bound=Callable[..., Any])

_ROOT = Path(__file__).parent.parent
_IMPORT = re.compile(r"^\s*from (risus_gym[\w.]*) import (\w+)", re.MULTILINE)
_OPTIONS = {"nopython": True, "nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Compiled(CPUDispatcher):  # type: ignore[misc]
    """Compiles once for integer arguments, not once for each width and literal that a caller passes."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        widened = (types.int64 if isinstance(arg, types.Integer) else types.unliteral(arg) for arg in args)
        return super().get_call_template(tuple(widened), kws)


class _Notice(event.Listener):  # type: ignore[misc]
    """Explains the wait, the first time that something isn't in the cache."""

    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and isinstance(started.data["dispatcher"], _Compiled):
            self.said = True
            print("risus-gym: compiling, once. Later runs start at once.", file=sys.stderr, flush=True)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Notice())
_configuring = threading.Lock()


@cache
def _source(module: str) -> str:
    path = _ROOT.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_text(encoding="utf-8") if path.is_file() else ""


@cache
def fingerprint(module: str) -> str:
    """A digest of a module and of everything in this package that it imports, however indirectly.

    Numba checks only a function's own file, so this names the cache folder: a stale kernel is never found.
    """
    seen, waiting = set(), [module]
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            for package, member in _IMPORT.findall(_source(name)):
                waiting += [package, f"{package}.{member}"]
    return hashlib.sha256("".join(map(_source, sorted(seen))).encode()).hexdigest()[:20]


@cache
def _cache_folder() -> Path | None:
    """The first usable one of: the user's choice, the user's cache, a private temporary folder."""
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    user = os.getuid() if hasattr(os, "getuid") else getpass.getuser()
    chosen = os.environ.get("RISUS_CACHE_DIR") or Path(home, "risus-gym")
    for folder in (Path(chosen), Path(tempfile.gettempdir(), f"risus-gym-{user}")):
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        if not hasattr(os, "getuid") or folder.stat().st_uid == user:  # it holds code, so it must be ours
            return folder
    return None


def _compile(function: F, **options: bool) -> F:
    compiled = _Compiled(function, targetoptions=_OPTIONS | options)
    if folder := _cache_folder():
        with _configuring:
            before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder / fingerprint(function.__module__))
            try:
                compiled.enable_caching()
            finally:
                numba.config.CACHE_DIR = before
    return cast(F, compiled)


def kernel(function: F) -> F:
    """Compile a function that Python may call."""
    return _compile(function)


def inner(function: F) -> F:
    """Compile a function that only compiled code calls, which is quicker to build."""
    return _compile(function, no_cpython_wrapper=True)
