"""Reinforcement learning: MaskablePPO, against given opponents and a pool of its own past selves."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import configure
from stable_baselines3.common.vec_env.base_vec_env import VecEnvObs, VecEnvStepReturn, VecEnvWrapper

from risus_agents.loading.names import load_agent
from risus_agents.networks.policy import Policy
from risus_agents.networks.shared_weights import ClicheWeights
from risus_agents.training.learner import layers_of, policy_from, stage_rng, widen
from risus_agents.training.recipe import Recipe
from risus_agents.training.shared_policy import SharedPolicy
from risus_gym.base.errors import at
from risus_gym.base.records import Ints
from risus_gym.encoding.decisions import Decisions
from risus_gym.envs.sb3 import RisusVecEnv
from risus_gym.game.agent import EngineAgent


class IdleCost(VecEnvWrapper):
    """Charges the aggressor for each turn on which it does not attack.

    To wait once is often just as good as to attack, but an aggressor who always waits loses. Nothing in the
    reward for one such turn says so.
    """

    def __init__(self, env: RisusVecEnv, cost: float) -> None:
        super().__init__(env)
        self._needs = [env.feature_names.index(name) for name in ("phase=turn", "aggressor")]
        self._cost_of = np.array([0.0 if name.startswith("attack_") else cost for name in env.action_names], np.float32)

    def reset(self) -> VecEnvObs:
        """Start every episode afresh."""
        self._observations: Any = self.venv.reset()
        return np.asarray(self._observations)

    def step_async(self, actions: NDArray[Any]) -> None:
        """Note what these actions cost, and pass them on."""
        self._costs = self._observations[:, self._needs].prod(axis=1) * self._cost_of[actions]
        self.venv.step_async(actions)

    def step_wait(self) -> VecEnvStepReturn:
        """Step every episode, and take the costs off the rewards."""
        self._observations, rewards, dones, infos = self.venv.step_wait()
        return self._observations, rewards - self._costs, dones, infos


_PAST_SELVES = 8
_LOGGED_EPISODES = 2000  # behind each mean reward in the logs
_LATEST_SHARE = 0.75  # of self-play


class _PastSelf(EngineAgent):
    """It samples its actions, for variety."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def choose(self, batch: Decisions) -> Ints:
        return self.policy.best_choices(batch, batch.rng.gumbel(size=batch.mask.shape))


class _EachRollout(BaseCallback):
    def __init__(self, starting: Callable[[], None], ended: Callable[[], None]) -> None:
        super().__init__()
        self._starting = starting
        self._ended = ended

    def _on_rollout_start(self) -> None:
        self._starting()

    def _on_rollout_end(self) -> None:
        self._ended()

    def _on_step(self) -> bool:
        return True


def make_model(recipe: Recipe, env: Any) -> MaskablePPO:
    """Return MaskablePPO with a recipe's settings. It has no discount, which would pay an agent that is behind to
    stall.
    """
    if recipe.shared_width:
        sizes = {"envelope": recipe.spec().envelope, "width": recipe.shared_width, "hidden": recipe.layers}
    else:
        sizes = {"net_arch": list(recipe.layers), "activation_fn": torch.nn.ReLU}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="You have specified a mini-batch size")
        return MaskablePPO(
            SharedPolicy if recipe.shared_width else "MlpPolicy",
            env,
            gamma=1.0,
            gae_lambda=recipe.gae_lambda,
            learning_rate=recipe.learning_rate,
            n_steps=recipe.rollout,
            batch_size=recipe.batch_size,
            n_epochs=recipe.epochs,
            ent_coef=recipe.entropy,
            policy_kwargs=sizes,
            stats_window_size=_LOGGED_EPISODES,
            seed=recipe.seed,
            device="cpu",
        )


