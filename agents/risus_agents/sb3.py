"""A Stable-Baselines3 callback that logs exact grades. Needs the `train` extra."""

from stable_baselines3.common.callbacks import BaseCallback

from risus_agents.grading.grades import Grade, grade
from risus_agents.grading.suites import Fights, scenarios_of
from risus_gym.base.errors import RisusError


class RegretCallback(BaseCallback):
    """Grades the model at the start, after `every` steps of all its envs together, and at the end.

    It logs `grade/regret` and `grade/illegal`, and keeps each grade in `history`, by the steps taken.

    Each grading solves the fights again. Advanced duels and gauntlets are slow to solve, so give it no more than a few
    dozen of those.
    """

    def __init__(self, fights: Fights = "duel", every: int = 100_000, *, seat: int | None = None) -> None:
        super().__init__()
        if every < 1:
            raise RisusError(f"every must be at least 1, not {every}.")
        self._fights = scenarios_of(fights)
        self._every = every
        self._seat = seat
        self._graded_at = 0
        self.history: dict[int, Grade] = {}

    def _on_training_start(self) -> None:
        self._grade()

    def _on_step(self) -> bool:
        if self.num_timesteps - self._graded_at >= self._every:
            self._grade()
        return True

    def _on_training_end(self) -> None:
        self._grade()

    def _grade(self) -> None:
        self._graded_at = self.model.num_timesteps
        found = self.history[self._graded_at] = grade(self.model, self._fights, seat=self._seat, exploitability=False)
        self.logger.record("grade/regret", found.regret)
        self.logger.record("grade/illegal", found.illegal)
        self.logger.dump(self._graded_at)
