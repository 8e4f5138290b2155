"""Reinforcement learning: MaskablePPO, against baselines and a pool of its own past selves."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import configure

from risus_agents.policy import Layers, Policy
from risus_agents.training.learner import layers_of, policy_from, stage_rng, widen
from risus_agents.training.recipe import Recipe
from risus_gym.encoding.decisions import Decisions
from risus_gym.envs.sb3 import RisusVecEnv
from risus_gym.game.agent import EngineAgent
from risus_gym.game.players import Scripted
from risus_gym.jit.records import Ints

_PAST_SELVES = 8
_LATEST_SHARE = 0.75  # of self-play


class _Pool(EngineAgent):
    """Each episode slot has its own opponent. A past self samples its actions, for variety."""

    def __init__(self, members: list[Policy | Scripted], of_slot: Ints) -> None:
        self.members, self._of_slot = members, of_slot

    def choose(self, batch: Decisions) -> Ints:
        choices = np.empty(len(batch), np.int64)
        for number, member in enumerate(self.members):
            if len(rows := np.flatnonzero(self._of_slot[batch.which] == number)):
                part = batch[rows]
                if isinstance(member, Policy):
                    choices[rows] = member.best_choices(part, part.rng.gumbel(size=part.mask.shape))
                else:
                    choices[rows] = member.choose(part)
        return choices


class _EachRollout(BaseCallback):
    def __init__(self, starting: Callable[[], None], ended: Callable[[], None]) -> None:
        super().__init__()
        self._starting, self._ended = starting, ended

    def _on_rollout_start(self) -> None:
        self._starting()

    def _on_rollout_end(self) -> None:
        self._ended()

    def _on_step(self) -> bool:
        return True


def make_model(recipe: Recipe, env: Any) -> MaskablePPO:
    """The reward comes only at the end, and any discount would pay an agent that is behind to stall."""
    torch.distributions.Distribution.set_default_validate_args(False)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="You have specified a mini-batch size")
        return MaskablePPO(
            "MlpPolicy",
            env,
            gamma=1.0,
            gae_lambda=recipe.gae_lambda,
            learning_rate=recipe.learning_rate,
            n_steps=recipe.rollout,
            batch_size=recipe.batch_size,
            n_epochs=recipe.epochs,
            ent_coef=recipe.entropy,
            policy_kwargs={"net_arch": list(recipe.layers), "activation_fn": torch.nn.ReLU},
            seed=recipe.seed,
            device="cpu",
        )


class PPOLearner:
    """The learning rate and the entropy bonus both fall to nothing over the run."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._env = RisusVecEnv(recipe.env, recipe.envs, threads=1, **recipe.arguments)
        self._model = make_model(recipe, self._env)
        self._seen = np.zeros((2, len(self._env.feature_names)), np.float32)
        self._past: list[Layers] = []
        self._template = policy_from(recipe, (), self._seen)

    def learn(self, stage: int, advance: Callable[[int], None], logs: Path) -> int:
        recipe, model, rng = self._recipe, self._model, stage_rng(self._recipe, stage)
        np.random.seed(rng.integers(2**32))  # SB3 shuffles its batches with the global generator
        self._env.seed(int(rng.integers(2**32)))
        model._last_obs = None
        baselines = [Scripted(name) for name in recipe.opponents]
        shares = [_LATEST_SHARE * recipe.self_play, (1 - _LATEST_SHARE) * recipe.self_play]
        shares += [(1 - recipe.self_play) / len(baselines)] * len(baselines)
        pool = _Pool([self.policy(), self.policy(), *baselines], rng.choice(len(shares), recipe.envs, p=shares))
        self._env.play_against(baselines[0] if len(baselines) == 1 and not recipe.self_play else pool)

        def starting() -> None:
            left = max(0.0, 1 - model.num_timesteps / recipe.steps)
            model.lr_schedule, model.ent_coef = lambda _: left * recipe.learning_rate, left * recipe.entropy
            pool.members[0] = self.policy()
            if self._past:
                pool.members[1] = replace(self._template, layers=self._past[rng.integers(len(self._past))])

        def ended() -> None:
            widen(self._seen, model.rollout_buffer.observations.reshape(-1, self._seen.shape[1]))
            advance(recipe.envs * recipe.rollout)

        model.set_logger(configure(str(logs), ["tensorboard"]))
        try:
            steps = recipe.steps * (stage + 1) // recipe.stages - model.num_timesteps
            model.learn(steps, _EachRollout(starting, ended), reset_num_timesteps=False)
        finally:
            model.logger.close()
        self._past = [*self._past, self.policy().layers][-_PAST_SELVES:]
        return int(model.num_timesteps)

    def policy(self) -> Policy:
        network = self._model.policy
        layers = layers_of(network.mlp_extractor.policy_net, network.action_net)
        return replace(self._template, layers=layers, seen=self._seen.copy())

    def state(self) -> dict[str, Any]:
        return {
            "network": self._model.policy.state_dict(),
            "optimiser": self._model.policy.optimizer.state_dict(),
            "steps": int(self._model.num_timesteps),
            "seen": torch.tensor(self._seen),
            "past": [[[torch.tensor(array) for array in layer] for layer in layers] for layers in self._past],
        }

    def restore(self, state: dict[str, Any]) -> None:
        self._model.policy.load_state_dict(state["network"])
        self._model.policy.optimizer.load_state_dict(state["optimiser"])
        self._model.num_timesteps, self._seen = state["steps"], state["seen"].numpy()
        self._past = [tuple((w.numpy(), b.numpy()) for w, b in layers) for layers in state["past"]]
