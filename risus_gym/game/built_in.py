"""The built-in agents, by name."""

import re

from risus_gym.base.errors import RisusError
from risus_gym.base.names import find
from risus_gym.base.text import shorten
from risus_gym.game.agent import Agent
from risus_gym.game.judged import Search, Trained
from risus_gym.game.levels import LEVELS, Noisy
from risus_gym.game.players import AtRandom, Optimal, Perfect, Scripted
from risus_gym.game.temperaments import TEMPERAMENTS, Tempered, blend
from risus_gym.solver.graph import MAX_STATES
from risus_gym.tactics.styles import RANDOM, STYLES

TRAINED, PERFECT = "trained", "perfect"
BEST = "best"  # what a GM calls `perfect`
AGENT_NAMES = (*STYLES, "search", "optimal", TRAINED, *LEVELS, PERFECT)
_TEMPERABLE = (*LEVELS, PERFECT, "optimal", TRAINED)
_WORD = re.compile(r"[^\s,+_-]+")


def player(who: str | Agent) -> Agent:
    """Return the built-in agent with this name, or an agent as it is. Raises `RisusError` for anything else."""
    if isinstance(who, str):
        try:
            return built_in(who)
        except RisusError as error:
            raise RisusError(f"{error} For any other, pass risus_agents.load_agent(name).") from None
    if isinstance(who, type) or not callable(getattr(who, "act", None)):
        raise RisusError(f"An agent is a name or an object with an act(batch) method, not {shorten(repr(who))}.")
    return who


def built_in(name: str, max_states: int = MAX_STATES) -> Agent:
    """Return one of `AGENT_NAMES`, or temperaments and a level, as in "vicious novice".

    Those that use the solver leave a fight of more than `max_states` states to the judge. Raises `RisusError` for an
    unknown name.
    """
    temperaments, base = parts_of(name)
    if temperaments:
        return Tempered(blend(temperaments), LEVELS.get(base, 0.0), 1 if base == TRAINED else max_states)
    if base in LEVELS:
        return Noisy(LEVELS[base], max_states)
    if base in STYLES:
        return AtRandom(base) if STYLES.index(base) == RANDOM else Scripted(base)
    if base == TRAINED:
        return Trained()
    if base == "search":
        return Search()
    return Perfect(max_states=max_states) if base == PERFECT else Optimal(max_states=max_states)


def parts_of(name: str) -> tuple[list[str], str]:
    """The temperaments in a name, and the one of `AGENT_NAMES` that they are laid over."""
    known = (*AGENT_NAMES, BEST, *TEMPERAMENTS)
    words = [known[find(word, known, "agent")] for word in _WORD.findall(name) or [name]]
    words = [PERFECT if word == BEST else word for word in words]
    temperaments = [each for each in TEMPERAMENTS if each in words]
    base, *others = [word for word in words if word not in TEMPERAMENTS] or [PERFECT]
    if others:
        raise RisusError(f'"{shorten(name)}" names both {base} and {others[0]}. Give one, with any temperaments.')
    if temperaments and base not in _TEMPERABLE:
        raise RisusError(f"{base} cannot have a temperament. These can: {', '.join(_TEMPERABLE)}.")
    return temperaments, base
