"""The one way in which balancing asks for odds."""

from risus_gym.analysis.adviser import Adviser
from risus_gym.game.fight import Fight
from risus_gym.scenario.load import ScenarioLike
from risus_gym.solver.play import Odds

MAX_STATES = 1_000_000  # lower than for advice, since several fights are solved


def opening_odds(scenario: ScenarioLike, max_states: int, budget: int) -> Odds:
    """The odds of a fight from its start: exact up to `max_states`, and past that an estimate with an interval."""
    fight = Fight(scenario)
    return Adviser(fight, max_states=max_states, budget=budget).valuation.odds(fight.start)
