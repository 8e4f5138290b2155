"""The two ways to find how a party does against one size of foe: by best play, or by a forecast's games."""

from typing import Protocol

from risus_gym.analysis.forecast import play_and_tally
from risus_gym.analysis.sampling import usual_games
from risus_gym.game.agent import Agent
from risus_gym.game.fight import Fight
from risus_gym.game.players import Optimal
from risus_gym.solver.play import Odds
from risus_lab.gm.balance.aims import Aim, Candidate
from risus_lab.gm.balance.odds import opening_odds
from risus_lab.gm.balance.sizes import Size

_GLANCE_STATES = 70_000
_GLANCE_SHARE = 20  # a glance plays one in so many of a forecast's games


class Rater(Protocol):
    """Finds how the party does against a size of foe."""

    def __call__(self, size: Size, glance: bool) -> Candidate:
        """Rate one size. A `glance` is quick and rough."""


def rater_for(agents: tuple[Agent, Agent], aim: Aim, max_states: int) -> Rater:
    """Return a new rater. The solver and the judge know the odds of best play, but not who falls."""
    if all(isinstance(agent, Optimal) for agent in agents) and not aim.is_a_cost:
        return _ByBestPlay(max_states)
    return lambda size, glance: _by_games(size, agents, glance)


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


def _by_games(size: Size, agents: tuple[Agent, Agent], glance: bool) -> Candidate:
    games = usual_games(Fight(size.scenario), agents)
    tally = play_and_tally(size.scenario, agents, games // _GLANCE_SHARE if glance else games)
    score = tally.win + tally.draw / 2
    interval = max(0.0, score - tally.margin), min(1.0, score + tally.margin)
    return Candidate(size, Odds(tally.win, tally.draw, tally.loss, tally.exchanges, tally.lost, interval), tally)
