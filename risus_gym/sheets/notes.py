"""The warnings on a sheet: text that wasn't read as a cliché and may bear on a fight."""

import re

from risus_gym.base.text import shorten
from risus_gym.sheets.ratings import RATING

_MAX_WARNINGS = 20
_LEAD_IN = 30
_BEARS_ON_FIGHT = re.compile(
    r"(?<!\w)[+−-]\d|\+ ?\d|\b\d*+d\d|\b(?:bonus|boost|dice\b|dés\b|\d die\b|extra die\b|questing|lucky shot"
    r"|side[- ]?kick|shield[- ]?mate|pump(?:s|ed)?\b|re-?roll|hit points|only (?:when|while|if|in|at)\b"
    rf"|inappropriate)|{RATING.pattern}",
    re.I,
)


def bears_on_fight(text: str) -> bool:
    return _BEARS_ON_FIGHT.search(text) is not None


class Notes:
    """Collects warnings, each with its line."""

    def __init__(self) -> None:
        self._warnings: list[tuple[int, str]] = []
        self._left_out = 0

    def warn(self, number: int, message: str) -> None:
        if len(self._warnings) < _MAX_WARNINGS:
            self._warnings.append((number, message))
        else:
            self._left_out += 1

    def unmodelled(self, number: int, text: str) -> None:
        self.warn(number, f'"{shorten(text)}" is not modelled and has no effect on the fight.')

    def skip(self, number: int, text: str) -> None:
        """Pass over prose, with a warning if it speaks of dice or bonuses."""
        if found := _BEARS_ON_FIGHT.search(text):
            start = found.start() - _LEAD_IN
            self.unmodelled(number, text if start < _LEAD_IN // 2 else "..." + text[start:])

    def warnings(self) -> tuple[str, ...]:
        ordered = sorted(self._warnings, key=lambda warning: warning[0])
        more = [f"There are {self._left_out} more warnings."] if self._left_out else []
        return (*(f"Line {number}: {message}" for number, message in ordered), *more)
