"""What the page's controls are called, and errors put into those words."""

import re
from collections.abc import Iterator
from typing import Any

from risus_gym.scenario.fields import parse
from risus_gym.scenario.model import Scenario, by_the_book
from risus_gym.scenario.rules import Rules

LABELS = {
    "name": "Name",
    "inappropriate": "inappropriate",
    "unusable": "unusable",
    "without_tools": "lost its tools",
    "tough": "tough",
    "frail": "frail",
    "fast": "fast",
    "dice": "Dice left",
    "bonus_dice": "Bonus dice",
    "lucky_shots": "Lucky Shots",
    "questing_dice": "Questing Dice",
    "on_quest": "On its quest",
    "all_out": "Goes all-out",
    "max_health": "Full health",
    "health": "Health left",
    "zone": "Starts in zone",
    "count": "How many",
    "sides": "Sides",
    "target": "Target number",
    "cost": "Cost of failing",
    "weapons": "Weapons",
    "items": "Healing items",
    "damage": "Damage dice",
    "reach": "Reach, in zones",
    "heals": "Heals",
    "uses": "Uses",
    "aggressor": "Aggressor, who must press on",
    "teams": "Teaming up",
    "contributes": "Brings to the team",
    "leads": "Leads the team",
    "mob": "One of a nameless mob",
}

# Friendlier words for some rule options. Any other gets a control all the same, named after its key and values.
_RULE_LABELS = {
    "system": "Combat",
    "all_out": "Going all-out",
    "pairing": "All-out dice pair from",
    "all_out_triples": "Inappropriate clichés hit triple all-out too",
    "pumps": "Pumps are allowed",
    "brevet": "Brevet dice",
    "crits": "Critical hits",
    "vengeance": "A volunteer doubles",
    "team_hits": "All-out hits on a team",
    "zones": "Zones of ground",
    "round_limit": "Rounds to win in",
    "recover": "The usual rest",
}
_VALUE_LABELS = {
    "system": {"classic": "Classic (lose dice)", "advanced": "Advanced (lose health)"},
    "all_out": {"attacker": "Attacker chooses"},
    "pairing": {"highest": "The highest", "lowest": "The lowest"},
    "ties": {"reroll": "Roll again", "underdog": "Smaller pool wins", "both": "Both are hit"},
    "compare": {
        "total": "Totals",
        "highest": "Highest die",
        "best_set": "Best set",
        "high_dice": "High dice",
        "evens": "Evens up",
    },
    "crits": {"double": "Two hits for double", "multiples": "A hit for each multiple"},
    "vengeance": {"attack": "The next attack", "exchange": "The next exchange"},
    "turn_order": {"alternating": "The sides alternate", "listed": "One fixed order"},
    "team_hits": {"spill": "Spill over to the next member", "one": "Stop at one member"},
}
_MAIN_RULES = ("system", "all_out", "pumps", "brevet")  # the rest are folded away

_PHRASES = {  # of messages that were written for files
    r'^(?:encounter (?:\d+|"[^"]*"): )?(?:fighters: (?:side: )?)?': "",
    r'(?i)only system = "advanced"': "only advanced combat",
    r"Raise the zones rule": f'Raise "{_RULE_LABELS["zones"]}"',
    r"\bmax_health\b(?!:)": "full health",
    r"\bround_limit\b(?!:)": f'limit under "{_RULE_LABELS["round_limit"]}"',
    r"its questing_dice count only with on_quest = true": f'its Questing Dice count only with "{LABELS["on_quest"]}"',
    r"Add rules = \{ brevet = true \}": f'Tick "{_RULE_LABELS["brevet"]}"',
    r"this field is required": "fill this in",
}


def rule_label(key: str) -> str:
    """Return what the page calls a rule option."""
    return _RULE_LABELS.get(key, _spoken(key))


def rule_controls(model: type[Rules] = Rules) -> Iterator[dict[str, Any]]:
    """A control for each rule option, from its type."""
    for key, schema in model.model_json_schema()["properties"].items():
        if key == "dice_rule":
            continue
        field = model.model_fields[key]
        control = {"key": key, "label": rule_label(key), "help": field.description, "main": key in _MAIN_RULES}
        numbers = [kind for kind in schema.get("anyOf", [schema]) if kind.get("type") in ("integer", "number")]
        if "enum" in schema:
            words = _VALUE_LABELS.get(key, {})
            choices = [(value, words.get(value, _spoken(str(value)))) for value in schema["enum"]]
            yield control | {"kind": "choice", "usual": field.default, "choices": choices}
        elif schema.get("type") == "boolean":
            yield control | {"kind": "tick", "usual": field.default}
        elif any(kind.get("type") == "array" for kind in schema.get("anyOf", [])):
            yield control | {"kind": "rest", "usual": field.default}
        elif numbers:
            placeholder = "no limit" if field.default is None else str(field.default)
            yield control | {"kind": "number", "placeholder": placeholder, "min": numbers[0].get("minimum", 0)}
        else:
            raise TypeError(f"The page has no kind of control for the rule option {key}.")


def book_rules() -> dict[str, Any]:
    """The rule options that playing by the book settles, whatever they are set to, and their values then."""
    duel = parse(Scenario, {"fighters": [{"cliches": "Hero (1)"}, {"cliches": "Foe (1)"}]})
    settled = {}
    for control in rule_controls():
        key = control["key"]
        tried = [True, False] if control["kind"] == "tick" else [value for value, _ in control.get("choices", ())]
        values = {getattr(by_the_book(duel.with_rules(**{key: value})).rules, key) for value in tried}
        if len(values) == 1:
            settled[key] = values.pop()
    return settled


def in_page_words(message: str) -> str:
    """Return a message as a sentence, with the page's words in place of a file's keys."""
    for pattern, words in _PHRASES.items():
        message = re.sub(pattern, words, message)
    labels = LABELS | _RULE_LABELS
    message = re.sub(r"(?:^|(?<=: ))([a-z_]+):", lambda key: f"{labels.get(key[1], key[1])}:", message)
    message = f"This {message}" if message.startswith("should ") else message
    return message[:1].upper() + message[1:]


def _spoken(key: str) -> str:
    return key.replace("_", " ").capitalize()
