"""A paste is an import. It is read once, and adds each character or updates the one who has that name."""

from typing import Any

from risus_gym.base.errors import RisusError
from risus_gym.base.text import fold
from risus_gym.scenario.character import Character, keys_of
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter
from risus_gym.sheets.reader import read_roster
from risus_lab.gm.web.document.exporting import fighter_of
from risus_lab.gm.web.document.importing import placed, tick_chips
from risus_lab.gm.web.document.model import AtScene, Member, Roster

MOST_MEMBERS = 40  # in one roster, of whom some may sit out
_OF_THE_SHEET = ("lucky_shots", "questing_dice", "sidekick_sheets", "notes", "warnings")


class _Paste(AtScene):
    roster: Roster
    text: str = ""
    bestiary: bool | None = None  # whether a doubtful list has a fighter on each line, once the GM has said
    sidekick: Character | None = None  # in place of text
    onto: str | None = None  # the member on whose name it was pasted


def paste(data: Any) -> dict[str, Any]:
    """Return the `document` after a paste, what was `told` of each character, and the `others`, whom it left alone."""
    request = parse(_Paste, data)
    document, scene = request.document, request.scene
    roster: list[Member] = document.party if request.roster == "party" else getattr(scene, request.roster)
    is_party = request.roster in ("party", "joins")
    fighters, doubt = _read(request, is_party)
    found = placed(fighters, is_party)

    unmatched = document.whole_party() if is_party else list(roster)
    told = []
    for new, fighter in found:
        if request.onto and len(found) == 1:
            old = next((member for member in unmatched if member.id == request.onto), None)
        else:
            old = next((member for member in unmatched if fold(member.called) == fold(new.called)), None)
        for each in document.encounters if is_party else [scene]:
            tick_chips(each, [(new, fighter)])  # a cliché that was there before takes back its own id, and its ticks
        if old:
            unmatched.remove(old)
            _update(old, new)
        else:
            roster.append(new)
        kept = " It keeps its wounds." if any(chip.lost for chip in new.cliches) and not fighter.dice else ""
        told.append(f"{'Updated' if old else 'Added'} {_summary(old or new)}.{kept}")

    if request.roster == "foes" and scene.stage != "checked":
        scene.stage = None  # with other foes, it is another fight
    for member in [member for member in unmatched if member.stand_in and not (request.sidekick or request.onto)]:
        if member in roster:
            roster.remove(member)
            told.append(f"Removed the example, {member.called}.")
    if len(roster) > MOST_MEMBERS:
        raise RisusError(f"That would make {len(roster)} sheets, and one list holds at most {MOST_MEMBERS}.")
    others = [member.id for member in unmatched]
    return {"document": document.model_dump(), "told": told, "doubt": doubt, "others": others}


def _read(request: _Paste, is_party: bool) -> tuple[list[Fighter], str | None]:
    if request.sidekick:
        return [parse(Fighter, request.sidekick.to_dict())], None
    is_one_hero = is_party and "\n" not in request.text.strip()  # whose clichés on one line are no bestiary
    read = read_roster(request.text, False if is_one_hero and request.bestiary is None else request.bestiary)
    return [parse(Fighter, keys_of(sheet)) for sheet in read.sheets], read.doubt


def _update(old: Member, new: Member) -> None:
    """A cliché of the same name is the same cliché, and keeps its wounds unless the new sheet states any."""
    states_wounds = any(chip.lost for chip in new.cliches)
    had = {fold(chip.name): chip for chip in old.cliches}
    for chip in new.cliches:
        if same := had.pop(fold(chip.name), None):
            chip.id = same.id
            chip.bonus = chip.bonus or same.bonus
            chip.marks = list(dict.fromkeys([*chip.marks, *same.marks]))
            if not states_wounds:
                chip.lost = max(0, min(same.lost or 0, chip.dice or 0))
    old.name = new.name or old.name
    old.count, old.cliches, old.stand_in = new.count, new.cliches, False
    old.keys = {key: value for key, value in old.keys.items() if key not in _OF_THE_SHEET} | new.keys


def _summary(member: Member) -> str:
    """What was understood of a sheet."""
    return fighter_of(member.model_copy(update={"keys": {}})).sheet.in_one_line()
