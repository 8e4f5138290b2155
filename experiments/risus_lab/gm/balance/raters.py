"""The two ways to find how a party does against one size of foe: by best play, or by a forecast's games."""

from dataclasses import replace
from typing import NamedTuple, Protocol

from risus_gym.base.records import RecordArray
from risus_gym.forecasts.forecast import play_and_tally
from risus_gym.forecasts.journeys import arriving_at
from risus_gym.forecasts.parties import setting_out
from risus_gym.forecasts.sampling import usual_games
from risus_gym.game.games import Agents
from risus_gym.game.players import Optimal
from risus_gym.scenario.course import Course, course_of
from risus_gym.solver.play import Odds
from risus_lab.gm.balance.aims import Aim, Candidate
from risus_lab.gm.balance.odds import opening_odds
from risus_lab.gm.balance.sizes import Size

_GLANCE_STATES = 70_000
_GLANCE_SHARE = 20  # a glance plays one in so many of a forecast's games


class Approach(NamedTuple):
    """The adventure that leads up to the fight, and the fight's place in it."""

    course: Course
    place: int


class Rater(Protocol):
    """Finds how the party does against a size of foe."""

    def __call__(self, size: Size, glance: bool) -> Candidate:
        """Rate one size. A `glance` is quick and rough."""


def rater_for(agents: Agents, aim: Aim, max_states: int, approach: Approach | None) -> Rater:
    """Return a new rater. The solver and the judge know only the odds of best play, for a party in one state."""
    if approach:
        return _OnArrival(approach, agents)
    if all(isinstance(agent, Optimal) for agent in agents) and not aim.is_a_cost:
        return _ByBestPlay(max_states)

    def by_games(size: Size, glance: bool) -> Candidate:
        course = course_of(size.scenario)
        return _by_games(size, course, agents, setting_out(course, usual_games(course, agents)), glance)

    return by_games


class _OnArrival:
    """Plays each size with the parties that the earlier encounters of an adventure have left."""

    def __init__(self, approach: Approach, agents: Agents) -> None:
        self._course, self._place = approach
        self._agents = agents
        self._parties = arriving_at(self._course, self._place, agents, usual_games(self._course, agents))

    def __call__(self, size: Size, glance: bool) -> Candidate:
        stage = replace(self._course.stages[self._place], check=None, fight=size.scenario)
        return _by_games(size, replace(self._course, stages=(stage,)), self._agents, self._parties, glance)


class _ByBestPlay:
    """Stops trying to solve sizes that must be too large."""

    def __init__(self, max_states: int) -> None:
        self._max_states = max_states
        self._too_large: dict[bool, tuple[int, int]] = {}  # the least dice and heads that were, at a glance or not

    def __call__(self, size: Size, glance: bool) -> Candidate:
        max_states = min(_GLANCE_STATES, self._max_states) if glance else self._max_states
        is_hopeless = glance in self._too_large and (size.dice, size.heads) >= self._too_large[glance]
        odds = opening_odds(size.scenario, 1 if is_hopeless else max_states, brief=glance)
        if odds.interval and not is_hopeless:
            self._too_large[glance] = size.dice, size.heads
        return Candidate(size, odds)


def _by_games(size: Size, course: Course, agents: Agents, parties: RecordArray, glance: bool) -> Candidate:
    tally = play_and_tally(course, agents, parties[: len(parties) // _GLANCE_SHARE] if glance else parties)
    score = tally.win + tally.draw / 2
    interval = max(0.0, score - tally.margin), min(1.0, score + tally.margin)
    return Candidate(size, Odds(tally.win, tally.draw, tally.loss, tally.exchanges, tally.lost, interval), tally)
