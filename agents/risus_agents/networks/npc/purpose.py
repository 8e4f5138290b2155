"""What an NPC was trained for, as its file has it, and telling its network whom that concerns."""

from typing import NamedTuple

import numpy as np

from risus_gym.base.text import fold
from risus_gym.encoding.decisions import Decisions, situations_of
from risus_gym.game.aims import FELL, PROTECT, Aim, rows_named
from risus_gym.game.fight import Fight, fight_at, names_of
from risus_gym.rules.records import Situations


class Purpose(NamedTuple):
    """An aim, with the whole name of each fighter that it names."""

    aim: str
    protected: list[str]
    hunted: list[str]

    @property
    def names_anybody(self) -> bool:
        """Whether there is anybody to protect or to fell."""
        return bool(self.protected or self.hunted)


def purpose_of(aim: Aim, fight: Fight, side: int) -> Purpose:
    """Return the purpose of an NPC that has this aim in a fight. Raises `RisusError` for an unknown name."""

    def named_for(kind: str) -> list[str]:
        rows = [row for wish in aim.wishes if wish.kind == kind for row in rows_named(wish, fight, side)]
        return [names_of(fight).fighters[row] for row in sorted(set(rows))]

    return Purpose(str(aim), named_for(PROTECT), named_for(FELL))


def marked_for(purpose: Purpose | None, decisions: Decisions) -> Situations:
    """Return the decisions with setups that mark whoever a purpose names, if they are in the fight."""
    if not (purpose and purpose.names_anybody):
        return situations_of(decisions)
    places, which = np.unique(decisions.which, return_inverse=True)
    setups = decisions.setups.take(places)
    protected, hunted = ({fold(name) for name in names} for names in (purpose.protected, purpose.hunted))
    for sheets, place in zip(setups["sheets"], places.tolist(), strict=True):
        names = [fold(name) for name in names_of(fight_at(decisions, place)).fighters]
        sheets["protected"][: len(names)] = [name in protected for name in names]
        sheets["hunted"][: len(names)] = [name in hunted for name in names]
    return Situations(setups, which.astype(np.int64), decisions.states)
