"""`risus sheet`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from risus_gym.base.errors import RisusError, at
from risus_lab.cli.flags import Bestiary, Json
from risus_lab.terminal import say, say_json, say_table, warn

if TYPE_CHECKING:
    from risus_gym import Sheet


def sheet(
    file: Annotated[str, Argument(metavar="FILE", help="A file with the sheet in it, - for stdin, or the text.")],
    everyone: Annotated[bool, Option("--all", help="Read several characters.")] = False,
    bestiary: Bestiary = None,
    as_json: Json = False,
) -> None:
    """Show how a pasted character sheet, or a whole roster, is understood.

    Notes:

    The forms that are read are listed under read_sheet, in docs/reference/python.md#read_sheet.

    The JSON has the fields of a Sheet, with "bonus_dice", "dice_left" and "notes" as objects. With --all it has the
    "sheets", and the "warnings" of them all.
    """
    from risus_gym.sheets.reader import SeveralCharactersError, read_roster, read_sheet
    from risus_lab.cli.pastes import SETTLE_DOUBT, text_of

    text, source = text_of(file, bare_word_is_file=True)
    if bestiary is not None and not everyone:
        raise RisusError("--bestiary and --no-bestiary say how to read several characters, so they go with --all.")
    with at(source):
        try:
            roster = read_roster(text, bestiary) if everyone else None
            sheets = roster.sheets if roster else (read_sheet(text),)
        except SeveralCharactersError as error:
            raise RisusError(f"{error} To read them all, add --all.") from None
    doubts = [f"{roster.doubt} {SETTLE_DOUBT}"] if roster and roster.doubt else []
    warnings = [*doubts, *(warning for each in sheets for warning in each.warnings)]
    for warning in warnings:
        warn(warning)
    if as_json:
        say_json({"sheets": [*map(_data, sheets)], "warnings": warnings} if everyone else _data(sheets[0]))
        return
    for i, each in enumerate(sheets):
        _show(each, "\n" if i else "")


def _data(read: "Sheet") -> dict[str, Any]:
    by_name = {"bonus_dice": dict(read.bonus_dice), "dice_left": dict(read.dice_left), "notes": dict(read.notes)}
    return asdict(read) | by_name | {"sidekicks": [*map(_data, read.sidekicks)]}


def _show(read: "Sheet", lead: str) -> None:
    from risus_gym.base.phrases import count

    title = read.name or "(no name)"
    if read.count > 1:
        title += f", {read.count} of them"
    say(lead + title, "bold")
    bonuses = {cliche: count(dice, "bonus die", "bonus dice") for cliche, dice in read.bonus_dice}
    rows = []
    for cliche in read.cliches:
        notes = (
            "double-pump" if cliche.double_pump else None,
            f"{read.dice_in(cliche)} left" if read.dice_in(cliche) < cliche.dice else None,
            bonuses.get(cliche.name),
            "no tools" if cliche.name in read.without_tools else None,
        )
        rows.append([cliche.name, ", ".join(filter(None, notes)), f"{cliche.dice}d{cliche.sides}"])
    say_table(["cliché", "", "dice"], rows, text_columns=2)
    for pool, size in (("Lucky Shots", read.lucky_shots), ("Questing Dice", read.questing_dice)):
        if size:
            say(f"{pool}: {size}")
    for sidekick in read.sidekicks:
        say(f"Sidekick: {sidekick.in_one_line()}")
