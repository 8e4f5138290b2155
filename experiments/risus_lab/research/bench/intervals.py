"""The error of a mean regret, when both the fights and the training runs are samples."""

import math
from collections.abc import Sequence

import numpy as np

from risus_gym.base.records import Floats
from risus_gym.judge.rollouts import Z_95

_STUDENTS_T = {1: 12.71, 2: 4.30, 3: 3.18, 4: 2.78, 5: 2.57}  # for a 95% interval, by degrees of freedom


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
    freedom = len(sample) - 1
    t = _STUDENTS_T.get(freedom, Z_95 + 3 / freedom)  # beyond the table, this is within 1% of it
    return t * float(sample.std(ddof=1)) / math.sqrt(len(sample))
