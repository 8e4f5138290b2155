"""Finding an agent from what a user typed."""

from risus_agents.difficulty import LEVELS, PERFECT, Noisy
from risus_gym.agent import Agent
from risus_gym.players import NAMES, player
from risus_gym.scenario.names import find

AGENT_NAMES = (*NAMES, *LEVELS, PERFECT)


def load_agent(name: str) -> Agent:
    name = AGENT_NAMES[find(name, AGENT_NAMES, "agent")]
    return Noisy(LEVELS[name]) if name in LEVELS else player("optimal" if name == PERFECT else name)
