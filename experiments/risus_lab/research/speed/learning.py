"""How soon the judge's method learns duels, against MaskablePPO in the same time. Needs the train extra.

It trains the `judge-classic` recipe from nothing, until its regret on the duel suite is 1.5 points or the time is up.
It is graded each time that the run has grown by a quarter, so the time may be that much too long. Then the `demo`
recipe, which is MaskablePPO with its stock `MlpPolicy`, gets as many steps as fit in the same time. Each has one
thread, and the time for grading is not counted.
"""

import tempfile
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from risus_agents import grade
from risus_agents.grading.suites import Fights
from risus_agents.training.recipe import load_recipe
from risus_gym.forecasts.compiling import compile_advice
from risus_lab.research.speed.measure import Measurement

if TYPE_CHECKING:
    from risus_agents.training.learner import Learner

GOAL = 1.5  # points of regret
_JUDGE_STAGE, _PPO_STAGES = 10_000, 50  # steps, and stages: short enough to stop near the time that is wanted
_FIRST_GRADE, _LATER = 10.0, 1.25  # the seconds before the first grade, and how many times as late each other one is


class _Timed:
    """A run that counts the CPU time of its learning, and not that of its grades."""

    def __init__(self, learner: "Learner", stages: int, logs: Path) -> None:
        self._learner = learner
        self._stages = list(range(stages))
        self._logs = logs
        self.seconds = 0.0
        self.steps = 0

    @property
    def finished(self) -> bool:
        return not self._stages

    def learn_until(self, seconds: float) -> None:
        while self.seconds < seconds and not self.finished:
            start = time.process_time()
            self.steps = self._learner.learn(self._stages.pop(0), lambda _: None, self._logs)
            self.seconds += time.process_time() - start

    def regret(self, fights: Fights) -> float:
        return grade(self._learner.policy(), fights, exploitability=False).regret


def learning(most_seconds: float, fights: Fights = "duel") -> Iterator[Measurement]:
    """Train a judge until its regret on these fights reaches `GOAL`, or for `most_seconds`, and MaskablePPO for as
    long.
    """
    if not all(map(find_spec, ("sb3_contrib", "tensorboard"))):
        return
    from risus_agents.loading.isolation import sole_use_of_torch

    compile_advice()  # the judge's kernels, whose compiling is no part of learning
    with sole_use_of_torch(), tempfile.TemporaryDirectory() as logs:
        judge, ours = _judge_to_goal(most_seconds, fights, Path(logs))
        ppo = _ppo_for(judge.seconds, Path(logs))
        theirs = ppo.regret(fights)
    reached = f"to regret {GOAL}" if ours <= GOAL else f"stopped short of regret {GOAL}"
    times = judge.seconds, ppo.seconds, "s of CPU", judge.seconds / ppo.seconds
    yield Measurement(f"training the judge {reached}, and MaskablePPO for as long", *times)
    yield Measurement("the regret of each after that time", ours, theirs, "points", ours / max(theirs, 1e-9))


def _judge_to_goal(most_seconds: float, fights: Fights, logs: Path) -> tuple[_Timed, float]:
    from risus_agents.training.self_play import SelfPlay

    recipe = load_recipe("judge-classic", start_from=None, solved_after=None)
    recipe = recipe.model_copy(update={"stages": recipe.steps // _JUDGE_STAGE})
    run = _Timed(SelfPlay(recipe), recipe.stages, logs)
    while True:
        run.learn_until(min(most_seconds, max(_FIRST_GRADE, _LATER * run.seconds)))
        if (regret := run.regret(fights)) <= GOAL or run.seconds >= most_seconds or run.finished:
            return run, regret


def _ppo_for(seconds: float, logs: Path) -> _Timed:
    """Its learning rate falls to nothing over its steps, so a trial first finds how many steps fit in the time."""
    from risus_agents.training.ppo import PPOLearner

    def run(steps: int, seconds: float) -> _Timed:
        timed = _Timed(PPOLearner(load_recipe("demo", steps=steps, stages=_PPO_STAGES)), _PPO_STAGES, logs)
        timed.learn_until(seconds)
        return timed

    run(load_recipe("demo").steps, 0.001)  # one stage, so that the trial does not count any compiling
    trial = run(load_recipe("demo").steps, seconds / 10)
    return run(round(trial.steps / trial.seconds * seconds), seconds)
