"""The last few fights asked about, kept solved. Forgetting one costs only time."""

import json
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from typing import Self

from risus_gym.analysis.adviser import Adviser
from risus_gym.analysis.report import Advice
from risus_gym.analysis.solution import Solution
from risus_gym.base.cancel import stop_if_cancelled
from risus_gym.game.fight import Fight, setup_of
from risus_gym.scenario.model import Scenario
from risus_gym.solver.graph import MAX_STATES, worth_trying
from risus_gym.solver.size import rough_size
from risus_lab.gm.web.answers.npcs import npc

_QUICK_STATES = 300_000  # a fight of about this size is solved before anybody would want an estimate
_PATIENCE = 0.1  # seconds for which a waiting request sleeps before it checks that it is still wanted
_KEPT_FIGHTS = 2  # besides the one being asked about
_KEPT_STATES = MAX_STATES  # in those fights together


class KeptFight:
    """One fight, for one thread at a time. A provisional one gives estimates until the fight is solved."""

    def __init__(self, fight: Fight, provisional: bool) -> None:
        self.fight = fight
        self.provisional = provisional
        self._max_states = 1 if provisional else MAX_STATES
        self._lock = threading.Lock()
        self._adviser: Adviser | None = None
        self._advice: dict[bool, Advice] = {}
        self.npc = lru_cache(maxsize=2)(partial(npc, max_states=self._max_states))

    @property
    def ready(self) -> bool:
        """Whether the fight has been solved, or found too large."""
        return self._adviser is not None

    @property
    def states(self) -> int:
        """How many solved states this may be holding. Its NPCs share them."""
        if self._adviser is None or not isinstance(self._adviser.valuation, Solution):
            return 0
        return self._adviser.valuation.states

    def adviser(self) -> Adviser:
        """The fight's adviser. The first call solves the fight."""
        if self._adviser is None:
            self._adviser = Adviser(self.fight, max_states=self._max_states)
        return self._adviser

    def advice(self, with_aside: bool) -> Advice:
        """The advice for the start of the fight, with or without the odds by the book."""
        if with_aside not in self._advice:
            self._advice[with_aside] = self.adviser().advice(self.fight.start, compare_without_all_out=with_aside)
        return self._advice[with_aside]

    @contextmanager
    def held(self) -> Iterator["KeptFight"]:
        """Keep other threads out of this fight. Raises `CancelledError` if the request is withdrawn while it waits."""
        while not self._lock.acquire(timeout=_PATIENCE):
            stop_if_cancelled()
        try:
            yield self
        finally:
            self._lock.release()


_kept: dict[str, tuple[KeptFight, KeptFight]] = {}  # by scenario, with the one last asked about at the end
_keeping = threading.Lock()


def _new_pair(scenario: Scenario) -> tuple[KeptFight, KeptFight]:
    """A fight that waits for the solver, and the one to use in a hurry until that is ready."""
    fight = Fight(scenario)
    setup = setup_of(fight)
    kept = KeptFight(fight, provisional=False)
    is_long_solve = rough_size(setup) > _QUICK_STATES and worth_trying(setup, MAX_STATES)
    return kept, KeptFight(fight, provisional=True) if is_long_solve else kept


def _pair_for(scenario: Scenario) -> tuple[KeptFight, KeptFight]:
    """Find or make a fight's pair. The oldest of the others are forgotten first, to make room."""
    key = json.dumps(scenario.to_dict(), sort_keys=True)
    with _keeping:
        pair = _kept.pop(key, None) or _new_pair(scenario)
        while len(_kept) > _KEPT_FIGHTS or sum(kept.states for kept, _ in _kept.values()) > _KEPT_STATES:
            del _kept[next(iter(_kept))]
        _kept[key] = pair
    return pair


@contextmanager
def kept_fight(scenario: Scenario, hurry: bool = False) -> Iterator[KeptFight]:
    """Hold a scenario's fight. Only requests about one fight wait for each other, and a `hurry` waits for no solve."""
    kept, quick = _pair_for(scenario)
    with (quick if hurry and not kept.ready else kept).held() as held:
        yield held


class KeptFights:
    """The fights that one request asks about, as a corrected one does about several. Use it in a `with` block.

    It holds only the one that was last asked for, so that no two requests can wait for each other.
    """

    def __init__(self, hurry: bool) -> None:
        self._hurry = hurry
        self._holding = ExitStack()
        self._last: tuple[Fight, KeptFight] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._holding.close()

    def hold(self, fight: Fight) -> KeptFight:
        """Let go of any other fight, and return this one's."""
        if self._last is None or self._last[0] is not fight:
            self._holding.close()
            self._last = fight, self._holding.enter_context(kept_fight(fight.scenario, self._hurry))
        return self._last[1]

    def adviser_for(self, fight: Fight) -> Adviser:
        """Hold a fight, and return its adviser."""
        return self.hold(fight).adviser()
