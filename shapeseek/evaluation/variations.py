"""The same shape or scan, as people really own it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from shapeseek.datasets.scans import LabelledScan
from shapeseek.geometry.pose import UPRIGHT, rotated, yaw
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.types import Axis, Geometry

CLOUD_POINTS = 2048


def turned(shape: Geometry, up: Axis, random: np.random.Generator, spin: float = 0) -> Geometry:
    """Spun by so many degrees about `up`, which then points along any of the six directions."""
    return rotated(shape, random.choice(np.stack(list(UPRIGHT.values()))).T @ yaw(spin) @ UPRIGHT[up])


def stripped(shape: Geometry, up: Axis, random: np.random.Generator) -> Geometry:
    """Without colour, facing any way and lying on any side, like a file for a 3D printer."""
    return turned(Geometry(shape.vertices, shape.faces), up, random, spin=random.uniform(0, 360))


def cloud(shape: Geometry, up: Axis, random: np.random.Generator) -> Geometry:
    return sample_surface(shape, CLOUD_POINTS, random)


SHAPE_FORMS: dict[str, Callable[[Geometry, Axis, np.random.Generator], Geometry]] = {
    "turned": turned,
    "stripped": stripped,
    "cloud": cloud,
}

SCAN_FRAMES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "millimetres": lambda points: 1000 * points,
    "y-up": lambda points: points @ UPRIGHT["y"],
    "offset": lambda points: points + 1e6,
}
"""Each takes (N, 3) points in metres with Z up, and keeps boxes square with the axes."""


def in_frame(scan: LabelledScan, frame: Callable[[np.ndarray], np.ndarray]) -> LabelledScan:
    sentences = (
        replace(sentence, box=np.sort(frame(sentence.box.reshape(2, 3)), axis=0).ravel())
        for sentence in scan.sentences
    )
    geometry = replace(scan.geometry, vertices=frame(scan.geometry.vertices))
    return replace(scan, geometry=geometry, sentences=tuple(sentences))
