"""Forecasts: how a fight or an adventure goes for players who are not perfect, and what it costs them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from numbers import Integral
from typing import Any, NamedTuple

from risus_gym.analysis.assumptions import setting
from risus_gym.analysis.danger import danger, verdict
from risus_gym.analysis.sampling import play_games, usual_games
from risus_gym.analysis.tally import Spread, Tally, tally_of
from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_GAMES
from risus_gym.base.phrases import percent
from risus_gym.base.text import shorten
from risus_gym.game.agent import Agent
from risus_gym.game.built_in import player
from risus_gym.game.fight import Fight
from risus_gym.scenario.load import ScenarioLike, load_scenario
from risus_gym.scenario.model import Scenario, allows_all_out, by_the_book, holding_back

TYPICAL = "typical"


class WithoutAllOut(NamedTuple):
    """The figures if the players, the foes or both never go all-out. Each comes from fewer games."""

    players: Tally
    foes: Tally
    both: Tally


@dataclass(frozen=True)
class Forecast(Tally):
    """The figures of many games, with their words. Everything is for the side listed first."""

    headline: str
    danger: str  # "easy", "medium", "hard" or "deadly"
    unit: str  # what `lost` and `left` count: "dice" or "health"
    without_all_out: WithoutAllOut | None  # None if nobody may go all-out anyway
    assumptions: tuple[str, ...]
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """What `risus forecast --json` prints."""
        return dict(_plain({"headline": self.headline} | asdict(self)))


def _plain(data: Any) -> Any:
    if isinstance(data, Spread | WithoutAllOut):
        data = data._asdict()
    if isinstance(data, dict):
        return {key: _plain(value) for key, value in data.items()}
    return [_plain(value) for value in data] if isinstance(data, tuple) else data


def _unwatched(_: float) -> None:
    pass


def forecast(
    scenario: ScenarioLike,
    *,
    players: str | Agent = TYPICAL,
    foes: str | Agent = TYPICAL,
    games: int | None = None,
    seed: int = 0,
    progress: Callable[[float], None] = _unwatched,
) -> Forecast:
    """Play a fight, or several in a row, many times, and return how it goes for the side listed first.

    Args:
        scenario: the fight, in any form that `load_scenario` takes.
        players: who plays the side listed first: an agent, or a built-in one's name.
        foes: who plays the other side.
        games: how many to play. By default 10,000, or 400 of a large fight unless both sides are scripted.
        seed: the same seed gives the same answer.
        progress: is called with each share of the work, out of 1, as it is done.

    Raises:
        RisusError: if the scenario, an agent, the number of games or the seed is not valid.
    """
    scenario = load_scenario(scenario)
    agents = player(players), player(foes)
    if games is None:
        games = usual_games(Fight(scenario), agents)
    _check_whole_number("games", games, 1, MAX_GAMES)
    _check_whole_number("seed", seed, 0, 2**63)

    calmer = []
    if allows_all_out(scenario):
        calmer = [holding_back(scenario, 0), holding_back(scenario, 1), by_the_book(scenario)]
    fewer = math.ceil(games / 4)  # those are only compared, and so can have twice the margin
    every_game = games + fewer * len(calmer)

    def advance(done: int) -> None:
        progress(done / every_game)

    tally = play_and_tally(scenario, agents, games, seed, advance)
    compared = [play_and_tally(variant, agents, fewer, seed, advance) for variant in calmer]
    return Forecast(
        **vars(tally),
        headline=verdict(scenario, tally),
        danger=danger(tally),
        unit="health" if scenario.rules.system == "advanced" else "dice",
        without_all_out=WithoutAllOut(*compared) if compared else None,
        assumptions=tuple(setting(scenario)),
        warnings=(*scenario.warnings, *_cautions(tally)),
    )


def play_and_tally(
    scenario: Scenario,
    agents: tuple[Agent, Agent],
    games: int,
    seed: int = 0,
    advance: Callable[[int], None] = _unwatched,
) -> Tally:
    """Return the figures of so many games between two agents. `advance` is told of each few that are done."""
    return tally_of(scenario, play_games(Fight(scenario), agents, games, seed, advance))


def _check_whole_number(name: str, number: int, least: int, most: int) -> None:
    if isinstance(number, bool) or not isinstance(number, Integral) or not least <= number <= most:
        raise RisusError(f"{name} must be a whole number from {least} to {most:,}, not {shorten(repr(number))}.")


def _cautions(tally: Tally) -> Iterator[str]:
    if tally.called_off:
        yield f"A fight seemed endless in {percent(tally.called_off)} of the games, and so its aggressor lost."
