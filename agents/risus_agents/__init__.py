"""Who plays, and how well: scripted, optimal, search and learned agents, difficulty levels, and exact grades."""

from risus_agents.datasets import record_dataset
from risus_agents.grades import Grade, grade
from risus_agents.named import AGENT_NAMES, load_agent
from risus_agents.policy import OutsideTrainingWarning, Policy
from risus_agents.suites import load_suite
from risus_gym.game.players import Optimal, Search

__all__ = [
    "AGENT_NAMES",
    "Grade",
    "Optimal",
    "OutsideTrainingWarning",
    "Policy",
    "Search",
    "grade",
    "load_agent",
    "load_suite",
    "record_dataset",
]
