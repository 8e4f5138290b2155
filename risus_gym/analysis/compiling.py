"""Compiling ahead of time."""

from risus_gym.analysis import adviser, forecast  # noqa: F401  (they import every kernel that a GM needs)
from risus_gym.jit.kernel import ADVICE, Report, compile_group


def compile_advice(progress: Report | None = None) -> None:
    """Make ready all that any advice needs. `progress(done, total)` is called only if something has to be compiled."""
    compile_group(ADVICE, progress)
