"""What a tournament is made of: its fights, and the agents who take part."""

from typing import Any

import numpy as np

from risus_agents.grading.suites import read_suite
from risus_agents.loading.names import load_agent
from risus_agents.mcts import TreeSearch
from risus_agents.networks.npc.agent import Exported
from risus_agents.networks.policy import Policy
from risus_gym.base.errors import RisusError, TooLargeError, at
from risus_gym.base.records import RecordArray, stack
from risus_gym.base.text import fold
from risus_gym.encoding.envelope import needed_by
from risus_gym.envs import ENV_IDS
from risus_gym.envs.spec import Spec
from risus_gym.game.agent import Agent
from risus_gym.game.built_in import AGENT_NAMES, TRAINED
from risus_gym.game.fight import Fight, setup_of
from risus_gym.game.judged import Judged, Search
from risus_gym.game.levels import Noisy
from risus_gym.game.players import Optimal, Scripted
from risus_gym.game.temperaments import Tempered
from risus_gym.scenario.load import load_scenario
from risus_gym.scenario.model import Scenario
from risus_gym.solver.graph import Graph
from risus_gym.tactics.styles import STYLES
from risus_lab.research.bench.contest import OPTIMAL

PARTY = "party"  # no frozen fights: most could not be solved, so they are drawn afresh


def suite_to_bench(name: str, first: int | None, rules: dict[str, Any]) -> tuple[str, list[Scenario]]:
    """Return a suite's title, and its `first` so many fights under these rules. The party suite has none."""
    if fold(name) == PARTY:
        return f"{ENV_IDS[PARTY]} draws", []
    suite = read_suite(name)
    return suite.name, [_under(fight["scenario"], rules) for fight in suite.fights[:first]]


def _under(scenario: dict[str, Any], rules: dict[str, Any]) -> Scenario:
    """On ground of another length, the sides start at its ends."""
    if "zones" in rules:
        scenario = scenario | {"fighters": [fighter | {"zone": None} for fighter in scenario["fighters"]]}
    return load_scenario(scenario).with_rules(**rules)


_ADVANCED_ONLY = ("skirmisher", "turtle")  # in classic combat they play as cautious does
_METHODS = {
    Scripted: "scripted",
    Optimal: "solver",
    Search: "search",
    TreeSearch: "tree search with random rollouts",
    Judged: "self-play with look-ahead",
    Exported: "distilled from the judge and the solver",
    Tempered: "solver with a temperament",
    Noisy: "solver with noise",
}


def field_for(
    asked: list[str], only: bool, scenarios: list[Scenario], rules: dict[str, Any], allow_pickle: bool
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the agents' names and methods, for these fights or, given none, for drawn parties.

    Unless `only`, the baselines and `trained` join those that were asked for. Raises `RisusError` for an agent that
    cannot play.
    """
    fights = [Fight(each) for each in scenarios] or [Spec("party", rules=rules).drawn(np.random.default_rng(0))]
    setups = stack(setup_of(fight) for fight in fights)
    names = [fold(name) if fold(name) in AGENT_NAMES else name for name in asked]
    if not only:
        names += [name for name in STYLES if needed_by(setups).health or name not in _ADVANCED_ONLY]
        names.append(TRAINED)
    if len(scenarios) > 1 or (scenarios and _solvable(fights[0])):
        names.append(OPTIMAL)
    methods = {}
    for name in names:
        agent = load_agent(name, allow_pickle=allow_pickle)
        with at(name):
            methods[name] = _method(agent, setups)
    if len(methods) < (1 if scenarios else 2):
        raise RisusError("A tournament needs at least two agents.")
    return tuple(methods), tuple(methods.values())


def _method(agent: Agent, setups: RecordArray) -> str:
    """How an agent came to be. A policy that can't play these fights is refused now, not halfway through."""
    if isinstance(agent, Policy):
        agent.check_fights(setups)
        return str(agent.about.get("method", "learned"))
    if isinstance(agent, Exported) and agent.network and agent.network.purpose:
        return f"trained for {agent.network.purpose.aim}"
    return next((method for kind, method in _METHODS.items() if isinstance(agent, kind)), "your own")


def _solvable(fight: Fight) -> bool:
    try:
        Graph(setup_of(fight))
    except TooLargeError:
        return False
    return True
