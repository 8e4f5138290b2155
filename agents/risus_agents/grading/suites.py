"""The frozen suites of fights. A released suite never changes; a new draw is a new version."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from risus_gym.base.names import find
from risus_gym.scenario.load import ScenarioLike, bundled, load_scenario, load_scenarios
from risus_gym.scenario.model import Scenario

Fights = ScenarioLike | Iterable[ScenarioLike]


class Suite(NamedTuple):
    """A frozen list of solved fights."""

    name: str
    fights: list[dict[str, Any]]  # each has a `scenario` and its optimal `score`, and may have a `kind`


def suite_names() -> dict[str, str]:
    """The latest version of each suite, by its plain name."""
    versions = sorted(bundled("suites"), key=lambda name: int(name.rpartition("-v")[2]))
    return {name.rpartition("-v")[0]: name for name in versions}


def read_suite(name: str) -> Suite:
    """Return a suite as it is stored. A name without a version means the latest. Raises `RisusError` for an unknown
    one.
    """
    files = bundled("suites")
    latest = suite_names()
    version = name if name in files else list(latest.values())[find(name, list(latest), "suite")]
    return Suite(version, json.loads(files[version].read_text(encoding="utf-8"))["fights"])


def load_suite(name: str) -> list[Scenario]:
    """Return the fights of a suite. A name without a version, such as "duel", means the latest.

    Raises `RisusError` if there is no such suite.
    """
    return [load_scenario(fight["scenario"]) for fight in read_suite(name).fights]


def scenarios_of(fights: Fights) -> list[Scenario]:
    """Return the scenarios of a suite, given its name, or of one fight or a list of them."""
    return load_suite(fights) if isinstance(fights, str) else load_scenarios(fights)
