"""The evaluator: a small network that shares its weights over clichés and over fighters. It runs on NumPy alone.

Each cliché passes through one layer, and a fighter's clichés are added up. That sum and the fighter's own facts pass
through two more, and the fighters of each group are added up. Those sums and the fight's facts pass through the rest.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from risus_gym.jit.kernel import ADVICE, kernel
from risus_gym.jit.records import Ints, Matrix, column_names
from risus_gym.judge.facts import Description, describe_positions
from risus_gym.judge.records import GROUPS, BodyFacts, ClicheFacts, FighterFacts, FightFacts
from risus_gym.judge.values import COLUMNS, DRAW_CHANCE, EXCHANGES, FALLEN, LEFT, SCORE
from risus_gym.judge.weights import Layer, Weights
from risus_gym.rules.records import Situations

_BATCH = 512  # positions at a time, so that the work stays in the processor's cache
_thread_pools, _turn = cache(ThreadpoolController), threading.Lock()


@contextmanager
def _on_one_core() -> Iterator[None]:
    """With matrices this small, NumPy's other threads only spin. Its limit is the process's, so callers take turns."""
    with _turn, _thread_pools().limit(limits=1, user_api="blas"):
        yield


@kernel(ADVICE)
def _add_up(
    rows: Matrix[np.float32], biases: NDArray[np.float32], owner: NDArray[np.int64], sums: Matrix[np.float32]
) -> None:
    """Finish a layer, and add each row to its owner's."""
    for row in range(len(rows)):
        to = owner[row]
        for column in range(len(biases)):
            sums[to, column] += max(np.float32(0), rows[row, column] + biases[column])


def _pooled(signal: Matrix[np.float32], layer: Layer, owner: NDArray[np.int64], owners: int) -> Matrix[np.float32]:
    sums = np.zeros((owners, len(layer[1])), np.float32)
    _add_up(signal @ layer[0], layer[1], owner, sums)
    return sums


def _through(signal: Matrix[np.float32], layer: Layer) -> Matrix[np.float32]:
    result = signal @ layer[0]
    result += layer[1]
    return result


def _rectified(signal: Matrix[np.float32]) -> Matrix[np.float32]:
    np.maximum(signal, 0, out=signal)
    return signal


def seen_from(sides: Ints, values: Matrix[np.float32]) -> Matrix[np.float32]:
    """Values for side 0 as these sides see them, which is how the network has them; or the other way round."""
    turned = values[:, [SCORE, DRAW_CHANCE, EXCHANGES, LEFT + 1, LEFT, FALLEN + 1, FALLEN]]
    turned[:, SCORE] = 1 - turned[:, SCORE]
    return np.where(sides[:, None] > 0, turned, values)


class Network(Weights):
    FORMAT, VERSION = "risus-gym-judge", 1
    READERS = 0, 1, 3

    @staticmethod
    def fact_names(system: str) -> list[list[str]]:
        """Of a cliché, a fighter and a fight: the columns of a `Description`."""
        body = column_names(BodyFacts) if system == "advanced" else []
        return [column_names(ClicheFacts), column_names(FighterFacts) + body, column_names(FightFacts)]

    @classmethod
    def shapes(cls, system: str, widths: Sequence[int]) -> list[tuple[int, int]]:
        """The widths are the cliché's layer, the fighter's two, and then the fight's."""
        cliche, fighter, fight = map(len, cls.fact_names(system))
        inputs = [cliche, fighter + widths[0], widths[1], fight + GROUPS * widths[2], *widths[3:]]
        return list(zip(inputs, [*widths, COLUMNS], strict=True))

    def outputs(self, described: Description) -> Matrix[np.float32]:
        """The logit of each column of a value, but for `EXCHANGES` the logarithm of 1 more than it."""
        of_cliche, of_fighter, of_fighter_again, *of_fight, last = self.layers
        cliches = _pooled(described.cliches, of_cliche, described.fighter_of, len(described.fighters))
        signal = _rectified(_through(np.hstack([described.fighters, cliches]), of_fighter))
        groups = _pooled(signal, of_fighter_again, described.group_of, GROUPS * len(described.fights))
        signal = np.hstack([described.fights, groups.reshape(len(described.fights), -1)])
        for layer in of_fight:
            signal = _rectified(_through(signal, layer))
        return _through(signal, last)

    def values(self, situations: Situations, rows: NDArray[np.int64]) -> Matrix[np.float32]:
        """Of these rows of the situations, each of which is a leaf."""
        outputs = np.empty((len(rows), COLUMNS), np.float32)
        for start in range(0, len(rows), _BATCH):
            described = describe_positions(situations, rows[start : start + _BATCH], self.system == "advanced")
            with _on_one_core():
                outputs[start : start + _BATCH] = self.outputs(described)
        values = (0.5 + 0.5 * np.tanh(outputs / 2)).astype(np.float32)
        values[:, EXCHANGES] = np.expm1(outputs[:, EXCHANGES].clip(0, 9))
        return seen_from(np.asarray(situations.states)["side"][rows], values)


@cache
def shipped_network(system: str) -> Network:
    return Network.from_package("risus_gym.judge", f"{system}.npz")
