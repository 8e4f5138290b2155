"""The Muon optimiser, in 32 bits. Torch's own works in 16, which most processors are slow at."""

from collections.abc import Iterable
from typing import Any

import torch

_MOMENTUM, _WEIGHT_DECAY = 0.9, 0.03
_ITERATIONS, _COEFFICIENTS = 4, (3.4445, -4.7750, 2.0315)  # of the Newton-Schulz polynomial


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    if len(matrix) > len(matrix.T):
        return _orthogonalised(matrix.T).T
    (a, b, c), matrix = _COEFFICIENTS, matrix / (matrix.norm() + 1e-12)
    for _ in range(_ITERATIONS):
        square = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(square, square, square, beta=b, alpha=c), matrix, beta=a)
    return matrix


class Muon(torch.optim.Optimizer):
    """It takes a step of the same length in every direction that a matrix's gradient has. A vector is one row."""

    def __init__(self, matrices: Iterable[torch.Tensor]) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": _WEIGHT_DECAY})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                rows = matrix.grad.lerp(momentum, _MOMENTUM).view(-1, matrix.shape[-1])
                direction = _orthogonalised(rows).view_as(matrix)
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.sub_(direction, alpha=group["lr"] * 0.2 * max(matrix.shape) ** 0.5)  # as large as Adam's steps
