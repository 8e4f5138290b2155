"""The `risus` command. Each command imports its machinery only when it runs, so that help is instant."""

import io
import sys
import warnings

import typer

from risus_gym.base.errors import RisusError
from risus_lab.cli import advise, balance, bench, export, play, serve, sheet, speed, study, train
from risus_lab.terminal import warn

app = typer.Typer(
    help="Exact advice, NPC tactics and a reinforcement-learning benchmark for combat in Risus.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _command in (
    advise.advise,
    serve.serve,
    play.play,
    balance.balance,
    study.study,
    sheet.sheet,
    sheet.schema,
    export.card,
    export.lookup,
    train.train,
    bench.bench,
    speed.speed,
):
    app.command()(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    warnings.showwarning = lambda message, *_, **__: warn(str(message))
    try:
        app(prog_name="risus")
    except RisusError as error:
        warn(str(error), "Error")
        sys.exit(2)
