"""Trying an NPC in the fight that it is trained for: how far it gets its aim, and what it does."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from risus_agents.grading.habits import Deed, deeds_in
from risus_gym.analysis.solution import solve
from risus_gym.base.errors import TooLargeError, at
from risus_gym.base.intervals import Z_95
from risus_gym.base.records import Bools, Floats
from risus_gym.game.agent import Agent
from risus_gym.game.aims import Aim, AimLike, attainment, check_aim, fallen, read_aim, worth
from risus_gym.game.fight import Fight, setup_of
from risus_gym.game.games import Games, choices_asking_once
from risus_gym.game.judged import Judged
from risus_gym.game.levels import Noisy
from risus_gym.game.players import Optimal, Scripted
from risus_gym.scenario.model import Scenario

TUNING_GAMES, FRESH_GAMES = 2500, 5000
TUNING_DICE, FRESH_DICE = (1, 0, 1), (1, 0, 2)  # seeds that no stage of training has
_SOLVED_STATES = 1_000_000  # for the best reply


class Challenge(NamedTuple):
    """What an NPC is trained for."""

    fight: Fight
    side: int
    opponent: Agent
    aim: Aim


def challenge_of(scenario: Scenario, side: int, opponent: str, aim: AimLike) -> Challenge:
    """Return a challenge. Raises `RisusError` for an unknown opponent, aim or name."""
    from risus_agents.loading.names import load_agent  # not at the top, since the site leaves that folder out

    fight = Fight(scenario)
    aim = read_aim(aim)
    check_aim(aim, fight, side)
    with at("the opponent"):
        return Challenge(fight, side, _quick_enough(load_agent(opponent), fight), aim)


def _quick_enough(opponent: Agent, fight: Fight) -> Agent:
    """Training takes tens of thousands of games, so an opponent that would look far ahead looks just once."""
    if isinstance(opponent, Judged):
        return Judged(opponent.network)
    if isinstance(opponent, Optimal) and opponent.choices_for(setup_of(fight)) is None:
        return Judged()
    return opponent


class Trial(NamedTuple):
    """Games of one NPC. Each array has a row for each game."""

    worths: Floats
    attained: Floats  # of the aim alone
    wins: Bools
    fallen: Bools  # by row of the fight
    deeds: Counter[Deed]


def trial_of(npc: Agent, challenge: Challenge, count: int, seed: tuple[int, ...]) -> Trial:
    """Play so many games. With the same seed, each NPC meets the same dice."""
    fight, side, opponent, aim = challenge
    games = Games.of(fight, count, np.random.default_rng(seed))
    deeds = Counter[Deed]()
    for rows in games.decisions_of(side, opponent):
        batch = games.now[rows]
        choices = choices_asking_once(npc, batch)
        games.choose(rows, choices)
        deeds += deeds_in(fight, batch.states, choices)
    out = fallen(games.now)[:, : setup_of(fight).n]
    return Trial(worth(aim, side, games.now), attainment(aim, side, games.now), games.scores(side) == 1, out, deeds)


def margin_of(figures: Floats | Bools) -> float:
    """Return half the 95% interval of a mean over games."""
    return float(Z_95 * np.std(figures, ddof=1) / np.sqrt(len(figures)))


def has_gained(before: Trial, after: Trial) -> bool:
    """Whether one NPC did better than another on the same dice, by more than luck would explain."""
    gains = after.worths - before.worths
    return bool(gains.mean() > margin_of(gains))


def best_possible(challenge: Challenge) -> float | None:
    """Return the exact worth of the best reply, if the fight is small and the opponent quick to ask."""
    fight, side, opponent, aim = challenge
    if not isinstance(opponent, Scripted | Optimal | Noisy):
        return None
    try:
        solution = solve(fight, max_states=_SOLVED_STATES)
    except TooLargeError:
        return None
    return (solution.played_by(opponent, None) if side else solution.played_by(None, opponent)).worth(aim, side)
