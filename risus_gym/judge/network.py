"""The evaluator: a small network that shares its weights over clichés and over fighters. It runs on NumPy alone.

Each cliché passes through one layer, and a fighter's clichés are added up. That sum and the fighter's own facts pass
through two more, and the fighters of each group are added up. Those sums and the fight's facts pass through the rest.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from risus_gym.base.platform import IN_BROWSER
from risus_gym.base.records import Ints, Matrix, column_names
from risus_gym.judge.facts import describe_positions
from risus_gym.judge.layers import NUMPY, Layer, Maths, through_all, through_hidden
from risus_gym.judge.records import GROUPS, BodyFacts, ClicheFacts, FighterFacts, FightFacts
from risus_gym.judge.values import COLUMNS, DRAW_CHANCE, EXCHANGES, FALLEN, LEFT, SCORE
from risus_gym.judge.weights import Weights
from risus_gym.rules.records import Situations

_BATCH = 512  # positions at a time, so that the work stays in the processor's cache
_thread_pools = cache(ThreadpoolController)
_turn = threading.Lock()


@contextmanager
def _on_one_core() -> Iterator[None]:
    """With matrices this small, NumPy's other threads only spin. Its limit is the process's, so callers take turns."""
    with _turn, _thread_pools().limit(limits=1, user_api="blas"):
        yield


def seen_from(sides: Ints, values: Matrix[np.float32]) -> Matrix[np.float32]:
    """Turn values for side 0 into those that these sides see, which is how the network has them; or turn them back."""
    turned = values[:, [SCORE, DRAW_CHANCE, EXCHANGES, LEFT + 1, LEFT, FALLEN + 1, FALLEN]]
    turned[:, SCORE] = 1 - turned[:, SCORE]
    return np.where(sides[:, None] > 0, turned, values)


def forward(maths: Maths, layers: Sequence[Layer], described: Sequence[Any]) -> Any:
    """Return a row for each position of a `Description`.

    It has the logit of each column of a value, but for `EXCHANGES` the logarithm of 1 more than it.
    """
    fights, fighters, cliches, group_of, fighter_of = described
    of_cliche, of_fighter, of_member, *of_fight = layers
    sheets = maths.pooled(cliches, of_cliche, fighter_of, len(fighters))
    members = through_hidden(maths, maths.library.hstack([fighters, sheets]), [of_fighter])
    groups = maths.pooled(members, of_member, group_of, GROUPS * len(fights))
    whole = maths.library.hstack([fights, groups.reshape(len(fights), -1)])
    return through_all(maths, whole, of_fight)


class Network(Weights):
    """The judge's network, which values a position with no look-ahead."""

    FORMAT, VERSION = "risus-gym-judge", 1
    READERS = 0, 1, 3

    @staticmethod
    def fact_names(system: str) -> list[list[str]]:
        """Return the names of the facts about a cliché, a fighter and a fight."""
        body = column_names(BodyFacts) if system == "advanced" else []
        return [column_names(ClicheFacts), column_names(FighterFacts) + body, column_names(FightFacts)]

    @classmethod
    def shapes(cls, system: str, widths: Sequence[int]) -> list[tuple[int, int]]:
        """Return each layer's shape. The widths are those of the cliché's layer, the fighter's two, and the fight's."""
        cliche, fighter, fight = map(len, cls.fact_names(system))
        inputs = [cliche, fighter + widths[0], widths[1], fight + GROUPS * widths[2], *widths[3:]]
        return list(zip(inputs, [*widths, COLUMNS], strict=True))

    def values(self, situations: Situations, rows: NDArray[np.int64]) -> Matrix[np.float32]:
        """Return the values, for side 0, of these rows of the situations. Each must be a leaf."""
        outputs = np.empty((len(rows), COLUMNS), np.float32)
        for start in range(0, len(rows), _BATCH):
            described = describe_positions(situations, rows[start : start + _BATCH], self.system == "advanced")
            with nullcontext() if IN_BROWSER else _on_one_core():
                outputs[start : start + _BATCH] = forward(NUMPY, self.layers, described)
        values = (0.5 + 0.5 * np.tanh(outputs / 2)).astype(np.float32)
        values[:, EXCHANGES] = np.expm1(outputs[:, EXCHANGES].clip(0, 9))
        return seen_from(np.asarray(situations.states)["side"][rows], values)


@cache
def shipped_network(system: str) -> Network:
    """Return the shipped judge of "classic" or "advanced" combat."""
    return Network.from_package("risus_gym.judge", f"{system}.npz")
