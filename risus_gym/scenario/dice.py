"""Dice expressions for damage and healing: `1d6+2`, `2d6+1d4`, `3`, or a size such as `medium`."""

import re
from dataclasses import dataclass

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_DICE, MAX_DICE_TERMS, MAX_HEALTH, MAX_NAME_LENGTH, MAX_SIDES
from risus_gym.base.text import did_you_mean, fold, shorten

SIZES = {"very small": "1d6-3", "small": "1d6-2", "medium": "1d6", "large": "1d6+2", "very large": "1d6+3"}
UNARMED = "very small"

_TERM = re.compile(r" ?([+-]) ?(?:([0-9]*)d([0-9]+)|([0-9]+)) ?")
_DASHES = str.maketrans("−–—", "---")


@dataclass(frozen=True)
class Dice:
    """Groups of (count, sides), a negative count being subtracted, plus a bonus."""

    groups: tuple[tuple[int, int], ...]
    bonus: int

    def __str__(self) -> str:
        text = "".join(f"{count:+}d{sides}" for count, sides in self.groups)
        return (text + (f"{self.bonus:+}" if self.bonus or not text else "")).removeprefix("+")


def read_dice(text: str) -> Dice:
    """Parse a size or an expression."""
    word = fold(text[:MAX_NAME_LENGTH].translate(_DASHES))
    expression = SIZES.get(re.sub("[_-]", " ", word), word)
    expression = expression if expression.startswith(("+", "-")) else "+" + expression
    if _TERM.sub("", expression) or len(text) > MAX_NAME_LENGTH:
        raise RisusError(
            f'"{shorten(text)}" is neither a size ({", ".join(SIZES)}) nor dice such as 2d6+1.'
            + did_you_mean(word, SIZES)
        )
    terms = _TERM.findall(expression)
    groups = tuple((int(sign + (count or "1")), int(sides)) for sign, count, sides, _ in terms if sides)
    bonus = sum(int(sign + number) for sign, _, _, number in terms if number)
    if any(not 1 <= abs(count) <= MAX_DICE or not 2 <= sides <= MAX_SIDES for count, sides in groups):
        raise RisusError(f'"{shorten(text)}" must roll 1 to {MAX_DICE} dice of 2 to {MAX_SIDES} sides.')
    if len(groups) > MAX_DICE_TERMS or abs(bonus) > MAX_HEALTH:
        raise RisusError(
            f'"{shorten(text)}" is past the limit of {MAX_DICE_TERMS} groups of dice and a bonus of {MAX_HEALTH}.'
        )
    return Dice(groups, bonus)
