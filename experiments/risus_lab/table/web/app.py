"""The routes. The page holds all the state and sends it with each request."""

import json
import mimetypes
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from risus_gym.base.errors import RisusError
from risus_lab.table.web import drafts, guard, npcs, views
from risus_lab.table.web.tables import Tables

_STATIC = Path(__file__).with_name("static")
_AT_ONCE = 3  # requests of each kind, reading or solving, that are worked on together


def create_app(host: str = "127.0.0.1", shared: bool = False) -> FastAPI:
    """`shared` admits requests to any of this computer's addresses, and not only to loopback."""
    app = FastAPI(docs_url=None, redoc_url=None, openapi_url=None)
    tables = Tables()
    reading, solving = CapacityLimiter(_AT_ONCE), CapacityLimiter(_AT_ONCE)
    routes: dict[str, tuple[Callable[[Any], Any], CapacityLimiter]] = {
        "start": (lambda _: {"examples": drafts.examples(), "npcs": npcs.groups()}, reading),
        "read": (drafts.read, reading),
        "load": (drafts.load, reading),
        "advice": (lambda data: views.advice(tables, data), solving),
        "fight": (lambda data: views.fight(tables, data), solving),
    }
    for name, (answer, limiter) in routes.items():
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


def _endpoint(answer: Callable[[Any], Any], limiter: CapacityLimiter) -> Callable[[Request], Awaitable[Response]]:
    def work(body: bytes) -> Response:
        try:
            data = json.loads(body)
        except (ValueError, RecursionError):
            return _json({"error": "The request is not valid JSON."}, 400)
        try:
            return _json(answer(data))
        except RisusError as error:
            return _json({"error": str(error)}, 422)

    async def endpoint(request: Request) -> Response:
        try:
            body = await guard.json_body(request)
        except ClientDisconnect:
            return _json({"error": "The request was cut short."}, 400)
        return await to_thread.run_sync(work, body, limiter=limiter)

    return endpoint


def _json(data: Any, status: int = 200) -> Response:
    """In ASCII, since pasted text may hold half of a surrogate pair."""
    return Response(json.dumps(data, allow_nan=False), status, media_type="application/json")
