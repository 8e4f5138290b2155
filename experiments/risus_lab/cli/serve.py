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
    """Open the GM's table: a page for advice and for running a fight."""
    from risus_lab.gm.web.serving.server import run

    run(host, port, open_browser=not no_browser)
