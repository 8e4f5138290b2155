"""The page of every key of a scenario, an adventure and a recipe."""

from typing import Any

from pydantic import BaseModel

from risus_agents.training.recipe import Recipe
from risus_gym.scenario.adventure import Adventure, Check, Encounter
from risus_gym.scenario.fighter import Fighter, Item, Weapon
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.rules import Rules
from risus_gym.scenario.under_way import Now, UnderWay
from risus_lab.reference.markdown import page_of, prose, table, with_limits

_TABLES: dict[str, type[BaseModel]] = {
    "Rules": Rules,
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


def _meaning(schema: dict[str, Any]) -> str:
    kind = schema.get("anyOf", [schema])[0]
    meaning = schema["description"]
    if "enum" in kind:
        meaning += f" One of {', '.join(f'`{word}`' for word in kind['enum'])}."
    return with_limits(meaning, kind.get("minimum"), kind.get("maximum"), schema.get("default"))


def page() -> str:
    """Return the page."""
    parts = []
    for title, model in _TABLES.items():
        keys = model.model_json_schema()["properties"]
        parts += [f"## {title}", prose(model.__doc__), table("key", [(f"`{k}`", _meaning(keys[k])) for k in keys])]
    return page_of("The keys of files", "the models that check the files", parts)
