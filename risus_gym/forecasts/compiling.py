"""Compiling ahead of time."""

from risus_gym.analysis import adviser  # noqa: F401  (these two import every kernel that a GM needs)
from risus_gym.forecasts import forecast  # noqa: F401
from risus_gym.jit.kernel import ADVICE, BROWSER, Report, compile_group, functions_of
from risus_gym.jit.shipped import WasmModule
from risus_gym.jit.slots import ENGINE_PATH

BROWSER_ENGINE = WasmModule(ENGINE_PATH, functions_of(ADVICE, BROWSER), inside_pyodide=True)


def compile_advice(progress: Report | None = None) -> None:
    """Make ready all that any advice needs. `progress(done, total)` is called only if something has to be compiled."""
    compile_group(ADVICE, progress)
