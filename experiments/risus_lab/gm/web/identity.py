"""Following a fighter and its clichés through edits, so that ticks and wounds stay with what they were given to."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from risus_gym.base.phrases import listed
from risus_gym.base.text import fold
from risus_gym.sheets.sheet import Sheet
from risus_lab.gm.web.drafts import Known, SheetCard

_ALIKE = 0.75  # the share of letters that a mistyped name has in common with the right one
_OF_THE_ENCOUNTER = ("wave",)  # keys that belong to a fighter's place, whoever fills it


def follow(card: SheetCard, sheet: Sheet) -> tuple[SheetCard, list[str]]:
    """The card brought up to date with the sheet that its text now gives, and notes on what that did."""
    before = card.known
    now = Known.of(sheet)
    card = card.model_copy(update={"known": now})
    notes = []
    if before and before != now:
        if not is_same(before, now):
            return _emptied(card, card.keys.get("name") or before.name or before.cliches[0][0])
        same = same_cliches(before, now)
        renamed = {old: new for old, new in same.items() if old != new and old in _given_to(card)}
        notes = [f"{new} keeps what was set for {old}." for old, new in renamed.items() if not _alike(old, new)]
        card = _renamed(card, renamed)
    respelt = {old: new for old in _given_to(card) for new, _ in now.cliches if _returns(old, new, now)}
    card = _renamed(card, respelt)
    missing = sorted(_given_to(card) - {name for name, _ in now.cliches})
    gone = [name for name in missing if before and name in dict(before.cliches)]
    if gone:
        notes.append(f"No longer on the sheet: {listed(gone)}. What was set there does not count.")
    return card, notes


def _returns(old: str, new: str, now: Known) -> bool:
    """Whether a cliché that left the sheet, as it may while being retyped, is back in another spelling."""
    return old not in dict(now.cliches) and fold(old) == fold(new)


def _alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, fold(one), fold(other)).ratio() >= _ALIKE


def _found_by_name(before: Sequence[tuple[str, int]], now: Sequence[tuple[str, int]]) -> dict[str, str]:
    """The new name of each old cliché that is still there, under the same name or a like one."""
    left = [name for name, _ in before]
    arrived = [name for name, _ in now]
    same = {}
    for fits in (str.__eq__, lambda old, new: fold(old) == fold(new), _alike):
        for old in list(left):
            if new := next((new for new in arrived if fits(old, new)), None):
                same[old] = new
                left.remove(old)
                arrived.remove(new)
    return same


def same_cliches(before: Known, now: Known) -> dict[str, str]:
    """Each old cliché's new name. Where as many came as went, each that came takes the place of one that went."""
    same = _found_by_name(before.cliches, now.cliches)
    went = [name for name, _ in before.cliches if name not in same]
    came = [name for name, _ in now.cliches if name not in same.values()]
    if len(went) == len(came):
        same.update(zip(went, came, strict=True))
    return same


def is_same(before: Known, now: Known) -> bool:
    """Whether two sheets are of one fighter.

    A renamed one must keep all its clichés. Without two names to compare, it must keep its first cliché, by which a
    nameless fighter goes, or else most of them.
    """
    if before.name and now.name:
        return fold(before.name) == fold(now.name) or before.cliches == now.cliches
    kept = _found_by_name(before.cliches, now.cliches)
    keeps_first = kept.get(before.cliches[0][0]) == now.cliches[0][0]
    return keeps_first or 2 * len(kept) > min(len(before.cliches), len(now.cliches))


def _given_to(card: SheetCard) -> set[str]:
    """The clichés for which something is set."""
    return {*card.dice, *card.bonus_dice}.union(*card.marks.values())


def _renamed(card: SheetCard, names: dict[str, str]) -> SheetCard:
    keys = dict(card.keys)
    if isinstance(brought := keys.get("contributes"), str):
        keys["contributes"] = names.get(brought, brought)
    return card.model_copy(
        update={
            "keys": keys,
            "marks": {mark: [names.get(name, name) for name in ticked] for mark, ticked in card.marks.items()},
            "dice": {names.get(name, name): left for name, left in card.dice.items()},
            "bonus_dice": {names.get(name, name): dice for name, dice in card.bonus_dice.items()},
        }
    )


def _emptied(card: SheetCard, former: str) -> tuple[SheetCard, list[str]]:
    kept = {key: value for key, value in card.keys.items() if key in _OF_THE_ENCOUNTER}
    lost = _given_to(card) or any(value != [] for key, value in card.keys.items() if key not in kept)
    fresh = SheetCard(keys=kept, **card.model_dump(include={"id", "side", "text", "read", "known", "first", "place"}))
    note = f"This is a different sheet, so what was set for {former} is cleared. Undo brings it back."
    return fresh, [note] if lost else []
