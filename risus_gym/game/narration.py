"""Moving a fight on by options and dice, rolled or real, and telling what happened."""

from collections.abc import Sequence
from typing import NamedTuple

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_SIDES
from risus_gym.base.names import find
from risus_gym.base.phrases import count
from risus_gym.game.fight import (
    Option,
    Position,
    names_of,
    new_roller,
    option_by,
    position_at,
    rolled,
    setup_of,
    state_of,
)
from risus_gym.jit.records import columns
from risus_gym.rules.chances import wave_rows
from risus_gym.rules.faces import Roller, score_faces
from risus_gym.rules.harm import counted_hits, gear_to_roll
from risus_gym.rules.options import HIGHEST_DIE
from risus_gym.rules.pools import declared_pool, scoring_of
from risus_gym.rules.records import EXCHANGE, HEAL, INITIATIVE
from risus_gym.rules.setup import gear_dice
from risus_gym.rules.steps import apply_roll


class Told(NamedTuple):
    """Where something led, and the story of it."""

    position: Position
    lines: list[str]


class Hand(NamedTuple):
    """What one side of an exchange has to roll."""

    name: str
    dice: int
    sides: int
    helper_dice: int  # of which only the sixes count


def take(position: Position, option: Option) -> Told:
    return Told(
        option.after,
        [
            f"{names_of(position.fight).decider(state_of(position))}: {option.label}.",
            *_consequences(position, option.after),
        ],
    )


def roll_dice(position: Position, roller: Roller) -> Told:
    """Roll whatever the position is waiting for."""
    after, (first, second) = rolled(position, roller)
    if state_of(position).phase == INITIATIVE:
        return _ordered(position, list(state_of(after).order)[: setup_of(position.fight).n])
    faces = [list(each.faces)[: each.size] for each in roller.rolled]
    if state_of(position).phase == EXCHANGE:
        return _exchanged(position, faces, first, second)
    return _amounted(position, first, faces[0])


def _after_roll(position: Position, first: int, second: int = 0, order: Sequence[int] = ()) -> Position:
    state = state_of(position).copy()
    for place, row in enumerate(order):
        state.order[place] = row
    apply_roll(setup_of(position.fight), state, first, second)
    return position_at(position.fight, state)


def hands(position: Position) -> list[Hand]:
    """What the attacker and the defender roll, at an exchange."""
    setup, state = setup_of(position.fight), state_of(position)
    pools = [declared_pool(setup, state, role) for role in range(2)]
    names = [names_of(position.fight).unit(state, row) for row in state.who]
    return [Hand(name, *pool) for name, pool in zip(names, pools, strict=True)]


def gear_rolled(position: Position) -> tuple[str, str]:
    """The name and the dice of what is rolled, for damage or healing."""
    row, slot = gear_to_roll(state_of(position))
    return names_of(position.fight).gear[row][slot], str(gear_dice(setup_of(position.fight).sheets[row].gear[slot]))


def enter_faces(position: Position, attack: Sequence[int], defence: Sequence[int]) -> Told:
    """Settle an exchange by real dice. A team lists its leader's dice, then a 6 for each helper's six."""
    roller = Roller()
    for role, (hand, faces) in enumerate(zip(hands(position), (attack, defence), strict=True)):
        own, sixes = faces[: hand.dice], faces[hand.dice :]
        if len(own) < hand.dice or len(sixes) > hand.helper_dice or any(face != 6 for face in sixes):
            extra = ", then a 6 for each six that a helper rolled" if hand.helper_dice else ""
            raise RisusError(
                f"{hand.name} rolls {count(hand.dice, 'die', 'dice')}{extra}, not {len(faces)} like these."
            )
        if not all(1 <= face <= hand.sides for face in own):
            raise RisusError(f"{hand.name}'s dice show 1 to {hand.sides}.")
        roller.rolled[role].size, columns(roller.rolled[role])["faces"][: len(faces)] = len(faces), faces
    hits = score_faces(scoring_of(setup_of(position.fight), state_of(position).all_out), roller, MAX_SIDES)
    if hits == (0, 0):
        return Told(position, ["Nobody is hit: roll again."])
    return _exchanged(position, [list(attack), list(defence)], *hits)


def enter_amount(position: Position, amount: int) -> Told:
    """Settle damage or healing by the total of a real roll, bonus included."""
    row, slot = gear_to_roll(state_of(position))
    dice = gear_dice(setup_of(position.fight).sheets[row].gear[slot])
    least = dice.bonus + sum(min(n, n * sides) for n, sides in dice.groups)
    most = dice.bonus + sum(max(n, n * sides) for n, sides in dice.groups)
    if not least <= amount <= max(0, most):
        raise RisusError(f"{dice} comes to between {least} and {most}, not {amount}.")
    return _amounted(position, max(0, amount), [])


