"""Choices as numbers. This is the only module that packs or unpacks one.

Each phase numbers its choices from 0. A set of choices is one integer, with a bit for each.
"""

from typing import TYPE_CHECKING, NamedTuple, TypeVar

from risus_gym.base.limits import MAX_FIGHTERS
from risus_gym.base.records import Ints
from risus_gym.jit.primitives import count_bits, lowest_bit
from risus_gym.rules.records import BLOW, BOOST, CLICHE, CONTRIBUTE, FIRST_ITEM, FORM, GEAR_SLOTS, LEAD, TURN

if TYPE_CHECKING:
    Number = TypeVar("Number", int, Ints)  # NumPy code may ask about many choices at once
else:
    Number = int

MAX_CHOICES = 63
SLOTS = MAX_FIGHTERS - 1

# TURN: an attack on each slot, then taking up each piece of gear, then the actions that name nothing.
_GEAR = SLOTS
PLAIN_ACTIONS = {name: _GEAR + GEAR_SLOTS + i for i, name in enumerate(("advance", "retreat", "dodge", "wait"))}
ADVANCE, RETREAT, DODGE, WAIT = PLAIN_ACTIONS.values()


def attacking(slot: Number) -> Number:
    """Return the turn's choice to attack the foe in this slot."""
    return slot


def taking_up(gear: Number) -> Number:
    """Return the turn's choice to draw the weapon, or use the item, in this gear slot."""
    return _GEAR + gear


def is_attack(choice: int) -> bool:
    """Whether a turn's choice is to attack."""
    return choice < _GEAR


def is_draw(choice: int) -> bool:
    """Whether a turn's choice is to draw a weapon, or to go back to bare hands."""
    return _GEAR <= choice < _GEAR + FIRST_ITEM


def is_use(choice: int) -> bool:
    """Whether a turn's choice is to use an item."""
    return _GEAR + FIRST_ITEM <= choice < _GEAR + GEAR_SLOTS


def target_of(choice: Number) -> Number:
    """Return the slot of the foe whom a turn's choice attacks."""
    return choice


def gear_of(choice: Number) -> Number:
    """Return the gear slot that a turn's choice draws or uses."""
    return choice - _GEAR


# CLICHE
def naming(cliche: Number, all_out: int) -> Number:
    """Return the choice to roll this cliché, all-out or not."""
    return 2 * cliche + all_out


def cliche_of(choice: Number) -> Number:
    """Return the cliché that a `naming` names."""
    return choice >> 1


def is_all_out(choice: Number) -> Number:
    """Return 1 if a `naming` goes all-out, and otherwise 0."""
    return choice & 1


# BOOST
def boosting(pump: Number, lucky_shot: int) -> Number:
    """Return the choice to pump so many dice, with a Lucky Shot or without."""
    return 2 * pump + lucky_shot


def pump_of(choice: Number) -> Number:
    """Return the dice that a `boosting` pumps."""
    return choice >> 1


def spends_lucky_shot(choice: Number) -> Number:
    """Return 1 if a `boosting` spends a Lucky Shot, and otherwise 0."""
    return choice & 1


# FORM. The choice in CONTRIBUTE is simply a cliché, and in LEAD a slot.
TEAM_UP, FIGHT_APART = 0, 1


# BLOW
def placing(slot: Number, volunteering: int) -> Number:
    """Return the choice to put a team's loss on the member in this slot, as a volunteer or not."""
    return 2 * slot + volunteering


def victim_of(choice: Number) -> Number:
    """Return the slot of the member on whom a `placing` puts the loss."""
    return choice >> 1


def volunteers(choice: Number) -> Number:
    """Return 1 if the member of a `placing` volunteers, and otherwise 0."""
    return choice & 1


# REGROUP
STAY_TOGETHER, DISBAND, _DROP_OUT = 0, 1, 2


def dropping(slot: Number) -> Number:
    """Return the choice to have the member in this slot drop out."""
    return _DROP_OUT + slot


def dropped_by(choice: Number) -> Number:
    """Return the slot of the member who drops out by a `dropping`."""
    return choice - _DROP_OUT


# Sets of choices
_EVERY_OTHER = 0x1555_5555_5555_5555


def only(choice: Number) -> Number:
    """Return the set that holds just this choice."""
    return 1 << choice


def only_if(allowed: bool, choice: int) -> int:
    """Return the set that holds just this choice if it is allowed, and otherwise the empty set."""
    return allowed << choice


def all_below(choice: int) -> int:
    """Return the set of every choice with a lower number than this one."""
    return (1 << choice) - 1


def namings(start: int, stop: int, held_back: bool, all_out: bool) -> int:
    """Return the set of ways to name the clichés from `start` up to `stop`: held back, all-out, or both."""
    both_ways = all_below(naming(stop, 0)) - all_below(naming(start, 0))
    held_back_ways = both_ways & _EVERY_OTHER
    all_out_ways = both_ways - held_back_ways
    return (held_back_ways if held_back else 0) | (all_out_ways if all_out else 0)


def boosts(most_pump: int, lucky_shot: bool) -> int:
    """Return the set of ways to pump up to so many dice, with a Lucky Shot too if there is one to spend."""
    return namings(0, most_pump + 1, True, lucky_shot)


def offers(choices: int, choice: int) -> bool:
    """Whether a set holds this choice."""
    return (choices >> choice) & 1 != 0


def first_of(choices: int) -> int:
    """Return the choice with the lowest number in a set that is not empty."""
    return lowest_bit(choices)


def rest_of(choices: int) -> int:
    """Return a set without its first choice."""
    return choices & (choices - 1)


def how_many(choices: int) -> int:
    """Return the number of choices in a set."""
    return count_bits(choices)


def each_of(choices: int) -> list[int]:
    """Return the choices in a set as a list. Compiled code cannot call this."""
    return [choice for choice in range(choices.bit_length()) if offers(choices, choice)]


class Meaning(NamedTuple):
    """A choice unpacked, for code that puts it into words or files."""

    action: str
    subject: int = 0  # the slot, gear slot, cliché or pump that it names
    extra: bool = False  # all-out, or with a Lucky Shot


def meaning_of(phase: int, choice: int) -> Meaning:
    """Unpack a choice that is made in this phase."""
    if phase == TURN and is_attack(choice):
        return Meaning("attack", target_of(choice))
    if phase == TURN and (is_draw(choice) or is_use(choice)):
        return Meaning("draw" if is_draw(choice) else "use", gear_of(choice))
    if phase == TURN:
        return Meaning(next(name for name, number in PLAIN_ACTIONS.items() if number == choice))
    if phase == CLICHE:
        return Meaning("name", cliche_of(choice), bool(is_all_out(choice)))
    if phase == BOOST:
        return Meaning("boost", pump_of(choice), bool(spends_lucky_shot(choice)))
    if phase == FORM:
        return Meaning("team_up" if choice == TEAM_UP else "fight_apart")
    if phase in (CONTRIBUTE, LEAD):
        return Meaning("contribute" if phase == CONTRIBUTE else "lead", choice)
    if phase == BLOW:
        return Meaning("volunteer" if volunteers(choice) else "assign", victim_of(choice))
    if choice in (STAY_TOGETHER, DISBAND):
        return Meaning("stay_together" if choice == STAY_TOGETHER else "disband")
    return Meaning("drop_out", dropped_by(choice))


def opens_an_option(phase: int, choice: int) -> bool:
    """Whether the same fighter has more to declare: an attack goes on to its cliché, and that to its boost."""
    return phase == CLICHE or (phase == TURN and is_attack(choice))
