"""Compiling ahead of time."""

from risus_gym.analysis import adviser  # noqa: F401  (it imports every kernel that advice needs)
from risus_gym.jit.kernel import ADVICE, Report, compile_group


def compile_advice(progress: Report | None = None) -> None:
    """Make ready all that any advice needs. `progress(done, total)` is called only if something has to be compiled."""
    compile_group(ADVICE, progress)
