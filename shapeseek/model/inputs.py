"""What the network reads: voxels for the U-Net, and segments for the query transformer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from shapeseek.geometry.jit import compiled
from shapeseek.geometry.segments import SegmentedCloud
from shapeseek.geometry.voxels import Grid, group_means, voxelise
from shapeseek.model.config import Config
from shapeseek.model.sparse import Level

VOXEL_FEATURES = 12
"""Colour (3), occupancy, offset in the cell (3), height, and the normal without its sign (4)."""

# Columns of a segment's descriptor: PQ3D's point features.
CENTRE, HALF_SIZE, SPREAD, COLOUR, NORMAL, LOG_POINTS = (
    slice(0, 3),
    slice(3, 6),
    slice(6, 12),
    slice(12, 15),
    slice(15, 19),
    slice(19, 20),
)
DESCRIPTOR = 20

SHAPE_BLOCK = 0.251
"""A shape has no segments of its own, so blocks of this share of its size stand in for them."""


@dataclass(frozen=True)
class Sample:
    cells: np.ndarray
    """(V, 3)."""
    features: np.ndarray
    """(V, VOXEL_FEATURES)."""
    descriptors: np.ndarray
    """(S, DESCRIPTOR)."""
    members: np.ndarray
    """(M, 2): the segment and voxel of each pair that share a point."""


def shape_sample(points: np.ndarray, config: Config) -> Sample:
    """From the (N, 3) points of an upright shape. Colour is left to the view stream."""
    low, high = points.T.copy().min(axis=1), points.T.copy().max(axis=1)
    points = ((points - (low + high) / 2) / ((high - low).max() or 1)).astype(np.float32)
    segments = voxelise(points, SHAPE_BLOCK)[1]
    return _sample(3 * points, np.zeros((len(points), 7), np.float32), segments, 3 * config.shape_voxel)


def scene_sample(cloud: SegmentedCloud, config: Config) -> Sample:
    """From an upright cloud in metres, with the floor at 0."""
    x, y, z = cloud.normals.T
    colours = np.zeros_like(cloud.points) if cloud.colours is None else cloud.colours / np.float32(127.5) - 1
    looks = np.column_stack([colours, x * x, y * y, z * z, x * y])
    return _sample(cloud.points, looks, cloud.segments, config.scene_voxel)


def _sample(points: np.ndarray, looks: np.ndarray, segments: np.ndarray, voxel: float) -> Sample:
    cells, voxels = voxelise(points, voxel)
    centres, mean_looks = group_means(points, voxels, len(cells)), group_means(looks, voxels, len(cells))
    offsets = 2 * (centres / voxel - cells) - 1
    features = np.column_stack(
        [mean_looks[:, :3], np.ones(len(cells)), offsets, centres[:, 2], mean_looks[:, 3:]]
    )
    pairs = np.sort(segments.astype(np.int64) * len(cells) + voxels)
    members = np.column_stack(np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(cells)))
    return Sample(cells, features.astype(np.float32), _describe(points, looks, segments), members)


@compiled
def _describe(points: np.ndarray, looks: np.ndarray, segments: np.ndarray) -> np.ndarray:
    count = segments.max() + 1
    descriptors = np.zeros((count, DESCRIPTOR), np.float32)
    descriptors[:, 0:3] = group_means(points, segments, count)
    descriptors[:, 12:19] = group_means(looks, segments, count)
    for point in range(len(points)):
        row = descriptors[segments[point]]
        for axis in range(3):
            following = (axis + 1) % 3
            offset = points[point, axis] - row[axis]
            row[3 + axis] = max(row[3 + axis], abs(offset))
            row[6 + axis] += offset * offset
            row[9 + axis] += offset * (points[point, following] - row[following])
        row[19] += 1
    spread = descriptors[:, 6:12] / descriptors[:, 19:20]
    descriptors[:, 6:12] = np.sign(spread) * np.sqrt(np.abs(spread))
    descriptors[:, 19] = np.log(descriptors[:, 19])
    return descriptors


@dataclass(frozen=True)
class Batch:
    level: Level
    features: torch.Tensor
    """(V, VOXEL_FEATURES)."""
    descriptors: torch.Tensor
    """(B, S, DESCRIPTOR), padded to the longest sample."""
    valid: torch.Tensor
    """(B, S): false for the padding."""
    members: np.ndarray
    """(M, 2): as `Sample.members`, with segments numbered through the padded batch."""


def collate(samples: Sequence[Sample], device: torch.device, dtype: torch.dtype, *, of_shapes: bool) -> Batch:
    sizes = [len(sample.cells) for sample in samples]
    grid = Grid.of(
        np.concatenate([sample.cells for sample in samples]), np.repeat(np.arange(len(sizes)), sizes)
    )
    descriptors = pad_sequence([torch.from_numpy(sample.descriptors) for sample in samples], batch_first=True)
    lengths = torch.tensor([len(sample.descriptors) for sample in samples])
    longest, starts = descriptors.shape[1], np.cumsum([0, *sizes])
    return Batch(
        Level(grid, device, of_shapes=of_shapes),
        torch.from_numpy(np.concatenate([sample.features for sample in samples])).to(device, dtype),
        descriptors.to(device),
        (torch.arange(longest) < lengths[:, None]).to(device),
        np.concatenate(
            [sample.members + np.array([n * longest, starts[n]]) for n, sample in enumerate(samples)]
        ),
    )
