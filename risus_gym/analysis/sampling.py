"""Playing the games of a forecast: how many, in which orders, and by which plans."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from risus_gym.analysis.games import Agents, Games, Plan, style_of
from risus_gym.analysis.orders import fresh_orders
from risus_gym.analysis.plans import best_plan
from risus_gym.base.records import Ints, RecordArray, joined
from risus_gym.game.fight import Fight, setup_of
from risus_gym.game.players import Scripted
from risus_gym.solver.graph import MAX_STATES, worth_trying
from risus_gym.solver.size import rough_size
from risus_gym.tactics.styles import TYPICAL, UNSCRIPTED

MANY_GAMES = 10_000  # enough to know any chance to a point
FEW_GAMES = 400  # and to five points
_SMALL_FIGHT = 300_000  # states. In such a fight even an agent that solves or looks ahead is quick
_SOLVED_STATES = 3_000_000  # that such an agent may have to solve, over all the orders of a fight
_LEAST_SLICES, _LARGEST_SLICE = 10, 1000  # the games are played in slices, to show progress and to save memory
_MOST_EXCHANGES = 2_000_000  # no further slice is begun after so many, which only a nearly endless fight reaches


class Played(NamedTuple):
    """Whole games of one scenario."""

    games: RecordArray  # of `Game`
    results: Ints  # by game: LOSS, BOTH_FALL or WIN
    last_fights: Ints  # by game: the fight of a gauntlet in which it ended
    plans: list[Plan]  # for each fight that some game reached


def _are_scripted(agents: Agents) -> bool:
    return UNSCRIPTED not in map(style_of, agents)


def usual_games(fight: Fight, agents: Agents) -> int:
    """Return how many games these agents can play in a bearable time. It never depends on the machine."""
    return MANY_GAMES if _are_scripted(agents) or rough_size(setup_of(fight)) <= _SMALL_FIGHT else FEW_GAMES


def _most_orders(fight: Fight, agents: Agents, games: int) -> int:
    """An agent that solves the fight has to solve it again in each order."""
    if _are_scripted(agents) or not worth_trying(setup_of(fight), MAX_STATES):
        return games
    return math.ceil(_SOLVED_STATES / rough_size(setup_of(fight)))


def play_games(fight: Fight, agents: Agents, games: int, seed: int, advance: Callable[[int], None]) -> Played:
    """Play so many games, or fewer if they are very long. The same seed gives each game the same dice."""
    for_orders, for_dice, for_plans, for_agents = np.random.default_rng(seed).spawn(4)
    orders = fresh_orders(fight, games, _most_orders(fight, agents, games), for_orders)
    slices = max(min(games, _LEAST_SLICES), math.ceil(games / _LARGEST_SLICE))
    plans: list[Plan] = []
    notes, results, last_fights = [], [], []
    exchanges = 0
    for some_orders in np.array_split(orders, slices):
        if exchanges < _MOST_EXCHANGES:
            some = Games.begun(fight, some_orders, for_dice)
            for wave in range(setup_of(fight).waves):
                if wave == len(plans) and len(some.still_in(wave)):
                    plans.append(_plan_for(some, wave, agents, games, for_plans))
                if wave < len(plans):
                    some.play(wave, agents, plans[wave], for_agents)
            notes.append(some.notes)
            results.append(some.states["result"].copy())
            last_fights.append(some.states["wave"].copy())
            exchanges += int(some.notes["fights"]["exchanges"].sum())
        advance(len(some_orders))
    return Played(joined(notes), np.concatenate(results), np.concatenate(last_fights), plans)


def _plan_for(arriving: Games, wave: int, agents: Agents, games: int, rng: np.random.Generator) -> Plan:
    """Only typical players have a plan. They take any foes who are not scripted to be typical too."""
    players, foes = agents
    if style_of(players) != TYPICAL:
        return Plan()
    expected = foes if isinstance(foes, Scripted) else players
    return best_plan(arriving, wave, (players, expected), games, rng)
