"""PQ3D's scene encoding: voxel and point features, brought together per segment."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from shapeseek.model import inputs
from shapeseek.model.inputs import Batch
from shapeseek.model.point_encoder import STAGES

WAVELENGTHS = (0.75, 1.5, 3.0, 6.0, 12.0)
"""Metres."""


@dataclass(frozen=True)
class Segments:
    """(B, S, D) each."""

    levels: list[torch.Tensor]
    """Voxel features, coarsest first. Each level includes the ones before it."""
    points: torch.Tensor
    positions: torch.Tensor

    @property
    def features(self) -> torch.Tensor:
        return self.levels[-1] + self.points


class SegmentEncoder(nn.Module):
    def __init__(self, level_widths: list[int], width: int) -> None:
        super().__init__()
        self.project = nn.ModuleList(nn.Linear(channels, width) for channels in level_widths)
        self.describe = nn.Sequential(
            nn.Linear(inputs.DESCRIPTOR - 2, width), nn.GELU(), nn.Linear(width, width)
        )
        self.place = nn.Linear(6 * len(WAVELENGTHS), width)

    def forward(self, pyramid: list[torch.Tensor], batch: Batch) -> Segments:
        levels: list[torch.Tensor] = []
        for project, pooled in zip(self.project, _pool(pyramid, batch), strict=False):
            levels.append(project(pooled) + (levels[-1] if levels else 0))

        described = batch.descriptors
        sizes = torch.asinh(
            20 * torch.cat([described[..., inputs.HALF_SIZE], described[..., inputs.SPREAD]], -1)
        )
        looks = [
            described[..., inputs.COLOUR],
            described[..., inputs.NORMAL],
            described[..., inputs.LOG_POINTS] / 3,
        ]
        points = self.describe(torch.cat([described[..., 2:3], sizes, *looks], dim=-1))

        angles = (
            described[..., inputs.CENTRE, None] * (2 * torch.pi / described.new_tensor(WAVELENGTHS))
        ).flatten(2)
        return Segments(levels, points, self.place(torch.cat([angles.sin(), angles.cos()], dim=-1)))


def _pool(pyramid: list[torch.Tensor], batch: Batch) -> list[torch.Tensor]:
    """The mean of each level's features over each segment, as (B, S, C), coarsest first."""
    segments, voxels = batch.members.T
    shares: np.ndarray = 1 / np.bincount(segments)[segments]
    grid, pooled = batch.level.grid, []
    for level in reversed(range(STAGES + 1)):
        if level < len(pyramid):
            features = pyramid[level]
            rows, columns, weights = (
                torch.from_numpy(a.copy()).to(features.device) for a in (segments, voxels, shares)
            )
            weighted = features.index_select(0, columns) * weights.float()[:, None]
            sums = weighted.new_zeros(batch.valid.numel(), features.shape[1]).index_add_(0, rows, weighted)
            pooled.append(sums.unflatten(0, batch.valid.shape))
        if level:
            grid, slots = grid.halved
            pairs, merged = np.unique(segments * len(grid) + slots[voxels] // 8, return_inverse=True)
            (segments, voxels), shares = np.divmod(pairs, len(grid)), np.bincount(merged, shares)
    return pooled[::-1]
