"""Options by what they mean, which outlasts any numbering of the engine's choices."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from risus_gym.game.fight import Option, Position, choices_at, made_of, option_by, state_of
from risus_gym.rules.choices import Meaning, meaning_of
from risus_gym.rules.records import BOOST, CLICHE, FIRST_ITEM


@dataclass(frozen=True)
class Move:
    """What tells an option from the others in its position, and is fit to store. Labels can repeat."""

    action: str  # "attack", "defend", or as `rules.choices.meaning_of` names it
    subject: int = 0  # a fighter by its place on its side, an item by its place, or a weapon from 1 (0 is none)
    cliche: int = 0  # by its place among the fighter's usable ones
    all_out: bool = False
    pump: int = 0
    lucky_shot: bool = False

    def to_dict(self) -> dict[str, Any]:
        """Return the fields that are not at their defaults, for JSON."""
        return {key: value for key, value in asdict(self).items() if value}


def move_of(option: Option) -> Move:
    """Return what an option means."""
    before, choices = made_of(option)
    phase = state_of(before).phase
    move = Move("defend")  # the only option that does not begin by naming its action
    steps = (CLICHE, BOOST) if phase == CLICHE else (phase, CLICHE, BOOST)
    for step, choice in zip(steps, choices, strict=False):
        move = _with(move, meaning_of(step, choice))
    return move


def option_for(position: Position, move: Move) -> Option | None:
    """The option that makes a move, if it is open. The rest, of which there may be thousands, are not listed."""

    def matching(at: Position) -> int:
        phase = state_of(at).phase
        choices = choices_at(at)
        return next((choice for choice in choices if _with(move, meaning_of(phase, choice)) == move), choices[0])

    option = None if position.side is None else option_by(position, matching)
    return option if option and move_of(option) == move else None


def _with(move: Move, meaning: Meaning) -> Move:
    """A move with the part that one choice decides."""
    match meaning.action:
        case "name":
            return replace(move, cliche=meaning.subject, all_out=meaning.extra)
        case "boost":
            return replace(move, pump=meaning.subject, lucky_shot=meaning.extra)
        case "contribute":
            return replace(move, action=meaning.action, cliche=meaning.subject)
        case "use":
            return replace(move, action=meaning.action, subject=meaning.subject - FIRST_ITEM)
    return replace(move, action=meaning.action, subject=meaning.subject)
