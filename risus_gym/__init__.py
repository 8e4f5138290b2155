"""Combat in Risus: The Anything RPG. Exact advice, and environments for reinforcement learning.

Wherever a scenario is asked for, give a `Scenario`, a dict with a file's keys, a path or a bundled name. Wherever an
agent is asked for, give an object, or the name of a built-in one such as "vicious-novice". Files, run folders, code,
`exported`, `mcts` and the shipped policies come from `risus_agents.load_agent`. Scores and odds are always for the side
listed first, side 0.

Importing this registers the Gymnasium ids. The names in `__all__` load on first use, so that reading a sheet does not
wait for the compiler.
"""

from typing import TYPE_CHECKING

from risus_gym.base.errors import RisusError as RisusError
from risus_gym.base.errors import TooLargeError as TooLargeError
from risus_gym.base.lazy import lazy_getattr
from risus_gym.base.platform import IN_BROWSER
from risus_gym.envs import register_ids

if TYPE_CHECKING:
    from risus_gym.analysis.adviser import Attack as Attack
    from risus_gym.analysis.adviser import advise as advise
    from risus_gym.analysis.report import Advice as Advice
    from risus_gym.analysis.solution import Solution as Solution
    from risus_gym.analysis.solution import solve as solve
    from risus_gym.forecasts.forecast import Forecast as Forecast
    from risus_gym.forecasts.forecast import forecast as forecast
    from risus_gym.forecasts.forecast import forecast_adventure as forecast_adventure
    from risus_gym.game.agent import Agent as Agent
    from risus_gym.game.fight import Batch as Batch
    from risus_gym.game.fight import Fight as Fight
    from risus_gym.game.fight import Option as Option
    from risus_gym.game.fight import Position as Position
    from risus_gym.game.snapshot import scenario_at as scenario_at
    from risus_gym.scenario.adventure import Adventure as Adventure
    from risus_gym.scenario.load import load_adventure as load_adventure
    from risus_gym.scenario.load import load_scenario as load_scenario
    from risus_gym.scenario.model import Scenario as Scenario
    from risus_gym.sheets.reader import read_sheet as read_sheet
    from risus_gym.sheets.sheet import Cliche as Cliche
    from risus_gym.sheets.sheet import Sheet as Sheet
    from risus_gym.solver.play import Odds as Odds

_HOMES = {
    "risus_gym.analysis.adviser": ("Attack", "advise"),
    "risus_gym.forecasts.forecast": ("Forecast", "forecast", "forecast_adventure"),
    "risus_gym.analysis.report": ("Advice",),
    "risus_gym.game.agent": ("Agent",),
    "risus_gym.game.fight": ("Batch", "Fight", "Option", "Position"),
    "risus_gym.game.snapshot": ("scenario_at",),
    "risus_gym.scenario.adventure": ("Adventure",),
    "risus_gym.scenario.load": ("load_adventure", "load_scenario"),
    "risus_gym.scenario.model": ("Scenario",),
    "risus_gym.sheets.reader": ("read_sheet",),
    "risus_gym.sheets.sheet": ("Cliche", "Sheet"),
    "risus_gym.solver.play": ("Odds",),
    "risus_gym.analysis.solution": ("Solution", "solve"),
}
__all__ = ["RisusError", "TooLargeError", *(name for names in _HOMES.values() for name in names)]
__getattr__ = lazy_getattr(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__


if not IN_BROWSER:  # Gymnasium cannot be imported there
    register_ids()
