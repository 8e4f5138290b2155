"""Who plays, and how well: scripted, optimal, search and learned agents, difficulty levels, and exact grades.

The names in `__all__` load on first use, so that writing a tactics card does not need the environments.
"""

from typing import TYPE_CHECKING

from risus_gym.base.lazy import lazy_getattr

if TYPE_CHECKING:
    from risus_agents.grading.datasets import record_dataset as record_dataset
    from risus_agents.grading.grades import Grade as Grade
    from risus_agents.grading.grades import grade as grade
    from risus_agents.grading.suites import load_suite as load_suite
    from risus_agents.loading.names import load_agent as load_agent
    from risus_agents.networks.policy import OutsideTrainingWarning as OutsideTrainingWarning
    from risus_agents.networks.policy import Policy as Policy
    from risus_gym.game.built_in import AGENT_NAMES as AGENT_NAMES
    from risus_gym.game.judged import Search as Search
    from risus_gym.game.players import Optimal as Optimal

_HOMES = {
    "risus_agents.grading.datasets": ("record_dataset",),
    "risus_agents.grading.grades": ("Grade", "grade"),
    "risus_agents.grading.suites": ("load_suite",),
    "risus_agents.loading.names": ("load_agent",),
    "risus_agents.networks.policy": ("OutsideTrainingWarning", "Policy"),
    "risus_gym.game.built_in": ("AGENT_NAMES",),
    "risus_gym.game.judged": ("Search",),
    "risus_gym.game.players": ("Optimal",),
}
__all__ = [name for names in _HOMES.values() for name in names]
__getattr__ = lazy_getattr(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
