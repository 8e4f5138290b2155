"""Reading TOML and JSON files, from a path or from the bundled examples."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from importlib import resources
from pathlib import Path
from typing import Any, TypeAlias

from risus_gym.base.errors import RisusError, at
from risus_gym.base.text import did_you_mean, fold, read_text, shorten
from risus_gym.scenario.adventure import Adventure
from risus_gym.scenario.fields import parse
from risus_gym.scenario.model import Scenario
from risus_gym.scenario.pasted import with_head_counts
from risus_gym.scenario.rules import Rules

ScenarioLike: TypeAlias = Scenario | Mapping[str, Any] | str | os.PathLike[str]
AdventureLike: TypeAlias = Adventure | Mapping[str, Any] | str | os.PathLike[str]

_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_FENCE = re.compile(r"\A\s*+```\w*|```\s*+\Z")  # around a scenario that was copied from a forum or a chat
_COMMENT = r"(?://|#)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_JSON_START = re.compile(rf"(?:\s|{_COMMENT})*+\{{")
_STRING_OR_COMMENT = re.compile(rf'"(?:[^"\\\n]|\\.)*+"?|{_COMMENT}')


def load_scenario(source: ScenarioLike, *, brevet: bool = False) -> Scenario:
    """A scenario from a TOML or JSON file (`-` is stdin), the name of a bundled example, or plain data.

    `brevet` turns brevet dice on as it is read, so that a fighter with no usable cliché is not refused first.

    The bundled ones are in `configs/risus_configs/scenarios`.

    Bundled:
        catman: the quick rule's example, a (4) against a (3).
        starting-characters: pumps, a double-pump, Lucky Shots and inappropriate clichés.
        bob-and-randy: the advanced rules' example, with weapons to draw.
        rifle-at-range: three zones, and a potion each.
        gauntlet: three fights in a row, with slow healing.
        two-against-an-ogre: a party that is small enough to solve.
        crypt: a party against a cult, for training an NPC.
        boss-and-horde: four starting characters, in a fight that is too large to solve.
    """
    if isinstance(source, Scenario):
        return source.with_rules(brevet=True) if brevet else source
    if isinstance(source, Mapping):
        return _scenario_in(source, brevet)
    if not isinstance(source, str | os.PathLike):
        raise RisusError(f"a scenario is a path, a name or a dict, not {shorten(repr(source))}.")
    data = read_mapping(source, "scenarios")
    with at(os.fspath(source)):
        return _scenario_in(data, brevet)


def is_adventure(data: Mapping[str, Any]) -> bool:
    """Whether a file's data is meant as an adventure, and not as a scenario."""
    return "encounters" in map(fold, map(str, data))


def _scenario_in(data: Mapping[str, Any], brevet: bool) -> Scenario:
    if is_adventure(data):
        raise RisusError("it has encounters, so it is an adventure and not a scenario. Give it with --adventure.")
    if brevet:
        key = next((key for key in data if fold(key) == "rules"), "rules")
        with at("rules"):
            rules = parse(Rules, data.get(key, {})).model_dump(exclude_unset=True)
        data = {**data, key: rules | {"brevet": True}}
    return with_head_counts(parse(Scenario, data))


def load_adventure(source: AdventureLike) -> Adventure:
    """An adventure from a TOML or JSON file (`-` is stdin), the name of a bundled one, or plain data."""
    if isinstance(source, Adventure):
        return source
    if isinstance(source, Mapping):
        return parse(Adventure, source)
    if not isinstance(source, str | os.PathLike):
        raise RisusError(f"an adventure is a path, a name or a dict, not {shorten(repr(source))}.")
    data = read_mapping(source, "adventures")
    with at(os.fspath(source)):
        return parse(Adventure, data)


def load_scenarios(sources: ScenarioLike | Iterable[ScenarioLike]) -> list[Scenario]:
    """Each of a list of scenarios, or just one."""
    if isinstance(sources, Scenario | Mapping | str | os.PathLike) or not isinstance(sources, Iterable):
        return [load_scenario(sources)]
    scenarios = []
    for number, source in enumerate(sources, start=1):
        with at(f"scenario {number}"):
            scenarios.append(load_scenario(source))
    if not scenarios:
        raise RisusError("the list of scenarios is empty.")
    return scenarios


def bundled(kind: str) -> dict[str, Path]:
    """The bundled `scenarios`, `adventures`, `recipes` or `suites`, by name."""
    folder = Path(str(resources.files("risus_configs"))) / kind
    return {path.stem: path for path in sorted(folder.iterdir()) if path.suffix in (".toml", ".json")}


def read_mapping(source: str | os.PathLike[str], kind: str) -> Any:
    """The data in a file, or in the bundled file of that name."""
    name = os.fspath(source)
    if name != "-" and (os.path.isdir(name) or not os.path.exists(name)):
        known = bundled(kind)
        if name in known:
            source = known[name]
        elif re.fullmatch(r"[\w-]+", name):
            hint = did_you_mean(name, known) or f" Bundled: {', '.join(known)}."
            raise RisusError(f"{shorten(name)}: no such file, and none of the bundled {kind}.{hint}")
    text = read_text(source)
    with at(name):
        return parse_mapping(text)


def parse_mapping(text: str) -> Any:
    """JSON if the text opens with a brace, else TOML. Either may have comments."""
    text = _FENCE.sub("", _ODD_SPACES.sub(" ", text))
    is_json = _JSON_START.match(text) is not None
    try:
        if is_json:
            return json.loads(_STRING_OR_COMMENT.sub(_without_comment, text), object_pairs_hook=_unique_keys)
        # tomllib takes quadratic time and memory over one long dotted key.
        if any(line.partition("=")[0].count(".") > 500 for line in text.splitlines()):
            raise RecursionError
        return tomllib.loads(text)
    except RisusError:
        raise
    except RecursionError:
        raise RisusError("it is nested too deeply.") from None
    except ValueError as error:
        hint = ' Curly quotes must be straight ones (").' if re.search("[=:] *[“”‘’]", text) else ""
        raise RisusError(f"not valid {'JSON' if is_json else 'TOML'}: {error}.{hint}") from None


def _without_comment(found: re.Match[str]) -> str:
    """A comment gives way to its line ends, so that errors still name the right line."""
    return found[0] if found[0].startswith('"') else "\n" * found[0].count("\n")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise RisusError(f'the key "{shorten(key)}" is given twice.')
        table[key] = value
    return table
