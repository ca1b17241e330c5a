"""Muon for the hidden matrices and AdamW for the rest."""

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
            for matrix in group["params"]:
                if matrix.grad is None:
                    continue
                if not self.state[matrix]:
                    self.state[matrix]["momentum"] = torch.zeros_like(matrix)
                momentum = self.state[matrix]["momentum"].lerp_(matrix.grad, 0.07)
                direction = _orthogonalised(matrix.grad.lerp(momentum, 0.93).flatten(0, -2))
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.add_(
                    direction.reshape(matrix.shape), alpha=-0.2 * group["lr"] * max(direction.shape) ** 0.5
                )


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """Five Newton-Schulz steps, with the coefficients of Jordan et al. (2024)."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = ((matrix.T if tall else matrix) / (matrix.norm() + 1e-12)).bfloat16().contiguous()
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if tall else x


class Optimiser:
    def __init__(self, module: nn.Module, *, muon: bool = True, weight_decay: float = 0.05) -> None:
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
