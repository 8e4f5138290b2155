"""The Gymnasium environment."""

import operator
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from risus_gym.base.errors import RisusError
from risus_gym.envs.episodes import Episodes
from risus_gym.envs.oracle import Oracle
from risus_gym.envs.pickling import PickledWhole
from risus_gym.envs.spec import Spec, Who
from risus_gym.envs.story import RENDER_MODES, Story, journal_size
from risus_gym.game.fight import Position

Observation = NDArray[np.float32]


class RisusEnv(PickledWhole, gymnasium.Env[Observation, np.int64]):
    """One side of a fight. Make it with `gymnasium.make`, and reach these members through `env.unwrapped`.

    Args:
        scenario: one fight; a list, of which each episode plays one at random; or a function that returns a fight for a
            seeded NumPy generator. Default: new fighters each episode.
        rules: a dict of rule options, which overrides those of each scenario.
        opponent: any agent, by name, file, folder or object, or a list of which each episode meets one at random.
            Default: "greedy".
        seat: the side that the agent plays: 0, 1 or "random". Default: 0 with a scenario or in a gauntlet, and else
            random.
        aim: what the agent wants, such as "protect=Priest", a list of aims, or a dict of their weights. The reward at
            the end is then its worth, from 0 to 1.1.
        dice_rule: your own rule: a Python file, or an object with its functions. Observations do not show it.
        render_mode: "ansi" returns the story from `render()`, and "human" prints it as it happens. "rgb_array" returns
            a 640 by 480 picture of the fighters and the last dice, which `RecordVideo` can film.
        strict: raise on an illegal action.
        fighters, cliches, dice, health, zones, weapons, items, waves: make room for larger fights, and so widen the
            spaces.
        gear: 1 adds each cliché's bonus dice and lost tools to the observation. 0 leaves them out, with a warning if a
            scenario has any. Default: 1 if a scenario has any.

    A scenario or a list widens the spaces to fit, but a function and `reset(options={"scenario": ...})` do not. A fight
    that does not fit is refused, with the arguments that would make room. A function's scenario is read afresh for each
    episode, so a list is far quicker. Every id plays a scenario just as `solve` does, under its own rules. One of the
    other combat system is played too, with a warning.

    The quickest opponent is a single scripted baseline, which runs inside the compiled step. So does "optimal", if
    there is one fixed scenario. On drawn fights it is slow, since it solves each. Other opponents are asked in batches,
    from Python.

    `info` has the `action_mask`, the agent's `seat`, and `illegal_action`. `action_names` and `feature_names` name the
    actions and the observation's places. Clichés are numbered by their dice at the start, most first, and unusable ones
    are left out. A number without a limit, such as Lucky Shots, is observed as x / (x + k), for a fixed k.
    """

    metadata: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(self, *, _kind: str, render_mode: str | None = None, **arguments: Any) -> None:
        self._spec = Spec(_kind, **arguments)
        self._usual = self._episodes = self._spec.episodes(1, journal=journal_size(render_mode))
        self.render_mode = render_mode
        self.observation_space, self.action_space = self._spec.observation_space(), self._spec.action_space()
        self.action_names = self._spec.action_names
        self.feature_names = self._spec.feature_names
        self.envelope = self._spec.envelope
        self._oracle = Oracle()
        self._action = np.zeros(1, np.int64)
        self._result = self._episodes.new_result()  # written over at each step, which is quicker than a new one
        self._result.masks[:] = False
        self._story: Story | None = None
        self._running = self._begun = False

    @property
    def np_random(self) -> np.random.Generator:
        """The generator behind the dice. Setting it draws new dice at once, so that a copy forgets the original's
        future.
        """
        return super().np_random

    @np_random.setter
    def np_random(self, rng: np.random.Generator) -> None:
        self._np_random = rng
        self._np_random_seed = -1
        if not self._begun:
            return
        self._usual.seed(rng)
        if self._episodes is not self._usual:
            self._episodes.seed(self._usual.rng)
        if self._story:
            self._story.follow_new_dice()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a fight. `options={"scenario": ...}` plays that one in place of a drawn one."""
        super().reset(seed=seed)
        if seed is not None or not self._begun:
            self._usual.seed(self.np_random)
        self._episodes = self._usual
        self._running = False
        if options and options.get("scenario") is not None:
            self._episodes = self._spec.playing(options["scenario"]).episodes(1, journal=journal_size(self.render_mode))
            self._episodes.seed(self._usual.rng)
        self._result.flags[:] = False
        self._result.rewards[:] = 0
        result = self._episodes.reset(into=self._result)
        self._running = self._begun = True
        self._seat: int = result.seats.item()
        if self.render_mode:
            self._story = Story(self._episodes, self.render_mode)
            self._story.show()
        info = {"action_mask": result.masks[0].copy(), "seat": self._seat, "illegal_action": False}
        return result.observations[0].copy(), info

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Take an action, and play on to the agent's next choice or the end.

        An illegal action is played as the first legal one and flagged in `info`. In strict mode it raises `RisusError`.
        """
        if not self._running:
            raise gymnasium.error.ResetNeeded("The fight is over, or has not begun: call reset().")
        if not 0 <= (number := operator.index(action)) < len(self.action_names):
            raise RisusError(f"Actions run from 0 to {len(self.action_names) - 1}; got {number}.")
        self._action[0] = number
        if self._spec.strict:
            self._spec.refuse_illegal(self._action, self._result.masks)
        result = self._episodes.step(self._action, into=self._result)
        terminated, truncated, illegal = result.flags.ravel().tolist()
        self._running = not (terminated or truncated)
        if self._story:
            self._story.show()
        info = {"action_mask": result.masks[0].copy(), "seat": self._seat, "illegal_action": illegal}
        return result.observations[0].copy(), result.rewards.item(), terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        return np.array(self._result.masks[0])

    def ask(self, agent: Who) -> int:
        """Return the action that an agent would take in the learner's seat. Asking never changes an episode."""
        return int(self._oracle.actions(self._under_way(), agent)[0])

    def action_values(self, against: Who = "optimal") -> NDArray[np.float64]:
        """Return the exact mean reward of each action, if the learner then plays best against that agent.

        An illegal action has minus infinity, and where the fight is over, action 0 is worth the final reward. Each
        fight is solved once and remembered, so the agent must not change between calls. A fight of more than 8,000,000
        states raises `TooLargeError`, as most of Party-v1's default fights do.
        """
        return np.asarray(self._oracle.values(self._under_way(), against)[0])

    @property
    def position(self) -> Position:
        """The fight as it stands, in readable form."""
        return self._under_way().batch(np.zeros(1, np.int64)).position(0)

    def render(self) -> Any:
        """The story since the last call, or a picture. In "human" mode the story is printed as it happens."""
        return self._story.render() if self._story else None

    def _under_way(self) -> Episodes:
        if not self._begun:
            raise gymnasium.error.ResetNeeded("No fight has begun: call reset().")
        return self._episodes
