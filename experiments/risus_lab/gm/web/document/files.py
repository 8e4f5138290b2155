"""Loading a file into the page: one that it saved, any other adventure or scenario, or character sheets."""

import base64
import re
from contextlib import suppress
from typing import Any, Literal

from risus_gym.base.errors import RisusError, at
from risus_gym.base.text import decode, shorten
from risus_gym.scenario.fields import PAGE_KEY, Model, parse
from risus_gym.scenario.load import bundled, is_adventure, load_adventure, load_scenario, parse_mapping
from risus_gym.sheets.foundry import is_json
from risus_gym.sheets.reader import read_roster
from risus_lab.gm.web.document.earlier import from_draft
from risus_lab.gm.web.document.exporting import adventure_of, staged, to_come
from risus_lab.gm.web.document.importing import from_adventure, from_scenario
from risus_lab.gm.web.document.model import Document

_SCENARIO_LIKE = re.compile(
    r'(?i:\[\[(?:fighters|encounters)|"(?:fighters|encounters)")|^\s*[a-z_]+ *=', re.M
)  # a broken one has ratings in it too


class _File(Model):
    name: str
    base64: str


class _SavedPage(Model):
    """All that the page held, which it saves beside the adventure that this makes. Before version 3 it was a draft."""

    version: Literal[1, 2, 3]
    document: Document | None = None
    draft: dict[str, Any] | None = None


def examples() -> dict[str, dict[str, Any]]:
    """Return the document of each bundled scenario and adventure, by name."""
    found = {name: from_scenario(load_scenario(path)) for name, path in bundled("scenarios").items()}
    found |= {name: from_adventure(load_adventure(path)) for name, path in bundled("adventures").items()}
    return {name: document.model_dump() for name, document in found.items()}


def load(data: Any) -> dict[str, Any]:
    """Return the `document` in a file, or its text if it holds `sheets`, with any `note` on its encoding."""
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
    is_like_a_scenario = _SCENARIO_LIKE.search(text)
    try:
        mapping = None if is_json(text) and not is_like_a_scenario else parse_mapping(text)
    except RisusError:
        if is_like_a_scenario:
            raise
        mapping = None
    if mapping is None:
        read_roster(text)  # so that an error names the file
        return {"sheets": text}
    return {"document": _document_in(mapping).model_dump()}


def _document_in(mapping: dict[str, Any]) -> Document:
    """If someone has edited a saved page by hand, the edit counts. What only the page knew is then added to it."""
    saved = None
    if PAGE_KEY in mapping:
        with at(PAGE_KEY):
            page = parse(_SavedPage, mapping[PAGE_KEY])
            saved = page.document or from_draft(page.draft)[0]
        if len(mapping) == 1:  # it was unfinished, and made no adventure
            return saved
    adventure = load_adventure(mapping) if is_adventure(mapping) else None
    written = from_scenario(load_scenario(mapping)) if adventure is None else from_adventure(adventure)
    if saved is None:
        return written
    with suppress(RisusError):
        is_unedited = _fights(saved) == _fights(written) if adventure is None else adventure_of(saved) == adventure
        if is_unedited:
            return saved
    written.party += [member for member in saved.party if member.sits_out]
    for place, (scene, as_saved) in enumerate(zip(written.encounters, to_come(saved), strict=False)):
        scene.foes += [member for member in as_saved.foes if member.sits_out]
        scene.stories = as_saved.stories
        if as_saved.stage == "checked" and not scene.check:
            scene.check, scene.stage = as_saved.check, "checked"
        if as_saved.stage == "played" and not scene.foes:  # the file had only its rest
            written.encounters[place] = as_saved.model_copy(update={"joins": [], "rest": scene.rest})
    coming = [scene.id for scene in to_come(saved)]
    over = [scene.model_copy(update={"joins": []}) for scene in saved.encounters if scene.id not in coming]
    written.encounters[:0] = over  # whoever joined in those is in the party of the file
    return written


def _fights(document: Document) -> list[dict[str, Any]]:
    """Each fight, without what an earlier release wrote differently in the two parts of its file."""
    fights = []
    for scene in document.encounters:
        scenario = staged(document, scene).scenario
        blank: dict[str, Any] = {"name": None, "mob": False, "notes": {}, "warnings": []}
        fighters = [fighter.to_dict() | blank for fighter in scenario.fighters]
        fights.append(scenario.to_dict() | {"fighters": fighters, "names": scenario.names, "rest": scene.rest})
    return fights


def whole(data: Any) -> dict[str, Any]:
    """Return a document that came from elsewhere, checked, and with every key that the page expects."""
    return {"document": parse(Document, data).model_dump()}
