"""Following a fighter and its clichés through edits, so that ticks and wounds stay with what they were given to."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from risus_gym.base.phrases import listed
from risus_gym.base.text import fold
from risus_gym.sheets.sheet import Sheet
from risus_lab.table.web.drafts import Card, Known

_ALIKE = 0.75  # the share of letters that a mistyped name has in common with the right one
_OF_THE_ENCOUNTER = ("wave",)  # keys that belong to a fighter's place, whoever fills it


def follow(card: Card, sheet: Sheet) -> tuple[Card, list[str]]:
    """The card brought up to date with the sheet that its text now gives, and notes on what that did."""
    before, now = card.known, Known.of(sheet)
    card = card.model_copy(update={"known": now})
    notes = []
    if before and before != now:
        if not is_same(before, now):
            return _emptied(card, card.keys.get("name") or before.name or before.cliches[0][0])
        same = _same_cliches(before.cliches, now.cliches)
        renamed = {old: new for old, new in same.items() if old != new and old in _given_to(card)}
        notes = [f"{new} keeps what was set for {old}." for old, new in renamed.items() if not _alike(old, new)]
        card = _renamed(card, renamed)
    card = _renamed(card, {old: new for old in _given_to(card) for new, _ in now.cliches if _returns(old, new, now)})
    if missing := sorted(_given_to(card) - {name for name, _ in now.cliches}):
        gone = [name for name in missing if before and name in dict(before.cliches)]
        notes += [f"No longer on the sheet: {listed(gone)}. What was set there does not count."] if gone else []
    return card, notes


def _returns(old: str, new: str, now: Known) -> bool:
    """Whether a cliché that left the sheet, as it may while being retyped, is back in another spelling."""
    return old not in dict(now.cliches) and fold(old) == fold(new)


def _alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, fold(one), fold(other)).ratio() >= _ALIKE


def _same_cliches(before: Sequence[tuple[str, int]], now: Sequence[tuple[str, int]]) -> dict[str, str]:
    """Each old cliché's new name. It is found by name, else by a like name, else as the only one that changed."""
    left, arrived = dict(before), dict(now)
    same = {}
    for fits in (str.__eq__, lambda old, new: fold(old) == fold(new), _alike):
        for old in list(left):
            if new := next((new for new in arrived if fits(old, new)), None):
                same[old] = new
                del left[old], arrived[new]
    if len(left) == 1 and list(left.values()) == list(arrived.values()):
        same[next(iter(left))] = next(iter(arrived))
    return same


def is_same(before: Known, now: Known) -> bool:
    """A named sheet is known by its name, or by keeping all its clichés. A nameless one must keep most of them."""
    if before.name and now.name and fold(before.name) == fold(now.name):
        return True
    if before.name or now.name:
        return before.cliches == now.cliches
    return 2 * len(_same_cliches(before.cliches, now.cliches)) > min(len(before.cliches), len(now.cliches))


def _given_to(card: Card) -> set[str]:
    """The clichés for which something is set."""
    return {*card.dice, *card.bonus_dice}.union(*card.marks.values())


def _renamed(card: Card, names: dict[str, str]) -> Card:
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


def _emptied(card: Card, former: str) -> tuple[Card, list[str]]:
    kept = {key: value for key, value in card.keys.items() if key in _OF_THE_ENCOUNTER}
    lost = _given_to(card) or any(value != [] for key, value in card.keys.items() if key not in kept)
    fresh = Card(keys=kept, **card.model_dump(include={"id", "side", "text", "known", "first", "place"}))
    note = f"This is a different sheet, so what was set for {former} is cleared. Undo brings it back."
    return fresh, [note] if lost else []
