"""Actors that Foundry VTT has exported as JSON, rewritten as the lines of a sheet."""

import json
import re
from collections.abc import Iterator
from typing import Any

from risus_gym.base.errors import RisusError
from risus_gym.base.text import fold
from risus_gym.sheets.labels import kind_of_label

_JSON = re.compile(r'\s*+(?:\[\s*+)?[{"]\s*+["}]|\s*+\[\s*+"[^"]*+"\s*+[,\]]')


def is_json(text: str) -> bool:
    """Whether a text opens as JSON does, and as no sheet does."""
    return _JSON.match(text) is not None


def actors_as_lines(text: str) -> list[str]:
    """Return the sheets of one actor or a list of them. Raises `RisusError` for any other JSON."""
    try:
        data = json.loads(text)
        return [line for actor in (data if isinstance(data, list) else [data]) for line in _sheet(actor)]
    except json.JSONDecodeError as error:
        raise RisusError(f"This is JSON, but it is damaged or cut short: {error}.") from None
    except (LookupError, TypeError, AttributeError, RecursionError):
        raise RisusError(
            "This is JSON, but not a Foundry VTT actor with clichés. If it is a whole scenario, give it as one."
        ) from None


def _sheet(actor: Any) -> list[str]:
    """Either its items or its attributes hold the clichés, according to the Risus system that it was made in."""
    items = [item for item in actor.get("items", ()) if fold(item["type"]) == "cliche"]
    cliches = [f"{item['name']} ({_system(item)['dice']})" for item in items]
    pools = []
    for label, attribute in _attributes(_system(actor).get("attributes", {})):
        if fold(attribute.get("dtype", "")) == "cliche":
            cliches.append(f"{label} ({attribute['value']}/{attribute.get('max') or attribute['value']})")
        elif kind_of_label(label) in ("lucky", "questing"):
            pools.append(f"{label}: {attribute['value']}")
    further = [f"Other clichés: {cliche}" for cliche in cliches[1:]]
    return ["", f"Name: {actor['name']}", f"Clichés: {cliches[0]}", *further, *pools]


def _system(document: Any) -> Any:
    """Foundry called this "data" before its version 10."""
    return document.get("system") or document.get("data") or {}


def _attributes(group: Any) -> Iterator[tuple[str, Any]]:
    for key, attribute in group.items():
        if isinstance(attribute, dict) and "value" in attribute:
            yield attribute.get("label") or key, attribute
        elif isinstance(attribute, dict):
            yield from _attributes(attribute)
