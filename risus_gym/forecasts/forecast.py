"""Forecasts: how a fight or an adventure goes for players who are not perfect, and what it costs them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from numbers import Integral
from typing import Any, NamedTuple

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_GAMES
from risus_gym.base.phrases import percent
from risus_gym.base.records import RecordArray
from risus_gym.base.text import shorten
from risus_gym.forecasts.danger import danger, headline, worst_encounters
from risus_gym.forecasts.journeys import travel
from risus_gym.forecasts.parties import setting_out
from risus_gym.forecasts.sampling import as_played, usual_games
from risus_gym.forecasts.tally import Spread, Tally, tally_of
from risus_gym.forecasts.terms import assumed, plan_sentences, who_fights_apart, who_sits_out
from risus_gym.game.games import Agents
from risus_gym.game.strategies import Who, agent_of
from risus_gym.rules.dice_rule import under
from risus_gym.scenario.course import Course, course_of
from risus_gym.scenario.load import AdventureLike, ScenarioLike, load_adventure, load_scenario
from risus_gym.scenario.model import (
    allows_all_out,
    by_the_book,
    holding_back,
)


class WithoutAllOut(NamedTuple):
    """The figures if the players, the foes or both never go all-out. The first two come from fewer games."""

    players: Tally
    foes: Tally
    both: Tally


@dataclass(frozen=True)
class Forecast(Tally):
    """The figures of many games, with their words. It has all the members of a `Tally` too."""

    headline: str  # a sentence to read aloud
    worst: str  # the encounter that costs most, and the one where parties are beaten. It is empty for a lone fight
    plan: str  # how the party fights, and who fights apart unless the GM says otherwise. It may be empty
    danger: str  # "easy", "medium", "hard" or "deadly"
    unit: str  # what `lost` and `left` count: "dice" or "health"
    without_all_out: WithoutAllOut | None  # a `Tally` each if `players`, `foes` or `both` never go all-out, or None
    assumptions: tuple[str, ...]  # as sentences
    warnings: tuple[str, ...]  # as sentences

    def to_dict(self) -> dict[str, Any]:
        """Return what `risus forecast --json` prints, which adds the names of the `players` and the `foes`."""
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
    players: Who = "typical",
    foes: Who = "typical",
    games: int | None = None,
    seed: int = 0,
    dice_rule: Any = None,
    progress: Callable[[float], None] = _unwatched,
) -> Forecast:
    """Play a fight, or several in a row, many times, and return how it goes for the side listed first.

    Args:
        scenario: the fight, in any form that `load_scenario` takes.
        players: who plays the side listed first: an agent, or a built-in one's name.
        foes: who plays the other side.
        games: how many to play. By default 10,000, or 400 of a large fight unless both sides are scripted.
        seed: the same seed gives the same answer.
        dice_rule: your own rule: a Python file, or any object with `score`, `hits` or `all_out`.
        progress: is called with each share of the work, out of 1, as it is done.

    Raises:
        RisusError: if the scenario, an agent, the number of games or the seed is not valid.
    """
    course = course_of(under(dice_rule, load_scenario(scenario)))
    return forecast_of(course, (agent_of(players), agent_of(foes)), games, seed, progress)


def forecast_adventure(
    adventure: AdventureLike,
    *,
    players: Who = "typical",
    foes: Who = "typical",
    games: int | None = None,
    seed: int = 0,
    dice_rule: Any = None,
    progress: Callable[[float], None] = _unwatched,
) -> Forecast:
    """Take a party through an adventure many times, and return how it goes, with a row for each encounter.

    `adventure` is in any form that `load_adventure` takes. The rest is as for `forecast`.
    """
    course = course_of(under(dice_rule, load_adventure(adventure)))
    return forecast_of(course, (agent_of(players), agent_of(foes)), games, seed, progress)


def forecast_of(
    course: Course,
    agents: Agents,
    games: int | None = None,
    seed: int = 0,
    progress: Callable[[float], None] = _unwatched,
) -> Forecast:
    """Return the forecast of a course. The arguments are those of `forecast`."""
    if games is None:
        games = usual_games(course, agents)
    _check_whole_number("games", games, 1, MAX_GAMES)
    _check_whole_number("seed", seed, 0, 2**63)

    has_all_out = any(map(allows_all_out, course.fights))
    fewer = math.ceil(games / 4)  # for the figures that are only compared, which can have twice the margin
    compared = fewer + fewer + games if has_all_out else 0  # each side holds back, and then both

    def tally_for(variant: Course, its_games: int) -> Tally:
        of_the_work = its_games / (games + compared) / max(1, len(course.fights))
        return play_and_tally(
            variant, agents, setting_out(course, its_games), seed, lambda done: progress(done * of_the_work)
        )

    tally = tally_for(course, games)
    warnings = [*course.warnings, *_cautions(tally)]
    without_all_out = None
    if has_all_out:
        try:
            one_side = [tally_for(course.with_each_fight(partial(holding_back, side=side)), fewer) for side in (0, 1)]
            without_all_out = WithoutAllOut(
                one_side[0], one_side[1], tally_for(course.with_each_fight(by_the_book), games)
            )
        except RisusError as error:  # a trained policy refuses any other rules than its own
            warnings.append(f"There are no figures without all-out. {error}")
    unit = course.rules.unit
    return Forecast(
        **vars(tally),
        headline=headline(course, tally, without_all_out.both if without_all_out else None),
        worst=worst_encounters(tally, unit),
        plan=" ".join([*plan_sentences(course, tally), *who_sits_out(course), *who_fights_apart(course, agents)]),
        danger=danger(tally),
        unit=unit,
        without_all_out=without_all_out,
        assumptions=tuple(assumed(course.with_each_fight(partial(as_played, agents=agents)))),
        warnings=tuple(warnings),
    )


def play_and_tally(
    course: Course, agents: Agents, parties: RecordArray, seed: int = 0, advance: Callable[[float], None] = _unwatched
) -> Tally:
    """Return the figures of a game for each of these parties. `advance` is told of each share of a fight's games."""
    return tally_of(course, travel(course, agents, parties, seed, advance))


def _check_whole_number(name: str, number: int, least: int, most: int) -> None:
    if isinstance(number, bool) or not isinstance(number, Integral) or not least <= number <= most:
        raise RisusError(f"{name} must be a whole number from {least} to {most:,}, not {shorten(repr(number))}.")


def _cautions(tally: Tally) -> Iterator[str]:
    if tally.called_off:
        yield f"A fight seemed endless in {percent(tally.called_off)} of the games, and so its aggressor lost."
