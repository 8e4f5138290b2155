"""The error of a mean regret, when both the fights and the training runs are samples."""

import math
from collections.abc import Sequence

import numpy as np

from risus_gym.base.intervals import students_t
from risus_gym.base.records import Floats


def half_interval(regrets: Sequence[Sequence[float]]) -> float | None:
    """Return half the 95% interval of the mean of a table with a row for each run and a column for each fight.

    The errors over runs and over fights are added in quadrature. With one run there is only the second, and with one
    fight there is no interval.
    """
    table = np.array(regrets)
    runs, fights = table.shape
    if fights < 2:
        return None
    over_fights = _error_of_mean(table.mean(axis=0))
    over_runs = _error_of_mean(table.mean(axis=1)) if runs > 1 else 0.0
    return math.hypot(over_fights, over_runs)


def _error_of_mean(sample: Floats) -> float:
    return students_t(len(sample) - 1) * float(sample.std(ddof=1)) / math.sqrt(len(sample))
