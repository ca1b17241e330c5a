"""Felzenszwalb's superpoints: small patches of a scan that rarely cross an object's edge."""

from dataclasses import dataclass

import numpy as np

from shapeseek.geometry.jit import compiled
from shapeseek.geometry.sampling import estimate_normals
from shapeseek.geometry.voxels import group_means, voxelise

CELL = 0.025
"""Metres. A scan is thinned to one point for each cell of this size."""
NEIGHBOURS, LINKS = 16, 7
"""How many nearest points give the normal, and how many are linked in the graph."""
TOLERANCE, COLOUR_WEIGHT, STEP_WEIGHT = 0.35, 0.5, 0.25
SMALLEST, WIDEST = 14, 1.0
"""A segment's fewest points, and its greatest extent in metres."""


@dataclass(frozen=True)
class SegmentedCloud:
    points: np.ndarray
    """(N, 3) float32."""
    colours: np.ndarray | None
    """(N, 3) uint8."""
    normals: np.ndarray
    """(N, 3), of either sign."""
    segments: np.ndarray
    """(N,) int32, numbered from 0 without gaps."""


def thin(
    points: np.ndarray, colours: np.ndarray | None, cell: float
) -> tuple[np.ndarray, np.ndarray | None, np.ndarray]:
    """The mean point and colour of each occupied cell, and the (N,) cell of each input point."""
    cells, inverse = voxelise(points, cell)
    if colours is not None:
        colours = group_means(colours[:, :3], inverse, len(cells)).astype(np.uint8)
    return group_means(points, inverse, len(cells)), colours, inverse


def segment_cloud(points: np.ndarray, colours: np.ndarray | None) -> SegmentedCloud:
    """Split thinned points, in metres, where the surface bends, steps or changes colour."""
    normals, distances, neighbours = estimate_normals(points, NEIGHBOURS)
    tints = np.zeros_like(points) if colours is None else colours / np.float32(255)
    links, costs = _link(points, normals, tints, neighbours, distances)
    order = np.argsort((np.sqrt(costs.clip(max=1)) * 65535).astype(np.uint16), kind="stable")
    roots = _merge(points, links[order], costs[order], TOLERANCE, SMALLEST, WIDEST)
    return SegmentedCloud(points, colours, normals, np.unique(roots, return_inverse=True)[1].astype(np.int32))


@compiled
def _link(
    points: np.ndarray, normals: np.ndarray, tints: np.ndarray, neighbours: np.ndarray, distances: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The (E, 2) edges of the graph and their costs."""
    links, costs = np.empty((len(points) * LINKS, 2), np.int32), np.empty(len(points) * LINKS, np.float32)
    edge = 0
    for a in range(len(points)):
        for rank in range(LINKS):
            # The last link is the longest: it ties small loose clumps to something.
            column = rank + 1 if rank < LINKS - 1 else NEIGHBOURS - 1
            b = neighbours[a, column]
            agreement = step = tint = 0.0
            for k in range(3):
                agreement += normals[a, k] * normals[b, k]
                step += (points[b, k] - points[a, k]) * normals[a, k]
                tint += (tints[a, k] - tints[b, k]) ** 2
            gap = max(distances[a, column] - 3 * CELL, 0)
            links[edge, 0], links[edge, 1] = a, b
            bend = 1 - min(abs(agreement), 1)
            costs[edge] = bend + STEP_WEIGHT * (step / CELL) ** 2 / 4 + COLOUR_WEIGHT * np.sqrt(tint) + gap
            edge += 1
    return links, costs


@compiled
def _root(parents: np.ndarray, point: int) -> int:
    while parents[point] != point:
        parents[point] = parents[parents[point]]
        point = parents[point]
    return point


@compiled
def _merge(
    points: np.ndarray, links: np.ndarray, costs: np.ndarray, tolerance: float, smallest: int, widest: float
) -> np.ndarray:
    """Join across edges in order of cost, then let neighbours absorb what is still too small."""
    parents, sizes = np.arange(len(points)), np.ones(len(points), np.int32)
    limits, low, high = np.full(len(points), tolerance), points.copy(), points.copy()
    for absorbing in (False, True):
        for edge in range(len(links)):
            a, b = _root(parents, links[edge, 0]), _root(parents, links[edge, 1])
            if a == b:
                continue
            if absorbing:
                joins = min(sizes[a], sizes[b]) < smallest
            else:
                joins = costs[edge] <= min(limits[a], limits[b])
                for k in range(3):
                    joins = joins and max(high[a, k], high[b, k]) - min(low[a, k], low[b, k]) <= widest
            if joins:
                parents[b] = a
                sizes[a] += sizes[b]
                limits[a] = costs[edge] + tolerance / sizes[a]
                for k in range(3):
                    low[a, k], high[a, k] = min(low[a, k], low[b, k]), max(high[a, k], high[b, k])
    return np.array([_root(parents, point) for point in range(len(points))])
