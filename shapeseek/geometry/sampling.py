"""Points, colours and normals on a surface."""

import numpy as np
from scipy.spatial import KDTree

from shapeseek.geometry.jit import compiled
from shapeseek.geometry.types import Geometry


def sample_surface(geometry: Geometry, count: int, seed: int | np.random.Generator = 0) -> Geometry:
    """A cloud of `count` points, spread evenly over a mesh. A cloud is thinned to at most that many."""
    random = np.random.default_rng(seed)
    areas = face_normals(geometry.vertices, geometry.faces)[1]
    if not areas.any():
        total = len(geometry.vertices)
        return select_points(geometry, random.choice(total, min(count, total), replace=False))

    # One draw from each equal share of the area leaves fewer gaps than independent draws.
    ends = np.cumsum(areas, dtype=np.float64)
    faces = np.searchsorted(ends, (np.arange(count) + random.random(count)) * (ends[-1] / count))
    corners = geometry.faces[faces.clip(max=len(areas) - 1)]
    weights = random.dirichlet((1, 1, 1), count)
    points = _blend(geometry.vertices, corners, weights)
    if geometry.colours is None:
        return Geometry(points, up=geometry.up)
    colours = _blend(geometry.colours, corners, weights)
    if geometry.uv is not None:
        apply_textures(geometry, faces, _blend(geometry.uv, corners, weights), colours)
    return Geometry(points, colours=colours.round().astype(np.uint8), up=geometry.up)


def without_strays(cloud: Geometry) -> Geometry:
    """Less a few points far outside the rest, or many at a great distance, such as a scanner's zeros."""
    distances = np.linalg.norm(cloud.vertices - np.median(cloud.vertices, axis=0), axis=1)
    usual, outer = np.quantile(distances, [0.5, 0.98])
    return select_points(cloud, distances <= min(1.6 * outer, 50 * usual)) if usual else cloud


def select_points(geometry: Geometry, chosen: np.ndarray) -> Geometry:
    """The cloud of the chosen vertices."""
    colours = None if geometry.colours is None else geometry.colours[chosen]
    return Geometry(geometry.vertices[chosen], colours=colours, up=geometry.up)


def apply_textures(geometry: Geometry, faces: np.ndarray, uv: np.ndarray, colours: np.ndarray) -> None:
    """Multiply the (P, 4) float `colours` of points on `faces` by their texels, in place."""
    assert geometry.face_textures is not None
    slots = geometry.face_textures[faces]
    for slot, texture in enumerate(geometry.textures):
        _multiply_texels(texture, np.flatnonzero(slots == slot), uv, colours)


def estimate_normals(points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each point's (N, 3) unsigned normal, and the (N, count) distances and indices of its neighbours."""
    tree = KDTree(points, leafsize=24, balanced_tree=False, compact_nodes=False)
    distances, neighbours = tree.query(points, np.minimum(np.arange(1, count + 1), len(points)))
    return _fit_planes(points, neighbours), distances, neighbours


@compiled
def face_normals(vertices: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(F, 3) unit normals and (F,) areas."""
    normals, areas = np.zeros((len(faces), 3), np.float32), np.empty(len(faces))
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        ux, uy, uz = (
            vertices[b, 0] - vertices[a, 0],
            vertices[b, 1] - vertices[a, 1],
            vertices[b, 2] - vertices[a, 2],
        )
        vx, vy, vz = (
            vertices[c, 0] - vertices[a, 0],
            vertices[c, 1] - vertices[a, 1],
            vertices[c, 2] - vertices[a, 2],
        )
        x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
        length = np.sqrt(x * x + y * y + z * z)
        areas[face] = length / 2
        if length > 0:
            normals[face, 0], normals[face, 1], normals[face, 2] = x / length, y / length, z / length
    return normals, areas


@compiled
def _blend(values: np.ndarray, corners: np.ndarray, weights: np.ndarray) -> np.ndarray:
    blended = np.zeros((len(corners), values.shape[1]))
    for point in range(len(corners)):
        for corner in range(3):
            for k in range(values.shape[1]):
                blended[point, k] += weights[point, corner] * values[corners[point, corner], k]
    return blended


@compiled
def _multiply_texels(texture: np.ndarray, points: np.ndarray, uv: np.ndarray, colours: np.ndarray) -> None:
    height, width = texture.shape[:2]
    for point in points:
        row = int(np.floor(uv[point, 1] * height)) % height
        column = int(np.floor(uv[point, 0] * width)) % width
        for k in range(4):
            colours[point, k] *= texture[row, column, k] / 255


@compiled
def _fit_planes(points: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """The least eigenvector of each neighbourhood's covariance, by power iteration on its adjugate."""
    normals = np.empty((len(points), 3), np.float32)
    share = 1 / neighbours.shape[1]
    for point in range(len(points)):
        mx = my = mz = xx = yy = zz = xy = xz = yz = 0.0
        for other in neighbours[point]:
            x, y = points[other, 0] - points[point, 0], points[other, 1] - points[point, 1]
            z = points[other, 2] - points[point, 2]
            mx, my, mz = mx + x, my + y, mz + z
            xx, yy, zz, xy, xz, yz = xx + x * x, yy + y * y, zz + z * z, xy + x * y, xz + x * z, yz + y * z
        xx, yy, zz = xx - mx * mx * share, yy - my * my * share, zz - mz * mz * share
        xy, xz, yz = xy - mx * my * share, xz - mx * mz * share, yz - my * mz * share
        a, b, c = yy * zz - yz * yz, xx * zz - xz * xz, xx * yy - xy * xy
        d, e, f = xz * yz - xy * zz, xy * yz - xz * yy, xy * xz - yz * xx
        x, y, z = (a, d, e) if a > max(b, c) else (d, b, f) if b > c else (e, f, c)
        for _ in range(3):
            x, y, z = a * x + d * y + e * z, d * x + b * y + f * z, e * x + f * y + c * z
            length = np.sqrt(x * x + y * y + z * z)
            x, y, z = (x / length, y / length, z / length) if length > 0 else (0.0, 0.0, 1.0)
        normals[point, 0], normals[point, 1], normals[point, 2] = x, y, z
    return normals
