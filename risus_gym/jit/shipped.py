"""WebAssembly modules, which are built by `make wasm` and shipped, so that users need no linker."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from risus_gym.jit.fingerprint import source_fingerprint


class WasmModule(NamedTuple):
    """A shipped module, and the kernels in it."""

    path: Path
    functions: list[Callable[..., Any]]
    inside_pyodide: bool  # whether it shares Python's memory. Otherwise it has its own

    def stamp(self) -> bytes:
        """Return an empty custom section for the module's end. Its name says what source the module is built from."""
        name = source_fingerprint(self.functions).encode()
        return bytes([0, 1 + len(name), len(name)]) + name

    def is_stale(self) -> bool:
        """Whether the kernels have changed since the module was built."""
        return not self.path.read_bytes().endswith(self.stamp())
