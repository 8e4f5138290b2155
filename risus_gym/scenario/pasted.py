"""Turning a pasted roster into the fighters of one side, and head counts into fighters."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_PER_SIDE
from risus_gym.base.names import find
from risus_gym.base.text import shorten
from risus_gym.scenario.fields import parse
from risus_gym.scenario.model import GRUNT_SQUAD, Scenario
from risus_gym.sheets.counts import cut_count
from risus_gym.sheets.reader import read_roster, read_sheet
from risus_gym.sheets.sheet import Sheet


@dataclass(frozen=True)
class Pasted:
    """The fighters in one pasted text."""

    fighters: tuple[dict[str, Any], ...]  # as a scenario lists them, with one character in each `cliches`
    warnings: tuple[str, ...]  # only those that the fighters' own sheets do not repeat
    doubt: str | None  # how an ambiguous list was read; see `read_roster`


def pasted_fighters(paste: str, bestiary: bool | None = None) -> Pasted:
    """One fighter for each character in a paste, and for each head of a head count."""
    roster = read_roster(paste, bestiary)
    check_side_size(sum(sheet.count for sheet in roster.sheets))
    fighters: list[dict[str, Any]] = []
    warnings: list[str] = []
    for sheet, written in zip(roster.sheets, roster.texts, strict=True):
        text = _text_of_one(sheet, written)
        if bestiary is False and len(read_sheet(text).warnings) > len(sheet.warnings):
            text = _text_of_one(sheet, f"Clichés:\n{written}")  # the label settles the doubt for good
        if not read_sheet(text).warnings:
            warnings += [f"{shorten(sheet.name or sheet.cliches[0].name)}: {warning}" for warning in sheet.warnings]
        one = {"cliches": text, "mob": True} if sheet.count > 1 else {"cliches": text}
        fighters += [one.copy() for _ in range(sheet.count)]
    return Pasted(tuple(fighters), tuple(warnings), roster.doubt)


def with_head_counts(scenario: Scenario) -> Scenario:
    """The scenario with a fighter for each head, where a sheet has a head count."""
    if all(fighter.sheet.count == 1 for fighter in scenario.fighters):
        return scenario
    fighters = []
    called = {}
    for fighter, name in zip(scenario.fighters, scenario.names, strict=True):
        check_side_size(heads := fighter.sheet.count)
        called[name] = [f"{name} {head + 1}" for head in range(heads)] if heads > 1 else [name]
        one = fighter.to_dict() | {
            "cliches": _text_of_one(fighter.sheet, fighter.cliches),
            "side": fighter.side or name,
            "mob": fighter.mob or heads > 1,
        }
        fighters.append(one | {"name": called[name][0]})
        fighters += [one | {"name": each, "leads": False} for each in called[name][1:]]
    opening = [name for name, fighter in zip(called, scenario.fighters, strict=True) if fighter.wave == 1]

    def now_called(reference: str) -> list[str]:
        return called[opening[find(reference, opening, "fighter")]]

    turns = {
        "first": scenario.first and now_called(scenario.first)[0],
        "order": [name for reference in scenario.order for name in now_called(reference)],
    }
    return parse(Scenario, scenario.to_dict() | turns | {"fighters": fighters})


def check_side_size(size: int) -> None:
    """Raise `RisusError` if so many fighters cannot stand on one side at once."""
    if size > MAX_PER_SIDE:
        raise RisusError(f"{size} fighters are too many: at most {MAX_PER_SIDE} stand on a side at once. {GRUNT_SQUAD}")


def _text_of_one(sheet: Sheet, written: str) -> str:
    """A text for one head of a sheet. It keeps the user's own lines, unless they hold someone else as well."""
    one = replace(sheet, count=1)
    uncounted = "\n".join(cut_count(line)[0] for line in written.splitlines()) if sheet.count > 1 else written
    with suppress(RisusError):
        if read_sheet(uncounted) == one:
            return uncounted
    return str(one)
