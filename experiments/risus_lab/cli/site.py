"""`risus site`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

from risus_gym.base.files import refuse_to_overwrite, write_files
from risus_lab.cli.flags import Force, NoDiceRule, refuse_dice_rule
from risus_lab.terminal import say, working


def site(
    out: Annotated[Path, Option(metavar="DIR", file_okay=False, help="The folder to write.")],
    force: Force = False,
    dice_rule: NoDiceRule = None,
) -> None:
    """Write the GM's table as a static web site, which needs no Python. It needs Node.js to make.

    Notes:

    It takes about half a minute. It fetches Pyodide through npm, and NumPy and a few other libraries through pip. Each
    is pinned and checked against its hash.
    """
    from risus_lab.gm.site.pages import site_files
    from risus_lab.gm.site.parts import engine_files

    refuse_dice_rule(dice_rule, "The site")
    refuse_to_overwrite([out / "index.html"], force)  # before the long wait
    with TemporaryDirectory() as scratch, working("Fetching and packing Python for the browser"):
        engine = engine_files(Path(scratch))
    files = {out / path: content for path, content in site_files(engine).items()}
    refuse_to_overwrite(files, force)
    write_files(files)
    say(f"Wrote the site to {out}. Any web host can serve that folder.")
    say(f"To try it here: python -m http.server 8643 --bind 127.0.0.1 --directory {out}")
