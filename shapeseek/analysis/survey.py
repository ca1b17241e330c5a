"""Bringing any scan into one frame: metres, Z up, the floor at 0 and the walls along X and Y."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from shapeseek.errors import ShapeseekError
from shapeseek.geometry.pose import UPRIGHT, yaw
from shapeseek.geometry.sampling import estimate_normals, face_normals, sample_surface, without_strays
from shapeseek.geometry.segments import CELL, thin
from shapeseek.geometry.types import Geometry, SignedAxis

SAMPLE = 30_000
TALLEST, WIDEST, SPARSEST = 15.0, 1000.0, 0.1
"""Metres. A scan that would be taller, wider or sparser than this is in a smaller unit."""
TABLE_TOP, TABLE_TOP_ZOOM = 1.8, 3.0
"""A scan of less than this many metres is enlarged, so that its things are the size of furniture."""
MOST_MESH_SAMPLES = 20_000_000
FEWEST_CELLS = 200
OFF_GRID = 0.000137
"""Rounded coordinates would sit exactly on the cells' borders, and fall either way with the file's unit."""


@dataclass(frozen=True)
class Survey:
    points: np.ndarray
    """(P, 3) float32: one for each occupied cell, enlarged by `zoom`."""
    colours: np.ndarray | None
    """(P, 3) uint8."""
    cells: np.ndarray
    """(N,) row of `points` for each of the file's vertices, or -1 for a stray far outside."""
    zoom: float
    matrix: np.ndarray
    origin: np.ndarray
    """`points` are (the file's coordinates - origin) @ matrix.T."""

    def in_file(self, points: np.ndarray) -> np.ndarray:
        return points @ np.linalg.inv(self.matrix).T + self.origin


def survey(geometry: Geometry, up: SignedAxis) -> Survey:
    sample = without_strays(sample_surface(geometry, SAMPLE)).vertices
    origin = np.median(sample, axis=0)
    sample = (sample - origin) @ UPRIGHT[up].T
    extent = np.ptp(np.quantile(sample, [0.005, 0.995], axis=0), axis=0)
    unit = _unit(extent, len(geometry.vertices) if geometry.is_cloud else np.inf)
    if unit * extent.max() > WIDEST:
        raise ShapeseekError(
            "This is too large to be a scan, even in millimetres. Read it as a shape instead."
        )
    zoom = TABLE_TOP_ZOOM if unit * extent.max() < TABLE_TOP else 1.0
    sample = sample * unit * zoom - OFF_GRID
    matrix = yaw(_wall_yaw(sample)) @ UPRIGHT[up] * unit * zoom
    foot = np.array([OFF_GRID, OFF_GRID, 2 * OFF_GRID + _floor_height(sample[:, 2])])
    origin = origin + foot @ UPRIGHT[up] / (unit * zoom)

    def placed(vertices: np.ndarray) -> np.ndarray:
        return ((vertices - origin) @ matrix.T).astype(np.float32)

    cloud = geometry
    if not geometry.is_cloud:
        area = face_normals(geometry.vertices, geometry.faces)[1].sum() * (unit * zoom) ** 2
        cloud = sample_surface(geometry, int(np.clip(3 * area / CELL**2, SAMPLE, MOST_MESH_SAMPLES)))
    points = placed(cloud.vertices)
    near = np.einsum("ij,ij->i", points, points) < WIDEST**2
    points, colours, inverse = thin(
        points[near], None if cloud.colours is None else cloud.colours[near], CELL
    )
    if len(points) < FEWEST_CELLS:
        raise ShapeseekError("There is too little here to be a scan of a room. Read it as a shape instead.")
    cells = np.full(len(near), -1)
    cells[near] = inverse
    if not geometry.is_cloud:
        cells = KDTree(points).query(placed(geometry.vertices), workers=-1)[1]
    return Survey(points, colours, cells, zoom, matrix, origin)


def _unit(extent: np.ndarray, count: float) -> float:
    """Metres in one of the file's units."""
    spacing = np.sqrt(extent[0] * extent[1] / count)
    for unit in (1, 0.01):
        sparse = unit * spacing > SPARSEST and unit * extent.max() > 8
        if unit * extent[2] < TALLEST and unit * extent.max() < WIDEST and not sparse:
            return unit
    return 0.001


def _wall_yaw(points: np.ndarray) -> float:
    """Walls meet at right angles, so their normals agree once their angles are multiplied by four."""
    x, y, _ = estimate_normals(thin(points, None, 0.08)[0], 12)[0].T
    return -float(np.degrees(np.angle(((x + 1j * y) ** 4).sum()))) / 4


def _floor_height(heights: np.ndarray) -> float:
    """The most crowded level near the bottom, or the bottom itself if no floor was scanned."""
    bottom = np.quantile(heights, 0.005)
    counts, edges = np.histogram(heights, bins=12, range=(bottom - 0.015, bottom + 0.345))
    crowded = counts.max() > 3 * np.median(counts)
    return float(edges[counts.argmax()] + 0.015 if crowded else bottom)
