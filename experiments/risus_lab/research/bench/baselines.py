"""Stock MaskablePPO and DQN for the scorecard. `python -m risus_lab.research.bench.baselines --help` says how."""

import io
from argparse import ArgumentParser
from itertools import product
from pathlib import Path
from typing import Any

from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN

from risus_agents.loading.isolation import sole_use_of_torch
from risus_gym.base.files import check_writable, write_file
from risus_gym.envs.sb3 import RisusVecEnv
from risus_lab.research.workers import Workers

_ENVS = {"duel": "Duel-v0", "advanced": "AdvancedDuel-v0", "gauntlet": "Gauntlet-v0", "party": "Party-v1"}
_SEEDS = (0, 1, 2)
_SHARED: dict[str, Any] = {"gamma": 1.0, "learning_rate": 1e-3, "batch_size": 512, "device": "cpu"}
_SETTINGS: dict[str, tuple[Any, dict[str, Any]]] = {
    "ppo": (MaskablePPO, {"n_steps": 16, "n_epochs": 2, "gae_lambda": 0.8, "ent_coef": 0.01}),
    "dqn": (DQN, {"buffer_size": 100_000, "learning_starts": 4096, "train_freq": 1, "target_update_interval": 8192}),
}


def train_one(algorithm: str, env_id: str, seed: int, steps: int, path: Path) -> None:
    """Train one stock model against `greedy`, from either seat, and save it. DQN has no mask."""
    learner, settings = _SETTINGS[algorithm]
    with sole_use_of_torch():
        env = RisusVecEnv(env_id, 256, seat="random", threads=1)
        model = learner("MlpPolicy", env, seed=seed, policy_kwargs={"net_arch": [64, 64]}, **_SHARED, **settings)
        model.learn(steps).save(saved := io.BytesIO())
    write_file(path, saved.getvalue())


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m risus_lab.research.bench.baselines")
    parser.add_argument("out", type=Path, help="gets ALGORITHM-ENV/seed-N.zip; models that are there already are kept")
    parser.add_argument("--envs", nargs="+", choices=_ENVS, default=list(_ENVS))
    parser.add_argument("--steps", type=int, default=200_000)
    parser.add_argument("--workers", type=int)
    asked = parser.parse_args()
    jobs = []
    for algorithm, name, seed in product(_SETTINGS, asked.envs, _SEEDS):
        check_writable(path := asked.out / f"{algorithm}-{name}" / f"seed-{seed}.zip")
        if not path.exists():
            jobs.append((algorithm, _ENVS[name], seed, asked.steps, path))
    if jobs:
        Workers(asked.workers).map(train_one, jobs, "Training")
