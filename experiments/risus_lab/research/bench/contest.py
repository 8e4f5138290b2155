"""One fight's share of a tournament. These run in worker processes, so they take names and plain data."""

import secrets
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np

from risus_agents.grading.estimates import GAMES, estimated_regret
from risus_agents.grading.matches import play_out
from risus_agents.grading.regret import BOTH_SEATS, POINTS, Graded, Regret
from risus_agents.loading.names import load_agent
from risus_gym.analysis.estimate import Estimate
from risus_gym.analysis.solution import Solution, solve
from risus_gym.base.errors import TooLargeError, at
from risus_gym.envs.spec import Spec, spec_for
from risus_gym.game.agent import Agent
from risus_gym.game.built_in import AGENT_NAMES
from risus_gym.game.fight import Fight
from risus_gym.game.judged import DEFAULT_BUDGET
from risus_gym.game.players import Optimal
from risus_gym.rules.dice_rule import DiceRule
from risus_lab.research.bench.mistakes import MOST_MISTAKES, Mistake, choices_met, costliest

OPTIMAL = "optimal"
_LEAST_VARIANCE = 1e-12  # so that a sampled figure never looks exact


@dataclass(frozen=True)
class Entry:
    """Who takes part, and how. `names` includes optimal if regret is wanted."""

    names: tuple[str, ...]
    allow_pickle: bool
    plays: int = 0  # of each fight from each seat, for a pair that can't be graded exactly
    seed: int = 0
    methods: tuple[str, ...] = ()
    sides: tuple[int, ...] = BOTH_SEATS  # from just one seat, the agents are graded but do not meet each other
    dice_rule: DiceRule | None = None  # unpickling it loads it, for the fights that refer to it
    run: str = field(default_factory=secrets.token_hex)  # so that a cluster's workers don't play an earlier run's file

    def agent(self, name: str) -> Agent:
        """Return an agent by name. A built-in one is fresh, so that solved fights aren't kept; a user's own is loaded
        once.
        """
        return load_agent(name) if name in AGENT_NAMES else _own_agent(self, name)


@lru_cache(maxsize=64)
def _own_agent(entry: Entry, name: str) -> Agent:
    return load_agent(name, allow_pickle=entry.allow_pickle)


@dataclass
class Contest:
    """By agent and opponent: the mean score over both seats, and its variance, which is 0 if it is exact."""

    scores: np.ndarray
    variances: np.ndarray
    exploitability: np.ndarray  # NaN where it can't be computed
    regrets: list[Regret] = field(default_factory=list)  # by agent, if the fight is solved
    mistakes: dict[str, list[Mistake]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def among(cls, n: int) -> "Contest":
        """Return a contest between `n` agents with nothing recorded yet."""
        return cls(np.full((n, n), 0.5), np.zeros((n, n)), np.full(n, np.nan))

    def record(self, i: int, j: int, score: float, variance: float = 0.0) -> None:
        """Note agent i's mean score against agent j, and so j's against i."""
        self.scores[i, j] = score
        self.scores[j, i] = 1 - score
        self.variances[i, j] = self.variances[j, i] = variance

    def record_regret(self, i: int, optimal: int) -> None:
        """Note the score against optimal play that follows from an agent's sampled regret.

        Best play scores exactly a half over both seats of any fight.
        """
        points, variance, *_ = self.regrets[i]
        self.record(i, optimal, 0.5 - points / POINTS, max(variance or 0.0, _LEAST_VARIANCE) / POINTS**2)

    def sample(self, i: int, j: int, scores: np.ndarray) -> None:
        """Note the mean of sampled scores. A win and a loss are added for the variance, so no sweep looks exact."""
        self.record(i, j, float(scores.mean()), float(np.r_[scores, 0, 1].var(ddof=1) / len(scores)))


def _grade_each(
    contest: Contest, entry: Entry, agents: list[Agent], solution: Solution, number: int, seed: int, mistakes: int
) -> list[Graded]:
    """Note each agent's regret, exploitability and costliest mistakes in a solved fight."""
    found = []
    for i, (name, agent) in enumerate(zip(entry.names, agents, strict=True)):
        with at(name):
            graded = Graded(solution, agent, entry.sides, against_anyone=True)
            contest.regrets.append(graded.regret(entry.plays, seed))
        if graded.strategies:
            contest.exploitability[i] = graded.exploitability()
        if type(agent) is not Optimal:
            met = [choices_met(solution, strategy, side, number) for side, strategy in graded.strategies.items()]
            contest.mistakes[name] = costliest(solution, solution.fight, met, number, mistakes)
        found.append(graded)
    return found


def _estimate_each(contest: Contest, entry: Entry, agents: list[Agent], fight: Fight, number: int, seed: int) -> None:
    """Note each agent's regret and costliest mistakes in a fight that is too large to solve."""
    estimate = Estimate(fight, 4 * DEFAULT_BUDGET)  # for a narrower range than advice has time for
    games = min(GAMES, entry.plays)
    for name, agent in zip(entry.names, agents, strict=True):
        with at(name):
            by_seat = [estimated_regret(estimate, fight, agent, side, games, seed) for side in entry.sides]
        regrets = [regret for regret, _ in by_seat]
        points = fmean(regret.points for regret in regrets)
        variance = fmean(regret.variance or 0.0 for regret in regrets)  # the seats share the estimate, and its error
        contest.regrets.append(regrets[0]._replace(points=points, variance=variance))
        met = [choices for _, choices in by_seat if choices]
        contest.mistakes[name] = costliest(estimate, fight, met, number, MOST_MISTAKES)


def one_fight(entry: Entry, number: int, scenario: dict[str, Any], is_one_of_many: bool) -> Contest | None:
    """Grade each agent in one fight, and match every pair: exactly where that can be done, and else by playing.

    If it `is_one_of_many`, a fight that is too large to solve gives None instead.
    """
    solution = None
    with suppress(TooLargeError):
        solution = solve(scenario)
    if solution is None and is_one_of_many:
        return None
    contest = Contest.among(len(entry.names))
    agents = [entry.agent(name) for name in entry.names]
    seed = int(np.random.default_rng([entry.seed, number]).integers(2**63))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        graded = []
        if solution:
            graded = _grade_each(contest, entry, agents, solution, number, seed, 1 if is_one_of_many else MOST_MISTAKES)
        else:
            _estimate_each(contest, entry, agents, Fight(scenario), number, seed)
        for i, j in combinations(range(len(agents)), 2) if entry.sides == BOTH_SEATS else ():
            exact = graded[i].score_against(graded[j]) if graded else None
            if exact is not None:
                contest.record(i, j, exact)
            elif graded and entry.names[j] == OPTIMAL:
                contest.record_regret(i, j)
            elif graded and entry.names[i] == OPTIMAL:
                contest.record_regret(j, i)
            else:
                contest.sample(i, j, play_out(spec_for(scenario), agents[i], agents[j], entry.plays, seed))
    contest.warnings = [str(warning.message) for warning in caught]
    return contest


def one_pair(entry: Entry, rules: dict[str, Any], i: int, j: int) -> np.ndarray:
    """Return agent i's scores against agent j in `entry.plays` of Party-v1's fights. All pairs meet the same ones."""
    first, second = entry.agent(entry.names[i]), entry.agent(entry.names[j])
    return np.asarray(play_out(Spec("party", rules=rules), first, second, entry.plays, entry.seed))
