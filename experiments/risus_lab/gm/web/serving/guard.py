"""What keeps other web sites, and oversized requests, away from the server."""

import ipaddress
import re
import socket

from fastapi import HTTPException, Request

MAX_BODY_BYTES = 2_000_000  # room for the largest scenario file, in base 64

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::[0-9]+)?")


def is_ours(header: str, host: str, shared: bool) -> bool:
    """Whether a Host header names this server. Any other name may be a web site's, pointed at this computer."""
    found = _HOST.fullmatch(header.lower())
    if not found:
        return False
    name = found[1] or found[2]
    try:
        return ipaddress.ip_address(name).is_loopback or shared
    except ValueError:
        own = socket.gethostname().lower()
        return name in ("localhost", host.lower()) or (shared and name in (own, f"{own}.local"))


async def json_body(request: Request) -> bytes:
    """Return a request's body, or raise `HTTPException` unless it is JSON of a bearable size.

    A browser asks before it sends JSON to another site, and this server never agrees.
    """
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "The request must be application/json.")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(413, f"That is too large: the limit is {MAX_BODY_BYTES / 1e6:g} MB.")
    return bytes(body)
