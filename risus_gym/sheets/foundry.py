"""Actors that Foundry VTT has exported as JSON. They are data already, so none of their text is interpreted."""

import json
import re
from collections.abc import Iterator
from typing import Any

from risus_gym.base.errors import RisusError
from risus_gym.base.text import clean, fold
from risus_gym.sheets.labels import kind_of_label
from risus_gym.sheets.ratings import rated_cliche
from risus_gym.sheets.sheet import Sheet

_JSON = re.compile(r'\s*+(?:\[\s*+)?[{"]\s*+["}]|\s*+\[\s*+"[^"]*+"\s*+[,\]]')


def is_json(text: str) -> bool:
    """Whether a text opens as JSON does, and as no sheet does."""
    return _JSON.match(text) is not None


def read_actors(text: str) -> list[Sheet]:
    """Return the sheets of one actor or a list of them. Raises `RisusError` for any other JSON."""
    try:
        data = json.loads(text)
        return [_sheet(actor) for actor in (data if isinstance(data, list) and data else [data])]
    except json.JSONDecodeError as error:
        raise RisusError(f"This is JSON, but it is damaged or cut short: {error}.") from None
    except RisusError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
        raise RisusError(
            "This is JSON, but not a Foundry VTT actor with clichés. If it is a whole scenario, give it as one."
        ) from None


def _sheet(actor: Any) -> Sheet:
    """Either its items or its attributes hold the clichés, according to the Risus system that it was made in."""
    items = actor.get("items", ())
    rated = [(item["name"], _system(item)["dice"], None) for item in items if fold(item["type"]) == "cliche"]
    pools = {}
    for label, attribute in _attributes(_system(actor).get("attributes", {})):
        if fold(attribute.get("dtype", "")) == "cliche":
            rated.append((label, attribute["value"], attribute.get("max")))
        elif kind_of_label(label) in ("lucky", "questing"):
            pools[kind_of_label(label)] = int(attribute["value"])
    blank = [clean(name) for name, left, full in rated if not int(full or left or 0)]  # Foundry's "New cliché"
    read = [
        rated_cliche(clean(name), f"({left}/{full or left})", 1)
        for name, left, full in rated
        if clean(name) not in blank
    ]
    if not read:
        raise LookupError
    gear = ", ".join(clean(item["name"]) for item in items if fold(item["type"]) != "cliche")
    return Sheet(
        clean(actor["name"]) or None,
        tuple(cliche for cliche, _ in read),
        lucky_shots=pools.get("lucky", 0),
        questing_dice=pools.get("questing", 0),
        dice_left=tuple((cliche.name, left) for cliche, left in read if left < cliche.dice),
        warnings=tuple(f'"{name}" has no dice and was left out.' for name in blank),
        notes=(("Gear", gear),) if gear else (),
    )


def _system(document: Any) -> Any:
    """Foundry called this "data" before its version 10."""
    return document.get("system") or document.get("data") or {}


def _attributes(group: Any) -> Iterator[tuple[str, Any]]:
    for key, attribute in group.items():
        if isinstance(attribute, dict) and "value" in attribute:
            yield attribute.get("label") or key, attribute
        elif isinstance(attribute, dict):
            yield from _attributes(attribute)
