"""Listening on a port, and opening the browser on it."""

import errno
import ipaddress
import os
import socket
import sys
import threading
import webbrowser
from types import FrameType

import uvicorn

from risus_gym.base.errors import RisusError
from risus_gym.base.text import shorten
from risus_lab.gm.web.serving.app import create_app
from risus_lab.gm.web.serving.compiling import Compiling
from risus_lab.terminal import say, warn


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Stop at once. The page holds all the state, and a thread in compiled code cannot be interrupted."""
        sys.stdout.flush()
        os._exit(0)


def listen(host: str, port: int) -> socket.socket:
    """Return a listening socket. Raises `RisusError` if the address cannot be had."""
    if not host.strip():  # to a socket, this would mean every address
        raise RisusError("--host needs an address, such as 127.0.0.1.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise RisusError(
                f"Port {port} is in use, perhaps by another risus serve. Stop that, or choose another with --port."
            ) from None
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise RisusError(f'Cannot listen on "{shorten(host)}", port {port}: {cause}.') from None


def run(host: str, port: int, open_browser: bool) -> None:
    """Serve until Ctrl-C."""
    with listen(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        shown = ("127.0.0.1" if address.version == 4 else "::1") if address.is_unspecified else bound
        url = f"http://[{shown}]:{port}/" if address.version == 6 else f"http://{shown}:{port}/"
        if not address.is_loopback:
            warn("Anyone who can reach this computer can use the page: it has no password.")
        app = create_app(host, shared=not address.is_loopback, compiling=Compiling())
        config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none")
        say(f"The table is at {url} (Ctrl-C stops it).")
        if open_browser:  # a browser in the terminal would not return
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        _Server(config).run([listener])
