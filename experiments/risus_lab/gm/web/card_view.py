"""What the page shows of a card, once it has been read."""

from collections.abc import Iterator
from typing import Any

from risus_gym.base.phrases import count
from risus_gym.scenario.character import bonus_dice, dice_left, marked
from risus_gym.scenario.fighter import Fighter, full_health, is_standing
from risus_gym.sheets.notes import ONLY_IF_BROUGHT, ONLY_ON_QUEST
from risus_gym.sheets.sheet import Sheet
from risus_lab.gm.web.sheet_cards import Reading

_HAVE_CONTROLS = (ONLY_ON_QUEST, ONLY_IF_BROUGHT)  # warnings in whose place the card has a tick or a button
_ALL_OUT = {"attacker": "may go all-out", "never": "never goes all-out", "always": "always goes all-out"}


def card_view(reading: Reading, readings: list[Reading], advanced: bool) -> dict[str, Any]:
    """Return what the page shows of one card. `readings` are those of all the cards."""
    sheet = reading.sheet or Sheet(None, ())
    fighter = reading.fighters[0] if reading.fighters and reading.sheet else None
    cliches = [
        {"name": cliche.name, "dice": cliche.dice, "on_sheet": sheet.dice_in(cliche), "shown": str(cliche)}
        for cliche in sheet.cliches
    ]
    for cliche, state in zip(cliches, _cliche_states(fighter) if fighter else (), strict=False):
        if state:
            cliche["state"] = state
    allies = {other.sheet.cliches for other in readings if other.sheet and other.card.side == reading.card.side}
    absent = [sidekick for sidekick in sheet.sidekicks if sidekick.cliches not in allies]
    return {
        "id": reading.card.id,
        "name": reading.name,
        "heads": len(reading.fighters),
        "cliches": cliches,
        "lucky_shots": sheet.lucky_shots,
        "questing_dice": sheet.questing_dice,
        "without_tools": sheet.without_tools,
        "sidekicks": [{"name": each.name or each.cliches[0].name, "text": str(each)} for each in absent],
        "health": fighter and full_health(fighter),
        "facts": _facts(fighter, sheet, advanced) if fighter else [],
        "warnings": [warning for warning in sheet.warnings if not warning.endswith(_HAVE_CONTROLS)],
        "notes": reading.notes,
        "doubt": reading.doubt,
        "problems": reading.problems,
        "error": reading.error,
    }


def _cliche_states(fighter: Fighter) -> Iterator[str]:
    """For each cliché, whatever makes it roll other dice than its rating."""
    bonus = bonus_dice(fighter)
    toolless = marked(fighter, "without_tools")
    for place, (cliche, left) in enumerate(zip(fighter.cliches, dice_left(fighter), strict=True)):
        states = []
        if left < cliche.dice:
            states.append(f"wounded: {count(left, 'die', 'dice')} left")
        if place in toolless:
            states.append("halved without its tools")
        if bonus.get(place):
            states.append(f"+{bonus[place]} from gear")
        yield ", ".join(states)


def _facts(fighter: Fighter, sheet: Sheet, advanced: bool) -> list[str]:
    """Whatever is set under More, so that nothing that counts is hidden."""
    full = full_health(fighter)
    on_sheet = sheet.lucky_shots
    lucky = fighter.lucky_shots or 0
    against_sheet = "" if lucky == on_sheet else f" (the sheet has {on_sheet})"
    facts = []
    if not is_standing(fighter, advanced):
        facts.append("out of the fight")
    if fighter.name and fighter.name != sheet.name:
        facts.append(f"named {fighter.name}")
    if advanced:
        facts.append(f"{full} health" if fighter.health is None else f"{fighter.health} of {full} health")
    if lucky or on_sheet:
        facts.append(count(lucky, "Lucky Shot") + against_sheet)
    if fighter.questing_dice not in (None, sheet.questing_dice):
        facts.append(f"{fighter.questing_dice} Questing Dice")
    if fighter.all_out:
        facts.append(_ALL_OUT[fighter.all_out])
    if fighter.zone is not None:
        facts.append(f"starts in zone {fighter.zone}")
    if fighter.wave > 1:
        facts.append(f"appears in fight {fighter.wave}")
    return facts
