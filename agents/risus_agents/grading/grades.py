"""`grade`: any agent's regret and exploitability over a list of fights."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from risus_agents.grading.parts import shared_out
from risus_agents.grading.regret import BOTH_SEATS, PLAYS, Graded, Regret
from risus_agents.grading.suites import Fights, scenarios_of
from risus_agents.loading.names import load_agent
from risus_agents.loading.observers import function_agent, model_agent
from risus_agents.networks.policy import Policy
from risus_gym.analysis.solution import Solution, solve
from risus_gym.base.errors import RisusError, at
from risus_gym.base.intervals import Z_95
from risus_gym.encoding.envelope import Envelope, envelope_for
from risus_gym.game.agent import Agent
from risus_gym.game.fight import Fight, setup_of
from risus_gym.game.strategies import agent_of, is_strategy
from risus_gym.rules.options import SWITCHES


@dataclass(frozen=True)
class Grade:
    """An agent's figures, as means over the fights and seats. A point is a hundredth of score."""

    regret: float  # the points given up against optimal play
    exploitability: float | None  # against the best response; None if it was not asked for, or regret is sampled
    illegal: float  # the share of its actions that were illegal, in sample plays
    margin: float | None  # half the 95% interval of a sampled regret; None if it is exact
    regrets: tuple[float, ...] = field(repr=False)  # by fight
    parts: dict[str, float] = field(repr=False)  # the regret by kind of choice


class FightGrade(NamedTuple):
    """An agent's figures in one fight, in a form that a worker can send back."""

    regret: Regret
    exploitability: float | None
    decisions: int
    illegal: int


def grade(
    agent: Any,
    fights: Fights = "duel",
    *,
    seat: int | None = None,
    env: Any = None,
    exploitability: bool = True,
    batched: bool = True,
) -> Grade:
    """Grade an agent against exact play. It is asked about each state that its own play can reach.

    Args:
        agent: an agent, its name or its file; a Stable-Baselines3 model, which plays its likeliest action; a function
            of a `Position`; or a function of observation and mask. A policy plays under any rules here.
        fights: a suite's name, or a list of scenarios.
        seat: 0 or 1 to play from just that seat. By default it plays from both.
        env: the environment whose observations and actions a model or a function expects. By default that is the one
            that a model is attached to, or else the id whose sizes match its own. A function sees the environment that
            the fights belong in, widened to hold them all.
        exploitability: whether to work that out too. Without it, the agent is asked about far fewer states.
        batched: whether a function takes many decisions at once, or else one.

    The wrappers of that environment are applied, and their statistics are left as they are: `VecNormalize`,
    `NormalizeObservation`, the mask wrappers, and any `ObservationWrapper` with no memory. Any other wrapper that could
    change observations or actions, such as a frame stack, is refused by name. So is any such wrapper in another
    process, as in a `SubprocVecEnv`; give one of its environments instead. A zip does not hold its wrappers, so one
    whose last observation was outside our range is refused too. Load it in Python, and give its environment as `env`.

    To count illegal actions, each fight is played 50 times from each seat against optimal play, with fixed seeds, as
    far as its first 60 choices and rolls. An agent that plays at random, and has no `probabilities` method, is graded
    on 50 whole plays. Its regret then has a margin, and it has no exploitability.

    Raises:
        TooLargeError: if a fight cannot be solved.
        RisusError: if a fight does not fit the agent, or a wrapper cannot be applied.
    """
    if seat not in (None, *BOTH_SEATS):
        raise RisusError(f"seat must be 0, 1 or None for both, not {seat!r}.")
    sides = BOTH_SEATS if seat is None else (seat,)
    loaded = [Fight(scenario) for scenario in scenarios_of(fights)]
    holding_all = reduce(or_, (envelope_for(setup_of(fight)) for fight in loaded))
    graded = as_agent(agent, env, holding_all, batched)
    grades = []
    for number, fight in enumerate(loaded, start=1):
        with at(f"fight {number}"):
            grades.append(grade_fight(solve(fight), graded, number, sides, exploitability))
    return summed(grades)


def as_agent(given: Any, env: Any = None, default: Envelope | None = None, batched: bool = True) -> Agent:
    """Return anything that `grade` takes as an agent. A model or a function sees what `env` shows.

    A policy is made to play under any rules, since how it fares under new ones is worth measuring.
    """
    if isinstance(given, str | os.PathLike):
        given = load_agent(given)
    if isinstance(given, Policy):
        return replace(given, varied_rules=SWITCHES)
    if hasattr(given, "act") or isinstance(given, type) or is_strategy(given):
        return agent_of(given)
    if hasattr(given, "predict") and hasattr(given, "get_env"):
        return model_agent(given, env)
    return function_agent(given, env, default, batched) if callable(given) else agent_of(given)


def grade_fight(
    solution: Solution, agent: Agent, seed: int, sides: Sequence[int], exploitability: bool, plays: int = PLAYS
) -> FightGrade:
    """Grade an agent in one fight, from these sides. The seed and the plays are for whatever has to be sampled."""
    graded = Graded(solution, agent, sides, against_anyone=exploitability)
    illegal, decisions = graded.illegal_actions(seed)
    return FightGrade(graded.regret(plays, seed), graded.exploitability(), decisions, illegal)


def summed(grades: Sequence[FightGrade]) -> Grade:
    """Return the means of the figures of several fights."""
    regrets = tuple(each.regret.points for each in grades)
    mean = float(np.mean(regrets))
    exploited = [each.exploitability for each in grades if each.exploitability is not None]
    variances = [each.regret.variance for each in grades if each.regret.variance is not None]
    return Grade(
        regret=mean,
        exploitability=float(np.mean(exploited)) if len(exploited) == len(grades) else None,
        illegal=sum(each.illegal for each in grades) / max(1, sum(each.decisions for each in grades)),
        margin=Z_95 * sum(variances) ** 0.5 / len(grades) if variances else None,
        regrets=regrets,
        parts=shared_out(mean, np.sum([each.regret.losses for each in grades], axis=0)),
    )
