"""Muon for the hidden matrices and AdamW for the rest."""

from collections import defaultdict
from typing import cast

import torch
from torch import nn


class Muon(torch.optim.Optimizer):
    """Steps along orthogonalised momentum, scaled to the size of an AdamW step.

    torch's own Muon takes only 2D parameters, and sparse kernels are 3D.
    """

    def __init__(self, matrices: list[nn.Parameter], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            # Matrices of one shape go together, since a GPU spends its time on launching small kernels.
            alike = defaultdict(list)
            for matrix in group["params"]:
                if matrix.grad is not None:
                    alike[matrix.shape].append(matrix)
            for matrices in alike.values():
                self._move(matrices, group["lr"], group["weight_decay"])

    def _move(self, matrices: list[nn.Parameter], rate: float, weight_decay: float) -> None:
        gradients = torch.stack([cast(torch.Tensor, matrix.grad) for matrix in matrices])
        state = self.state[matrices[0]]
        if not state:
            state["momentum"] = torch.zeros_like(gradients)
        ahead = gradients.lerp(state["momentum"].lerp_(gradients, 0.07), 0.93)
        directions = _orthogonalised(ahead.flatten(1, -2))
        size = 0.2 * rate * max(directions.shape[1:]) ** 0.5
        for matrix, direction in zip(matrices, directions.reshape(gradients.shape), strict=True):
            matrix.mul_(1 - rate * weight_decay).sub_(direction, alpha=size)


def _orthogonalised(matrices: torch.Tensor) -> torch.Tensor:
    """Five Newton-Schulz steps on (B, M, N), with the coefficients of Jordan et al. (2024)."""
    tall = matrices.shape[1] > matrices.shape[2]
    x = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-12)
    x = (x.mT if tall else x).bfloat16().contiguous()
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.mT if tall else x


class Optimiser:
    def __init__(self, module: nn.Module, *, muon: bool = True, weight_decay: float = 0.1) -> None:
        self.parameters = list(module.parameters())
        hidden = [p for p in self.parameters if p.ndim > 1 and min(p.shape[-2:]) >= 24]
        rest = [p for p in self.parameters if all(p is not matrix for matrix in hidden)]
        self.parts: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0, fused=True)
        ]
        if hidden:
            self.parts.append(
                (Muon if muon else torch.optim.AdamW)(hidden, lr=1e-3, weight_decay=weight_decay)
            )

    def step(self, rate: float) -> None:
        nn.utils.clip_grad_norm_(self.parameters, 5.0, error_if_nonfinite=True)
        for part in self.parts:
            part.param_groups[0]["lr"] = rate
            part.step()
            part.zero_grad()


def hold_then_fade(step: int, steps: int) -> float:
    """A share of the full rate: a short warm-up, level for half the run, then straight down."""
    return min((step + 1) / min(60, steps / 10), 1, 2 * (steps - step) / steps)


def paper_decay(step: int, steps: int) -> float:
    """Ten steps of warm-up, and a tenth of the rate after 50% and again after 70%."""
    return min((step + 1) / 10, 1) * 0.1 ** ((step >= 0.5 * steps) + (step >= 0.7 * steps))
