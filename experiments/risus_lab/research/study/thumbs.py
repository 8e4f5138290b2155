"""The rules of thumb that the study tries."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from risus_gym.base.phrases import count

_ANY = 99
CLAUSE_PRICE = 0.001  # the score that one more thing to remember has to earn


@dataclass(frozen=True)
class Thumb:
    """Go all-out when your lead in dice is from `least` to `most`. A negative lead is being behind."""

    least: int = -_ANY
    most: int = _ANY
    spare_last_die: bool = False

    def __call__(self, mine: Any, theirs: Any) -> Any:
        """Whether to go all-out with so many dice against so many. They may be arrays."""
        lead = np.subtract(mine, theirs)
        return (self.least <= lead) & (lead <= self.most) & np.greater(mine, int(self.spare_last_die))

    @property
    def clauses(self) -> int:
        """How many things there are to remember."""
        return (self.least > -_ANY) + (self.most < _ANY) + self.spare_last_die

    def __str__(self) -> str:
        if self.least > self.most:
            return "Never go all-out"
        if self.spare_last_die:
            return f"{self._by_lead()}, but never on your last die"
        return self._by_lead()

    def _by_lead(self) -> str:
        least, most = self.least, self.most
        if (least, most) == (-_ANY, _ANY):
            return "Always go all-out"
        if least == -_ANY:
            return f"Go all-out when you are {_by(-most)}behind" if most < 0 else _unless(most + 1, "ahead")
        if most == _ANY:
            return f"Go all-out when you are {_by(least)}ahead" if least > 0 else _unless(1 - least, "behind")
        span = f"{_lead(least)} to {_lead(most)}" if least < most else _lead(least)
        return f"Go all-out when you are {span}"


def _by(dice: int) -> str:
    return f"{dice} or more dice " if dice > 1 else ""


def _unless(dice: int, direction: str) -> str:
    return f"Go all-out unless you are {_by(dice)}{direction}"


def _lead(lead: int) -> str:
    return f"{count(abs(lead), 'die', 'dice')} {'ahead' if lead > 0 else 'behind'}" if lead else "level"


NEVER = Thumb(1, 0)
ALWAYS = Thumb()
BEHIND = Thumb(most=-1)
TIP = Thumb(least=2)

_LEADS = [
    (-_ANY, _ANY),
    *((-_ANY, most) for most in range(-2, 3)),
    *((least, _ANY) for least in range(-1, 4)),
    *((least, most) for least in (-3, -2, -1) for most in (-1, 0)),
]
THUMBS = (NEVER, *(Thumb(least, most, spare) for spare in (False, True) for least, most in _LEADS))


def easiest_good(costs: dict[Thumb, float]) -> Thumb:
    """The rule that gives up least, counting a price for each clause."""
    return min(costs, key=lambda thumb: round(costs[thumb] + CLAUSE_PRICE * thumb.clauses, 9))
