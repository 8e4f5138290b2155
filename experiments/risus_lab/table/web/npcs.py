"""The agents that the page offers."""

from risus_agents.named import load_agent
from risus_gym.base.errors import RisusError
from risus_gym.base.text import shorten
from risus_gym.game.agent import Agent
from risus_gym.game.built_in import AGENT_NAMES, PERFECT
from risus_gym.game.levels import LEVELS, Noisy
from risus_gym.game.players import Optimal


def groups() -> dict[str, list[str]]:
    levels = [*LEVELS, PERFECT]
    return {"Difficulty": levels, "Style": [name for name in AGENT_NAMES if name not in (*levels, "optimal")]}


def npc(name: str, max_states: int) -> Agent:
    """Built-in agents only: `load_agent` also takes files and code, which no request may name."""
    if name not in AGENT_NAMES:
        raise RisusError(f'There is no NPC "{shorten(name)}". Choose from: {", ".join(AGENT_NAMES)}.')
    if name in LEVELS:
        return Noisy(LEVELS[name], max_states)
    return Optimal(max_states=max_states) if name in (PERFECT, "optimal") else load_agent(name)
