"""Loading a file into the page: one that it saved, any other scenario, or character sheets."""

import base64
import re
from typing import Any, Literal

from risus_gym.base.errors import RisusError, at
from risus_gym.base.text import decode, shorten
from risus_gym.scenario.earlier import with_earlier_teaming
from risus_gym.scenario.fields import PAGE_KEY, Model, parse
from risus_gym.scenario.load import load_scenario, parse_mapping
from risus_gym.scenario.model import Scenario, teaming_given
from risus_gym.sheets.foundry import is_json
from risus_gym.sheets.reader import read_roster
from risus_lab.gm.web.drafts import Draft, Read, SheetCard, draft_of
from risus_lab.gm.web.reading import read

_SCENARIO_LIKE = re.compile(r'(?i:\[\[fighters|"fighters")|^\s*[a-z_]+ *=', re.M)  # a broken one has ratings in it too


class _File(Model):
    name: str
    base64: str


class _SavedPage(Model):
    """What the GM entered, which the page saves beside the scenario that it makes."""

    version: Literal[1, 2]
    draft: Draft


def load(data: Any) -> dict[str, Any]:
    """The `draft` of a scenario file, or the card of a `sheet` of characters, with any `note` on its encoding."""
    file = parse(_File, data)
    name = shorten(file.name)
    try:
        content = base64.b64decode(file.base64, validate=True)
    except ValueError:
        raise RisusError(f"{name} did not arrive whole.") from None
    text, note = decode(content, name)
    with at(name):
        return _loaded(text) | {"note": note}


def _loaded(text: str) -> dict[str, Any]:
    if is_json(text) and not _SCENARIO_LIKE.search(text):
        return _sheet_card(text)
    try:
        mapping = parse_mapping(text)
    except RisusError:
        if _SCENARIO_LIKE.search(text):
            raise
        return _sheet_card(text)
    return {"draft": _draft_in(mapping).model_dump()}


def _sheet_card(text: str) -> dict[str, Any]:
    """An export from a virtual tabletop is not fit to edit, so its card shows the sheets that it gives."""
    roster = read_roster(text)
    shown = "\n\n".join(roster.texts) if is_json(text) else text.strip()
    read = Read.of(shown, roster.sheets) if is_json(text) else None
    return {"sheet": SheetCard(side=0, text=shown, read=read).model_dump()}


def _draft_in(mapping: dict[str, Any]) -> Draft:
    """If someone has edited the scenario of a saved page, the edit counts, and only those who sit out are added."""
    scenario = load_scenario(mapping)
    rebuilt = draft_of(scenario)
    if PAGE_KEY not in mapping:
        return rebuilt
    with at(PAGE_KEY):
        saved = parse(_SavedPage, mapping[PAGE_KEY]).draft
    made = read(saved.model_dump())["scenario"]
    if made and _without_prose(made) == _without_prose(scenario.to_dict()):
        return saved
    sitting_out = [card for card in saved.cards if card.sits_out]
    return rebuilt.model_copy(update={"cards": [*rebuilt.cards, *sitting_out]})


def _without_prose(scenario: dict[str, Any]) -> dict[str, Any]:
    """In a file of version 1, a fighter's text may have other lines than its card has."""
    return scenario | {"fighters": [each | {"notes": {}, "warnings": []} for each in scenario["fighters"]]}


def from_first_link(data: Any) -> dict[str, Any]:
    """Return the draft in a link of version 1, saying outright who teams up, so that it is still the same fight."""
    found = read(data)
    if found["scenario"]:
        words = teaming_given(with_earlier_teaming(parse(Scenario, found["scenario"])))
        found["draft"]["teams"] = {str(side): word for side, word in words.items()}
    return {"draft": found["draft"]}
