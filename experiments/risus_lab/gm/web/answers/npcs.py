"""The agents that the page offers."""

from risus_gym.base.errors import RisusError
from risus_gym.base.text import shorten
from risus_gym.game.agent import Agent
from risus_gym.game.built_in import AGENT_NAMES, PERFECT, built_in
from risus_gym.game.levels import LEVELS
from risus_gym.game.temperaments import TEMPERAMENTS


def groups() -> dict[str, list[str]]:
    """Return the names of the NPCs under each heading. Those of the first can have a temperament."""
    for_gms = {"Difficulty": [*LEVELS, PERFECT], "Like real players": ["typical"], "Temperament": [*TEMPERAMENTS]}
    listed = {"optimal"}.union(*for_gms.values())
    return for_gms | {"Research baselines": [name for name in AGENT_NAMES if name not in listed]}


def npc(name: str, max_states: int) -> Agent:
    """Return a built-in agent. `load_agent` would also take files and code, which no request may name."""
    try:
        return built_in(name, max_states)
    except RisusError as error:
        raise RisusError(f'There is no NPC "{shorten(name)}". {error}') from None
