"""Polygons of any size, convex or not, cut into triangles."""

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import limits
from shapeseek.geometry.readers.runs import ranges, starts_of


def check_indices(indices: np.ndarray, count: int) -> None:
    if indices.size and not 0 <= indices.min() <= indices.max() < count:
        raise UnreadableFileError("A face refers to a vertex that the file does not have. Export it again.")


def triangulate(
    vertices: np.ndarray, corners: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Cut polygons that are given end to end, `sizes[i]` vertex indices each.

    Returns (T, 3) positions in `corners`, so that the caller can look up anything it keeps by corner,
    and (T,) the polygon of each triangle. A polygon of n corners always gives n - 2 triangles.
    """
    check_indices(corners, len(vertices))
    if (sizes == 3).all():
        return np.arange(len(corners)).reshape(-1, 3), np.arange(len(sizes))
    counts = np.maximum(sizes - 2, 0)
    limits.check_counts(triangles=int(counts.sum()))
    starts, first_triangles = starts_of(sizes), starts_of(counts)
    second_corners = ranges(starts + 1, counts)
    triangles = np.stack([np.repeat(starts, counts), second_corners, second_corners + 1], axis=1)
    polygons = np.repeat(np.arange(len(sizes)), counts)

    # A fan is right unless one of its triangles faces against the polygon as a whole.
    a, b, c = (vertices.take(corners[column], axis=0) for column in triangles.T)
    normals = np.cross(b - a, c - a)
    totals = np.stack([np.bincount(polygons, column, len(sizes)) for column in normals.T], axis=1)
    folded = np.unique(polygons[np.einsum("ij,ij->i", normals, totals[polygons]) < 0])

    quads = folded[sizes[folded] == 4]  # take the other diagonal
    triangles[first_triangles[quads]] = starts[quads, None] + (1, 2, 3)
    triangles[first_triangles[quads] + 1] = starts[quads, None] + (1, 3, 0)
    for polygon in folded[sizes[folded] > 4]:
        start, first = starts[polygon], first_triangles[polygon]
        cut = _cut_concave(vertices[corners[start : start + sizes[polygon]]], totals[polygon])
        triangles[first : first + counts[polygon]] = start + cut
    return triangles, polygons


def _cut_concave(outline: np.ndarray, normal: np.ndarray) -> np.ndarray:
    import mapbox_earcut

    axis = int(np.abs(normal).argmax())
    across, up = (axis + 1) % 3, (axis + 2) % 3
    flat = np.ascontiguousarray(outline[:, [across, up]], np.float64)
    cut = mapbox_earcut.triangulate_float64(flat, np.array([len(flat)], np.uint32)).reshape(-1, 3)
    triangles = np.zeros((len(outline) - 2, 3), np.int64)  # earcut leaves out triangles of no area
    triangles[: len(cut)] = cut if normal[axis] > 0 else cut[:, ::-1]
    return triangles


def split_corners(
    faces: np.ndarray, values: np.ndarray, vertex_count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Move (F, 3, K) values from the corners of faces to vertices, copying a vertex whose corners disagree.

    Returns the original of each vertex, the new faces and each vertex's value. The copies come last,
    so the file's own vertices keep their order.
    """
    corners, values = faces.flatten(), values.reshape(faces.size, -1)
    kept = np.zeros((vertex_count, values.shape[1]), values.dtype)
    kept[corners] = values
    differing = np.flatnonzero((kept[corners] != values).any(axis=1))
    originals = np.concatenate([np.arange(vertex_count), corners[differing]])
    corners[differing] = vertex_count + np.arange(len(differing))
    return originals, corners.reshape(-1, 3), np.concatenate([kept, values[differing]])
