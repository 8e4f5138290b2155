"""The working memory that compiled play needs, one set to a thread."""

import threading

import numpy as np

from risus_gym.jit.records import sparse_record
from risus_gym.rules.faces import Roller
from risus_gym.rules.tables import Tables


class _Scratch(threading.local):
    """What is in it never affects a result: the tables are a cache, and the roller is seeded before each use."""

    def __init__(self) -> None:
        self.roller, self.tables = Roller(), sparse_record(Tables)

    def seeded(self, rng: np.random.Generator) -> Roller:
        self.roller.dice.seed, self.roller.other.seed = rng.integers(2**63, size=2).tolist()
        return self.roller


scratch = _Scratch()
