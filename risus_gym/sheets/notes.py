"""The prose and the warnings of a sheet. All but names and clichés passes through here, so no rating is lost unsaid."""

import re

from risus_gym.base.text import shorten
from risus_gym.sheets.markup import Line
from risus_gym.sheets.ratings import LIKE_A_RATING

# How the warnings end that stop holding once the GM has decided.
ONLY_ON_QUEST = "only if the GM says that the quest applies."
ONLY_IF_BROUGHT = "only if the GM brings it in."

_MAX_WARNINGS = 20
_LEAD_IN = 30
_BEARS_ON_FIGHT = re.compile(
    r"(?<!\w)[+−-]\d|\+ ?\d|\b\d*+d\d|\b(?:bonus|boost|dice\b|dés\b|\d die\b|extra die\b|questing|lucky shot"
    r"|side[- ]?kick|shield[- ]?mate|pump(?:s|ed)?\b|re-?roll|hit points|only (?:when|while|if|in|at)\b"
    rf"|inappropriate|brevet|boxcar|\d of them\b)|{LIKE_A_RATING.pattern}",
    re.I,
)


def bears_on_fight(text: str) -> bool:
    """Whether some prose speaks of dice or bonuses."""
    return _BEARS_ON_FIGHT.search(text) is not None


class Notes:
    """Collects prose under its labels, and warnings, each with its line."""

    def __init__(self) -> None:
        self.prose: dict[str, list[str]] = {}
        self._warnings: list[tuple[int, str]] = []

    def keep(self, label: str, text: str) -> None:
        """Keep some text that the fight has no use for, such as a hook."""
        if text:
            self.prose.setdefault(label.rstrip(" :=-–—*") or "Notes", []).append(text)

    def warn(self, number: int, text: str, verdict: str) -> None:
        """Note a warning that quotes some text of the line with this number."""
        self._warnings.append((number, f'"{shorten(text)}" {verdict}'))

    def unmodelled(self, number: int, text: str) -> None:
        """Note that some text has no effect on the fight."""
        self.warn(number, text, "is not modelled and has no effect on the fight.")

    def skip(self, line: Line) -> None:
        """Pass over prose, with a warning if it speaks of dice or bonuses."""
        if found := _BEARS_ON_FIGHT.search(line.text):
            start = found.start() - _LEAD_IN
            self.unmodelled(line.number, line.text if start < _LEAD_IN // 2 else "..." + line.text[start:])

    def warnings(self) -> tuple[str, ...]:
        """Return the first few warnings, in the order of their lines."""
        ordered = sorted(self._warnings, key=lambda warning: warning[0])
        shown = tuple(f"Line {number}: {message}" for number, message in ordered[:_MAX_WARNINGS])
        left_out = len(ordered) - len(shown)
        return (*shown, f"There are {left_out} more warnings.") if left_out else shown
