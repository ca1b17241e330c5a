"""What the network reads: voxels for the U-Net, and segments for the query transformer.

A batch is built on the device that its points are on, so that a GPU does not wait for a CPU.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F

from shapeseek.geometry.segments import SegmentedCloud
from shapeseek.model.config import Config
from shapeseek.model.level import Level

VOXEL_FEATURES = 12
"""Colour (3), occupancy, offset in the cell (3), height, and the normal without its sign (4)."""

# Columns of a segment's descriptor: PQ3D's point features.
CENTRE, HALF_SIZE, SPREAD = slice(0, 3), slice(3, 6), slice(6, 12)
COLOUR, NORMAL, LOG_POINTS = slice(12, 15), slice(15, 19), slice(19, 20)
DESCRIPTOR = 20

BLOCKS = 4
"""A shape has no segments of its own, so this many blocks along each side stand in for them."""
SHAPE_SIZE = 3.0
"""Metres. A shape is made about as large as a room, which the same weights read."""


class Points(NamedTuple):
    """The N points of B clouds."""

    places: torch.Tensor
    """(N, 3)."""
    looks: torch.Tensor
    """(N, 7): colour, and the normal without its sign."""
    samples: torch.Tensor
    """(N,) ascending: the cloud that each is from."""
    segments: torch.Tensor
    """(N,), counted within each cloud."""


@dataclass(frozen=True)
class Batch:
    level: Level
    features: torch.Tensor
    """(V, VOXEL_FEATURES)."""
    descriptors: torch.Tensor
    """(B, S, DESCRIPTOR), padded to the most segments."""
    valid: torch.Tensor
    """(B, S): false for the padding."""
    members: tuple[torch.Tensor, torch.Tensor]
    """(M,) each: the segment, counted through the padded batch, and the voxel of each pair that meet."""


def shape_batch(clouds: torch.Tensor, upright: torch.Tensor, config: Config) -> Batch:
    """From (B, P, 3) clouds, and (B,) whether each is known to stand on Z. Colour is left to the views."""
    low, high = clouds.mT.contiguous().aminmax(dim=2)
    size = (high - low).amax(dim=1).clamp(min=1e-12)
    places = ((clouds - (low + high)[:, None] / 2) / size[:, None, None]).flatten(0, 1)
    x, y, z = (BLOCKS * (places + 0.5)).long().clamp(0, BLOCKS - 1).T
    samples = torch.arange(len(places), device=places.device) // clouds.shape[1]
    looks = F.pad((~upright)[samples, None].float(), (0, 6))
    points = Points(SHAPE_SIZE * places, looks, samples, (z * BLOCKS + y) * BLOCKS + x)
    return _batch(points, SHAPE_SIZE * config.shape_voxel, of_shapes=True)


def scene_points(clouds: Sequence[SegmentedCloud]) -> Points:
    """From upright clouds in metres, with the floor at 0."""
    parts = []
    for sample, cloud in enumerate(clouds):
        x, y, z = cloud.normals.T
        colours = 0 * cloud.points if cloud.colours is None else cloud.colours / np.float32(127.5) - 1
        looks = np.column_stack([colours, x * x, y * y, z * z, x * y])
        parts.append((cloud.points, looks, np.full(len(looks), sample), cloud.segments))
    return Points(*(torch.from_numpy(np.concatenate(field)) for field in zip(*parts, strict=True)))


def scene_batch(points: Points, config: Config, device: torch.device) -> Batch:
    points = Points(*(field.to(device, non_blocking=True) for field in points))
    return _batch(points, config.scene_voxel, of_shapes=False)


def group_sums(values: torch.Tensor, groups: torch.Tensor, count: int) -> torch.Tensor:
    """The sum of the (N, ...) values in each of `count` groups."""
    return values.new_zeros(count, *values.shape[1:]).index_add_(0, groups, values)


def distinct_pairs(
    firsts: torch.Tensor, seconds: torch.Tensor
) -> tuple[tuple[torch.Tensor, torch.Tensor], torch.Tensor]:
    """Each pair of numbers once, and the (N,) place among them of each given pair."""
    pairs, places = (firsts << 32 | seconds).unique(return_inverse=True)
    return (pairs >> 32, pairs & 0xFFFFFFFF), places


def _batch(points: Points, voxel: float, *, of_shapes: bool) -> Batch:
    scaled = points.places / voxel
    level, voxels = Level.of(scaled.floor(), points.samples, of_shapes=of_shapes)
    colours, normals = points.looks.split([3, 4], dim=1)
    heights, offsets = points.places[:, 2:], 2 * (scaled - scaled.floor()) - 1
    features = torch.cat([colours, torch.ones_like(heights), offsets, heights, normals], dim=1)
    sums = group_sums(features, voxels, len(level))

    padded = int(points.samples[-1]) + 1, int(points.segments.max()) + 1
    segments = points.samples * padded[1] + points.segments
    descriptors, valid = _describe(points, segments, padded[0] * padded[1])
    members, _ = distinct_pairs(segments, voxels)
    return Batch(level, sums / sums[:, 3:4], descriptors.unflatten(0, padded), valid.view(padded), members)


def _describe(points: Points, segments: torch.Tensor, count: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Each segment's descriptor, and whether it has any points."""
    sums = group_sums(
        F.pad(torch.cat([points.places, points.looks], dim=1), (0, 1), value=1), segments, count
    )
    sizes = sums[:, -1:].clamp(min=1)
    centres, looks = (sums[:, :-1] / sizes).split([3, 7], dim=1)
    offsets = points.places - centres.index_select(0, segments)
    by_axis = segments[:, None].expand(-1, 3)
    halves = torch.zeros_like(centres).scatter_reduce_(0, by_axis, offsets.abs(), "amax")
    products = torch.cat([offsets.square(), offsets * offsets.roll(-1, dims=1)], dim=1)
    spread = group_sums(products, segments, count) / sizes
    columns = [centres, halves, spread.sign() * spread.abs().sqrt(), looks, sizes.log()]
    return torch.cat(columns, dim=1), sums[:, -1] > 0
