"""A position's options as a short menu: a number for each move, with pumps and Lucky Shots typed after it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from risus_gym.base.errors import RisusError
from risus_gym.base.phrases import count
from risus_gym.base.text import shorten
from risus_gym.game.fight import Option, Position
from risus_gym.game.moves import Move, move_of

_BOOST = r"p(?:ump)? ?(?P<pump>[0-9]{1,3})|(?P<lucky>l(?:ucky(?: shot)?)?)"
_ENTRY = re.compile(r"([0-9]{1,4})\.?(.*)")
_LINE = 100  # the columns that entries may share
_GAP = "   "


def _split(option: Option) -> tuple[Move, tuple[int, bool]]:
    """An option's plain move, and its pump and Lucky Shot."""
    move = move_of(option)
    return replace(move, pump=0, lucky_shot=False), (move.pump, move.lucky_shot)


class Menu:
    """The options of one position, numbered."""

    def __init__(self, position: Position) -> None:
        self._moves: dict[Move, dict[tuple[int, bool], Option]] = {}
        for option in position.options:
            move, boost = _split(option)
            self._moves.setdefault(move, {})[boost] = option

    def lines(self) -> list[str]:
        """Return the menu's text, with as many entries to a line as fit."""
        lines: list[str] = []
        for number, ways in enumerate(self._moves.values(), 1):
            plain = ways[0, False]
            most = max(pump for pump, _ in ways)
            notes = ["inappropriate"] if plain.inappropriate else []
            if most:
                notes.append(f"pump up to {most}")
            entry = f"{_GAP}{number}. {plain.label}" + (f" ({'; '.join(notes)})" if notes else "")
            if lines and len(lines[-1] + entry) <= _LINE:
                lines[-1] += entry
            else:
                lines.append(entry)
        return lines

    def tips(self) -> Iterator[tuple[str, str]]:
        """For each kind of boost that is open here, its word and how to type it."""
        extras = {("pump 1", "to pump a die"): (1, False), ("lucky", "to spend a Lucky Shot"): (0, True)}
        for (typed, purpose), boost in extras.items():
            if numbers := [number for number, ways in enumerate(self._moves.values(), 1) if boost in ways]:
                yield typed, f'{_GAP}Type, say, "{numbers[0]} {typed}" {purpose}.'

    def entry(self, option: Option) -> str:
        """What to type for an option."""
        move, (pump, lucky) = _split(option)
        typed = str(list(self._moves).index(move) + 1)
        if pump:
            typed += f" pump {pump}"
        if lucky:
            typed += " lucky"
        return typed

    def read(self, typed: str) -> Option:
        """Return the option that a typed entry means. Raises `RisusError` if there is none."""
        found = _ENTRY.fullmatch(" ".join(typed.lower().replace(",", " ").split()))
        boosts = list(re.finditer(_BOOST, found[2])) if found else []
        pumps = [int(boost["pump"]) for boost in boosts if boost["pump"]]
        if not found or re.sub(_BOOST, "", found[2]).strip() or len(pumps) > 1:
            raise RisusError(
                f'"{shorten(typed)}" is not an option. Type a number from 1 to {len(self._moves)}, hint, undo or quit.'
            )
        if not 1 <= int(found[1]) <= len(self._moves):
            raise RisusError(f"There is no option {found[1]}: they run from 1 to {len(self._moves)}.")
        ways = list(self._moves.values())[int(found[1]) - 1]
        most = max(dice for dice, _ in ways)
        pump = sum(pumps)
        lucky = any(boost["lucky"] for boost in boosts)
        if pump > most:
            limit = f"by at most {count(most, 'die', 'dice')}"
            raise RisusError(f"That option can be pumped {limit}." if most else "That option cannot be pumped.")
        if (pump, lucky) not in ways:
            raise RisusError("There is no Lucky Shot to spend on that.")
        return ways[pump, lucky]
