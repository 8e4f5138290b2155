"""The `risus` command. Each command imports its machinery only when it runs, so that help is instant."""

import atexit
import gc
import sys
import warnings
from collections.abc import Callable
from inspect import cleandoc

import typer

from risus_gym.base.errors import RisusError
from risus_lab.cli import (
    advise,
    balance,
    bench,
    card,
    compare,
    compile,
    export,
    forecast,
    lookup,
    odds,
    play,
    schema,
    scorecard,
    serve,
    sheet,
    site,
    speed,
    study,
    train,
)
from risus_lab.terminal import fail, set_up_streams, warn

_COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "For a GM or a player": (
        forecast.forecast,
        advise.advise,
        serve.serve,
        site.site,
        odds.odds,
        balance.balance,
        card.card,
        play.play,
        sheet.sheet,
        compare.compare,
        study.study,
    ),
    "For a game builder": (export.export, lookup.lookup, schema.schema, compile.compile),
    "For a researcher": (train.train, bench.bench, scorecard.scorecard, speed.speed),
}


def app_for(asked: str = "") -> typer.Typer:
    """Return the Typer app with just the command that was asked for, or with all of them if there is no such command.

    Typer reads every flag of every command that it is given, which is slow.
    """
    every = [(users, command) for users, commands in _COMMANDS.items() for command in commands]
    wanted = [(users, command) for users, command in every if command.__name__ == asked]
    app = typer.Typer(
        callback=lambda: None,  # or a lone command would need no name
        help="An AI opponent and strategy optimizer for combat in Risus, built on a Gymnasium environment.",
        epilog="Results go to stdout, and progress and warnings to stderr. Bad input exits with 2.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None if wanted else "rich",  # Rich lists the commands by who uses them
    )
    for users, command in wanted or every:
        summary, _, notes = cleandoc(command.__doc__ or "").partition("\n\nNotes:\n\n")  # notes follow the flags
        app.command(rich_help_panel=users, help=summary, epilog=notes)(command)
    return app


def main() -> None:
    """Run the command. Bad input, and a failure to read or write, exit with 2 and one message."""
    # Most objects come from imports and last to the end. Searching them for garbage took a fifth of a quick answer.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    warnings.showwarning = lambda message, *_, **__: warn(str(message))
    set_up_streams()
    try:
        app_for(*sys.argv[1:2])(prog_name="risus")
    except RisusError as error:
        fail(str(error))
    except OSError as error:  # from a library's own files, such as its temporary ones
        fail(f"{error.filename or 'Reading or writing failed'}: {error.strerror or error}.")
