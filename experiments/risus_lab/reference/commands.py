"""The page of every command and its flags."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from typer.main import get_command

from risus_lab.cli import app_for
from risus_lab.cli.flags import FightFlags
from risus_lab.reference.markdown import page_of, prose, table, with_limits

_OF_A_FIGHT = {field.name for field in fields(FightFlags)}
_SEE_ABOVE = "It takes [the flags that describe a fight](#flags-that-describe-a-fight) too."


def _name(flag: Any) -> str:
    if flag.param_type_name == "argument":
        return str(flag.metavar or flag.name.upper())
    return " ".join([", ".join([*flag.opts, *flag.secondary_opts]), flag.metavar or ""]).strip()


def _flags(flags: Iterable[Any]) -> str:
    shown = [flag for flag in flags if not flag.hidden]
    return table("flag", [(f"`{_name(f)}`", with_limits(f.help, f.min, f.max, f.default)) for f in shown])


def page() -> str:
    """Return the page."""
    group: Any = get_command(app_for())
    of_a_fight = [flag for flag in group.commands["advise"].params if flag.name in _OF_A_FIGHT]
    parts = [group.epilog, "## Flags that describe a fight", prose(FightFlags.__doc__), _flags(of_a_fight)]
    for name, command in group.commands.items():
        takes_a_fight = {flag.name for flag in command.params} >= _OF_A_FIGHT
        own = [flag for flag in command.params if not (takes_a_fight and flag.name in _OF_A_FIGHT)]
        parts += [f"## risus {name}", command.help, _SEE_ABOVE if takes_a_fight else "", _flags(own), command.epilog]
    return page_of("Commands", "`risus COMMAND --help`", parts)
