"""PQ3D's scene encoding: voxel and point features, brought together per segment."""

from dataclasses import dataclass

import torch
from torch import nn

from shapeseek.model import inputs
from shapeseek.model.inputs import Batch, distinct_pairs, group_sums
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
        extents = torch.cat([described[..., inputs.HALF_SIZE], described[..., inputs.SPREAD]], dim=-1)
        sizes = torch.asinh(20 * extents)
        looks = [
            described[..., inputs.COLOUR],
            described[..., inputs.NORMAL],
            described[..., inputs.LOG_POINTS] / 3,
        ]
        points = self.describe(torch.cat([described[..., 2:3], sizes, *looks], dim=-1))

        frequencies = 2 * torch.pi / described.new_tensor(WAVELENGTHS)
        angles = (described[..., inputs.CENTRE, None] * frequencies).flatten(2)
        return Segments(levels, points, self.place(torch.cat([angles.sin(), angles.cos()], dim=-1)))


def _pool(pyramid: list[torch.Tensor], batch: Batch) -> list[torch.Tensor]:
    """The mean of each level's features over each segment, as (B, S, C), coarsest first."""
    level, count, pooled = batch.level, batch.valid.numel(), []
    segments, voxels = batch.members
    shares = 1 / group_sums(torch.ones_like(segments, dtype=torch.float32), segments, count)[segments]
    for depth in reversed(range(STAGES + 1)):
        if depth < len(pyramid):
            weighted = pyramid[depth].index_select(0, voxels) * shares[:, None]
            pooled.append(group_sums(weighted, segments, count).unflatten(0, batch.valid.shape))
        if depth:
            (segments, voxels), merged = distinct_pairs(segments, level.slots[voxels] // 8)
            level, shares = level.coarser, group_sums(shares, merged, len(segments))
    return pooled[::-1]
