"""Reading a whole draft: the scenario that its cards make, or the reason that they make none."""

from collections import Counter
from typing import Any

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_FIGHTERS
from risus_gym.base.names import numbered
from risus_gym.base.text import fold, shorten
from risus_gym.scenario.character import known_as
from risus_gym.scenario.fields import parse
from risus_gym.scenario.fighter import Fighter, usable_cliches
from risus_gym.scenario.model import USUAL_SIDES, Scenario, by_the_book, wave_count
from risus_gym.scenario.references import group_label, groups_of
from risus_gym.scenario.rules import Rules
from risus_lab.gm.web.card_view import card_view
from risus_lab.gm.web.controls import LABELS, in_page_words, rule_label
from risus_lab.gm.web.drafts import MAX_CARDS, Draft, with_sides_renamed
from risus_lab.gm.web.sheet_cards import Reading, read_cards

Entry = tuple[Reading, Fighter]


def read(data: Any) -> dict[str, Any]:
    """Read a draft. In the answer, `draft` is what the page should hold from now on, and `cards` has their readings."""
    draft = parse(Draft, data)
    readings = read_cards(draft.cards)
    if len(readings) > MAX_CARDS:
        raise RisusError(f"That would make {len(readings)} sheets, and the page holds at most {MAX_CARDS}.")
    problems: dict[str, str] = {}
    scenario, error = None, None
    try:
        scenario = _scenario(draft, [reading for reading in readings if not reading.card.sits_out], problems)
    except RisusError as failure:
        error = str(failure)
    return {
        "draft": draft.model_copy(update={"cards": [reading.card for reading in readings]}).model_dump(),
        "cards": [card_view(reading, readings, draft.rules.get("system") == "advanced") for reading in readings],
        "scenario": scenario and scenario.to_dict(),
        "foes": _foes(scenario) if scenario else [],
        "problems": problems,
        "error": error,
    }


def _foes(scenario: Scenario) -> list[dict[str, Any]]:
    """The foes that can be balanced, group by group."""
    found = []
    for group in groups_of(scenario, 1):
        fighter = scenario.fighters[group[0]]
        when = f", in fight {fighter.wave}" if wave_count(scenario) > 1 else ""
        dice = max(cliche.dice for cliche in usable_cliches(fighter))
        found.append({"name": group_label(scenario, group) + when, "heads": len(group), "dice": dice})
    return found


def _scenario(draft: Draft, readings: list[Reading], problems: dict[str, str]) -> Scenario:
    """An error is raised in the page's words, and also left beside its control: in `problems`, or on a card."""
    _check_rules(draft, problems)
    _check_cards(readings)
    sides = _side_names(draft, problems)
    entries = [(reading, fighter) for reading in readings for fighter in reading.fighters]
    first_hero = [reading.card.side for reading, _ in entries].index(0)
    entries.insert(0, entries.pop(first_hero))  # which makes its side the first
    data: dict[str, Any] = {
        "aggressor": None if draft.aggressor is None else sides[draft.aggressor],
        "teams": {sides[int(side)]: word for side, word in draft.teams.items()},
        "under_way": draft.under_way and with_sides_renamed(draft.under_way, lambda side: sides[side == "1"]).to_dict(),
        "rules": draft.rules,
        "fighters": [parse(Fighter, each.to_dict() | {"side": sides[reading.card.side]}) for reading, each in entries],
    }
    try:
        names = parse(Scenario, data).names
    except RisusError as error:
        raise RisusError(_place(str(error), entries, problems)) from None
    _tell_names(entries, names)
    opening = [(reading.card, name) for (reading, f), name in zip(entries, names, strict=True) if f.wave == 1]
    data["first"] = next((name for card, name in opening if card.first), None)
    if any(card.place is not None for card, _ in opening):
        opening.sort(key=lambda entry: MAX_FIGHTERS if entry[0].place is None else entry[0].place)
        data["order"] = [name for _, name in opening]
    scenario = parse(Scenario, data)
    return by_the_book(scenario) if draft.by_the_book else scenario


def _check_rules(draft: Draft, problems: dict[str, str]) -> None:
    if draft.rules.get("dice_rule"):
        raise RisusError(
            "This page cannot take a dice rule of your own, which is Python. Use --dice-rule in a terminal."
        )
    try:
        parse(Rules, draft.rules)
    except RisusError as error:
        key, _, cause = str(error).partition(": ")
        if key not in Rules.model_fields:
            raise
        problems[f"rules.{key}"] = in_page_words(cause)
        raise RisusError(f"{rule_label(key)}: {in_page_words(cause)}") from None


def _check_cards(readings: list[Reading]) -> None:
    named = [reading for reading in readings if reading.fighters and reading.card.keys.get("name")]
    given = Counter(fold(known_as(fighter)) for reading in named for fighter in reading.fighters[:1])
    for reading in named:
        if given[fold(known_as(reading.fighters[0]))] > 1:
            reading.problems["name"] = "Another fighter has been given this name too."
    for reading in readings:
        if "sheet" in reading.problems:
            raise RisusError("Correct the sheet marked in red.")
        if reading.error:
            raise RisusError(f"{reading.name}: {reading.error}")
    if not all(reading.fighters for reading in readings):
        raise RisusError("Paste a sheet for each fighter.")
    if {reading.card.side for reading in readings} != {0, 1}:
        raise RisusError("Each side needs a fighter who does not sit out.")


def _side_names(draft: Draft, problems: dict[str, str]) -> list[str]:
    sides = [given.strip() for given in draft.sides]
    for side, usual in enumerate(USUAL_SIDES):
        sides[side] = sides[side] or (usual if fold(usual) != fold(sides[1 - side]) else f"Other {usual}")
    if fold(sides[0]) == fold(sides[1]):
        problems["sides.1"] = "The two sides need different names."
        raise RisusError(problems["sides.1"])
    return sides


def _tell_names(entries: list[Entry], names: tuple[str, ...]) -> None:
    for (reading, fighter), name in zip(entries, names, strict=True):
        if len(reading.fighters) == 1 and name != known_as(fighter):
            reading.notes.append(f"Another fighter is called {known_as(fighter)} too, so this one is {name}.")
            reading.name = name


def _place(message: str, entries: list[Entry], problems: dict[str, str]) -> str:
    """Leave an error of the whole scenario beside its control, and return it in the page's words."""
    where, _, cause = message.partition(": ")
    if where == "aggressor":
        problems[where] = in_page_words(cause)
        return f"{LABELS[where]}: {problems[where]}"
    if where == "fighters":
        return in_page_words(cause.removeprefix("side: ").removeprefix("wave: "))
    for (reading, _), name in zip(entries, numbered([known_as(fighter) for _, fighter in entries]), strict=True):
        for prefix in (f'fighter "{name}": ', f'fighter "{shorten(name)}": '):
            if message.startswith(prefix):
                reading.blame(message.removeprefix(prefix))
                return f"{name}: {reading.error}"
    return in_page_words(message)
