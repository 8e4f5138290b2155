"""The baselines, and best play."""

import copy
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.errors import TooLargeError
from risus_gym.base.names import find
from risus_gym.base.records import Ints, view, zeros
from risus_gym.encoding.decisions import Decisions, situations_of
from risus_gym.game.agent import Agent, EngineAgent
from risus_gym.game.judged import BRIEF_BUDGET, Search
from risus_gym.rules.records import Setup
from risus_gym.rules.tables import scratch
from risus_gym.solver.graph import MAX_STATES, Graph, check_budget
from risus_gym.solver.keys import Index
from risus_gym.solver.play import Play
from risus_gym.tactics.choose import choose_all
from risus_gym.tactics.styles import STYLES

_KEPT_STATES = 30_000_000  # of solved fights, before the least recently used are forgotten
_STATES_OF_OVERHEAD = 1000  # that any fight counts for, however small

T = TypeVar("T")


class Scripted(EngineAgent):
    """A baseline, by name."""

    def __init__(self, name: str) -> None:
        self.style = find(name, STYLES, "baseline")

    def choose(self, batch: Decisions) -> Ints:
        """Return the engine's choice for each row."""
        choices = np.empty(len(batch), np.int64)
        choose_all.sized(len(batch))(
            self.style, situations_of(batch), scratch.seeded(batch.rng), scratch.tables, choices
        )
        return choices


class AtRandom(Scripted):
    """The baseline `random`, which can state its chances and so be graded exactly."""

    def probabilities(self, batch: Decisions) -> NDArray[np.float64]:
        """Return the chance of each action, which is the same for all that are legal."""
        return np.asarray(batch.mask / batch.mask.sum(axis=1, keepdims=True))


class Solved(Generic[T]):
    """Solves each fight that turns up in a batch, and keeps what `keep` takes from the solution."""

    def __init__(self, keep: Callable[[Play], T], max_states: int) -> None:
        self._keep = keep
        self._max_states = max_states
        self._kept: OrderedDict[bytes, tuple[int, T | None]] = OrderedDict()
        self._states = 0

    def __getstate__(self) -> dict[str, object]:
        """A copy starts with nothing solved."""
        return vars(self) | {"_kept": OrderedDict(), "_states": 0}

    def groups(self, batch: Decisions) -> Iterator[tuple[Ints, T | None]]:
        """The rows of each fight in a batch, with its solution; None if it is too large."""
        places, of_row = np.unique(batch.which, return_inverse=True)
        distinct: dict[bytes, int] = {}
        setups = zeros(Setup, len(places))  # the bytes between fields are part of a key, and must not vary
        setups[:] = batch.setups[places]
        fights = np.array([distinct.setdefault(setup.tobytes(), len(distinct)) for setup in setups])
        for key, number in distinct.items():
            yield np.flatnonzero(fights[of_row] == number), self.solution(key)

    def solution(self, key: bytes) -> T | None:
        """Return what is kept of the fight whose setup has these bytes, or None if it is too large."""
        if key not in self._kept:
            try:
                self.take(key, Play(Graph(view(Setup, bytearray(key)), self._max_states, patient=False), (None, None)))
            except TooLargeError:
                self._store(key, 0, None)
        self._kept.move_to_end(key)
        return self._kept[key][1]

    def take(self, key: bytes, play: Play) -> None:
        """Keep the best play of a fight that has been solved already."""
        if key not in self._kept:
            kept = self._keep(play)
            self._store(key, len(play.graph) * (5 if kept is play else 1), kept)

    def _store(self, key: bytes, states: int, kept: T | None) -> None:
        size = states + _STATES_OF_OVERHEAD
        self._kept[key] = size, kept
        self._states += size
        while self._states > _KEPT_STATES and len(self._kept) > 1:
            self._states -= self._kept.popitem(last=False)[1][0]


class Optimal(EngineAgent):
    """Best play. In a fight of more than `max_states` states, `Search` takes over."""

    def __init__(self, *, max_states: int = MAX_STATES) -> None:
        check_budget(max_states)
        self.solved = Solved(self._choices_in, max_states)

    @staticmethod
    def picks_in(play: Play) -> Ints:
        """By node of a solved fight, the move that it makes."""
        return play.picks

    @classmethod
    def _choices_in(cls, play: Play) -> Index:
        return play.graph.choices_by_state(cls.picks_in(play))

    def choices_for(self, setup: Setup) -> Index | None:
        """Its choice in each state of one fight, unless that is too large."""
        return self.solved.solution(bytes(setup))

    def choose(self, batch: Decisions) -> Ints:
        """Return the engine's best choice for each row."""
        choices = np.empty(len(batch), np.int64)
        for rows, best in self.solved.groups(batch):
            choices[rows] = best(batch.states.take(rows)) if best else Search(budget=BRIEF_BUDGET).choose(batch[rows])
        return choices


class Following(EngineAgent):
    """The moves of one solved way of playing, in that fight alone."""

    def __init__(self, play: Play) -> None:
        self._play = play

    def choose(self, batch: Decisions) -> Ints:
        """Return the engine's choice for each row."""
        graph = self._play.graph
        return np.asarray(graph.links.choice[self._play.picks[graph.nodes(batch.states)]], np.int64)


class Perfect(Optimal):
    """Best play with a table's sense: it gives up a trifle of score to spare its side, and is drastic only at need."""

    @staticmethod
    def picks_in(play: Play) -> Ints:
        """Return the move that it makes at each node of a solved fight."""
        return play.sensible_picks


def without_solving(agent: Agent) -> Agent:
    """Return an agent that plays as this one does in a fight which is too large to solve."""
    if not isinstance(solved := getattr(agent, "solved", None), Solved):
        return agent
    unsolving = copy.copy(agent)
    vars(unsolving)["solved"] = Solved(solved._keep, max_states=1)
    return unsolving