class PPOLearner:
    """Trains a policy with MaskablePPO. The learning rate and the entropy bonus both fall to nothing over the run."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        with at("opponents"):
            self._opponents = [load_agent(name) for name in recipe.opponents]
        self._env = RisusVecEnv(recipe.env, recipe.envs, threads=1, **recipe.arguments)
        self._model = make_model(recipe, IdleCost(self._env, recipe.idle_cost) if recipe.idle_cost else self._env)
        self._seen = np.zeros((2, len(self._env.feature_names)), np.float32)
        self._past: list[Policy] = []
        self._template = policy_from(recipe, (), self._seen)

    def learn(self, stage: int, advance: Callable[[int], None], logs: Path) -> int:
        """Do one stage, and return the steps taken so far."""
        recipe = self._recipe
        model = self._model
        rng = stage_rng(self._recipe, stage)
        np.random.seed(rng.integers(2**32))  # SB3 shuffles its batches with the global generator
        self._env.seed(int(rng.integers(2**32)))
        model._last_obs = None
        others = self._opponents
        latest = _PastSelf(self.policy())
        earlier = _PastSelf(self.policy())
        shares = [_LATEST_SHARE * recipe.self_play, (1 - _LATEST_SHARE) * recipe.self_play]
        shares += [(1 - recipe.self_play) / len(others)] * len(others)
        of_env = rng.choice(len(shares), recipe.envs, p=shares)
        if len(others) == 1 and not recipe.self_play:
            self._env.play_against(others)
        else:
            self._env.play_against([latest, earlier, *others], of_env)

        def starting() -> None:
            left = max(0.0, 1 - model.num_timesteps / recipe.steps)
            model.lr_schedule = lambda _: left * recipe.learning_rate
            model.ent_coef = left * recipe.entropy
            latest.policy = self.policy()
            if self._past:
                earlier.policy = self._past[rng.integers(len(self._past))]

        def ended() -> None:
            widen(self._seen, model.rollout_buffer.observations.reshape(-1, self._seen.shape[1]))
            advance(recipe.envs * recipe.rollout)

        model.set_logger(configure(str(logs), ["tensorboard"]))
        try:
            steps = recipe.steps * (stage + 1) // recipe.stages - model.num_timesteps
            model.learn(steps, _EachRollout(starting, ended), reset_num_timesteps=False)
        finally:
            model.logger.close()
        self._past = [*self._past, self.policy()][-_PAST_SELVES:]
        return int(model.num_timesteps)

    def policy(self) -> Policy:
        """Return the agent as it is now."""
        network = self._model.policy
        if isinstance(network, SharedPolicy):
            shared, layers = network.mlp_extractor.weights()
            return self._policy_of(layers, shared)
        layers = layers_of(network.mlp_extractor.policy_net, network.action_net)
        return replace(self._template, layers=layers, seen=self._seen.copy())

    def _policy_of(self, layers: Any, shared: Any) -> Policy:
        """From tensors."""

        def arrays(tensors: Any) -> tuple[Any, ...]:
            return tuple(tensor.detach().numpy().copy() for tensor in tensors)

        copied = ClicheWeights(*arrays(shared)) if shared else None
        return replace(self._template, layers=tuple(map(arrays, layers)), shared=copied, seen=self._seen.copy())

    def state(self) -> dict[str, Any]:
        """Return what a checkpoint must hold."""
        return {
            "network": self._model.policy.state_dict(),
            "optimiser": self._model.policy.optimizer.state_dict(),
            "steps": int(self._model.num_timesteps),
            "seen": torch.tensor(self._seen),
            "past": [[list(map(torch.tensor, layer)) for layer in past.layers] for past in self._past],
            "past_shared": [list(map(torch.tensor, past.shared)) for past in self._past if past.shared],
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from a checkpoint."""
        self._model.policy.load_state_dict(state["network"])
        self._model.policy.optimizer.load_state_dict(state["optimiser"])
        self._model.num_timesteps = state["steps"]
        self._seen = state["seen"].numpy()
        self._past = [self._policy_of(*past) for past in zip_longest(state["past"], state.get("past_shared", []))]
