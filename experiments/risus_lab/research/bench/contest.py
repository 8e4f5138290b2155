"""One fight's share of a tournament. These run in worker processes, so they take names and plain data."""

import secrets
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from risus_agents.grading import Seats, match, points_given_up, seats
from risus_agents.matches import play_out
from risus_agents.named import load_agent
from risus_gym.analysis.solution import UngradableError, solve
from risus_gym.base.errors import TooLargeError, at
from risus_gym.envs.spec import Spec, spec_for
from risus_gym.game.agent import Agent
from risus_gym.game.built_in import AGENT_NAMES
from risus_gym.game.players import Optimal
from risus_lab.research.bench.mistakes import Mistake, costliest


@dataclass(frozen=True)
class Entry:
    """Who takes part, and how. `names` includes optimal if regret is wanted."""

    names: tuple[str, ...]
    allow_pickle: bool
    plays: int = 0  # of each fight from each seat, for a pair that can't be graded exactly
    seed: int = 0
    methods: tuple[str, ...] = ()
    run: str = field(default_factory=secrets.token_hex)  # so that a cluster's workers don't play an earlier run's file

    def agent(self, name: str) -> Agent:
        """A fresh built-in agent, so that solved fights aren't kept; a user's own is loaded once."""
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
    mistakes: dict[str, list[Mistake]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def among(cls, n: int) -> "Contest":
        return cls(np.full((n, n), 0.5), np.zeros((n, n)), np.full(n, np.nan))

    def record(self, i: int, j: int, score: float, variance: float = 0.0) -> None:
        self.scores[i, j], self.scores[j, i] = score, 1 - score
        self.variances[i, j] = self.variances[j, i] = variance

    def sample(self, i: int, j: int, scores: np.ndarray) -> None:
        """A win and a loss are added for the variance, so that a clean sweep doesn't look exact."""
        self.record(i, j, float(scores.mean()), float(np.r_[scores, 0, 1].var(ddof=1) / len(scores)))


def one_fight(entry: Entry, number: int, scenario: dict[str, Any], must_solve: bool) -> Contest | None:
    """Every pair in one fight: exactly where the fight and both agents allow it, else by playing.

    With `must_solve`, a fight that is too large gives None instead.
    """
    solution = None
    with suppress(TooLargeError):
        solution = solve(scenario)
    if solution is None and must_solve:
        return None
    contest = Contest.among(len(entry.names))
    agents = [entry.agent(name) for name in entry.names]
    exact: dict[int, Seats] = {}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        if solution is not None:
            for i, (name, agent) in enumerate(zip(entry.names, agents, strict=True)):
                with at(name), suppress(UngradableError):
                    exact[i] = seats(solution, agent)
                    perfect = type(agent) is Optimal
                    contest.exploitability[i] = points_given_up(match(solution, exact[i], (None, None)))
                    contest.mistakes[name] = [] if perfect else costliest(solution, exact[i], number)
        for i, j in combinations(range(len(agents)), 2):
            if solution is not None and i in exact and j in exact:
                contest.record(i, j, match(solution, exact[i], exact[j]))
            else:
                seed = int(np.random.default_rng([entry.seed, number]).integers(2**63))
                contest.sample(i, j, play_out(spec_for(scenario), agents[i], agents[j], entry.plays, seed))
    contest.warnings = [str(warning.message) for warning in caught]
    return contest


def one_pair(entry: Entry, rules: dict[str, Any], i: int, j: int) -> np.ndarray:
    """Two agents over `entry.plays` of Party-v1's fights. Every pair meets the same fights."""
    first, second = entry.agent(entry.names[i]), entry.agent(entry.names[j])
    return np.asarray(play_out(Spec("party", rules=rules), first, second, entry.plays, entry.seed))
