"""The agent interface: a batch of decisions in, an action for each out."""

import os
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from risus_gym.base.errors import RisusError
from risus_gym.base.files import write_file
from risus_gym.base.records import Ints
from risus_gym.encoding.decisions import Decisions, actions_for, choices_for
from risus_gym.judge.weights import Weights


@runtime_checkable
class Agent(Protocol):
    """Anything with this method can play.

    An agent must not remember earlier calls, since grading asks about states in any order. An illegal action is played
    as the legal one with the lowest number, with no warning. An agent that plays at random is graded by sampling,
    unless it adds a method `probabilities(batch)`. That returns an array shaped like `mask`, whose rows add up to 1.
    """

    def act(self, batch: Any, /) -> ArrayLike:
        """An action for each row of a `Batch`."""


class EngineAgent:
    """A built-in agent, which answers in the engine's own choices and so fits any envelope."""

    repeatable: bool | None = True  # whether it always makes the same choice in the same state, if that is known
    goes_by_names = False  # it treats fighters alike if they differ only in name

    def act(self, batch: Decisions) -> NDArray[np.int64]:
        """Return an action for each row of a batch."""
        return actions_for(batch, self.choose(batch))

    def choose(self, decisions: Decisions) -> Ints:
        """Return the engine's choice for each row."""
        raise NotImplementedError


def choices_of(agent: Agent, decisions: Decisions) -> Ints:
    """Ask any agent about some decisions, and return the engine's choice for each."""
    return agent.choose(decisions) if isinstance(agent, EngineAgent) else choices_for(decisions, agent.act(decisions))


W = TypeVar("W", bound=Weights)


class NetworkAgent(EngineAgent, Generic[W]):
    """An agent that plays one combat system by the network that it is given or, given none, either by a shipped one."""

    NOUN: ClassVar[str]  # what errors call it

    def __init__(self, network: W | None = None) -> None:
        self.network = network

    def _shipped(self, system: str) -> W:
        raise NotImplementedError

    def network_for(self, system: str) -> W:
        """Return the network for a combat system. Raises `RisusError` if this agent was trained for the other."""
        if self.network and self.network.system != system:
            trained_for = self.network.system
            raise RisusError(f"This {self.NOUN} was trained for {trained_for} combat, and this fight is {system}.")
        return self.network or self._shipped(system)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write this agent's network to a file. Raises `RisusError` if it has only the shipped ones."""
        if self.network is None:
            raise RisusError(f"The shipped {self.NOUN} is in the package already.")
        write_file(Path(path), self.network.to_bytes())
