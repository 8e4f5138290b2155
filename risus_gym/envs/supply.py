"""Where the episodes' fights come from: the id's own draw, a list of scenarios, or a function."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from risus_gym.envs.drawn import drawn_scenario
from risus_gym.game.fight import Fight, setup_of
from risus_gym.jit.records import RecordArray, size_of, stack, view, zeros
from risus_gym.rules.records import FighterSetup, Setup
from risus_gym.scenario.rules import Rules

Rows = NDArray[np.int64]


class Supply:
    """The fight in each row of some episodes."""

    deals = True  # whether `deal` must be called before an episode starts
    fixed: Fight | None = None  # the fight of every episode, if they are all the same

    def __init__(self, setups: RecordArray) -> None:
        self.setups = setups  # by row
        self.distinct, self.which = setups, np.arange(len(setups))  # what agents are shown, and each row's place in it

    def deal(self, rows: Rows, rng: np.random.Generator) -> None:
        """Give these rows their next fights."""
        raise NotImplementedError

    def fight(self, place: int) -> Fight:
        """By its place in `distinct`."""
        raise NotImplementedError


class Drawn(Supply):
    """The compiled step draws new fighters into a blank setup."""

    deals = False

    def __init__(self, size: int, blank: Setup, rules: Rules) -> None:
        super().__init__(stack([blank] * size))
        self._rules = rules

    def fight(self, place: int) -> Fight:
        return Fight(drawn_scenario(view(Setup, self.setups, place), self._rules))


class Listed(Supply):
    """Each episode is one of these fights, at random."""

    def __init__(self, size: int, fights: Sequence[Fight]) -> None:
        super().__init__(stack([setup_of(fights[0])] * size))
        self.distinct, self.which = stack(map(setup_of, fights)), np.zeros(size, np.int64)
        self._fights, self.deals = fights, len(fights) > 1
        self.fixed = None if self.deals else fights[0]
        self._used = vars(Setup)["sheets"].offset + int(self.distinct["n"].max()) * size_of(FighterSetup)

    def deal(self, rows: Rows, rng: np.random.Generator) -> None:
        self.which[rows] = rng.integers(len(self._fights), size=len(rows))
        _bytes(self.setups)[rows, : self._used] = _bytes(self.distinct)[self.which[rows], : self._used]

    def fight(self, place: int) -> Fight:
        return self._fights[place]


class Made(Supply):
    """A function makes each episode's fight."""

    def __init__(self, size: int, make: Callable[[np.random.Generator], Fight]) -> None:
        super().__init__(zeros(Setup, size))
        self._make, self._fights = make, dict[int, Fight]()

    def deal(self, rows: Rows, rng: np.random.Generator) -> None:
        for row in rows.tolist():
            fight = self._fights[row] = self._make(rng)
            _bytes(self.setups)[row] = np.frombuffer(bytes(setup_of(fight)), np.uint8)

    def fight(self, place: int) -> Fight:
        return self._fights[place]


def _bytes(setups: RecordArray) -> NDArray[np.uint8]:
    """NumPy copies bytes far more quickly than nested fields."""
    return setups.view(np.uint8).reshape(len(setups), -1)
