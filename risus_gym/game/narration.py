"""Moving a fight on by options and dice, rolled or real, and telling what happened."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from risus_gym.base.errors import RisusError
from risus_gym.base.names import find
from risus_gym.base.phrases import count
from risus_gym.game.fight import Option, Position
from risus_gym.rules import records as r
from risus_gym.rules.faces import TRAY, roll, score_faces
from risus_gym.rules.harm import counted_hits, gear_to_roll
from risus_gym.rules.pools import declared_pool
from risus_gym.rules.records import Record
from risus_gym.rules.setup import gear_dice, wave_rows
from risus_gym.rules.tables import helper_dice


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


def new_tray(seed: int) -> Record:
    """Dice that give the same rolls for the same seed."""
    tray = np.zeros(1, TRAY)[0]
    tray["seed"] = seed
    return tray


def take(position: Position, option: Option) -> Told:
    return Told(option.after, [f"{option._decider}: {option.label}.", *_consequences(position, option.after)])


def roll_dice(position: Position, tray: Record) -> Told:
    """Roll whatever the position is waiting for."""
    state = position._states()[0]
    first, second = roll(position.fight._setup, state, tray)
    if position._phase == r.INITIATIVE:
        return _ordered(position, state["order"][: position.fight._setup["n"]].tolist())
    faces = [tray["faces"][role, : tray["size"][role]].tolist() for role in range(2)]
    if position._phase == r.EXCHANGE:
        return _exchanged(position, faces, first, second)
    return _amounted(position, first, faces[0])


def hands(position: Position) -> list[Hand]:
    """What the attacker and the defender roll, at an exchange."""
    setup, state = position.fight._setup, position._state
    pools = [declared_pool(setup, state, role) for role in range(2)]
    names = [position.fight._cast.unit(state, row) for row in state["who"]]
    return [Hand(name, pool[0], pool[1], helper_dice(pool[2])) for name, pool in zip(names, pools, strict=True)]


def gear_rolled(position: Position) -> tuple[str, str]:
    """The name and the dice of what is rolled, for damage or healing."""
    row, slot = gear_to_roll(position._state)
    return position.fight._cast.gear[row][slot], str(gear_dice(position.fight._setup["fighters"][row]["gear"][slot]))


def enter_faces(position: Position, attack: Sequence[int], defence: Sequence[int]) -> Told:
    """Settle an exchange by real dice. A team lists its leader's dice, then a 6 for each helper's six."""
    tray = new_tray(0)
    for role, (hand, faces) in enumerate(zip(hands(position), (attack, defence), strict=True)):
        own, sixes = faces[: hand.dice], faces[hand.dice :]
        if len(own) < hand.dice or len(sixes) > hand.helper_dice or any(face != 6 for face in sixes):
            extra = ", then a 6 for each six that a helper rolled" if hand.helper_dice else ""
            raise RisusError(
                f"{hand.name} rolls {count(hand.dice, 'die', 'dice')}{extra}, not {len(faces)} like these."
            )
        if not all(1 <= face <= hand.sides for face in own):
            raise RisusError(f"{hand.name}'s dice show 1 to {hand.sides}.")
        tray["size"][role], tray["faces"][role, : len(faces)] = len(faces), faces
    hits = score_faces(position.fight._setup, tray, int(position._state["all_out"]))
    if hits == (0, 0):
        return Told(position, ["Nobody is hit: roll again."])
    return _exchanged(position, [list(attack), list(defence)], *hits)


def enter_amount(position: Position, amount: int) -> Told:
    """Settle damage or healing by the total of a real roll, bonus included."""
    row, slot = gear_to_roll(position._state)
    dice = gear_dice(position.fight._setup["fighters"][row]["gear"][slot])
    least = dice.bonus + sum(min(n, n * sides) for n, sides in dice.groups)
    most = dice.bonus + sum(max(n, n * sides) for n, sides in dice.groups)
    if not least <= amount <= max(0, most):
        raise RisusError(f"{dice} comes to between {least} and {most}, not {amount}.")
    return _amounted(position, max(0, amount), [])


def enter_order(position: Position, names: Sequence[str]) -> Told:
    """Settle initiative by the order that real dice gave. Fighters who are out need not be listed."""
    cast = position.fight._cast
    rows = range(len(cast.names))
    present = wave_rows(position.fight._setup, position._state["wave"])
    order = [present[find(name, [cast.names[row] for row in present], "fighter")] for name in names]
    standing = [row for row in present if position._state["fighters"][row]["health"]]
    order += [row for row in present if row not in standing + order]
    if sorted(order) != present:
        raise RisusError(f"List each of these once: {', '.join(cast.names[row] for row in standing)}.")
    return _ordered(position, order + [row for row in rows if row not in present])


def _ordered(position: Position, order: list[int]) -> Told:
    state = position._states()[0]
    state["order"][: len(order)] = order
    names = [position.fight._cast.names[row] for row in order if state["fighters"][row]["health"]]
    return Told(replace(position, _state=state)._stepped(0), [f"Initiative: {', then '.join(names)}."])


def _exchanged(position: Position, faces: list[list[int]], on_attacker: int, on_defender: int) -> Told:
    setup, state, cast = position.fight._setup, position._state, position.fight._cast
    names = [cast.unit(state, row) for row in state["who"]]
    shown = [" ".join(map(str, sorted(dice, reverse=True))) for dice in faces]
    if not (state["all_out"] or setup["highest_die"]):
        shown = [f"{text} = {sum(dice)}" for text, dice in zip(shown, faces, strict=True)]
    counted = counted_hits(setup, state, on_attacker, on_defender)
    results = [
        f"{name} takes {count(hits, 'hit')}{', tripled by an inappropriate cliché' if hits > rolled else ''}."
        for name, hits, rolled in zip(names, counted, (on_attacker, on_defender), strict=True)
        if hits
    ]
    after = position._stepped(on_attacker, on_defender)
    rolled = f"{names[0]} rolls {shown[0]}; {names[1]} rolls {shown[1]}."
    return Told(after, [" ".join([rolled, *(results or ["No harm is done."])]), *_consequences(position, after)])


def _amounted(position: Position, amount: int, faces: list[int]) -> Told:
    name, dice = gear_rolled(position)
    shown = f"{dice}, showing {' '.join(map(str, faces))}" if faces else dice
    after = position._stepped(amount)
    line = f"{amount} {'healing' if position._phase == r.HEAL else 'damage'} from {name} ({shown})."
    return Told(after, [line, *_consequences(position, after)])


def _consequences(before: Position, after: Position) -> list[str]:
    lines = []
    next_fight = after._state["wave"] > before._state["wave"]
    if next_fight:
        lines.append(f"That fight is won. Fight {after._state['wave'] + 1} of {after.fight._setup['waves']} begins.")
    for was, now in zip(before.fighters, after.fighters, strict=True):
        if next_fight and now.side == 1:
            continue
        changes = [str(new) for old, new in zip(was.cliches, now.cliches, strict=True) if old != new]
        changes += [f"{now.health} health"] if now.health != was.health else []
        if changes:
            lines.append(f"{now.name} is {'at' if now.standing else 'out, at'} {', '.join(changes)}.")
    for side in range(2):
        if before._state["teamed"][side] and not after._state["teamed"][side] and not (after.over or next_fight):
            lines.append(f"{before.fight._cast.unit(before._state, before._state['leader'][side])} breaks up.")
    if after.over:
        held = all(any(f.standing for f in after.fighters if f.side == side) for side in range(2))
        lines.append(("The aggressor has run out of time. " if held else "") + after.prompt + ".")
    return lines


class Replay:
    """Tells a fight that was played elsewhere, from its seed and its real choices."""

    def __init__(self, start: Position, seed: int) -> None:
        self.position, self._tray = start, new_tray(seed)
        self._waiting: list[int] = []

    def tell(self, choices: Sequence[int]) -> list[str]:
        """The story as far as these further choices take it. An option is told once it is complete."""
        self._waiting += choices
        lines = []
        while not self.position.over:
            if self.position.side is None:
                told = roll_dice(self.position, self._tray)
            else:
                unused = list(self._waiting)
                try:
                    told = take(self.position, self.position._option_by(lambda _: unused.pop(0)))  # noqa: B023
                except IndexError:
                    break
                self._waiting = unused
            self.position = told.position
            lines += told.lines
        return lines