def enter_order(position: Position, listed: Sequence[str]) -> Told:
    """Settle initiative by the order that real dice gave. Fighters who are out need not be listed."""
    names = names_of(position.fight)
    rows = range(len(names.fighters))
    present = wave_rows(setup_of(position.fight), state_of(position).wave)
    order = [present[find(name, [names.fighters[row] for row in present], "fighter")] for name in listed]
    standing = [row for row in present if state_of(position).fighters[row].health]
    order += [row for row in present if row not in standing + order]
    if sorted(order) != present:
        raise RisusError(f"List each of these once: {', '.join(names.fighters[row] for row in standing)}.")
    return _ordered(position, order + [row for row in rows if row not in present])


def _ordered(position: Position, order: list[int]) -> Told:
    standing = [names_of(position.fight).fighters[row] for row in order if state_of(position).fighters[row].health]
    return Told(_after_roll(position, 0, order=order), [f"Initiative: {', then '.join(standing)}."])


def _exchanged(position: Position, faces: list[list[int]], on_attacker: int, on_defender: int) -> Told:
    setup, state, names = setup_of(position.fight), state_of(position), names_of(position.fight)
    units = [names.unit(state, row) for row in state.who]
    shown = [" ".join(map(str, sorted(dice, reverse=True))) for dice in faces]
    if not (state.all_out or setup.rules.compare == HIGHEST_DIE):
        shown = [f"{text} = {sum(dice)}" for text, dice in zip(shown, faces, strict=True)]
    counted = counted_hits(setup, state, on_attacker, on_defender)
    results = [
        f"{name} takes {count(hits, 'hit')}{', tripled by an inappropriate cliché' if hits > scored else ''}."
        for name, hits, scored in zip(units, counted, (on_attacker, on_defender), strict=True)
        if hits
    ]
    after = _after_roll(position, on_attacker, on_defender)
    rolls = f"{units[0]} rolls {shown[0]}; {units[1]} rolls {shown[1]}."
    return Told(after, [" ".join([rolls, *(results or ["No harm is done."])]), *_consequences(position, after)])


def _amounted(position: Position, amount: int, faces: list[int]) -> Told:
    name, dice = gear_rolled(position)
    shown = f"{dice}, showing {' '.join(map(str, faces))}" if faces else dice
    after = _after_roll(position, amount)
    line = f"{amount} {'healing' if state_of(position).phase == HEAL else 'damage'} from {name} ({shown})."
    return Told(after, [line, *_consequences(position, after)])


def _consequences(before: Position, after: Position) -> list[str]:
    lines = []
    next_fight = state_of(after).wave > state_of(before).wave
    if next_fight:
        lines.append(f"That fight is won. Fight {state_of(after).wave + 1} of {setup_of(after.fight).waves} begins.")
    for was, now in zip(before.fighters, after.fighters, strict=True):
        if next_fight and now.side == 1:
            continue
        changes = [str(new) for old, new in zip(was.cliches, now.cliches, strict=True) if old != new]
        changes += [f"{now.health} health"] if now.health != was.health else []
        if changes:
            lines.append(f"{now.name} is {'at' if now.standing else 'out, at'} {', '.join(changes)}.")
    for side in range(2):
        if state_of(before).teamed[side] and not state_of(after).teamed[side] and not (after.over or next_fight):
            lines.append(f"{names_of(before.fight).unit(state_of(before), state_of(before).leader[side])} breaks up.")
    if after.over:
        held = all(any(f.standing for f in after.fighters if f.side == side) for side in range(2))
        lines.append(("The aggressor has run out of time. " if held else "") + after.prompt + ".")
    return lines


class Replay:
    """Tells a fight that was played elsewhere, from its seed and its real choices."""

    def __init__(self, start: Position, seed: int) -> None:
        self.position, self._roller = start, new_roller(seed)
        self._waiting: list[int] = []

    def tell(self, choices: Sequence[int]) -> list[str]:
        """The story as far as these further choices take it. An option is told once it is complete."""
        self._waiting += choices
        lines = []
        while not self.position.over:
            if self.position.side is None:
                told = roll_dice(self.position, self._roller)
            else:
                unused = list(self._waiting)
                try:
                    told = take(self.position, option_by(self.position, lambda _: unused.pop(0)))  # noqa: B023
                except IndexError:
                    break
                self._waiting = unused
            self.position = told.position
            lines += told.lines
        return lines
