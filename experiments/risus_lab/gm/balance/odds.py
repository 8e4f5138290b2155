"""The odds of best play, as balancing asks for them and reports them."""

from typing import Any

from risus_gym.analysis.adviser import Adviser
from risus_gym.analysis.estimate import Estimate
from risus_gym.analysis.report import odds_dict
from risus_gym.game.fight import Fight
from risus_gym.scenario.load import ScenarioLike
from risus_gym.solver.play import Odds

MAX_STATES = 1_000_000  # lower than for advice, since several fights are solved
ESTIMATED = (
    "Where a fight is too large to solve, its odds are the mean of whole games, played by the computer. "
    "Each range holds the score of best play about 9 times in 10, as tested on large solved fights."
)


def opening_odds(scenario: ScenarioLike, max_states: int, brief: bool = False) -> Odds:
    """The odds of a fight from its start: exact up to `max_states`, and past that the estimate that advice gives.

    A `brief` estimate takes far fewer games, and has a wider range.
    """
    fight = Fight(scenario)
    adviser = Adviser(fight, max_states=max_states)
    if brief and isinstance(adviser.valuation, Estimate):
        return adviser.valuation.brief_odds(fight.start)
    return adviser.odds(fight.start)


def odds_json(odds: Odds) -> dict[str, Any]:
    """Return odds as JSON data, saying whether they are exact."""
    return odds_dict(odds) | {"exact": odds.interval is None}


def between(interval: tuple[float, float]) -> str:
    """Return an estimate's range in words."""
    return f"{interval[0]:.1%} to {interval[1]:.1%}"
