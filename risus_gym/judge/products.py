"""The product of two matrices. In a browser NumPy has no BLAS and is very slow at it, so a kernel does it there."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from risus_gym.base.platform import IN_BROWSER
from risus_gym.base.records import Matrix
from risus_gym.jit.kernel import BROWSER, kernel

_TERMS = 4  # that are added at once, so that `out` is read and written less often


def _add_terms(
    left: Matrix[np.float32], right: Matrix[np.float32], row: int, inner: NDArray[np.int64], out: Matrix[np.float32]
) -> None:
    """Add four terms to a row of the product."""
    a, b, c, d = inner[0], inner[1], inner[2], inner[3]
    of_a, of_b, of_c, of_d = left[row, a], left[row, b], left[row, c], left[row, d]
    for column in range(right.shape[1]):
        first_two = of_a * right[a, column] + of_b * right[b, column]
        last_two = of_c * right[c, column] + of_d * right[d, column]
        out[row, column] += first_two + last_two


@kernel(BROWSER)
def _multiply(
    left: Matrix[np.float32], right: Matrix[np.float32], inner: NDArray[np.int64], out: Matrix[np.float32]
) -> None:
    """Add the product to `out`. Most of `left` is 0, so only its other places are gathered in `inner`, and added."""
    for row in range(len(left)):
        gathered = 0
        for place in range(len(right)):
            inner[gathered] = place
            gathered += left[row, place] != 0
            if gathered == _TERMS:
                _add_terms(left, right, row, inner, out)
                gathered = 0
        for term in range(gathered):
            place = inner[term]
            factor = left[row, place]
            for column in range(right.shape[1]):
                out[row, column] += factor * right[place, column]


def product_by_kernel(left: Matrix[np.float32], right: Matrix[np.float32]) -> Matrix[np.float32]:
    """Return `left @ right`, without BLAS."""
    out = np.zeros((len(left), right.shape[1]), np.float32)
    _multiply(np.ascontiguousarray(left), np.ascontiguousarray(right), np.empty(_TERMS, np.int64), out)
    return out


def product(left: Any, right: Any) -> Any:
    """Return `left @ right`, for arrays or tensors."""
    return product_by_kernel(left, right) if IN_BROWSER else left @ right
