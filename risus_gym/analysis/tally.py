"""What many games of a scenario add up to, for the side listed first."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from risus_gym.analysis.games import Plan
from risus_gym.analysis.plans import characters_of, fallen_in
from risus_gym.analysis.sampling import Played
from risus_gym.base.intervals import Z_95
from risus_gym.base.records import Bools, Ints
from risus_gym.rules.records import BOTH_FALL, LOSS, WIN
from risus_gym.scenario.model import Scenario, fighters_of, wave_count


class Spread(NamedTuple):
    """A figure that varies from game to game. It lies from `low` to `high` at least 8 times in 10."""

    low: int
    usual: int  # the median
    high: int


@dataclass(frozen=True)
class FightTally:
    """One fight of an adventure. All but `reached` are over the games that reach it, and None if none does."""

    reached: float
    win: float | None = None
    lost: float | None = None  # dice or health, in this fight
    someone_falls: float | None = None  # the chance that a character who stood at its start is out at its end
    standing: float | None = None  # how many of the party stand at its start
    strength: Spread | None = None  # the dice or health that they have then
    plan: Plan | None = None


@dataclass(frozen=True)
class Tally:
    """How a fight, or a whole adventure, went over many games."""

    win: float
    draw: float
    loss: float
    margin: float  # each chance of the whole adventure is within this of the truth, at least 19 times in 20
    games: int
    exchanges: float
    length: Spread  # in exchanges
    lost: float  # dice or health, from the start to the end, net of what rests gave back
    left: Spread | None  # the dice or health of those who stand after a win; None if no game was won
    falls: dict[str, float]  # by name: each character's chance to fall in some fight
    someone_falls: float
    all_fall: float  # in one fight
    fights: tuple[FightTally, ...]
    undecided: float  # the share of games whose last fight ended with both sides standing
    called_off: float  # the share of games in which fruitless attacks went on until the aggressor was given the loss

    @property
    def fallen(self) -> float:
        """How many characters fall, on average."""
        return sum(self.falls.values())


def tally_of(scenario: Scenario, played: Played) -> Tally:
    """Return the figures of some games of a scenario."""
    fights = played.games["fights"][:, : wave_count(scenario)]  # by game and fight
    reached = np.arange(fights.shape[1]) <= played.last_fights[:, None]
    is_won = played.results == WIN
    fell = fallen_in(scenario, fights)  # by game, fight and member of the party
    party_size = fell.shape[2]
    takes_part = characters_of(scenario) & fights["arriving"]["standing"][:, :, :party_size].any(axis=(0, 1))
    still_stand = fights["leaving"]["standing"][:, :, :party_size][:, :, takes_part].any(axis=2)
    falls = zip(fighters_of(scenario, 0), fell.any(axis=1).mean(axis=0).tolist(), takes_part, strict=True)
    last = fights[np.arange(len(fights)), played.last_fights]
    at_end = last["leaving"]
    exchanges = fights["exchanges"].sum(axis=1)

    return Tally(
        win=float(is_won.mean()),
        draw=float((played.results == BOTH_FALL).mean()),
        loss=float((played.results == LOSS).mean()),
        margin=Z_95 * 0.5 / math.sqrt(len(fights)),  # for an even chance, which is the hardest to pin down
        games=len(fights),
        exchanges=float(exchanges.mean()),
        length=_spread(exchanges),
        lost=float((fights["arriving"]["total"][:, 0] - at_end["total"]).mean()),
        left=_spread(at_end["strength"][is_won]) if is_won.any() else None,
        falls={name: chance for name, chance, counts in falls if counts},
        someone_falls=float(fell.any(axis=(1, 2)).mean()),
        all_fall=float(np.any(fell.any(axis=2) & ~still_stand, axis=1).mean()),
        fights=tuple(_one_fight(scenario, played, wave, reached[:, wave]) for wave in range(fights.shape[1])),
        undecided=float(last["undecided"].mean()),
        called_off=float(played.games["called_off"].mean()),
    )


def _one_fight(scenario: Scenario, played: Played, wave: int, reached: Bools) -> FightTally:
    if not reached.any():
        return FightTally(reached=0.0)
    notes = played.games["fights"][:, wave]
    arriving = notes["arriving"][reached]
    return FightTally(
        reached=float(reached.mean()),
        win=float(notes["won"][reached].mean()),
        lost=float((arriving["total"] - notes["leaving"]["total"][reached]).mean()),
        someone_falls=float(fallen_in(scenario, notes)[reached].any(axis=1).mean()),
        standing=float(arriving["standing"].sum(axis=1).mean()),
        strength=_spread(arriving["strength"]),
        plan=played.plans[wave],
    )


def _spread(figures: Ints) -> Spread:
    return Spread(*np.quantile(figures, [0.1, 0.5, 0.9], method="inverted_cdf").astype(int).tolist())
