"""The last few fights asked about, kept solved. Forgetting one costs only time."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial

from risus_gym.analysis.adviser import Adviser
from risus_gym.analysis.report import Advice
from risus_gym.base.cancel import stop_if_cancelled
from risus_gym.game.fight import Fight, setup_of
from risus_gym.scenario.fields import parse
from risus_gym.scenario.model import Scenario
from risus_gym.solver.graph import MAX_STATES, worth_trying
from risus_gym.solver.size import rough_size
from risus_lab.table.web.npcs import npc

_QUICK_STATES = 300_000  # a fight of about this size is solved before anybody would want an estimate
_PATIENCE = 0.1  # seconds for which a waiting request sleeps before it checks that it is still wanted


class Table:
    """One fight, for one thread at a time. A provisional one gives estimates until the fight is solved."""

    def __init__(self, fight: Fight, provisional: bool) -> None:
        self.fight, self.provisional, self.ready = fight, provisional, False
        self._max_states = 1 if provisional else MAX_STATES
        self._lock = threading.Lock()
        # Not `cached_property`: before Python 3.12, one lock serves all of its instances.
        self.adviser = cache(self._adviser)
        self.advice = cache(self._advice)
        self.npc = lru_cache(maxsize=2)(partial(npc, max_states=self._max_states))

    def _adviser(self) -> Adviser:
        adviser = Adviser(self.fight, max_states=self._max_states)
        self.ready = True
        return adviser

    def _advice(self) -> Advice:
        return self.adviser().advice(self.fight.start, compare_without_all_out=True)

    @contextmanager
    def held(self) -> Iterator["Table"]:
        while not self._lock.acquire(timeout=_PATIENCE):
            stop_if_cancelled()
        try:
            yield self
        finally:
            self._lock.release()


@lru_cache(maxsize=3)
def _tables(scenario: str) -> tuple[Table, Table]:
    """A fight's own table, and the one to use in a hurry until that is ready."""
    fight = Fight(parse(Scenario, json.loads(scenario)))
    table, setup = Table(fight, provisional=False), setup_of(fight)
    is_long_solve = rough_size(setup) > _QUICK_STATES and worth_trying(setup, MAX_STATES)
    return table, Table(fight, provisional=True) if is_long_solve else table


@contextmanager
def table_for(scenario: Scenario, hurry: bool = False) -> Iterator[Table]:
    """Only requests about the same fight wait for one another, and one in a hurry waits for no long solve."""
    table, quick = _tables(json.dumps(scenario.to_dict(), sort_keys=True))
    with (quick if hurry and not table.ready else table).held() as held:
        yield held
