"""The agent interface: a batch of decisions in, an action for each out."""

from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from risus_gym.encoding.decisions import Decisions, actions_for, choices_for
from risus_gym.jit.records import Ints


@runtime_checkable
class Agent(Protocol):
    """Anything with this method can play.

    An agent that randomises may add `probabilities(batch)`, giving a row of chances for each decision,
    so that it can be graded exactly.
    """

    def act(self, batch: Any, /) -> ArrayLike:
        """An action for each row of a `Batch`."""


class EngineAgent:
    """A built-in agent, which answers in the engine's own choices and so fits any envelope."""

    repeatable = True  # it always makes the same choice in the same state

    def act(self, batch: Decisions) -> NDArray[np.int64]:
        return actions_for(batch, self.choose(batch))

    def choose(self, decisions: Decisions) -> Ints:
        raise NotImplementedError


def choices_of(agent: Agent, decisions: Decisions) -> Ints:
    """The engine's choice for each row."""
    return agent.choose(decisions) if isinstance(agent, EngineAgent) else choices_for(decisions, agent.act(decisions))
