"""The routes. The page holds all the state and sends it with each request."""

import json
import mimetypes
import threading
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from anyio import CapacityLimiter, create_task_group, to_thread
from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from risus_gym.analysis.danger import DANGERS
from risus_gym.base.cancel import CancelledError, cancelled_by, stop_if_cancelled
from risus_gym.base.errors import RisusError
from risus_gym.game.temperaments import TEMPERAMENTS
from risus_gym.scenario.fighter import ON_LOAN
from risus_lab.gm.web import advice, controls, drafts, fights, files, forecasts, guard, npcs, reading, tools
from risus_lab.gm.web.compiling import Compiling

_STATIC = Path(__file__).with_name("static")
_AT_ONCE = 3  # requests of each kind that are worked on together

Answer = Callable[[Any], Any]


def create_app(host: str = "127.0.0.1", shared: bool = False, compiling: Compiling | None = None) -> FastAPI:
    """Return the server's app. `shared` admits requests to any of this computer's addresses, and not only to loopback.

    `host` is the name that it listens on, and `compiling` has the progress that the page shows.
    """
    app = FastAPI(docs_url=None, redoc_url=None, openapi_url=None)
    instant: dict[str, Answer] = {
        "start": _start,
        "status": lambda _: {"compiling": compiling and compiling.message},
        "read": reading.read,
        "load": files.load,
    }
    quick: dict[str, Answer] = {
        "estimate": advice.estimate,
        "forecast": forecasts.forecast_view,
        "fight": fights.fight,
        "outcomes": fights.outcomes,
        "party": fights.party,
    }
    slow: dict[str, Answer] = {
        "advice": advice.advice,
        "solve": advice.solve,
        "review": fights.reviewed,
        "balance": tools.balance,
        "tactics": tools.tactics,
    }
    for routes in (instant, quick, slow):  # no request queues behind those of a slower kind
        limiter = CapacityLimiter(_AT_ONCE)
        for name, answer in routes.items():
            app.add_api_route(f"/api/{name}", _endpoint(answer, limiter), methods=["POST"])

    @app.middleware("http")
    async def guarded(request: Request, onward: Callable[[Request], Awaitable[Response]]) -> Response:
        if guard.is_ours(request.headers.get("host", ""), host, shared):
            response = await onward(request)
        else:
            response = _json({"error": "Open the page at the address that risus serve printed."}, 400)
        response.headers.update(guard.HEADERS)
        return response

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return _json({"error": error.detail}, error.status_code)

    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which a module may not be
    app.mount("/", StaticFiles(directory=_STATIC, html=True))
    return app


def _start(_: Any) -> dict[str, Any]:
    return {
        "examples": drafts.examples(),
        "npcs": npcs.groups(),
        "temperaments": list(TEMPERAMENTS),
        "dangers": DANGERS,
        "labels": controls.LABELS,
        "rules": list(controls.rule_controls()),
        "book": controls.book_rules(),
        "on_loan": ON_LOAN.name,
        "most_cards": drafts.MAX_CARDS,
    }


def _endpoint(answer: Answer, limiter: CapacityLimiter) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            body = await guard.json_body(request)
        except ClientDisconnect:
            return _json({"error": "The request was cut short."}, 400)
        abandoned = threading.Event()
        async with create_task_group() as tasks:
            tasks.start_soon(_notice_leaving, request, abandoned)
            response = await to_thread.run_sync(_work, answer, body, abandoned, limiter=limiter)
            tasks.cancel_scope.cancel()
        return response

    return endpoint


async def _notice_leaving(request: Request, abandoned: threading.Event) -> None:
    """Once the body is read, the only news that a connection can bring is that it has closed."""
    await request.receive()
    abandoned.set()


def _work(answer: Answer, body: bytes, abandoned: threading.Event) -> Response:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        return _json({"error": "The request is not valid JSON."}, 400)
    try:
        with cancelled_by(abandoned):
            stop_if_cancelled()
            return _json(answer(data))
    except RisusError as error:
        return _json({"error": str(error)}, 422)
    except CancelledError:
        return _json({"error": "The request was withdrawn."}, 400)


def _json(data: Any, status: int = 200) -> Response:
    """In ASCII, since pasted text may hold half of a surrogate pair."""
    return Response(json.dumps(data, allow_nan=False), status, media_type="application/json")
