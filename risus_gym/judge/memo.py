"""Remembering a network's values, since the games of one fight meet the same positions again and again."""

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.records import Bools, Matrix
from risus_gym.judge.values import COLUMNS

_SLOTS = 1 << 18

Keys = NDArray[np.int64]  # of positions, as a tree's nodes have them


class Memo:
    """Values by key. Each key has one slot, which a later key may take over."""

    def __init__(self) -> None:
        self._keys = np.zeros(_SLOTS, np.int64)
        self._values = np.zeros((_SLOTS, COLUMNS), np.float32)

    def recall(self, keys: Keys) -> tuple[Bools, Matrix[np.float32]]:
        """Return whether each key is known, and a value for each, which means nothing unless it is."""
        slots = keys % _SLOTS
        return self._keys[slots] == keys, self._values[slots]

    def keep(self, keys: Keys, values: Matrix[np.float32]) -> None:
        """Remember these values."""
        slots = keys % _SLOTS
        self._keys[slots] = keys
        self._values[slots] = values
