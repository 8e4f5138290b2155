"""The built-in agents, by name."""

from collections.abc import Callable
from functools import partial

from risus_gym.base.errors import RisusError
from risus_gym.base.names import find
from risus_gym.base.text import shorten
from risus_gym.game.agent import Agent
from risus_gym.game.judged import Judged, Search
from risus_gym.game.levels import LEVELS, Noisy
from risus_gym.game.players import AtRandom, Optimal, Scripted
from risus_gym.tactics.styles import RANDOM, STYLES

TRAINED, PERFECT = "trained", "perfect"
_MAKERS: dict[str, Callable[[], Agent]] = {
    **{name: partial(AtRandom if style == RANDOM else Scripted, name) for style, name in enumerate(STYLES)},
    "search": Search,
    "optimal": Optimal,
    TRAINED: Judged,
    **{name: partial(Noisy, temperature) for name, temperature in LEVELS.items()},
    PERFECT: Optimal,
}
AGENT_NAMES = tuple(_MAKERS)


def player(who: str | Agent) -> Agent:
    """The built-in agent of that name; an agent is returned as it is."""
    if isinstance(who, str):
        try:
            return _MAKERS[AGENT_NAMES[find(who, AGENT_NAMES, "agent")]]()
        except RisusError as error:
            raise RisusError(f"{error} For any other, pass risus_agents.load_agent(name).") from None
    if isinstance(who, type) or not callable(getattr(who, "act", None)):
        raise RisusError(f"An agent is a name or an object with an act(batch) method, not {shorten(repr(who))}.")
    return who
