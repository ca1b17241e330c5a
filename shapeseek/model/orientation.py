"""A small head that sees a coarse grid before anything else runs: which way is up, and is it a room?"""

import numpy as np
import torch
from torch import nn

from shapeseek.geometry.pose import UPRIGHT

GRID, POINTS = 24, 2048
AXES = tuple(UPRIGHT)
DIRECTIONS = np.stack([rotation[2] for rotation in UPRIGHT.values()])
"""(6, 3): the direction of each of `AXES`."""


class OrientationHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        stages = [(2, 32, 4, 2), (32, 48, 3, 2), (48, 48, 3, 1), (48, 64, 3, 2)]
        self.layers = nn.Sequential(
            *(
                nn.Sequential(
                    nn.Conv3d(inputs, outputs, size, stride, 1, bias=False),
                    nn.BatchNorm3d(outputs),
                    nn.ReLU(),
                )
                for inputs, outputs, size, stride in stages
            ),
            nn.Flatten(),
            nn.Linear(64 * 27, 96),
            nn.GELU(),
            nn.Linear(96, len(AXES) + 1),
        )

    def forward(self, points: torch.Tensor) -> torch.Tensor:
        """(B, P, 3) -> (B, 7) logits: one for each of `AXES` being up, and one for being a scene."""
        return self.layers(_occupancy(points)).float()

    def judge(self, points: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """(B, 6) log chances of each up axis and (B,) scene logits, averaged over six ways of holding it."""
        rotations = np.stack(list(UPRIGHT.values()))
        turned = points[:, None] @ points.new_tensor(rotations).mT
        logits = self(turned.flatten(0, 1)).unflatten(0, turned.shape[:2])
        becomes = torch.tensor((DIRECTIONS @ rotations.transpose(0, 2, 1) @ DIRECTIONS.T).argmax(axis=-1))
        chances = logits[..., :-1].log_softmax(dim=-1).take_along_dim(becomes[None].to(points.device), dim=-1)
        return chances.mean(dim=1), logits[..., -1].mean(dim=1)


def _occupancy(points: torch.Tensor) -> torch.Tensor:
    """(B, P, 3) -> (B, 2, GRID, GRID, GRID): whether each cell is hit, and how often."""
    columns = points.float().mT.contiguous()
    low, high = columns.amin(dim=2, keepdim=True), columns.amax(dim=2, keepdim=True)
    scale = (GRID - 0.01) / (high - low).amax(dim=1, keepdim=True).clamp(min=1e-9)
    x, y, z = ((columns - (low + high) / 2) * scale + GRID / 2).long().clamp(0, GRID - 1).unbind(dim=1)
    counts = columns.new_zeros(len(points), GRID**3).scatter_add_(
        1, (x * GRID + y) * GRID + z, torch.ones_like(columns[:, 0])
    )
    return (
        torch.stack([counts.clamp(max=1), (1 + counts).log()], dim=-1)
        .view(-1, GRID, GRID, GRID, 2)
        .movedim(-1, 1)
    )
