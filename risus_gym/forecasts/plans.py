"""How typical players size a fight up: they take the plan that does best in trial games."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from risus_gym.base.phrases import listed
from risus_gym.base.records import Bools, Floats, RecordArray
from risus_gym.base.sense import NEAR_ENOUGH_IF_ESTIMATED
from risus_gym.game.games import Agents, Games, Plan
from risus_gym.rules.records import WIN
from risus_gym.scenario.model import (
    Scenario,
    fighters_of,
    has_allies,
    how_far,
    sides_to_decide,
    stands,
    teaming,
)

COST_OF_A_FALL = 0.25  # a plan is worth its chance to win, less this times the chance that someone falls
_MOST_ROUNDS = 20  # of trial games. Together they have at least as many games as the forecast
_LEAST_IN_A_ROUND = 50
_DOUBT = 3  # standard errors, by which a plan may yet be better than it has looked


def open_plans(scenario: Scenario) -> list[Plan]:
    """Return the plans that the rules leave open in a fight. The plainest comes first."""
    party = fighters_of(scenario, 0).values()
    may_hold_back = any((fighter.all_out or scenario.rules.all_out) == "attacker" for fighter in party)
    teams_up = (True, False) if _chooses_whether_to_team_up(scenario) else (None,)
    goes_all_out = (False, True) if may_hold_back else (None,)
    pumps = (False, True) if scenario.rules.pumps else (None,)
    return [Plan(*parts) for parts in product(teams_up, goes_all_out, pumps)]


def _chooses_whether_to_team_up(scenario: Scenario) -> bool:
    if not has_allies(scenario, 0, 1) or teaming(scenario)[0] != "may":
        return False
    party = fighters_of(scenario, 0).values()
    if any(fighter.leads for fighter in party) or sum(stands(scenario, fighter) for fighter in party) < 2:
        return False
    has_begun = how_far(scenario) or any(fighter.leads for fighter in scenario.fighters)  # teams form at the start
    return not has_begun or 0 in sides_to_decide(scenario)


def characters_of(scenario: Scenario) -> Bools:
    """Return which of the party count toward "someone falls". Those of a head count do only if there are no others."""
    party = fighters_of(scenario, 0).values()
    has_characters = any(stands(scenario, fighter) and not fighter.mob for fighter in party)
    return np.array([not (fighter.mob and has_characters) for fighter in party])


def best_plan(
    scenario: Scenario, arriving: Games, at_risk: Bools, agents: Agents, games: int, rng: np.random.Generator
) -> Plan:
    """Return the best plan for a fight, given some games that are about to open it. The forecast has so many `games`.

    `at_risk` marks the characters who stand, by game and row. The trials start from those games, but roll other dice,
    so the choice flatters no reported figure. In each round every plan meets the same dice, and then those that are
    clearly no better than the leader drop out.
    """
    worths: dict[Plan, Floats] = {plan: np.empty(0) for plan in open_plans(scenario)}
    leader = next(iter(worths))
    for _ in range(_MOST_ROUNDS):
        if len(worths) == 1:
            break
        rows = rng.choice(len(at_risk), max(_LEAST_IN_A_ROUND, games // _MOST_ROUNDS))
        trials = arriving.copy_of(rows)
        trials.deal_dice(rng)
        for plan in worths:
            played = trials.copy_of(np.arange(len(rows))).play(agents, plan)
            worths[plan] = np.append(worths[plan], _worths(played.states, at_risk[rows]))
        leader = max(worths, key=lambda plan: worths[plan].mean())
        worths = {plan: its for plan, its in worths.items() if plan == leader or _may_gain(its - worths[leader])}
    return leader


def _worths(endings: RecordArray, at_risk: Bools) -> Floats:
    """What each trial game is worth."""
    is_out = endings["fighters"]["health"][:, : at_risk.shape[1]] == 0
    return np.asarray((endings["result"] == WIN) - COST_OF_A_FALL * (at_risk & is_out).any(axis=1))


def _may_gain(gains: Floats) -> bool:
    error = gains.std() / np.sqrt(len(gains))
    return bool(gains.mean() + _DOUBT * error > NEAR_ENOUGH_IF_ESTIMATED)


def plan_words(plan: Plan) -> str:
    """Return such as "teams up and goes all-out when behind", or "" if the rules left nothing open."""
    parts = list(_parts(plan))
    return listed(parts) if parts else ""


def _parts(plan: Plan) -> Iterator[str]:
    if plan.teams_up is not None:
        yield "teams up" if plan.teams_up else "fights apart"
    if plan.goes_all_out is not None:
        yield "goes all-out when behind" if plan.goes_all_out else "never goes all-out"
    if plan.pumps is not None:
        yield "pumps when behind" if plan.pumps else "never pumps"
