"""The sizes of the two presets."""

from dataclasses import dataclass
from typing import Literal

EMBEDDING = 768
"""Width of the frozen text and image space, where every vector lives."""

Preset = Literal["compact", "paper"]


@dataclass(frozen=True)
class UNetConfig:
    inputs: int
    """Voxel features that are read. The first three are the colour."""
    stem: int
    stem_kernel: int
    planes: tuple[int, ...]
    """Channels of the four stages down and the four stages up."""
    blocks: tuple[int, ...]
    shape_norms: bool
    """Keep separate batch statistics for shapes and for scenes."""


@dataclass(frozen=True)
class Config:
    unet: UNetConfig
    scene_voxel: float
    """Metres."""
    shape_voxel: float
    """Share of the shape's longest side."""
    shape_points: int
    shape_levels: int
    """Levels of the U-Net's way up that a shape needs. Only masks need all five."""
    queries: int
    layers: int
    width: int
    heads: int
    sampled_segments: int
    """In training, cross-attention reads at most this many segments."""


PRESETS: dict[Preset, Config] = {
    "compact": Config(
        UNetConfig(12, 24, 1, (32, 64, 96, 128, 96, 64, 32, 24), (1, 1, 1, 1, 1, 1, 1, 0), shape_norms=True),
        scene_voxel=0.05,
        shape_voxel=1 / 44,
        shape_points=2048,
        shape_levels=2,
        queries=128,
        layers=4,
        width=192,
        heads=4,
        sampled_segments=1024,
    ),
    "paper": Config(
        UNetConfig(
            3, 32, 5, (32, 64, 128, 256, 256, 128, 96, 96), (2, 3, 4, 6, 2, 2, 2, 2), shape_norms=False
        ),
        scene_voxel=0.02,
        shape_voxel=0.01,
        shape_points=10_000,
        shape_levels=5,
        queries=150,
        layers=15,
        width=256,
        heads=8,
        sampled_segments=3200,
    ),
}
