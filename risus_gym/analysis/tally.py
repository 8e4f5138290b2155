"""What many games of a scenario add up to, for the side listed first."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from risus_gym.analysis.sampling import Played
from risus_gym.base.records import Bools, Ints, RecordArray
from risus_gym.judge.rollouts import Z_95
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
    standing: float | None = None  # how many characters stand at its start
    strength: Spread | None = None  # the dice or health that they have then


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
    falls: dict[str, float]  # by name: the chance of being out at the end of some fight
    someone_falls: float
    all_fall: float  # in one fight
    fights: tuple[FightTally, ...]
    called_off: float  # the share of games in which fruitless attacks went on until the aggressor was given the loss

    @property
    def fallen(self) -> float:
        """How many characters fall, on average."""
        return sum(self.falls.values())


def tally_of(scenario: Scenario, played: Played) -> Tally:
    """Return the figures of some games of a scenario."""
    names = list(fighters_of(scenario, 0))
    fights = played.games["fights"][:, : wave_count(scenario)]  # by game and fight
    waves = np.arange(fights.shape[1])
    reached = waves <= played.last_fights[:, None]
    is_won = played.results == WIN
    won = (waves < played.last_fights[:, None]) | is_won[:, None]
    is_out = reached[:, :, None] & (fights["leaving"]["standing"][:, :, : len(names)] == 0)  # and by character
    at_end = fights["leaving"][np.arange(len(fights)), played.last_fights]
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
        falls=dict(zip(names, is_out.any(axis=1).mean(axis=0).tolist(), strict=True)),
        someone_falls=float(is_out.any(axis=(1, 2)).mean()),
        all_fall=float(is_out.all(axis=2).any(axis=1).mean()),
        fights=tuple(_one_fight(fights[:, wave], reached[:, wave], won[:, wave]) for wave in waves),
        called_off=float(played.games["called_off"].mean()),
    )


def _one_fight(notes: RecordArray, reached: Bools, won: Bools) -> FightTally:
    if not reached.any():
        return FightTally(reached=0.0)
    arriving = notes["arriving"][reached]
    leaving = notes["leaving"][reached]
    return FightTally(
        reached=float(reached.mean()),
        win=float(won[reached].mean()),
        lost=float((arriving["total"] - leaving["total"]).mean()),
        someone_falls=float((arriving["standing"] > leaving["standing"]).any(axis=1).mean()),
        standing=float(arriving["standing"].sum(axis=1).mean()),
        strength=_spread(arriving["strength"]),
    )


def _spread(figures: Ints) -> Spread:
    return Spread(*np.quantile(figures, [0.1, 0.5, 0.9], method="inverted_cdf").astype(int).tolist())
