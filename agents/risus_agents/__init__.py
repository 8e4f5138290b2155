"""Who plays: scripted, optimal, search and learned agents, and difficulty levels."""

from risus_agents.named import AGENT_NAMES, load_agent
from risus_agents.policy import OutsideTrainingWarning, Policy
from risus_gym.game.players import Optimal, Search

__all__ = ["AGENT_NAMES", "Optimal", "OutsideTrainingWarning", "Policy", "Search", "load_agent"]
