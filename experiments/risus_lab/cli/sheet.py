"""`risus sheet` and `risus schema`."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument

from risus_lab.cli.flags import Json
from risus_lab.terminal import say, say_json, say_table, warn


def sheet(
    file: Annotated[str, Argument(metavar="FILE", help="A file with one character in it, - for stdin, or the text.")],
    as_json: Json = False,
) -> None:
    """Show how a pasted character sheet is understood."""
    from risus_gym.sheets.reader import read_sheet
    from risus_lab.cli.fights import sheet_text

    read = read_sheet(sheet_text(file, bare_word_is_file=True))
    for warning in read.warnings:
        warn(warning)
    if as_json:
        say_json(asdict(read) | {"bonus_dice": dict(read.bonus_dice)})
        return
    say(read.name or "(no name)", "bold")
    rows = ([c.name, "double-pump" * c.double_pump, f"{c.dice}d{c.sides}"] for c in read.cliches)
    say_table(["cliché", "", "dice"], rows, text_columns=2)
    if read.lucky_shots:
        say(f"Lucky Shots: {read.lucky_shots}")


def schema() -> None:
    """Print the JSON Schema of scenario files."""
    from risus_gym.scenario.model import Scenario

    say_json(Scenario.model_json_schema())
