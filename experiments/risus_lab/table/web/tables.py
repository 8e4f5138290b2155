"""The last few fights asked about, kept solved. Forgetting one costs only time."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from risus_gym.analysis.adviser import Adviser
from risus_gym.analysis.report import Advice
from risus_gym.game.agent import Agent
from risus_gym.game.fight import Fight
from risus_gym.scenario.model import Scenario
from risus_lab.table.web.npcs import npc

MAX_STATES = 2_000_000
_BUDGET = 1_000_000
_KEPT_FIGHTS, _KEPT_NPCS = 3, 2


class Table:
    """One fight, for one thread at a time."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._adviser: Adviser | None = None
        self._advice: Advice | None = None
        self._npcs: dict[str, Agent] = {}
        self.lock = threading.Lock()

    # Not `cached_property`: before Python 3.12, one lock serves all of its instances.
    def adviser(self) -> Adviser:
        self._adviser = self._adviser or Adviser(Fight(self._scenario), max_states=MAX_STATES, budget=_BUDGET)
        return self._adviser

    def advice(self) -> Advice:
        self._advice = self._advice or self.adviser().advice(self.adviser().fight.start)
        return self._advice

    def npc(self, name: str) -> Agent:
        self._npcs[name] = self._npcs.pop(name) if name in self._npcs else npc(name, MAX_STATES)
        if len(self._npcs) > _KEPT_NPCS:
            del self._npcs[next(iter(self._npcs))]
        return self._npcs[name]


class Tables:
    def __init__(self) -> None:
        self._kept: dict[str, Table] = {}
        self._lock = threading.Lock()

    @contextmanager
    def use(self, scenario: Scenario) -> Iterator[Table]:
        """Only requests about the same fight wait for one another."""
        key = json.dumps(scenario.to_dict(), sort_keys=True)
        with self._lock:
            table = self._kept[key] = self._kept.pop(key) if key in self._kept else Table(scenario)
            if len(self._kept) > _KEPT_FIGHTS:
                del self._kept[next(iter(self._kept))]
        with table.lock:
            yield table
