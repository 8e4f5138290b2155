"""The Python that the site's web worker calls."""

import time
import traceback
from collections.abc import Callable

from risus_lab.gm.web.routes import LANES, error_text, respond

_ANSWERS = {route: answer for lane in LANES for route, answer in lane.items()}
_SECONDS_BETWEEN_CHECKS = 0.1
_FAILED = 500


class _Withdrawal:
    """A signal that is found out by asking the page. That takes a moment, so it is not done at every chance."""

    def __init__(self, is_wanted: Callable[[], bool]) -> None:
        self._is_wanted = is_wanted
        self._checked = time.monotonic()

    def is_set(self) -> bool:
        if time.monotonic() - self._checked < _SECONDS_BETWEEN_CHECKS:
            return False
        self._checked = time.monotonic()
        return not self._is_wanted()


def answer(route: str, body: str, is_wanted: Callable[[], bool]) -> tuple[int, str]:
    """Return the status and the JSON that answer a request."""
    try:
        return respond(_ANSWERS[route], body, _Withdrawal(is_wanted))
    except Exception:  # as a web server would, so that the worker lives on
        traceback.print_exc()
        return _FAILED, error_text("Something went wrong. If it happens again, reload this page.")
