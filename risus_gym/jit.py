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
from functools import cache, cached_property, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event, types
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate
from numba.extending import lower_builtin

from risus_gym.compiler.constants import NO_CONSTANTS, Constants
from risus_gym.compiler.pipeline import entry_pipeline, translate

F = TypeVar("F", bound=Callable[..., Any])

_ROOT = Path(__file__).parent.parent
_IMPORT = re.compile(r"^\s*from (risus_gym[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Notice(event.Listener):  # type: ignore[misc]
    """Explains the wait, the first time that something isn't in the cache."""

    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith("risus_gym."):
            self.said = True
            print("risus-gym: compiling, once. Later runs start at once.", file=sys.stderr, flush=True)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Notice())
_configuring = threading.Lock()


@cache
def _source(module: str) -> str:
    path = _ROOT.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_text(encoding="utf-8") if os.path.isfile(path) else ""


@cache
def fingerprint(module: str) -> str:
    """A digest of a module and of everything in this package that it imports, however indirectly.

    Numba checks only a function's own file, so this names the cache folder: a stale kernel is never found.
    """
    seen, waiting = set(), [module]
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            for package, members in _IMPORT.findall(_source(name)):
                waiting += [
                    package,
                    *(f"{package}.{member}" for member in re.findall(r"\b[a-z]\w*", members)),
                ]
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


class _Compiled:
    """A function that both Python and compiled code can call. Each form is built when first needed."""

    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self._function = function
        self._version = fingerprint(function.__module__)  # now, as the files may change before it is first called
        self.built_with = cache(self._entry_point)
        self._translations: dict[tuple[Any, ...], Any] = {}

    def __call__(self, *args: Any) -> Any:
        return self.built_with(NO_CONSTANTS)(*args)

    def _entry_point(self, constants: Constants) -> Any:
        entry = numba.njit(self._function, pipeline_class=entry_pipeline(constants), **_OPTIONS)
        if folder := _cache_folder():
            build = hashlib.sha256(repr(sorted(constants)).encode()).hexdigest()[:12]
            with _configuring:
                before = numba.config.CACHE_DIR
                numba.config.CACHE_DIR = str(folder / f"{self._version}-{build}")
                try:
                    entry.enable_caching()
                finally:
                    numba.config.CACHE_DIR = before
        return entry

    def _translated(self, args: tuple[Any, ...]) -> Any:
        """Once for all integer arguments, and not once for each width and literal that callers pass."""
        args = tuple(types.int64 if isinstance(arg, types.Integer) else types.unliteral(arg) for arg in args)
        if args not in self._translations:
            contexts = cpu_target.typing_context, cpu_target.target_context
            self._translations[args] = translate(*contexts, self._function, args)
        return self._translations[args]

    @cached_property
    def _numba_type_(self) -> Any:
        translated = self._translated

        class Template(AbstractTemplate):  # type: ignore[misc]
            key = self

            def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
                signature = translated(args).signature
                return signature.return_type(*signature.args)

        def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            callee = translated(signature.args)
            context.add_linking_libs([callee.library])
            return context.call_internal(builder, callee.fndesc, signature, args)

        lower_builtin(self, types.VarArg(types.Any))(call)
        return types.Function(Template)


def compiled(function: F) -> F:
    """Compile a function with Numba. It takes positional arguments only, and no negative indices."""
    return cast(F, _Compiled(function))


def _marking(*attributes: str) -> Callable[[F], F]:
    def mark(function: F) -> F:
        cast(Any, function).llvm_attributes = attributes
        return function

    return mark


# Hints that go under `@compiled`, for functions on which a profile has shown them to pay.
in_line = _marking("alwaysinline")  # each call is optimised for its own arguments
out_of_line = _marking("noinline")  # compiled once, however many calls there are
rarely = _marking("noinline", "cold")  # callers are laid out for the case in which it isn't called


def built_with(constants: Constants, function: F) -> F:
    """A compiled function, built for records that hold these constants. It must not be given any others."""
    return cast(F, cast(_Compiled, function).built_with(constants))
