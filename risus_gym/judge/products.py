"""The product of two matrices. In a browser NumPy has no BLAS and is very slow at it, so a kernel does it there."""

from typing import Any

import numpy as np

from risus_gym.base.platform import IN_BROWSER
from risus_gym.base.records import Matrix
from risus_gym.jit.kernel import BROWSER, kernel


@kernel(BROWSER)
def _multiply(left: Matrix[np.float32], right: Matrix[np.float32], out: Matrix[np.float32]) -> None:
    """Add the product to `out`. After a ReLU most of `left` is 0, and those terms are skipped."""
    for row in range(len(left)):
        for inner in range(len(right)):
            factor = left[row, inner]
            if factor != 0:
                for column in range(right.shape[1]):
                    out[row, column] += factor * right[inner, column]


def product(left: Any, right: Any) -> Any:
    """Return `left @ right`, for arrays or tensors."""
    if not IN_BROWSER:
        return left @ right
    out = np.zeros((len(left), right.shape[1]), np.float32)
    _multiply(np.ascontiguousarray(left, np.float32), np.ascontiguousarray(right), out)
    return out
