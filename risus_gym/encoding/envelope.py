"""The envelope: the largest fight that a pair of observation and action spaces can hold."""

from dataclasses import asdict, dataclass, fields

import numpy as np

from risus_gym.base import limits
from risus_gym.base.errors import RisusError
from risus_gym.base.records import RecordArray, stack
from risus_gym.rules.choices import SLOTS
from risus_gym.rules.options import ADVANCED
from risus_gym.rules.records import Setup

_MOST = {
    "fighters": SLOTS,
    "cliches": limits.MAX_CLICHES,
    "dice": limits.MAX_DICE,
    "health": limits.MAX_HEALTH,
    "zones": limits.MAX_ZONES,
    "weapons": limits.MAX_WEAPONS,
    "items": limits.MAX_ITEMS,
    "waves": limits.MAX_FIGHTERS,
    "gear": 1,
}


@dataclass(frozen=True)
class Envelope:
    """The most of each thing. With `health` at 0 it holds classic combat only."""

    fighters: int = 1  # on one side
    cliches: int = 4  # usable, for one fighter
    dice: int = 8  # in one cliché
    health: int = 0
    zones: int = 0
    weapons: int = 0  # carried by one fighter
    items: int = 0
    waves: int = 1
    gear: int = 0  # 1 if it shows bonus dice and lost tools

    def __post_init__(self) -> None:
        for name, most in _MOST.items():
            if type(value := getattr(self, name)) is not int or not 0 <= value <= most:
                raise RisusError(f"{name} must be a whole number from 0 to {most}, not {value!r}.")

    def __or__(self, other: "Envelope") -> "Envelope":
        """The smallest envelope that holds both."""
        return Envelope(*(max(getattr(self, f.name), getattr(other, f.name)) for f in fields(self)))

    def shortfall(self, needed: "Envelope") -> str:
        """What this envelope lacks, in words; empty if it holds the other."""
        if needed.health and not self.health:
            return "advanced combat"
        mine = asdict(self)
        return ", ".join(f"{n} {key} (it holds {mine[key]})" for key, n in asdict(needed).items() if n > mine[key])


DUEL = Envelope()
ADVANCED_DUEL = Envelope(health=16, zones=3, weapons=2, items=1)
PARTY = Envelope(fighters=6, dice=10)


def needed_by(setups: RecordArray) -> Envelope:
    """The smallest envelope that holds each of these fights."""
    present = np.arange(limits.MAX_FIGHTERS) < setups["n"][:, None]
    sheets = setups["sheets"]
    advanced = bool((setups["rules"]["system"] == ADVANCED).any())
    return Envelope(
        fighters=int(np.diff(setups["rows"]).max()),
        cliches=int(sheets["n_cliches"][present].max()),
        dice=int(sheets["cliches"]["rating"][present].max()),
        health=advanced * int(sheets["max_health"][present].max()),
        zones=advanced * int(setups["rules"]["zones"].max()),
        weapons=advanced * (int(sheets["n_weapons"][present].max()) - 1),
        items=int(sheets["n_items"][present].max()),
        waves=int(setups["waves"].max()),
    )


def has_gear(setups: RecordArray) -> bool:
    """Whether anyone has bonus dice or lacks tools. An envelope without `gear` holds such fights, but hides that."""
    cliches = setups["sheets"]["cliches"]
    return bool(cliches["bonus"].any() or cliches["without_tools"].any())


def envelope_for(setup: Setup) -> Envelope:
    """The envelope of the environment that a fight belongs in, widened to fit."""
    setups = stack([setup])
    needed = needed_by(setups) | Envelope(gear=int(has_gear(setups)))
    return (PARTY if needed.fighters > 1 else DUEL) | (ADVANCED_DUEL if needed.health else DUEL) | needed
