"""Agents from outside. Loading either kind runs code that is not ours."""

import importlib
import os
import random
import runpy
import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from risus_gym.base.errors import RisusError
from risus_gym.game.agent import Agent, EngineAgent
from risus_gym.game.fight import Batch
from risus_gym.game.players import player


def from_code(reference: str) -> Agent:
    """`module:Class` or `file.py:Class`. The class is called with no arguments."""
    module, _, name = reference.rpartition(":")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        found = runpy.run_path(module) if module.endswith(".py") else vars(importlib.import_module(module))
        if name not in found:
            raise RisusError(f'{module} has no "{name}".')
        agent = player(found[name]() if callable(found[name]) else found[name])
    except Exception as error:
        cause = str(error) if isinstance(error, RisusError) else f"{type(error).__name__}: {error}"
        raise RisusError(f"{reference}: cannot be loaded: {cause}") from None
    return agent if isinstance(agent, EngineAgent) else _Guarded(agent)


class _Guarded:
    """A user's agent, whose crashes are reported in one line, with their place."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        if getattr(agent, "probabilities", None):
            self.probabilities = partial(_ask, agent, "probabilities")

    def act(self, batch: Batch) -> ArrayLike:
        return _ask(self._agent, "act", batch)


def _ask(agent: Agent, method: str, batch: Batch) -> ArrayLike:
    try:
        return cast(ArrayLike, getattr(agent, method)(batch))
    except RisusError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        theirs = [frame for frame in frames if frame.filename == frames[0].filename]
        place = f" at line {theirs[-1].lineno} of {theirs[-1].filename}" if theirs else ""
        raise RisusError(f"{type(agent).__name__}.{method}() failed{place}: {type(error).__name__}: {error}") from error


class StableBaselines:
    """A saved MaskablePPO, PPO, A2C or DQN model, playing its likeliest action."""

    def __init__(self, path: Path) -> None:
        try:
            import torch
            from sb3_contrib import MaskablePPO
            from stable_baselines3 import DQN, PPO
            from stable_baselines3.common.save_util import load_from_zip_file
        except ImportError:
            raise RisusError(f'{path}: an SB3 zip needs the train extra: pip install ".[train]".') from None
        generators = random.getstate(), np.random.get_state(), torch.get_rng_state()
        try:
            kind = (load_from_zip_file(path, device="cpu")[0] or {})["policy_class"].__name__
            load: Callable[..., Any] = (MaskablePPO if "Maskable" in kind else DQN if "DQN" in kind else PPO).load
            self._model, self._masked, self._path = load(path, device="cpu"), "Maskable" in kind, path
        except Exception as error:
            raise RisusError(f"{path}: Stable-Baselines3 cannot load it: {type(error).__name__}: {error}") from None
        finally:  # loading reseeds all three
            random.setstate(generators[0])
            np.random.set_state(generators[1])
            torch.set_rng_state(generators[2])

    def act(self, batch: Batch) -> ArrayLike:
        if self._model.observation_space.shape != batch.observation.shape[1:]:
            raise RisusError(
                f"{self._path} takes observations of shape {self._model.observation_space.shape}, "
                f"and this fight's have {batch.observation.shape[1]} numbers."
            )
        masks = {"action_masks": batch.mask} if self._masked else {}
        return np.asarray(self._model.predict(batch.observation, deterministic=True, **masks)[0])
