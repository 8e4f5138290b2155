"""What a learning curve is measured with."""

import warnings
from contextlib import suppress
from itertools import islice

import numpy as np

from risus_agents.grading import drawn_fights, even_fights, regret
from risus_agents.matches import play_out
from risus_agents.policy import OutsideTrainingWarning
from risus_agents.training.recipe import Recipe
from risus_gym.analysis.solution import Solution, solve
from risus_gym.base.errors import TooLargeError
from risus_gym.envs.draws import DUELS
from risus_gym.envs.spec import KINDS
from risus_gym.game.agent import Agent
from risus_gym.game.players import player

TUNING_SEED = 1  # the benchmark suites are drawn with another
_QUICK_STATES = {"classic": 20_000, "advanced": 60_000}
_DRAWS = 50  # for each fight wanted; under some rules no fight is both small and even
_SCENARIO_STATES = 1_000_000
_EPISODES = 4096


class Evaluation:
    """Exact regret on a few small fights; where there are none, the sampled score against greedy."""

    def __init__(self, recipe: Recipe) -> None:
        self._spec = spec = recipe.spec()
        self._fights: list[Solution] = []
        if recipe.scenario is not None:
            with suppress(TooLargeError):
                self._fights = [solve(spec.drawn(np.random.default_rng(0)), max_states=_SCENARIO_STATES)]
        elif KINDS[recipe.kind].draws == DUELS:
            drawn = drawn_fights(recipe.kind, TUNING_SEED, recipe.rules.model_dump(exclude_unset=True))
            even = even_fights(islice(drawn, _DRAWS * recipe.graded_fights), _QUICK_STATES[spec.rules.system])
            self._fights = list(islice(even, recipe.graded_fights))
        self.name = "regret" if self._fights else "score_against_greedy"

    def __call__(self, agent: Agent) -> float:
        """In points."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", OutsideTrainingWarning)
            if self._fights:
                return float(np.mean([regret(solution, agent) for solution in self._fights]))
            return 100 * float(play_out(self._spec, agent, player("greedy"), _EPISODES, TUNING_SEED).mean())
