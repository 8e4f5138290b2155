"""`risus serve`."""

from typing import Annotated

from typer import Option


def serve(
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="The port to listen on. 0 picks a free one.")
    ] = 8642,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 opens the page to your whole network.")
    ] = "127.0.0.1",
    no_browser: Annotated[bool, Option("--no-browser", help="Don't open the page.")] = False,
) -> None:
    """Open the GM's table: a page for advice and for running a fight.

    Notes:

    The page has no password, so with --host 0.0.0.0 anyone on your network can open it. A port that is in use is an
    error. The /api routes are internal to the page, so a script should use risus advise --json or the Python API.
    """
    from risus_lab.gm.web.serving.server import run

    run(host, port, open_browser=not no_browser)
