"""What the user is told on stderr while waiting for the compiler."""

import sys
from contextlib import suppress
from functools import cache

from risus_gym.jit.cache import folder, why_unwritable


def _say(text: str, end: str = "\n") -> None:
    if sys.stderr:  # a program with no console has none
        with suppress(OSError):
            print(text, end=end, file=sys.stderr, flush=True)


def show_progress(purpose: str, done: int, total: int) -> None:
    if done == 0:
        kept = "" if why_unwritable() else " Later runs will not wait for this."
        _say(f"risus-gym: compiling the engine for {purpose}, which can take a minute.{kept}")
    # A log gets a line for each part. So does a progress bar, which takes stderr over in order to stay below them.
    in_place = done < total and sys.stderr and sys.stderr.isatty() and not hasattr(sys.stderr, "rich_proxied_file")
    if in_place or done > 0:
        _say(f"risus-gym: compiled {done} of {total}.", "\r" if in_place else "\n")


@cache
def warn_unsaved() -> None:
    """Once in a process."""
    cause = why_unwritable() or "a file there cannot be written"
    advice = "so the next run will compile it again. Set RISUS_CACHE_DIR to a folder of your own."
    _say(f"risus-gym: compiled code could not be saved in {folder()} ({cause}), {advice}")
