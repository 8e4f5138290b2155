"""The one way in which balancing asks for odds."""

from risus_gym.analysis.adviser import Adviser
from risus_gym.analysis.estimate import Estimate
from risus_gym.game.fight import Fight
from risus_gym.scenario.load import ScenarioLike
from risus_gym.solver.play import Odds

MAX_STATES = 1_000_000  # lower than for advice, since several fights are solved


def opening_odds(scenario: ScenarioLike, max_states: int, brief: bool = False) -> Odds:
    """The odds of a fight from its start: exact up to `max_states`, and past that the estimate that advice gives.

    A `brief` estimate takes far fewer games, and has a wider range.
    """
    fight = Fight(scenario)
    adviser = Adviser(fight, max_states=max_states)
    if brief and isinstance(adviser.valuation, Estimate):
        return adviser.valuation.brief_odds(fight.start)
    return adviser.odds(fight.start)
