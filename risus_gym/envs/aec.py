"""The PettingZoo environment, in which an agent commands each side."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from risus_gym.base.errors import RisusError
from risus_gym.encoding.actions import checked_actions
from risus_gym.encoding.decisions import choices_for, seen_by
from risus_gym.envs.episodes import Episodes
from risus_gym.envs.kinds import kind_of
from risus_gym.envs.pickling import PickledWhole
from risus_gym.envs.spec import Spec, check_count
from risus_gym.envs.stepping import AGENT, TERMINATED, TRUNCATED
from risus_gym.envs.story import RENDER_MODES, Story, journal_size

_ROW = np.zeros(1, np.int64)


def env(env_id: str = "risus_gym/Duel-v0", **arguments: Any) -> AECEnv:
    """The fights of a Gymnasium id as an AEC environment. It takes its arguments, but no opponent, seat or aim.

    The agents are "side_0" and "side_1", and `max_episode_steps` counts the steps of both. Once the fight is over, a
    side's mask offers just action 0, since some libraries cannot take an empty one.
    """
    for refused in sorted({"opponent", "seat", "aim"} & set(arguments)):
        raise RisusError(f"Both sides are yours to play here, so there is no {refused} to give.")
    return OrderEnforcingWrapper(_FightAEC(env_id, **arguments))


class _FightAEC(PickledWhole, AECEnv):  # type: ignore[misc]
    metadata = {"name": "risus_v0", "render_modes": RENDER_MODES, "render_fps": 1, "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self, env_id: str, render_mode: str | None = None, max_episode_steps: int | None = None, **arguments: Any
    ) -> None:
        super().__init__()
        check_count("max_episode_steps", max_episode_steps)
        self._spec = Spec(kind_of(env_id), opponent="random", seat=0, **arguments)
        self._journal = journal_size(render_mode)
        self._max_steps = max_episode_steps
        self._usual = self._episodes = self._episodes_of(self._spec)
        self.render_mode = render_mode
        self.action_names = self._spec.action_names
        self.feature_names = self._spec.feature_names
        self.possible_agents = ["side_0", "side_1"]
        self._action_spaces = {agent: self._spec.action_space() for agent in self.possible_agents}
        self._observation_spaces = {
            agent: spaces.Dict(
                observation=self._spec.observation_space(),
                action_mask=spaces.Box(0, 1, (len(self.action_names),), np.int8),
            )
            for agent in self.possible_agents
        }
        self._story: Story | None = None

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self._observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self._action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._usual.seed(seed)
        self._episodes = self._usual
        if options and options.get("scenario") is not None:
            self._episodes = self._episodes_of(self._spec.playing(options["scenario"]))
            self._episodes.seed(self._usual.rng)
        self._episodes.reset()
        self._steps = 0
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (
            dict.fromkeys(self.agents, 0.0),
            dict.fromkeys(self.agents, 0.0),
        )
        self.terminations, self.truncations = (
            dict.fromkeys(self.agents, False),
            dict.fromkeys(self.agents, False),
        )
        self.infos: dict[str, dict[str, Any]] = {agent: {"illegal_action": False} for agent in self.agents}
        self._story = Story(self._episodes, self.render_mode) if self.render_mode else None
        self._pass_the_turn()

    def observe(self, agent: str) -> dict[str, Any]:
        batch = self._episodes.batch(_ROW)
        mask = np.zeros(len(self.action_names), np.int8)
        if self._is_done(agent):
            mask[0] = 1  # nothing is legal now, but a library that samples from an empty mask fails
        elif agent == self.agent_selection:
            mask[:] = batch.mask[0]
        seen = seen_by(batch, np.array([self.possible_agents.index(agent)], np.int16))
        return {"observation": seen[0], "action_mask": mask}

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self._is_done(agent):
            self._was_dead_step(action)
            return
        batch = self._episodes.batch(_ROW)
        actions = checked_actions(np.array([action]), 1, len(self.action_names))
        if self._spec.strict:
            self._spec.refuse_illegal(actions, batch.mask)
        self.infos[agent] = {"illegal_action": not batch.mask[0, actions[0]]}
        result = self._episodes.step(actions if agent == "side_0" else choices_for(batch, actions))
        self._cumulative_rewards[agent] = 0.0
        self.rewards = {"side_0": float(result.rewards[0]), "side_1": 0.0 - float(result.rewards[0])}
        self.terminations = dict.fromkeys(self.agents, bool(result.flags[TERMINATED, 0]))
        self._steps += 1
        out_of_time = self._steps == self._max_steps or result.flags[TRUNCATED, 0]
        if out_of_time and not self.terminations[agent]:
            self.truncations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()
        self._pass_the_turn()

    def render(self) -> Any:
        """The story since the last call, or a picture. In "human" mode the story is printed as it happens."""
        return self._story.render() if self._story else None

    def close(self) -> None:
        """There is nothing to release."""

    def _episodes_of(self, spec: Spec) -> Episodes:
        episodes = spec.episodes(1, journal=self._journal, observing=False)
        episodes.play_against([])
        return episodes

    def _is_done(self, agent: str) -> bool:
        return self.terminations.get(agent, True) or self.truncations[agent]

    def _pass_the_turn(self) -> None:
        self.agent_selection: str = "side_0" if self._episodes.waiting[0] == AGENT else "side_1"
        if self._story:
            self._story.show()
