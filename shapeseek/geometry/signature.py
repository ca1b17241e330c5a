"""A few numbers that are the same for every copy of a geometry, whatever its format, scale or pose.

They are moments of the surface, integrated exactly rather than sampled. So the order of the vertices
and the way a flat face is cut into triangles do not matter, and copies agree to several digits.
"""

from collections.abc import Iterator

import numpy as np

from shapeseek.geometry.types import Geometry

TOLERANCE = 1e-3
"""Copies differ by less than this in every number, even after rounding or Draco compression."""

_CHUNK = 100_000

# Dunavant's six points integrate polynomials up to degree 4 exactly over a triangle.
_NODES = np.concatenate([a + (1 - 3 * a) * np.eye(3) for a in (0.445948490915965, 0.091576213509771)])
_WEIGHTS = np.repeat([0.223381589678011, 0.109951743655322], 3)


def signature(geometry: Geometry) -> np.ndarray:
    """(16,) float32. A mirror image gets another signature, unless the shape is symmetric."""
    low, high = geometry.bounds
    vertices = (geometry.vertices - (low + high) / 2) / (high - low).max()
    faces = geometry.faces
    normals, first = np.zeros((3, 3)), np.zeros(3)
    for corners, crossed, areas in _triangles(vertices, faces):
        normals += (crossed.T / np.maximum(4 * areas, 1e-30)) @ crossed
        first += np.tensordot(areas, corners, 1).mean(axis=0)
    area = np.trace(normals)
    if area > 0:
        normals, centre = normals / area, first / area
    else:  # with no surface, the vertices are all there is
        faces, centre = faces[:0], vertices.mean(axis=0)

    total = area or len(vertices)
    second, third, fourth = np.zeros((3, 3)), np.zeros(3), np.zeros((3, 3))
    for points, weights in _masses(vertices - centre, faces):
        weighted = points.T * (weights / total)
        second += weighted @ points
        weighted *= np.einsum("ij,ij->i", points, points)
        third += weighted.sum(axis=1)
        fourth += weighted @ points

    variance = np.trace(second)
    second, third, fourth = second / variance, third / variance**1.5, fourth / variance**2
    kurtosis = np.trace(fourth)
    fourth /= kurtosis
    third /= np.sqrt(kurtosis)
    return np.array(
        [
            *np.sqrt(np.abs(np.linalg.eigvalsh(second))),
            *np.sqrt(np.abs(np.linalg.eigvalsh(fourth))),
            *np.linalg.eigvalsh(normals) / 2,
            np.log(kurtosis),
            np.log1p(area / variance) / 4,
            np.linalg.norm(third),
            np.linalg.norm(second @ third),
            np.trace(second @ normals),
            _handedness(third, second, fourth),
            _handedness(third, second, normals),
        ],
        np.float32,
    )


def _handedness(vector: np.ndarray, first: np.ndarray, second: np.ndarray) -> float:
    """Changes its sign in a mirror. It is small by nature, so it is scaled up to matter."""
    twist = first @ second - second @ first
    return 20 * float(vector @ twist[(1, 2, 0), (2, 0, 1)])


def _triangles(vertices: np.ndarray, faces: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """(F, 3, 3) corners, (F, 3) normals as long as twice the area, and (F,) areas."""
    for start in range(0, len(faces), _CHUNK):
        corners = vertices.take(faces[start : start + _CHUNK], axis=0)
        crossed = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        yield corners, crossed, np.sqrt(np.einsum("ij,ij->i", crossed, crossed)) / 2


def _masses(vertices: np.ndarray, faces: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """(P, 3) points and (P,) weights that stand for the surface, or for the cloud."""
    if not len(faces):
        for start in range(0, len(vertices), _CHUNK):
            points = vertices[start : start + _CHUNK]
            yield points, np.ones(len(points))
    for corners, _, areas in _triangles(vertices, faces):
        yield (_NODES @ corners).reshape(-1, 3), np.outer(areas, _WEIGHTS).ravel()
