"""The page of the Python API. What it lists is what later releases keep."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

import risus_agents
import risus_gym
from risus_lab.reference.markdown import page_of, prose, table

_PROMISE = """This page and the `risus` command are the public API. Programs written against it keep working in later
releases, but for what [the changelog](../../CHANGELOG.md) lists. Anything else may change, and so may all of
`risus_lab`. Read the objects that functions return, but do not build or change them yourself."""
_RETURNED = (
    "risus_gym.analysis.report.Outlook",
    "risus_gym.game.wording.Status",
    "risus_gym.analysis.transitions.Transitions",
    "risus_gym.forecasts.tally.Tally",
    "risus_gym.forecasts.tally.FightTally",
    "risus_gym.forecasts.tally.EncounterTally",
    "risus_gym.forecasts.tally.Spread",
    "risus_gym.game.games.Plan",
)
_FOR_LEARNING = (
    "risus_gym.envs.single.RisusEnv",
    "risus_gym.envs.vector.RisusVectorEnv",
    "risus_gym.envs.sb3.RisusVecEnv",
    "risus_gym.envs.wrappers.MaskInObservation",
    "risus_gym.envs.wrappers.VectorMaskInObservation",
    "risus_gym.envs.aec.env",
    "risus_gym.envs.open_spiel.game",
    "risus_agents.sb3.RegretCallback",
)
# By class, the members that the project's other folders need, and that are no promise to anyone else.
INTERNAL = {
    "Sheet": {"in_one_line"},
    "Optimal": {"choices_for", "choose", "picks_in"},
    "Policy": {"best_choices", "check_fights", "choose", "envelope", "from_file", "layers", "seen", "shared"},
    "Batch": {"envelope", "setups", "which"},
    "RisusEnv": {"metadata"},
    "RisusVectorEnv": {"metadata"},
    "RisusVecEnv": {"play_against"},
}
_BUILT_BY_USERS = {"Fight", "Optimal", "Search", "RisusVecEnv", "RegretCallback"}  # whose constructors are shown
_BUILT_BY_USERS |= {"MaskInObservation", "VectorMaskInObservation"}
_FIELD = re.compile(r"^    ([a-z]\w*): .*  # (.*)", re.M)  # a field's meaning is the comment at the end of its line


def _call(name: str, function: Any) -> str:
    """How to call it, without the annotations, most of which name internal types."""
    shown = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.name != "self":
            shown.append(parameter.replace(annotation=parameter.empty))
    return name + re.sub(r"<function .*?>", "...", str(inspect.Signature(shown)))  # a function prints its address


def _members(kind: type) -> Iterator[tuple[str, str]]:
    """Each public field, property and method, with its meaning."""
    internal = INTERNAL.get(kind.__name__, set())
    for name, meaning in _FIELD.findall(inspect.getsource(kind)):
        if name not in internal:
            yield f"`{name}`", meaning
    for name, member in vars(kind).items():
        if name.startswith("_") or name in internal:
            continue
        if isinstance(member, property | cached_property):
            yield f"`{name}`", member.__doc__ or ""
        elif inspect.isroutine(member):
            yield f"`{_call(name, getattr(kind, name))}`", member.__doc__ or ""


def _entry(thing: Any, where: str = "") -> list[str]:
    name = thing.__name__
    if inspect.isfunction(thing):
        return [f"### {name}", where, f"`{_call(name, thing)}`", prose(thing.__doc__)]
    constructor = f"`{_call(name, thing)}`" if name in _BUILT_BY_USERS else ""
    return [f"### class {name}", where, constructor, prose(thing.__doc__), table("member", _members(thing))]


def page() -> str:
    """Return the page."""
    parts = [_PROMISE]
    for package in (risus_gym, risus_agents):
        parts += [f"## {package.__name__}", prose(package.__doc__)]
        for name in sorted(package.__all__, key=str.lower):
            if callable(thing := getattr(package, name)):
                parts += _entry(thing)
    parts.append("## What is inside the answers")
    for path in _RETURNED:
        parts += _entry(resolve_name(path))
    parts.append("## Environments and training")
    for thing in map(resolve_name, _FOR_LEARNING):
        parts += _entry(thing, where=f"In `{thing.__module__}`.")
    return page_of("The Python API", "docstrings", parts)
