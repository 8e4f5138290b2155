"""Forecasts: how a fight or an adventure goes for players who are not perfect, and what it costs them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from numbers import Integral
from typing import Any, NamedTuple

from risus_gym.analysis.assumptions import apart_by_default, setting
from risus_gym.analysis.danger import danger, headline, party_name
from risus_gym.analysis.games import Agents, style_of
from risus_gym.analysis.plans import plan_words
from risus_gym.analysis.sampling import play_games, usual_games
from risus_gym.analysis.tally import Spread, Tally, tally_of
from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_GAMES
from risus_gym.base.phrases import listed, percent
from risus_gym.base.text import shorten
from risus_gym.game.agent import Agent
from risus_gym.game.built_in import player
from risus_gym.game.fight import Fight
from risus_gym.scenario.load import ScenarioLike, load_scenario
from risus_gym.scenario.model import (
    Scenario,
    allows_all_out,
    by_the_book,
    fighters_of,
    fights_with_allies,
    holding_back,
    side_labels,
    teaming_given,
)
from risus_gym.tactics.styles import TYPICAL

_FOES = 1  # the number of their side


class WithoutAllOut(NamedTuple):
    """The figures if the players, the foes or both never go all-out. The first two come from fewer games."""

    players: Tally
    foes: Tally
    both: Tally


@dataclass(frozen=True)
class Forecast(Tally):
    """The figures of many games, with their words. Everything is for the side listed first."""

    headline: str
    plan: str  # how the party fights, and who fights apart unless the GM says otherwise. It may be empty
    danger: str  # "easy", "medium", "hard" or "deadly"
    unit: str  # what `lost` and `left` count: "dice" or "health"
    without_all_out: WithoutAllOut | None  # None if nobody may go all-out anyway, or an agent cannot do without it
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
    players: str | Agent = "typical",
    foes: str | Agent = "typical",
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

    fewer = math.ceil(games / 4)  # for the figures that are only compared, which can have twice the margin
    compared = fewer + fewer + games if allows_all_out(scenario) else 0  # each side holds back, and then both

    def tally_for(variant: Scenario, its_games: int) -> Tally:
        return play_and_tally(variant, agents, its_games, seed, lambda done: progress(done / (games + compared)))

    tally = tally_for(scenario, games)
    warnings = [*scenario.warnings, *_cautions(tally)]
    without_all_out = None
    if allows_all_out(scenario):
        try:
            one_side = [tally_for(holding_back(scenario, side), fewer) for side in range(2)]
            without_all_out = WithoutAllOut(one_side[0], one_side[1], tally_for(by_the_book(scenario), games))
        except RisusError as error:  # a trained policy refuses any other rules than its own
            warnings.append(f"There are no figures without all-out. {error}")
    return Forecast(
        **vars(tally),
        headline=headline(scenario, tally, without_all_out.both if without_all_out else None),
        plan=" ".join([*_plans(scenario, tally), *_who_fights_apart(scenario, agents)]),
        danger=danger(tally),
        unit="health" if scenario.rules.system == "advanced" else "dice",
        without_all_out=without_all_out,
        assumptions=tuple(setting(as_played(scenario, agents))),
        warnings=tuple(warnings),
    )


def as_played(scenario: Scenario, agents: Agents) -> Scenario:
    """Return the scenario with typical foes fighting apart, unless the GM has said otherwise or formed their team."""
    has_a_team = any(fighter.leads for fighter in fighters_of(scenario, _FOES).values())
    if style_of(agents[_FOES]) != TYPICAL or _FOES in teaming_given(scenario) or has_a_team:
        return scenario
    return scenario.model_copy(update={"teams": scenario.teams | {side_labels(scenario)[_FOES]: "never"}})


def play_and_tally(
    scenario: Scenario, agents: Agents, games: int, seed: int = 0, advance: Callable[[int], None] = _unwatched
) -> Tally:
    """Return the figures of so many games between two agents. `advance` is given the size of each finished batch."""
    return tally_of(scenario, play_games(Fight(as_played(scenario, agents)), agents, games, seed, advance))


def _plans(scenario: Scenario, tally: Tally) -> Iterator[str]:
    """A sentence for each plan that the party takes."""
    fights_by_plan: dict[str, list[str]] = {}
    for number, fight in enumerate(tally.fights, 1):
        if fight.plan:
            fights_by_plan.setdefault(plan_words(fight.plan), []).append(str(number))
    for words, fights in fights_by_plan.items():
        if words and len(fights_by_plan) == 1:
            yield f"The plan: {party_name(scenario)} {words}."
        elif words:
            yield f"In {'fights' if fights[1:] else 'fight'} {listed(fights)} {party_name(scenario)} {words}."


def _who_fights_apart(scenario: Scenario, agents: Agents) -> Iterator[str]:
    played = as_played(scenario, agents)
    yield from apart_by_default(played)
    if played != scenario and fights_with_allies(scenario, _FOES):
        yield "The foes fight apart."


def _check_whole_number(name: str, number: int, least: int, most: int) -> None:
    if isinstance(number, bool) or not isinstance(number, Integral) or not least <= number <= most:
        raise RisusError(f"{name} must be a whole number from {least} to {most:,}, not {shorten(repr(number))}.")


def _cautions(tally: Tally) -> Iterator[str]:
    if tally.called_off:
        yield f"A fight seemed endless in {percent(tally.called_off)} of the games, and so its aggressor lost."
