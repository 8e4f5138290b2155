"""What a learning curve is measured with."""

import warnings
from contextlib import suppress
from itertools import islice

import numpy as np

from risus_agents.grading.fight_kinds import drawn_fights, even_fights, even_table_fights
from risus_agents.grading.matches import play_seat
from risus_agents.grading.regret import regret
from risus_agents.grading.trials import TUNING_DICE, TUNING_GAMES, trial_of
from risus_agents.networks.policy import OutsideTrainingWarning
from risus_agents.training.recipe import Recipe
from risus_gym.analysis.solution import Solution, solve
from risus_gym.base.errors import TooLargeError
from risus_gym.envs.draws import PARTIES
from risus_gym.envs.kinds import KINDS
from risus_gym.game.agent import Agent
from risus_gym.game.built_in import player

TUNING_SEED = 1  # the benchmark suites are drawn with another
_QUICK_STATES = {"classic": 20_000, "advanced": 60_000, "gauntlet": 400_000}
_DRAWS = 50  # for each fight wanted; under some rules no fight is both small and even
_SCENARIO_STATES = 1_000_000
_TABLE_STATES = 400_000
_EPISODES = 4096


class Evaluation:
    """Measures an agent for a learning curve, by its exact regret on a few small fights.

    Where there are none, it samples the agent's score against `greedy`.
    """

    rivals: tuple[str, ...] = ("greedy", "underdog")  # whose figures a curve is plotted beside

    def __init__(self, recipe: Recipe) -> None:
        spec = recipe.spec()
        self._spec = spec
        self._sides = recipe.sides
        self._fights: list[Solution] = []
        if recipe.plays_any_fight:
            table = even_table_fights(TUNING_SEED, _TABLE_STATES, recipe.rules.system)
            self._fights = [solution for _, solution in islice(table, recipe.graded_fights)]
        elif recipe.own_fights:
            rng = np.random.default_rng(TUNING_SEED)
            own = {fight.scenario: fight for fight in (spec.drawn(rng) for _ in range(recipe.graded_fights))}
            for fight in own.values():
                with suppress(TooLargeError):
                    self._fights.append(solve(fight, max_states=_SCENARIO_STATES))
        elif KINDS[recipe.kind].draws != PARTIES:
            drawn = drawn_fights(recipe.kind, TUNING_SEED, recipe.rules.model_dump(exclude_unset=True))
            most = _QUICK_STATES["gauntlet" if recipe.kind == "gauntlet" else spec.rules.system]
            even = even_fights(islice(drawn, _DRAWS * recipe.graded_fights), most)
            self._fights = list(islice(even, recipe.graded_fights))
        self.name = "regret" if self._fights else "score_against_greedy"

    def __call__(self, agent: Agent) -> float:
        """Return the measure, in points."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", OutsideTrainingWarning)
            if self._fights:
                return float(np.mean([regret(solution, agent, self._sides) for solution in self._fights]))
            greedy = player("greedy")
            scores = [play_seat(self._spec, agent, greedy, _EPISODES, TUNING_SEED, side) for side in self._sides]
            return 100 * float(np.mean(scores))


class AimEvaluation:
    """Measures an NPC by the mean worth of its aim, in games that it never learns from."""

    name = "worth"
    rivals: tuple[str, ...] = ("exported",)

    def __init__(self, recipe: Recipe) -> None:
        self._challenge = recipe.challenge()

    def __call__(self, agent: Agent) -> float:
        """Return the measure, in points."""
        return 100 * float(trial_of(agent, self._challenge, TUNING_GAMES, TUNING_DICE).worths.mean())
