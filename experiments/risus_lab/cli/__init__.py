"""The `risus` command. Each command imports its machinery only when it runs, so that help is instant."""

import atexit
import gc
import sys
import warnings
from collections.abc import Callable
from typing import Any

import typer
from typer.core import TyperGroup

from risus_gym.base.errors import RisusError
from risus_lab.cli import (
    advise,
    balance,
    bench,
    compiling,
    export,
    odds,
    play,
    portable,
    scorecard,
    serve,
    sheet,
    speed,
    study,
    train,
)
from risus_lab.cli.streams import guarded_streams
from risus_lab.terminal import fail, warn

_COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "For a GM or a player": (
        advise.advise,
        serve.serve,
        odds.odds,
        balance.balance,
        export.card,
        play.play,
        sheet.sheet,
        study.study,
    ),
    "For a game builder": (portable.export, export.lookup, sheet.schema, compiling.compile),
    "For a researcher": (train.train, bench.bench, scorecard.scorecard, speed.speed),
}


class _Grouped(TyperGroup):
    """Lists the commands by who uses them."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for users in _COMMANDS:
            rows = [
                (name, each) for name, each in self.commands.items() if getattr(each, "rich_help_panel", "") == users
            ]
            with formatter.section(users):
                formatter.write_dl([(name.ljust(9), each.get_short_help_str(limit=120)) for name, each in rows])


def _app_for(asked: str = "") -> typer.Typer:
    """Typer reads every flag of every command that it is given, so it gets only the one asked for, if there is one."""
    app = typer.Typer(
        cls=_Grouped,
        callback=lambda: None,  # or a lone command would need no name
        help="Exact advice, NPC tactics and a reinforcement-learning benchmark for combat in Risus.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    every = [(users, command) for users, commands in _COMMANDS.items() for command in commands]
    for users, command in [each for each in every if each[1].__name__ == asked] or every:
        app.command(rich_help_panel=users)(command)
    return app


app = _app_for()


def main() -> None:
    # Most objects come from imports and last to the end. Searching them for garbage took a fifth of a quick answer.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    warnings.showwarning = lambda message, *_, **__: warn(str(message))
    with guarded_streams():
        try:
            _app_for(*sys.argv[1:2])(prog_name="risus")
        except RisusError as error:
            fail(str(error))
        except OSError as error:  # from a library's own files, such as its temporary ones
            fail(f"{error.filename or 'Reading or writing failed'}: {error.strerror or error}.")
