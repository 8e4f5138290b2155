"""A fight's position, as the page shows it."""

from dataclasses import asdict
from typing import Any

from risus_gym.base.phrases import count
from risus_gym.game.changes import absences, stage
from risus_gym.game.fight import Position, setup_of, state_of
from risus_gym.game.hands import Hand, gear_rolled, pool_parts, roll_awaited
from risus_gym.game.snapshot import is_between_turns
from risus_gym.game.wording import Status
from risus_gym.rules.chances import wave_rows
from risus_lab.gm.session import Session
from risus_lab.gm.web.answers.figures import options_shown


def fight_view(session: Session) -> dict[str, Any]:
    """Return what the page shows of a session at once. Its options are in the game's own order, and have no odds."""
    position = session.position
    absent = absences(position)
    return {
        "events": [step.event.to_dict() for step in session.steps],
        "log": _log(session),
        "sides": position.fight.scenario.side_names,
        "scenario": position.fight.scenario.to_dict(),  # since the last correction
        "fighters": [_fighter(fighter, absent.get(fighter.name)) for fighter in position.fighters],
        "correctable": _correctable(position) if is_between_turns(position) else None,
        "prompt": position.prompt + (f" ({hit.lower()})" if (hit := session.which_hit) else ""),
        "stage": stage(position),
        "over": position.over,
        "side": position.side,
        "options": options_shown(position, [(option, None) for option in position.options]),
        "roll": _roll(session),
        "can_undo": session.can_undo,
    }


def _log(session: Session) -> list[dict[str, Any]]:
    """The story. Its `recent` part is from the GM's last move on."""
    last = max((place for place, step in enumerate(session.steps) if not step.event.auto), default=0)
    log = [{"lines": session.opening, "dice": False, "recent": not session.steps}]
    for place, step in enumerate(session.steps):
        lines = step.news if step.event.auto else step.lines
        log.append({"lines": lines, "dice": not (step.option or step.event.correction), "recent": place >= last})
    return [entry for entry in log if entry["lines"]]


def _fighter(status: Status, absent: str | None) -> dict[str, Any]:
    return asdict(status) | {"cliches": list(map(str, status.cliches)), "facts": status.facts, "absent": absent}


def _correctable(position: Position) -> list[dict[str, Any]]:
    """The fighters of this fight, the fallen among them, with what can be corrected."""
    rows = wave_rows(setup_of(position.fight), state_of(position).wave)
    absent = absences(position)
    return [
        {
            "name": fighter.name,
            "dice": [(cliche.name, cliche.dice) for cliche in fighter.cliches],
            "health": fighter.health,
            "gone": absent.get(fighter.name) == "gone",
        }
        for fighter in map(position.fighters.__getitem__, rows)
    ]


def _roll(session: Session) -> dict[str, Any] | None:
    position = session.position
    if not (kind := roll_awaited(position)):
        return None
    hands = [hand._asdict() | {"label": f"{hand.name}: {hand.dice}d{hand.sides}"} for hand in session.hands]
    if kind == "initiative":
        return {"kind": kind, "hands": hands, "names": [hand["name"] for hand in hands]}
    if kind == "amount":
        name, dice = gear_rolled(position)
        if hands and (dice.bonus or len(hands) > 1):
            hands[-1]["explained"] = f"Type only what the dice show. The page works out {dice}."
        return {"kind": kind, "hands": hands, "name": name, "dice": str(dice)}
    for role, pool in enumerate(session.hands):
        hands[role]["explained"] = f"{', '.join(pool_parts(position, role))}.{_again(position)}{_helpers(pool)}"
    return {"kind": kind, "hands": hands}


def _again(position: Position) -> str:
    may_explode = position.fight.scenario.rules.compare in ("boxcars", "evens") and not state_of(position).all_out
    return " If dice are thrown again, type those next." if may_explode else ""


def _helpers(hand: Hand) -> str:
    rolled = count(hand.helper_dice, "die", "dice")
    return f" The helpers roll {rolled}: after the leader's, type a 6 for each six." if hand.helper_dice else ""
