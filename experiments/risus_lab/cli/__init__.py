"""The `risus` command. Each command imports its machinery only when it runs, so that help is instant."""

import io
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
    scorecard,
    serve,
    sheet,
    speed,
    study,
    train,
)
from risus_lab.terminal import warn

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
    "For a game builder": (export.lookup, sheet.schema, compiling.compile),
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


app = typer.Typer(
    cls=_Grouped,
    help="Exact advice, NPC tactics and a reinforcement-learning benchmark for combat in Risus.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _users, _commands in _COMMANDS.items():
    for _command in _commands:
        app.command(rich_help_panel=_users)(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write to a file or a pipe in a code page that lacks most names' letters.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    warnings.showwarning = lambda message, *_, **__: warn(str(message))
    try:
        app(prog_name="risus")
    except RisusError as error:
        warn(str(error), "Error")
        sys.exit(2)
