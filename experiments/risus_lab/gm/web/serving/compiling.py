"""Compiling the engine in the background, so that the page can open at once and say what the wait is for."""

import threading

from risus_gym.forecasts.compiling import compile_advice


class Compiling:
    """`message` is None once the engine is ready, and an empty text until it is known whether it has to be compiled."""

    def __init__(self) -> None:
        self.message: str | None = ""
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            compile_advice(self._report)
        finally:
            self.message = None

    def _report(self, done: int, total: int) -> None:
        self.message = f"Compiling the engine, which is done once: {done} of {total} parts. Larger fights wait for it."
