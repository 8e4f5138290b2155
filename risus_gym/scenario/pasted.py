"""Turning a pasted roster into the fighters of one side, and head counts into fighters."""

from collections.abc import Iterable
from typing import Any

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_PER_SIDE
from risus_gym.base.names import find
from risus_gym.scenario.character import keys_of
from risus_gym.scenario.fields import parse
from risus_gym.scenario.model import GRUNT_SQUAD, Scenario
from risus_gym.sheets.sheet import Sheet


def fighters_from(sheets: Iterable[Sheet]) -> list[dict[str, Any]]:
    """Return the keys of a fighter for each character, and for each head of a head count."""
    sheets = list(sheets)
    check_side_size(sum(sheet.count for sheet in sheets))
    return [keys_of(sheet) | {"count": 1, "mob": sheet.count > 1} for sheet in sheets for _ in range(sheet.count)]


def with_head_counts(scenario: Scenario) -> Scenario:
    """The scenario with a fighter for each head, where a sheet has a head count."""
    if all(fighter.count == 1 for fighter in scenario.fighters):
        return scenario
    fighters = []
    called = {}
    for fighter, name in zip(scenario.fighters, scenario.names, strict=True):
        check_side_size(heads := fighter.count)
        called[name] = [f"{name} {head + 1}" for head in range(heads)] if heads > 1 else [name]
        one = fighter.to_dict() | {
            "count": 1,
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
