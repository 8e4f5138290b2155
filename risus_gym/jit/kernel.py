"""Kernels: the functions through which Python enters compiled code."""

import hashlib
import os
import threading
import time
from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Any, Generic, ParamSpec, TypeVar

from risus_gym.base.platform import IN_BROWSER
from risus_gym.jit import cache, slots
from risus_gym.jit.constants import NO_CONSTANTS, Constants
from risus_gym.jit.fingerprint import fingerprint
from risus_gym.jit.plain import run_plainly
from risus_gym.jit.signatures import check_arguments

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
Report = Callable[[int, int], None]  # is told how many kernels are compiled so far, and of how many

JIT_DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") != "0"
ADVICE, AGENTS, FORECASTS, NPCS = "advice", "agents", "forecasts", "exported NPCs"  # groups of kernels
BROWSER, EXPORTS = "browsers", "exports"  # what only Python in a browser needs, and what `risus export` ships
SMALL = 400  # the most states or rows in a job that plain Python finishes before compiled code could be loaded

_compiling = threading.RLock()
_groups: dict[str, list["Kernel[..., Any]"]] = {}
_plain_seconds_left = 1.0  # a program with many small jobs is better off compiled


class Kernel(Generic[P, T]):
    """A function that is compiled when first called. Call it as you would the function."""

    def __init__(self, function: Callable[P, T], groups: tuple[str, ...]) -> None:
        update_wrapper(self, function)
        self.function = function
        self._group = groups[0]
        self._loaded: dict[Constants, Callable[P, T]] = {}
        for group in groups:
            _groups.setdefault(group, []).append(self)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run the compiled function, after checking that the arguments are of the types that it declares."""
        if not IN_BROWSER:
            check_arguments(self.function, args)
        return self.unchecked()(*args, **kwargs)

    def sized(self, size: float) -> Callable[P, T]:
        """The quickest way to do a job of so many states or rows: a small one doesn't wait for the compiler."""
        is_ready = IN_BROWSER or self._loaded
        return self._timed_plainly if size <= SMALL and _plain_seconds_left > 0 and not is_ready else self

    def unchecked(self, constants: Constants = NO_CONSTANTS) -> Callable[P, T]:
        """A variant for records that hold these constants. The caller must `check_arguments` itself."""
        if JIT_DISABLED:
            return partial(run_plainly, self.function)
        if IN_BROWSER:
            return slots.load(self.function)
        if constants not in self._loaded and not self.load(constants):
            if constants:
                _compile([self], constants, self._group, None)
            else:
                compile_group(self._group)
        return self._loaded[constants]

    def _timed_plainly(self, *args: P.args, **kwargs: P.kwargs) -> T:
        global _plain_seconds_left
        check_arguments(self.function, args)
        start = time.thread_time()
        result: T = run_plainly(self.function, *args)
        _plain_seconds_left -= time.thread_time() - start
        return result

    def _cached_as(self, constants: Constants) -> tuple[str, str]:
        from risus_gym.jit.backend.loading import machine

        variant = hashlib.sha256(repr((self.function.__module__, sorted(constants))).encode()).hexdigest()[:8]
        return f"{self.function.__name__.strip('_')}-{variant}", fingerprint(self.function, constants, machine())

    def load(self, constants: Constants) -> bool:
        """Make a variant ready to run, if it has been compiled."""
        from risus_gym.jit.backend.loading import load

        with _compiling:
            if constants not in self._loaded and (code := cache.load(*self._cached_as(constants))):
                self._loaded[constants] = load(code)
            return constants in self._loaded

    def compile(self, constants: Constants) -> bool:
        """Make a variant ready to run, and return whether it was saved for later runs."""
        from risus_gym.jit.backend.pipeline import compile_kernel

        variant, version = self._cached_as(constants)
        self._loaded[constants], code = compile_kernel(self.function, constants, version)
        return cache.save(variant, version, code)


def kernel(*groups: str) -> Callable[[Callable[P, T]], Kernel[P, T]]:
    """Compile a function with all that it calls. Its first use compiles all of its first group, in one wait.

    Compiled code must annotate every parameter and result. It cannot allocate, use a negative index, pass keyword
    arguments, return a record or call another kernel.
    """
    return partial(Kernel, groups=groups)


def functions_of(*groups: str) -> list[Callable[..., Any]]:
    """Return the function of each kernel in these groups, of those whose modules have been imported."""
    functions = {each.function for group in groups for each in _groups[group]}
    return sorted(functions, key=slots.export_name)


def compile_group(group: str, progress: Report | None = None) -> None:
    """Load or compile each kernel of a group whose module has been imported. Progress goes to stderr by default."""
    if not JIT_DISABLED:
        _compile(_groups[group], NO_CONSTANTS, group, progress)


def _compile(kernels: list[Kernel[..., Any]], constants: Constants, purpose: str, progress: Report | None) -> None:
    with _compiling:
        if not (missing := [each for each in kernels if not each.load(constants)]):
            return
        report = progress or partial(cache.show_progress, purpose)
        saved = []
        for done, each in enumerate(missing):
            report(done, len(missing))
            saved.append(each.compile(constants))
        report(len(missing), len(missing))
        if not all(saved):
            cache.warn_unsaved()


def _hint(*attributes: str) -> Callable[[F], F]:
    def mark(function: F) -> F:
        vars(function)["llvm_attributes"] = attributes
        return function

    return mark


# Hints to the optimiser, for functions on which a profile has shown them to pay. They change only speed.
in_line = _hint("alwaysinline")  # each call is optimised for its own arguments
out_of_line = _hint("noinline")  # compiled once, however many calls there are
