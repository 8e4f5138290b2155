"""Agents from outside. Loading either kind runs code that is not ours."""

import importlib
import os
import re
import runpy
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, cast

from numpy.typing import ArrayLike

from risus_agents.loading.observers import model_agent
from risus_gym.base.errors import RisusError, at, crash_of
from risus_gym.game.agent import Agent, EngineAgent
from risus_gym.game.fight import Batch
from risus_gym.game.strategies import agent_of, is_strategy

IN_CODE = re.compile(r".+:[^\W\d]\w*")


def named_in_code(reference: str) -> Any:
    """Import what `module:name` or `file.py:name` stands for. Raises `RisusError` if that fails."""
    module, _, name = reference.rpartition(":")
    with _loading(reference):
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())
        found = runpy.run_path(module) if module.endswith(".py") else vars(importlib.import_module(module))
        if name not in found:
            raise RisusError(f'{module} has no "{name}".')
    return found[name]


def from_code(reference: str) -> Agent:
    """Return the agent at `module:name` or `file.py:name`: a strategy, or a class that is called with no arguments."""
    found = named_in_code(reference)
    with _loading(reference):
        if callable(found) and not is_strategy(found):
            found = found()
            if not callable(getattr(found, "act", None)) and not isinstance(found, str):
                raise RisusError("a strategy takes one argument, the position, and a class needs act(batch).")
        agent = agent_of(found)
    return agent if isinstance(agent, EngineAgent) else _Guarded(agent)


@contextmanager
def _loading(reference: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = str(error) if isinstance(error, RisusError) else f"{type(error).__name__}: {error}"
        raise RisusError(f"{reference}: cannot be loaded: {cause}") from None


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
        raise RisusError(f"{type(agent).__name__}.{method}() {crash_of(error)}") from error


def from_zip(path: Path) -> Agent:
    """Return a saved MaskablePPO, PPO, A2C or DQN model as an agent. Raises `RisusError` if it cannot be loaded."""
    try:
        from sb3_contrib import MaskablePPO
        from stable_baselines3 import DQN, PPO
        from stable_baselines3.common.save_util import load_from_zip_file

        from risus_agents.loading.isolation import generators_kept
    except ImportError:
        raise RisusError(f'{path}: an SB3 zip needs the train extra: pip install ".[train]".') from None
    try:
        kind = (load_from_zip_file(path, device="cpu")[0] or {})["policy_class"].__name__
        load: Callable[..., Any] = (MaskablePPO if "Maskable" in kind else DQN if "DQN" in kind else PPO).load
        with generators_kept():  # loading reseeds them
            model = load(path, device="cpu")
    except Exception as error:
        raise RisusError(f"{path}: Stable-Baselines3 cannot load it: {type(error).__name__}: {error}") from None
    with at(str(path)):
        return model_agent(model)
