"""Choices as numbers. This is the only module that packs or unpacks one.

Each phase numbers its choices from 0. A set of choices is one integer, with a bit for each.
"""

from typing import TYPE_CHECKING, NamedTuple, TypeVar

from risus_gym.base.limits import MAX_FIGHTERS
from risus_gym.jit.primitives import count_bits, lowest_bit
from risus_gym.jit.records import Ints
from risus_gym.rules.records import BLOW, BOOST, CLICHE, CONTRIBUTE, FIRST_ITEM, FORM, GEAR_SLOTS, LEAD, REGROUP, TURN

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
    return slot


def taking_up(gear: Number) -> Number:
    """Drawing a weapon or using an item, by its gear slot."""
    return _GEAR + gear


def is_attack(choice: int) -> bool:
    return choice < _GEAR


def is_draw(choice: int) -> bool:
    return _GEAR <= choice < _GEAR + FIRST_ITEM


def is_use(choice: int) -> bool:
    return _GEAR + FIRST_ITEM <= choice < _GEAR + GEAR_SLOTS


def target_of(choice: Number) -> Number:
    return choice


def gear_of(choice: Number) -> Number:
    return choice - _GEAR


# CLICHE
def naming(cliche: Number, all_out: int) -> Number:
    return 2 * cliche + all_out


def cliche_of(choice: Number) -> Number:
    return choice >> 1


def is_all_out(choice: Number) -> Number:
    return choice & 1


# BOOST
def boosting(pump: Number, lucky_shot: int) -> Number:
    return 2 * pump + lucky_shot


def pump_of(choice: Number) -> Number:
    return choice >> 1


def spends_lucky_shot(choice: Number) -> Number:
    return choice & 1


# FORM. The choice in CONTRIBUTE is simply a cliché, and in LEAD a slot.
TEAM_UP, FIGHT_APART = 0, 1


# BLOW
def placing(slot: Number, volunteering: int) -> Number:
    return 2 * slot + volunteering


def victim_of(choice: Number) -> Number:
    return choice >> 1


def volunteers(choice: Number) -> Number:
    return choice & 1


# REGROUP
STAY_TOGETHER, DISBAND, _DROP_OUT = 0, 1, 2


def dropping(slot: Number) -> Number:
    return _DROP_OUT + slot


def dropped_by(choice: Number) -> Number:
    return choice - _DROP_OUT


def is_drastic(phase: int, choice: int) -> bool:
    """Whether this is to drop out, or to disband by choice."""
    return phase == REGROUP and choice != STAY_TOGETHER


# Sets of choices
_EVERY_OTHER = 0x1555_5555_5555_5555


def only(choice: Number) -> Number:
    return 1 << choice


def only_if(allowed: bool, choice: int) -> int:
    return allowed << choice


def all_below(choice: int) -> int:
    return (1 << choice) - 1


def namings(start: int, stop: int, held_back: bool, all_out: bool) -> int:
    """The ways to name one of a range of clichés."""
    plain = (all_below(naming(stop, 0)) - all_below(naming(start, 0))) & _EVERY_OTHER
    return plain * held_back | plain * all_out << 1


def boosts(most_pump: int, lucky_shot: bool) -> int:
    return namings(0, most_pump + 1, True, lucky_shot)


def offers(choices: int, choice: int) -> bool:
    return choices >> choice & 1 != 0


def first_of(choices: int) -> int:
    return lowest_bit(choices)


def rest_of(choices: int) -> int:
    """All but the first."""
    return choices & (choices - 1)


def how_many(choices: int) -> int:
    return count_bits(choices)


def each_of(choices: int) -> list[int]:
    """For Python only."""
    return [choice for choice in range(choices.bit_length()) if offers(choices, choice)]


class Meaning(NamedTuple):
    """A choice unpacked, for code that puts it into words or files."""

    action: str
    subject: int = 0  # the slot, gear slot, cliché or pump that it names
    extra: bool = False  # all-out, or with a Lucky Shot


def meaning_of(phase: int, choice: int) -> Meaning:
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
