"""The page of the Python API. What it lists is what later releases keep."""

import inspect
import re
from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import cached_property
from importlib import import_module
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
# Members that the project's other folders need, and that are no promise to anyone else.
INTERNAL = {"best_choices", "check_fights", "choices_for", "choose", "from_file", "in_one_line", "picks_in"}
INTERNAL |= {"envelope", "layers", "play_against", "seen", "setups", "shared", "which"}
_FIELD = re.compile(r"^    ([a-z]\w*): .*  # (.*)", re.M)  # a field's meaning is the comment at the end of its line


def _call(name: str, function: Any) -> str:
    """How to call it, without the annotations, most of which name internal types."""
    parameters = inspect.signature(function).parameters.values()
    shown = [each.replace(annotation=each.empty) for each in parameters if _is_given(each.name)]
    return name + re.sub(r"<function .*?>", "...", str(inspect.Signature(shown)))


def _is_given(parameter: str) -> bool:
    return parameter not in ("self", "cls") and not parameter.startswith("_")


def _commented_fields(kind: type) -> Iterator[tuple[str, str]]:
    for name, meaning in _FIELD.findall(inspect.getsource(kind)):
        if name not in INTERNAL and not meaning.startswith("noqa"):
            yield f"`{name}`", meaning


def _methods(kind: type) -> Iterator[tuple[str, str]]:
    for name, member in vars(kind).items():
        if name.startswith("_") or name in INTERNAL:
            continue
        if isinstance(member, property | cached_property):
            yield f"`{name}`", member.__doc__ or ""
        elif inspect.isroutine(member):
            yield f"`{_call(name, getattr(kind, name))}`", member.__doc__ or ""


def _entry(name: str, thing: Any) -> list[str]:
    parts = [f"### class {name}" if inspect.isclass(thing) else f"### {name}"]
    is_built_by_users = inspect.isclass(thing) and "__init__" in vars(thing) and not is_dataclass(thing)
    if inspect.isfunction(thing) or (is_built_by_users and thing is not risus_gym.Agent):
        parts.append(f"`{_call(thing.__name__, thing)}`")
    parts.append(prose(thing.__doc__))
    if inspect.isclass(thing):
        parts.append(table("member", [*_commented_fields(thing), *_methods(thing)]))
    return parts


def page() -> str:
    """Return the page."""
    parts = [_PROMISE]
    for package in (risus_gym, risus_agents):
        parts += [f"## {package.__name__}", prose(package.__doc__)]
        for name in sorted(package.__all__, key=str.lower):
            if callable(thing := getattr(package, name)):
                parts += _entry(name, thing)
    parts.append("## What is inside the answers")
    for path in _RETURNED:
        parts += _entry(path.rpartition(".")[2], resolve_name(path))
    parts.append("## Environments and training")
    for path in _FOR_LEARNING:
        module, _, name = path.rpartition(".")
        title, *rest = _entry(name, getattr(import_module(module), name))
        parts += [title, f"In `{module}`.", *rest]
    return page_of("The Python API", "docstrings", parts)
