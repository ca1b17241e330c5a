"""Pinhole cameras. Z is up."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shapeseek.geometry.jit import compiled

NEAR = 0.1
"""Nothing closer to the eye than this share of `Camera.distance` is drawn."""


class View(NamedTuple):
    azimuth: float
    """Degrees about Z: 0 looks from -Y, and 90 from +X."""
    elevation: float
    """Degrees above the horizon."""

    @property
    def axes(self) -> np.ndarray:
        """(3, 3): the directions to the right, upward and towards the viewer."""
        turn, lift = np.radians(self)
        right = np.array([np.cos(turn), np.sin(turn), 0])
        level = np.array([np.sin(turn), -np.cos(turn), 0])
        sky = np.array([0, 0, 1])
        return np.array(
            [right, sky * np.cos(lift) - level * np.sin(lift), level * np.cos(lift) + sky * np.sin(lift)]
        )


@dataclass(frozen=True)
class Camera:
    eye: np.ndarray
    axes: np.ndarray
    """As `View.axes`."""
    distance: float
    """From the eye to what it looks at."""
    focal: float
    """In pixels, like `centre` and `size`."""
    centre: tuple[float, float]
    size: int

    def project(self, points: np.ndarray) -> np.ndarray:
        """(N, 3) -> (N, 3) float32 column, row and 1 / depth. The last is 0 for what is too near."""
        return _project(points, self.eye, self.axes, self.focal, *self.centre, NEAR * self.distance)

    def unproject(self, columns: np.ndarray, rows: np.ndarray, depths: np.ndarray) -> np.ndarray:
        across, upward = (columns - self.centre[0]) / self.focal, (self.centre[1] - rows) / self.focal
        return self.eye + np.column_stack([across * depths, upward * depths, -depths]) @ self.axes

    def sees(self, points: np.ndarray, thickness: float) -> np.ndarray:
        """(N,) whether each point is in the picture and within `thickness` of its pixel's nearest."""
        screen = self.project(points)
        columns, rows = screen[:, :2].round().astype(int).T
        in_frame = (np.minimum(columns, rows) >= 0) & (np.maximum(columns, rows) < self.size)
        inside = in_frame & (screen[:, 2] > 0)
        pixels, depths = np.where(inside, rows * self.size + columns, -1), 1 / screen[:, 2].clip(min=1e-9)
        nearest = np.full(self.size**2 + 1, np.inf, np.float32)
        np.minimum.at(nearest, pixels, depths)
        return inside & (depths < nearest[pixels] + thickness)

    def facing(self, normals: np.ndarray) -> np.ndarray:
        """Normals in the camera's frame, turned towards it, since files do not agree on which side is out."""
        turned = normals @ self.axes.T.astype(np.float32)
        return turned * np.copysign(np.float32(1), turned[:, 2:])


def frame(points: np.ndarray, view: View, size: int, fill: float = 0.92) -> Camera:
    """The camera that fits `points` into a square picture of `size` pixels."""
    low, high = _bounds(points)
    distance, axes = 2.2 * float(np.linalg.norm(high - low)) or 1.0, view.axes
    eye = (low + high) / 2 + distance * axes[2]
    low, high = _bounds(Camera(eye, axes, distance, 1.0, (0.0, 0.0), size).project(points))
    focal = fill * size / max(float((high - low)[:2].max()), 1e-6)
    column, row = (size - 1) / 2 - focal * (low + high)[:2] / 2
    return Camera(eye, axes, distance, focal, (float(column), float(row)), size)


@compiled
def _bounds(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    low, high = points[0].copy(), points[0].copy()
    for point in range(len(points)):
        for k in range(3):
            low[k], high[k] = min(low[k], points[point, k]), max(high[k], points[point, k])
    return low, high


@compiled
def _project(
    points: np.ndarray,
    eye: np.ndarray,
    axes: np.ndarray,
    focal: float,
    column: float,
    row: float,
    near: float,
) -> np.ndarray:
    screen = np.zeros((len(points), 3), np.float32)
    for point in range(len(points)):
        x, y, z = points[point, 0] - eye[0], points[point, 1] - eye[1], points[point, 2] - eye[2]
        depth = -(axes[2, 0] * x + axes[2, 1] * y + axes[2, 2] * z)
        if depth > near:
            screen[point, 0] = column + focal * (axes[0, 0] * x + axes[0, 1] * y + axes[0, 2] * z) / depth
            screen[point, 1] = row - focal * (axes[1, 0] * x + axes[1, 1] * y + axes[1, 2] * z) / depth
            screen[point, 2] = 1 / depth
    return screen
