"""The fights behind `risus bench --suite`."""

from typing import Any

from risus_agents.suites import read_suite
from risus_gym.base.text import fold
from risus_gym.envs import ENV_IDS
from risus_gym.scenario.load import load_scenario
from risus_gym.scenario.model import Scenario

PARTY = "party"  # no frozen fights: most could not be solved, so they are drawn afresh


def suite_to_bench(name: str, first: int | None, rules: dict[str, Any]) -> tuple[str, list[Scenario]]:
    """Its title, and its first so many fights under these rules."""
    if fold(name) == PARTY:
        return f"{ENV_IDS[PARTY]} draws", []
    suite = read_suite(name)
    return suite.name, [_under(fight["scenario"], rules) for fight in suite.fights[:first]]


def _under(scenario: dict[str, Any], rules: dict[str, Any]) -> Scenario:
    """On ground of another length, the sides start at its ends."""
    if "zones" in rules:
        scenario = scenario | {"fighters": [fighter | {"zone": None} for fighter in scenario["fighters"]]}
    return load_scenario(scenario).with_rules(**rules)
