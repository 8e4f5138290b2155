"""What a kernel is made of, so that it is compiled again when, and only when, one of those things changes.

This reads the loaded code and not the files, so it also works in a zip or a frozen app.
"""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from functools import cache
from importlib.util import find_spec
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast, get_args, get_origin

from risus_gym.base.records import Record, dtype_of
from risus_gym.jit.constants import Constants
from risus_gym.jit.signatures import array_type, is_named_tuple, parameters

_BACKEND = ("intrinsics", "lowering", "pipeline", "typemap")
_TO_WASM = (*_BACKEND, "webassembly")


def _used_by(function: Callable[..., Any]) -> Iterator[Any]:
    """The globals that a function names, and what it takes from any of them that are modules."""
    names = function.__code__.co_names
    found = function.__globals__
    for value in (found[name] for name in names if name in found):
        if isinstance(value, ModuleType):
            yield from (vars(value)[name] for name in names if name in vars(value))
        else:
            yield value


def functions_in(kernel: Callable[..., Any]) -> list[Callable[..., Any]]:
    """A kernel and every function that it calls, however indirectly."""
    functions = [kernel]
    for function in functions:
        for value in _used_by(function):
            if isinstance(value, FunctionType) and value not in functions:
                functions.append(value)
    return functions


_layout = cache(str)


def _described(thing: Any) -> object:
    """Plain data that is the same in every process."""
    if isinstance(thing, int | float | str):
        return repr(thing)
    if isinstance(thing, CodeType):
        return thing.co_code, thing.co_names, [_described(constant) for constant in thing.co_consts]
    if isinstance(thing, type) and issubclass(thing, Record):
        return thing.__module__, thing.__name__, _layout(dtype_of(thing))
    if get_origin(thing) and (array := array_type(thing)):
        return _layout(array.dtype), array.ndim
    if is_named_tuple(thing):
        return [(name, _described(kind)) for name, kind in parameters(thing).items()]
    if isinstance(thing, frozenset):
        return sorted(map(repr, thing))
    return [_described(argument) for argument in get_args(thing)] or getattr(thing, "__qualname__", repr(thing))


_described_once = cache(_described)  # for annotations, which many functions share


@cache
def _digest(function: Callable[..., Any]) -> bytes:
    used = map(_described, (function.__code__, *_used_by(function)))
    annotations = map(_described_once, inspect.get_annotations(function).values())
    return hashlib.sha256(repr([function.__qualname__, vars(function), *used, *annotations]).encode()).digest()


@cache
def _backend() -> list[object]:
    modules = (f"risus_gym.jit.backend.{module}" for module in _BACKEND)
    return [_described(cast(Any, find_spec(name)).loader.get_code(name)) for name in modules]


def fingerprint(kernel: Callable[..., Any], constants: Constants, machine: object) -> str:
    """Return a hash of all that goes into a kernel, compiled with these constants for this `machine`."""
    parts = machine, sorted(constants), _backend(), [_digest(function) for function in functions_in(kernel)]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def source_fingerprint(kernels: list[Callable[..., Any]]) -> str:
    """Return a hash of the source of some kernels and of the back end, which is the same on any Python or machine."""
    parts = {cast(Any, find_spec(f"risus_gym.jit.backend.{name}")).loader.get_source(None) for name in _TO_WASM}
    for function in {function for kernel in kernels for function in functions_in(kernel)}:
        used = (*_used_by(function), *inspect.get_annotations(function).values())
        parts.add(repr([inspect.getsource(function), sorted({repr(_described(thing)) for thing in used})]))
    return hashlib.sha256(repr(sorted(parts)).encode()).hexdigest()[:24]
