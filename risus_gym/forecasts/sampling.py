"""Playing the games of one fight of a forecast: how many, in which orders, and by which plan."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from risus_gym.base.records import Bools, Ints, RecordArray, distinct_rows
from risus_gym.forecasts.orders import fresh_orders, games_in
from risus_gym.forecasts.parties import conditions_in, stand
from risus_gym.forecasts.plans import best_plan, characters_of
from risus_gym.game.fight import Fight, setup_of
from risus_gym.game.games import NO_PLAN, Agents, Games, Plan, style_of
from risus_gym.game.players import Scripted, without_solving
from risus_gym.scenario.course import Course
from risus_gym.scenario.model import Scenario, fighters_of, side_labels, teaming_given
from risus_gym.solver.graph import MAX_STATES, worth_trying
from risus_gym.solver.size import rough_size
from risus_gym.tactics.styles import TYPICAL, UNSCRIPTED

MANY_GAMES = 10_000  # enough to know any chance to a point
FEW_GAMES = 400  # and to five points
_SMALL_FIGHT = 300_000  # states. In such a fight even an agent that solves or looks ahead is quick
_TINY_FIGHT = 2000  # and in such a one, it is quick however many states the party may arrive in
_SOLVED_STATES = 3_000_000  # that such an agent may have to solve, over all the ways in which one fight opens
_LEAST_SLICES, _LARGEST_SLICE = 10, 1000  # the games are played in slices, to show progress and to save memory
_MOST_EXCHANGES = 2_000_000  # no further slice is begun after so many, which only a nearly endless fight reaches


class Fought(NamedTuple):
    """The games of one fight. Each array has a row for each game."""

    arriving: RecordArray  # the `Condition` of each fighter of the first side, in the order of the scenario
    leaving: RecordArray
    fell: Bools  # by fighter likewise: whether it is a character who stood at the start, and is out at the end
    results: Ints  # LOSS, BOTH_FALL or WIN
    exchanges: Ints
    undecided: Bools  # whether it ended with both sides standing
    called_off: Bools


def _are_scripted(agents: Agents) -> bool:
    return UNSCRIPTED not in map(style_of, agents)


def as_played(scenario: Scenario, agents: Agents) -> Scenario:
    """Return the scenario with typical foes fighting apart, unless the GM has said otherwise or formed their team."""
    has_a_team = any(fighter.leads for fighter in fighters_of(scenario, 1).values())
    if style_of(agents[1]) != TYPICAL or 1 in teaming_given(scenario) or has_a_team:
        return scenario
    return scenario.model_copy(update={"teams": scenario.teams | {side_labels(scenario)[1]: "never"}})


def usual_games(course: Course, agents: Agents) -> int:
    """Return how many games these agents can play in a bearable time. It never depends on the machine."""
    if _are_scripted(agents):
        return MANY_GAMES
    most = _SMALL_FIGHT if len(course.stages) == 1 else _TINY_FIGHT
    return MANY_GAMES if all(rough_size(setup_of(Fight(fight))) <= most for fight in course.fights) else FEW_GAMES


def _within_solving(fight: Fight, agents: Agents, arriving: RecordArray) -> tuple[Agents, int]:
    """An agent that solves the fight has to do so for each order and each state of the party, and so gets few orders.

    If the states alone are too many, it plays without solving.
    """
    if _are_scripted(agents) or not worth_trying(setup_of(fight), MAX_STATES):
        return agents, len(arriving)
    affordable = math.ceil(_SOLVED_STATES / rough_size(setup_of(fight)))
    arrivals = len(distinct_rows(arriving)[0])
    if arrivals > affordable:
        return (without_solving(agents[0]), without_solving(agents[1])), len(arriving)
    return agents, affordable // arrivals


def play_fight(
    fight: Fight, arriving: RecordArray, agents: Agents, rng: np.random.Generator, advance: Callable[[float], None]
) -> tuple[Fought, Plan]:
    """Play a game for each state in which the first side arrives, or only for the first few if they are very long.

    Returns the games, and the plan that the party took. `advance` is told of each share of the games as it is done.
    """
    for_orders, for_dice, for_plans, for_agents = rng.spawn(4)
    agents, most_orders = _within_solving(fight, agents, arriving)
    orders = fresh_orders(fight, len(arriving), most_orders, for_orders)
    by_names = any(getattr(agent, "goes_by_names", True) for agent in agents)
    slices = max(min(len(orders), _LEAST_SLICES), math.ceil(len(orders) / _LARGEST_SLICE))
    is_character = characters_of(fight.scenario)
    plan = None
    parts: list[Fought] = []
    for its_orders, side in zip(np.array_split(orders, slices), np.array_split(arriving, slices), strict=True):
        if sum(part.exchanges.sum() for part in parts) < _MOST_EXCHANGES:
            games = Games.begun(games_in(fight, its_orders, side, by_names, for_agents), for_dice)
            if plan is None:
                at_risk = stand(side) & is_character
                at_risk_by_row = np.take_along_axis(at_risk, its_orders[:, : side.shape[1]], axis=1)
                plan = _plan_for(fight, games, at_risk_by_row, agents, len(orders), for_plans)
            parts.append(_results(games.play(agents, plan), its_orders, side, is_character))
        advance(len(side) / len(orders))
    return Fought(*map(np.concatenate, zip(*parts, strict=True))), plan or NO_PLAN


def _plan_for(fight: Fight, games: Games, at_risk: Bools, agents: Agents, size: int, rng: np.random.Generator) -> Plan:
    """Only typical players have a plan. They take any foes who are not scripted to be typical too."""
    players, foes = agents
    if style_of(players) != TYPICAL:
        return NO_PLAN
    expected = foes if isinstance(foes, Scripted) else players
    return best_plan(fight.scenario, games, at_risk, (players, expected), size, rng)


def _results(games: Games, orders: Ints, arriving: RecordArray, is_character: Bools) -> Fought:
    states = games.states
    size = arriving.shape[1]
    row_of = orders[:, :size].argsort(axis=1)
    leaving = np.take_along_axis(conditions_in(states, size), row_of, axis=1)
    foes_stand = (states["fighters"]["health"][:, size:] > 0).any(axis=1)
    undecided = np.asarray(foes_stand & stand(leaving).any(axis=1))
    results, exchanges = states["result"].astype(np.int64), states["exchanges"].astype(np.int64)
    fell = stand(arriving) & ~stand(leaving) & is_character
    return Fought(arriving, leaving, fell, results, exchanges, undecided, games.notes["called_off"] > 0)
