"""What has to be rolled next, and why."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from risus_gym.base.errors import RisusError
from risus_gym.base.phrases import count
from risus_gym.base.records import columns
from risus_gym.game.fight import Position, names_of, setup_of, state_of
from risus_gym.rules.faces import MOST_AGAIN, Roller, new_roller, score_so_far
from risus_gym.rules.harm import gear_to_roll
from risus_gym.rules.pools import DODGE_DICE, declared_pool, is_avenging, pumped_dice
from risus_gym.rules.records import DAMAGE, DEFENDER, EXCHANGE, HEAL, INITIATIVE
from risus_gym.rules.scores import scoring_of
from risus_gym.rules.setup import gear_dice
from risus_gym.scenario.dice import Dice

Roll = Literal["exchange", "amount", "initiative"]

_ROLLS: dict[int, Roll] = {EXCHANGE: "exchange", DAMAGE: "amount", HEAL: "amount", INITIATIVE: "initiative"}


class Hand(NamedTuple):
    """Dice of one kind that one fighter or team has to roll."""

    name: str
    dice: int
    sides: int
    helper_dice: int = 0  # of which only the sixes count

    def check(self, faces: Sequence[int]) -> None:
        """Raise `RisusError` unless these dice could show these faces.

        A team lists its leader's dice, and then a 6 for each six that a helper rolled.
        """
        own = faces[: self.dice]
        sixes = faces[self.dice :]
        rolls = f"{self.name} rolls {count(self.dice, 'die', 'dice')}"
        if len(own) < self.dice or (sixes and not self.helper_dice):
            raise RisusError(f"{rolls}, but {len(faces)} {'was' if len(faces) == 1 else 'were'} given.")
        if len(sixes) > self.helper_dice or any(face != 6 for face in sixes):
            raise RisusError(f"{rolls}. After that, give only the helpers' sixes: at most {self.helper_dice}.")
        self.check_sides(own)

    def check_sides(self, faces: Sequence[int]) -> None:
        """Raise `RisusError` unless each of these is a face of its own dice."""
        if wrong := [face for face in faces if not 1 <= face <= self.sides]:
            raise RisusError(f"The dice of {self.name} show 1 to {self.sides}, not {wrong[0]}.")


def roll_awaited(position: Position) -> Roll | None:
    """Return the kind of roll that is next, or None if none is."""
    return _ROLLS.get(state_of(position).phase)


def hands(position: Position) -> list[Hand]:
    """The attacker's and the defender's pools, each standing fighter's initiative, or each term of an amount."""
    setup = setup_of(position.fight)
    state = state_of(position)
    names = names_of(position.fight)
    if state.phase == EXCHANGE:
        return [Hand(names.unit(state, state.who[role]), *declared_pool(setup, state, role)) for role in range(2)]
    if state.phase == INITIATIVE:
        sheets = [(row, setup.sheets[row]) for row in range(setup.n) if state.fighters[row].health]
        return [Hand(names.fighters[row], sheet.fast_dice, sheet.fast_sides) for row, sheet in sheets]
    name, dice = gear_rolled(position)
    return [Hand(name, abs(number), sides) for number, sides in dice.groups]


def check_faces(wanted: Sequence[Hand], faces: Sequence[Sequence[int]]) -> None:
    """Raise `RisusError` unless there is a fitting list of faces for each of the hands that are wanted."""
    if len(faces) != len(wanted):
        raise RisusError(f"This roll takes {count(len(wanted), 'set')} of dice, not {len(faces)}.")
    for hand, shown in zip(wanted, faces, strict=True):
        hand.check(shown)


def gear_rolled(position: Position) -> tuple[str, Dice]:
    """The name and the dice of what is rolled, for damage or healing."""
    row, slot = gear_to_roll(state_of(position))
    return names_of(position.fight).gear[row][slot], gear_dice(setup_of(position.fight).sheets[row].gear[slot])


def pool_parts(position: Position, role: int) -> Iterator[str]:
    """How a pool comes to its size, at an exchange: the cliché, and then whatever changes it."""
    setup = setup_of(position.fight)
    state = state_of(position)
    row, place = state.who[role], state.cliche[role]
    rated = setup.sheets[row].cliches[place]
    yield str(position.fighters[row].cliches[place])
    if rated.without_tools:
        yield "halved without its tools"
    if is_avenging(setup, state, role):
        yield "doubled by a volunteer"
    added = {
        "for gear": rated.bonus,
        "for the pump": pumped_dice(rated, state.pump[role]),
        "for a Lucky Shot": state.lucky[role],
        "for dodging": DODGE_DICE if role == DEFENDER and state.fighters[row].dodging else 0,
    }
    yield from (f"plus {dice} {reason}" for reason, dice in added.items() if dice)


def lay_down(position: Position, faces: Sequence[Sequence[int]]) -> Roller:
    """Return dice that show what was typed for an exchange. Raises `RisusError` unless its pools could show that.

    Each list has the fighter's own dice, then any that it throws again, and then a 6 for each six of its helpers.
    """
    wanted = hands(position)
    if len(faces) != len(wanted):
        check_faces(wanted, faces)
    scoring = scoring_of(setup_of(position.fight), state_of(position).all_out)
    roller = new_roller()
    for role, (hand, typed) in enumerate(zip(wanted, faces, strict=True)):
        rolled = roller.rolled[role]
        own, rest = list(typed[: hand.dice]), list(typed[hand.dice :])
        hand.check(own)
        rolled.size = rolled.own = hand.dice
        rolled.sides = hand.sides
        columns(rolled)["faces"][: hand.dice] = own
        while not scoring.all_out and (dice := score_so_far(scoring, roller, role)[1]):
            if len(rest) < dice or rolled.extra + dice > MOST_AGAIN:
                again = count(dice, "die", "dice")
                raise RisusError(f"{hand.name} throws {again} again. Add what came up, before any helpers' sixes.")
            hand.check_sides(rest[:dice])
            columns(rolled)["again"][rolled.extra : rolled.extra + dice] = rest[:dice]
            rolled.extra += dice
            rest = rest[dice:]
        hand.check(own + rest)
        columns(rolled)["faces"][hand.dice : hand.dice + len(rest)] = rest
        rolled.size += len(rest)
    return roller
