"""Combat in Risus: The Anything RPG. Exact advice, and environments for reinforcement learning.

Importing this registers the Gymnasium ids. The names in `__all__` load on first use, so that reading a
sheet does not wait for the compiler.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import gymnasium

from risus_gym.base.errors import RisusError as RisusError
from risus_gym.base.errors import TooLargeError as TooLargeError
from risus_gym.envs import ENV_IDS

if TYPE_CHECKING:
    from risus_gym.analysis.adviser import Attack as Attack
    from risus_gym.analysis.adviser import advise as advise
    from risus_gym.analysis.forecast import Forecast as Forecast
    from risus_gym.analysis.forecast import forecast as forecast
    from risus_gym.analysis.report import Advice as Advice
    from risus_gym.analysis.solution import Solution as Solution
    from risus_gym.analysis.solution import solve as solve
    from risus_gym.game.agent import Agent as Agent
    from risus_gym.game.fight import Batch as Batch
    from risus_gym.game.fight import Fight as Fight
    from risus_gym.game.fight import Option as Option
    from risus_gym.game.fight import Position as Position
    from risus_gym.game.snapshot import scenario_at as scenario_at
    from risus_gym.scenario.load import load_scenario as load_scenario
    from risus_gym.scenario.model import Scenario as Scenario
    from risus_gym.sheets.reader import read_sheet as read_sheet
    from risus_gym.sheets.sheet import Cliche as Cliche
    from risus_gym.sheets.sheet import Sheet as Sheet
    from risus_gym.solver.play import Odds as Odds

_HOMES = {
    "analysis.adviser": ("Attack", "advise"),
    "analysis.forecast": ("Forecast", "forecast"),
    "analysis.report": ("Advice",),
    "game.agent": ("Agent",),
    "game.fight": ("Batch", "Fight", "Option", "Position"),
    "game.snapshot": ("scenario_at",),
    "scenario.load": ("load_scenario",),
    "scenario.model": ("Scenario",),
    "sheets.reader": ("read_sheet",),
    "sheets.sheet": ("Cliche", "Sheet"),
    "solver.play": ("Odds",),
    "analysis.solution": ("Solution", "solve"),
}
__all__ = ["RisusError", "TooLargeError", *(name for names in _HOMES.values() for name in names)]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"risus_gym.{module}"), name)
    raise AttributeError(f"module 'risus_gym' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


for _kind, _id in ENV_IDS.items():
    gymnasium.register(
        _id,
        entry_point="risus_gym.envs.single:RisusEnv",
        vector_entry_point="risus_gym.envs.vector:RisusVectorEnv",
        kwargs={"_kind": _kind},
    )
