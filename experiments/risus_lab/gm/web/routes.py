"""What the page can ask. It holds all the state, and sends it with each request.

The server and the static site both answer through `respond`.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from risus_gym.base.cancel import CancelledError, Signal, cancelled_by, stop_if_cancelled
from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_ENCOUNTERS
from risus_gym.forecasts.danger import DANGERS
from risus_gym.game.temperaments import TEMPERAMENTS
from risus_lab.gm.web.answers import advice, forecasts, npcs, tools
from risus_lab.gm.web.document import controls, earlier, files, pastes, progress, reading
from risus_lab.gm.web.fights import odds, playing

STATIC = Path(__file__).with_name("static")
OK, MALFORMED, REFUSED, WITHDRAWN = 200, 400, 422, 499

Answer = Callable[[Any], Any]


def start(_: Any) -> dict[str, Any]:
    """Return what the page needs before it can show anything."""
    return {
        "examples": files.examples(),
        "npcs": npcs.groups(),
        "temperaments": list(TEMPERAMENTS),
        "dangers": DANGERS,
        "labels": controls.LABELS,
        "rules": list(controls.rule_controls()),
        "book": controls.book_rules(),
        "most_encounters": MAX_ENCOUNTERS,
    }


_INSTANT: dict[str, Answer] = {
    "start": start,
    "read": reading.read,
    "paste": pastes.paste,
    "load": files.load,
    "whole": files.whole,
    "earlier": earlier.earlier,
    "check": progress.check,
    "rest": progress.rest,
    "fight": playing.fight,
    "wounds": playing.wounds,
}
_QUICK: dict[str, Answer] = {
    "estimate": advice.estimate,
    "forecast": forecasts.forecast_view,
    "odds": odds.odds,
    "outcomes": odds.outcomes,
}
_SLOW: dict[str, Answer] = {
    "advice": advice.advice,
    "solve": advice.solve,
    "review": odds.reviewed,
    "balance": tools.balance,
    "tactics": tools.tactics,
}
LANES = (_INSTANT, _QUICK, _SLOW)  # no request waits for one in a later lane


def respond(answer: Answer, body: str | bytes, withdrawn: Signal) -> tuple[int, str]:
    """Return the HTTP status and the JSON that answer a request. The work stops if it is `withdrawn`."""
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        return MALFORMED, error_text("The request is not valid JSON.")
    try:
        with cancelled_by(withdrawn):
            stop_if_cancelled()
            return OK, json.dumps(answer(data), allow_nan=False)  # in ASCII: text may hold half a surrogate pair
    except RisusError as error:
        return REFUSED, error_text(str(error))
    except MemoryError:
        return REFUSED, error_text("There is not enough memory for that. Try a smaller fight.")
    except CancelledError:
        return WITHDRAWN, error_text("The request was withdrawn.")


def error_text(message: str) -> str:
    """Return the JSON of a refusal."""
    return json.dumps({"error": message})
