"""Writing docs/reference from the commands' help and the files' schemas. `make reference` runs this."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from inspect import cleandoc
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from typer.main import get_command

from risus_agents.training.recipe import Recipe
from risus_gym.base.files import write_files
from risus_gym.scenario.adventure import Adventure, Check, Encounter
from risus_gym.scenario.fighter import Fighter, Item, Weapon
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.under_way import Now, UnderWay
from risus_lab.cli import app_for
from risus_lab.cli.flags import FightFlags

_TABLES: dict[str, type[BaseModel]] = {
    "Scenario": Scenario,
    "Fighter": Fighter,
    "Weapon": Weapon,
    "Item": Item,
    "Under way": UnderWay,
    "Now": Now,
    "Adventure": Adventure,
    "Encounter": Encounter,
    "Check": Check,
    "Recipe": Recipe,
}
_OF_A_FIGHT = {field.name for field in fields(FightFlags)}


def _table(heading: str, rows: Iterable[tuple[str, str]]) -> str:
    lines = [f"| `{name}` | {meaning} |" for name, meaning in ((name.replace("|", "\\|"), text) for name, text in rows)]
    return "\n".join([f"| {heading} | meaning |", "|---|---|", *lines]) if lines else ""


def _with_limits(meaning: str, least: float | None, most: float | None, default: object) -> str:
    sentences = [meaning]
    if least is not None and most is not None:
        sentences.append(f"From {least:,} to {most:,}.")
    if default is not None and default is not False and default not in ([], {}):
        sentences.append(f"Default: `{default if isinstance(default, str) else json.dumps(default)}`.")
    return " ".join(sentences)


def _flags(parameters: Iterable[Any]) -> Iterator[tuple[str, str]]:
    for flag in parameters:
        if flag.param_type_name == "argument":
            name = flag.metavar or flag.name.upper()
        else:
            name = " ".join([", ".join([*flag.opts, *flag.secondary_opts]), flag.metavar or ""]).strip()
        if not flag.hidden:
            yield name, _with_limits(flag.help, flag.min, flag.max, flag.default)


def commands() -> str:
    """Return the page of every command and its flags."""
    group: Any = get_command(app_for())
    of_a_fight = [flag for flag in group.commands["advise"].params if flag.name in _OF_A_FIGHT]
    parts = ["# Commands", "`make reference` writes this page from `risus COMMAND --help`."]
    parts += ["## Flags that describe a fight", _table("flag", _flags(of_a_fight))]
    for name, command in group.commands.items():
        takes_a_fight = {flag.name for flag in command.params} >= _OF_A_FIGHT
        own = [flag for flag in command.params if not (takes_a_fight and flag.name in _OF_A_FIGHT)]
        also = "It takes [the flags that describe a fight](#flags-that-describe-a-fight) too." if takes_a_fight else ""
        parts += [f"## risus {name}", cleandoc(command.help), also, _table("flag", _flags(own))]
    return "\n\n".join(filter(None, parts)) + "\n"


def _keys(model: type[BaseModel]) -> Iterator[tuple[str, str]]:
    for key, schema in model.model_json_schema()["properties"].items():
        kind = schema.get("anyOf", [schema])[0]
        yield key, _with_limits(schema["description"], kind.get("minimum"), kind.get("maximum"), schema.get("default"))


def keys() -> str:
    """Return the page of every key of a scenario, an adventure and a recipe."""
    parts = ["# The keys of files", "`make reference` writes this page from the models that check the files."]
    parts.append("[The rules](../rules.md#options) has the keys of a `rules` table.")
    for title, model in _TABLES.items():
        parts += [f"## {title}", _table("key", _keys(model))]
    return "\n\n".join(parts) + "\n"


PAGES = {"commands.md": commands, "keys.md": keys}

if __name__ == "__main__":
    write_files({Path("docs/reference") / name: write() for name, write in PAGES.items()})
