"""The server's app: the page's files, and its routes over HTTP."""

import mimetypes
import threading
from collections.abc import Awaitable, Callable

from anyio import CapacityLimiter, create_task_group, to_thread
from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from risus_lab.gm.web.routes import LANES, MALFORMED, STATIC, Answer, error_text, respond
from risus_lab.gm.web.serving import guard
from risus_lab.gm.web.serving.compiling import Compiling

_AT_ONCE = 3  # requests of each lane that are worked on together


def create_app(host: str = "127.0.0.1", shared: bool = False, compiling: Compiling | None = None) -> FastAPI:
    """Return the server's app. `shared` admits requests to any of this computer's addresses, and not only to loopback.

    `host` is the name that it listens on, and `compiling` has the progress that the page shows.
    """
    app = FastAPI(docs_url=None, redoc_url=None, openapi_url=None)
    status: dict[str, Answer] = {"status": lambda _: {"compiling": compiling and compiling.message}}
    for routes in (status, *LANES):
        limiter = CapacityLimiter(_AT_ONCE)
        for name, answer in routes.items():
            app.add_api_route(f"/api/{name}", _endpoint(answer, limiter), methods=["POST"])

    @app.middleware("http")
    async def guarded(request: Request, onward: Callable[[Request], Awaitable[Response]]) -> Response:
        if guard.is_ours(request.headers.get("host", ""), host, shared):
            response = await onward(request)
        else:
            response = _json(MALFORMED, error_text("Open the page at the address that risus serve printed."))
        response.headers.update(guard.HEADERS)
        return response

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return _json(error.status_code, error_text(error.detail))

    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which a module may not be
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app


def _endpoint(answer: Answer, limiter: CapacityLimiter) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            body = await guard.json_body(request)
        except ClientDisconnect:
            return _json(MALFORMED, error_text("The request was cut short."))
        abandoned = threading.Event()
        async with create_task_group() as tasks:
            tasks.start_soon(_notice_leaving, request, abandoned)
            status, text = await to_thread.run_sync(respond, answer, body, abandoned, limiter=limiter)
            tasks.cancel_scope.cancel()
        return _json(status, text)

    return endpoint


async def _notice_leaving(request: Request, abandoned: threading.Event) -> None:
    """Once the body is read, the only news that a connection can bring is that it has closed."""
    await request.receive()
    abandoned.set()


def _json(status: int, text: str) -> Response:
    return Response(text, status, media_type="application/json")
