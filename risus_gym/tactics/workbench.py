"""The working memory that compiled play needs, one set to a thread."""

import threading

import numpy as np

from risus_gym.rules.faces import TRAY
from risus_gym.rules.records import sparse_zeros
from risus_gym.rules.tables import TABLES


class Workbench(threading.local):
    """What is in it never affects a result: tables are a cache, and the tray is seeded before each use."""

    def __init__(self) -> None:
        self.trays, self.tables = np.zeros(1, TRAY), sparse_zeros(1, TABLES)

    def seeded(self, rng: np.random.Generator) -> tuple[np.void, np.void]:
        """The tray, freshly seeded, and the tables."""
        self.trays["seed"], self.trays["whim"] = rng.integers(2**63, size=2)
        return self.trays[0], self.tables[0]


workbench = Workbench()
