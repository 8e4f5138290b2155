"""Finding the agents that an environment is given."""

import os
from collections.abc import Sequence
from importlib.metadata import entry_points

from risus_gym.base.errors import RisusError
from risus_gym.base.text import fold
from risus_gym.game.agent import Agent
from risus_gym.game.built_in import AGENT_NAMES, player

Who = str | os.PathLike[str] | Agent


def agent_for(who: Who) -> Agent:
    """The game knows its own players. Any other name goes to the loader that `risus_agents` offers as a plug-in."""
    if not isinstance(who, str | os.PathLike):
        return player(who)
    name = os.fspath(who)
    loaders = [] if fold(name) in AGENT_NAMES else entry_points(group="risus_gym", name="load_agent")
    agent: Agent = next((loader.load() for loader in loaders), player)(name)
    return agent


def agents_for(given: Who | Sequence[Who]) -> list[Agent]:
    if isinstance(given, str) or not isinstance(given, Sequence):
        return [agent_for(given)]
    if not given:
        raise RisusError("The list of opponents is empty.")
    return [agent_for(who) for who in given]
