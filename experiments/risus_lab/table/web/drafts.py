"""A draft is a scenario as the page edits it: it may be unfinished, and it survives renaming a fighter."""

import base64
from typing import Annotated, Any

from pydantic import Field

from risus_gym.base.errors import RisusError, at
from risus_gym.base.limits import MAX_FIGHTERS
from risus_gym.base.names import find
from risus_gym.base.text import decode, fold, shorten
from risus_gym.scenario.fields import Model, parse
from risus_gym.scenario.fighter import MARKS, Fighter, full_health, known_as, marked
from risus_gym.scenario.load import bundled, load_scenario, parse_table
from risus_gym.scenario.model import USUAL_SIDES, Scenario, aggressor_side
from risus_gym.sheets.reader import read_sheet

Side = Annotated[int, Field(ge=0, le=1)]


class Card(Model):
    """One fighter."""

    side: Side
    text: str = ""
    marks: dict[str, list[str]] = Field(default_factory=dict)  # kept, but ignored, while a cliché is mistyped
    dice: dict[str, Any] = Field(default_factory=dict)  # likewise
    first: bool = False
    place: int | None = None  # in a fixed order of turns
    keys: dict[str, Any] = Field(default_factory=dict)  # the rest of its keys in a scenario


class Draft(Model):
    sides: tuple[str, str] = ("", "")
    aggressor: Side | None = None
    rules: dict[str, Any] = Field(default_factory=dict)
    cards: list[Card] = Field(max_length=MAX_FIGHTERS)


class _File(Model):
    name: str
    base64: str


def draft_of(scenario: Scenario) -> dict[str, Any]:
    names, data = scenario.names, scenario.to_dict()
    opening = [name for name, fighter in zip(names, scenario.fighters, strict=True) if fighter.wave == 1]
    first = scenario.first and opening[find(scenario.first, opening, "fighter")]
    places = {opening[find(name, opening, "fighter")]: place for place, name in enumerate(scenario.order)}
    cards, sides = [], ["", ""]
    for fighter, keys, name, side in zip(scenario.fighters, data["fighters"], names, scenario.sides, strict=True):
        cliches = [cliche.name for cliche in fighter.sheet.cliches]
        sides[side] = sides[side] or fighter.side or ""
        card = Card(
            side=side,
            text=fighter.cliches,
            marks={mark: [cliches[i] for i in sorted(marked(fighter, mark))] for mark in MARKS},
            dice={cliches[find(cliche, cliches, "cliché")]: left for cliche, left in fighter.dice.items()},
            first=name == first,
            place=places.get(name),
            keys={key: value for key, value in keys.items() if key not in ("side", "cliches", "dice", *MARKS)},
        )
        cards.append(card)
    aggressor = None if scenario.aggressor is None else aggressor_side(scenario)
    return Draft(sides=(sides[0], sides[1]), aggressor=aggressor, rules=data.get("rules", {}), cards=cards).model_dump()


def examples() -> dict[str, dict[str, Any]]:
    return {name: draft_of(load_scenario(path)) for name, path in bundled("scenarios").items()}


def load(data: Any) -> dict[str, Any]:
    """The draft of a scenario file."""
    file = parse(_File, data)
    name = shorten(file.name)
    try:
        content = base64.b64decode(file.base64, validate=True)
    except ValueError:
        raise RisusError(f"{name} did not arrive whole.") from None
    text = decode(content, name)
    with at(name):
        return draft_of(parse(Scenario, parse_table(text)))


def read(data: Any) -> dict[str, Any]:
    """How each card is understood, and the scenario that they make or the reason that they make none."""
    draft = parse(Draft, data)
    readings, fighters = [], []
    for card in draft.cards:
        reading, fighter = _read_card(card)
        readings.append(reading)
        fighters += [fighter] if fighter else []
    try:
        if len(fighters) < len(readings):
            wrong = any(reading["error"] for reading in readings)
            raise RisusError("Correct the sheet marked in red." if wrong else "Paste a sheet for each fighter.")
        scenario = _scenario(draft, fighters)
    except RisusError as error:
        return {"cards": readings, "scenario": None, "error": str(error)}
    for reading, name in zip(readings, scenario.names, strict=True):
        reading["name"] = name
    return {"cards": readings, "scenario": scenario.to_dict(), "error": None}


def _read_card(card: Card) -> tuple[dict[str, Any], dict[str, Any] | None]:
    reading: dict[str, Any] = {"name": None, "cliches": [], "lucky_shots": 0, "warnings": [], "error": None}
    if not card.text.strip():
        return reading, None
    try:
        sheet = read_sheet(card.text)
        cliches = [cliche.name for cliche in sheet.cliches]
        reading["cliches"] = [{"name": cliche.name, "shown": str(cliche)} for cliche in sheet.cliches]
        reading |= {"name": sheet.name, "lucky_shots": sheet.lucky_shots, "warnings": sheet.warnings}
        fighter = parse(
            Fighter,
            card.keys
            | {mark: [name for name in cliches if name in card.marks.get(mark, ())] for mark in MARKS}
            | {"cliches": card.text, "dice": {name: card.dice[name] for name in cliches if name in card.dice}},
        )
    except RisusError as error:
        return reading | {"error": str(error)}, None
    return reading | {"name": known_as(fighter), "health": full_health(fighter)}, fighter.to_dict()


def _scenario(draft: Draft, fighters: list[dict[str, Any]]) -> Scenario:
    if {card.side for card in draft.cards} != {0, 1}:
        raise RisusError("Each side needs a fighter.")
    sides = [given.strip() for given in draft.sides]
    for side, usual in enumerate(USUAL_SIDES):
        sides[side] = sides[side] or (usual if fold(usual) != fold(sides[1 - side]) else f"Other {usual}")
    if fold(sides[0]) == fold(sides[1]):
        raise RisusError("The two sides need different names.")
    listed = list(zip(draft.cards, fighters, strict=True))
    listed.insert(0, listed.pop([card.side for card in draft.cards].index(0)))  # the first listed makes side 0
    data: dict[str, Any] = {
        "aggressor": None if draft.aggressor is None else sides[draft.aggressor],
        "rules": draft.rules,
        "fighters": [fighter | {"side": sides[card.side]} for card, fighter in listed],
    }
    plain = parse(Scenario, data)
    opening = [(card, name) for (card, f), name in zip(listed, plain.names, strict=True) if f.get("wave", 1) == 1]
    data["first"] = next((name for card, name in opening if card.first), None)
    if any(card.place is not None for card, _ in opening):
        opening.sort(key=lambda entry: MAX_FIGHTERS if entry[0].place is None else entry[0].place)
        data["order"] = [name for _, name in opening]
    return parse(Scenario, data)
