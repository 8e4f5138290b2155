"""What the agents that play by a network of each system share."""

import os
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from risus_gym.base.errors import RisusError
from risus_gym.base.files import write_file
from risus_gym.game.agent import EngineAgent
from risus_gym.judge.weights import Weights

W = TypeVar("W", bound=Weights)


class NetworkAgent(EngineAgent, Generic[W]):
    """It plays one system by the network that it is given or, given none, either by the shipped ones."""

    NOUN: ClassVar[str]  # what errors call it

    def __init__(self, network: W | None = None) -> None:
        self.network = network

    def _shipped(self, system: str) -> W:
        raise NotImplementedError

    def network_for(self, system: str) -> W:
        if self.network and self.network.system != system:
            trained_for = self.network.system
            raise RisusError(f"This {self.NOUN} was trained for {trained_for} combat, and this fight is {system}.")
        return self.network or self._shipped(system)

    def save(self, path: str | os.PathLike[str]) -> None:
        if self.network is None:
            raise RisusError(f"The shipped {self.NOUN} is in the package already.")
        write_file(Path(path), self.network.to_bytes())
