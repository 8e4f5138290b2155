"""Who plays, and how well: scripted, optimal, search and learned agents, difficulty levels, and exact grades."""

from risus_agents.grading.datasets import record_dataset
from risus_agents.grading.grades import Grade, grade
from risus_agents.grading.suites import load_suite
from risus_agents.loading.names import load_agent
from risus_agents.networks.policy import OutsideTrainingWarning, Policy
from risus_gym.game.built_in import AGENT_NAMES
from risus_gym.game.judged import Search
from risus_gym.game.players import Optimal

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
