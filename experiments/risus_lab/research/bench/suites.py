"""The frozen suites of fights. A released suite never changes; a new draw is a new version."""

import json
from itertools import islice
from typing import Any, NamedTuple

from risus_agents.grading import drawn_fights, even_fights
from risus_gym.base.names import find
from risus_gym.envs import ENV_IDS
from risus_gym.scenario.load import bundled, load_scenario
from risus_gym.scenario.model import Scenario

SEED, SIZE, MAX_STATES = 20261225, 200, 1_000_000
PARTY = "party"  # no frozen fights: they could not be solved, so they are drawn afresh
_LATEST = {"duel": "duel-v1", "advanced": "advanced-v1"}


class Suite(NamedTuple):
    name: str
    fights: list[dict[str, Any]]  # each has a `scenario` and its optimal `score`

    def scenarios(self, first: int | None, rules: dict[str, Any]) -> list[Scenario]:
        """The first so many, under these rules. However long the ground is, they start at its ends."""
        found = []
        for fight in self.fights[:first]:
            fighters = [fighter | {"zone": None} for fighter in fight["scenario"]["fighters"]]
            found.append(load_scenario(fight["scenario"] | {"fighters": fighters}).with_rules(**rules))
        return found


def load_suite(name: str) -> Suite:
    """A suite by its versioned name, or the latest of a kind."""
    files = bundled("suites")
    names = [*_LATEST, PARTY, *files]
    name = names[find(name, names, "suite")]
    if name == PARTY:
        return Suite(f"{ENV_IDS[PARTY]} draws", [])
    data = json.loads(files[_LATEST.get(name, name)].read_text(encoding="utf-8"))
    return Suite(data["name"], data["fights"])


def draw_suite(kind: str, size: int = SIZE) -> list[dict[str, Any]]:
    """The fights of a suite, drawn afresh."""
    solutions = islice(even_fights(drawn_fights(kind, SEED), MAX_STATES), size)
    return [{"score": round(each.score(), 9), "scenario": each.fight.scenario.to_dict()} for each in solutions]
