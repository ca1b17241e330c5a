"""Standing geometry upright, and squaring it with the axes."""

from dataclasses import replace

import numpy as np

from shapeseek.geometry.types import Geometry, SignedAxis

UPRIGHT: dict[SignedAxis, np.ndarray] = {
    "x": np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0]], float),
    "y": np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]], float),
    "z": np.eye(3),
    "-x": np.array([[0, -1, 0], [0, 0, 1], [-1, 0, 0]], float),
    "-y": np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]], float),
    "-z": np.diag([1.0, -1, -1]),
}
"""The rotation that turns each axis to +Z."""
AXES = tuple(UPRIGHT)
ROTATIONS = np.stack(list(UPRIGHT.values()))
DIRECTIONS = ROTATIONS[:, 2]
"""(6, 3): the direction of each of `AXES`."""


def yaw(degrees: float) -> np.ndarray:
    """The rotation about Z."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])


def rotated(geometry: Geometry, rotation: np.ndarray) -> Geometry:
    return replace(geometry, vertices=geometry.vertices @ rotation.T, up=None)


def normalised(geometry: Geometry) -> Geometry:
    """Centred on the origin, with its longest side 1."""
    low, high = geometry.bounds
    return replace(geometry, vertices=(geometry.vertices - (low + high) / 2) / ((high - low).max() or 1))


def squaring_yaw(points: np.ndarray) -> float:
    """The turn, within 45 degrees, that gives the points their smallest footprint."""
    degrees = np.arange(-45, 45, 1.5)
    angles = np.radians(np.concatenate([degrees, degrees + 90]))
    directions = np.column_stack([np.cos(angles), -np.sin(angles)]).astype(np.float32)
    widths = np.ptp(directions @ points[:, :2].T.astype(np.float32), axis=1).reshape(2, -1)
    footprints = widths[0] * widths[1]
    # A round thing has no best turn, and is best left as its maker posed it.
    if footprints.min() > 0.95 * footprints[len(degrees) // 2]:
        return 0.0
    return float(degrees[footprints.argmin()])
