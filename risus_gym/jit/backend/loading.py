"""Loading a compiled kernel, which needs far less of Numba than compiling one does."""

import pickle
import sys
from collections.abc import Callable
from typing import Any, cast

import numba
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target


def machine() -> object:
    """What compiled code depends on, besides its source."""
    return sys.version, numba.__version__, cpu_target.target_context.codegen().magic_tuple()


def load(code: bytes) -> Callable[..., Any]:
    """Turn the bytes that `pipeline.compile_kernel` gave into a function that is ready to call."""
    return cast(Callable[..., Any], CompileResult._rebuild(cpu_target.target_context, *pickle.loads(code)).entry_point)
