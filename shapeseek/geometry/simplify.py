"""Small stand-ins for meshes, by vertex clustering."""

import numpy as np

from shapeseek.geometry.sampling import apply_textures
from shapeseek.geometry.types import UNPAINTED, Geometry
from shapeseek.geometry.voxels import group_means, voxelise


def simplify(mesh: Geometry, faces: int) -> tuple[Geometry, np.ndarray]:
    """A bare mesh of about `faces` triangles or fewer, and the (F, 4) colour of each."""
    for resolution in (255, 128, 96, 72, 56, 44, 32):
        cells, clusters = voxelise(mesh.vertices, mesh.extent.max() / resolution)
        a, b, c = np.sort(clusters[mesh.faces], axis=1).T
        kept = np.unique((a * len(cells) + b) * len(cells) + c, return_index=True)[1]
        kept = kept[(a[kept] < b[kept]) & (b[kept] < c[kept])]
        if len(kept) <= faces:
            break
    used, corners = np.unique(np.column_stack([a, b, c])[kept], return_inverse=True)
    vertices = group_means(mesh.vertices, clusters, len(cells))[used].astype(np.float64)
    return Geometry(vertices, corners.reshape(-1, 3).astype(np.int32)), _face_colours(mesh, kept)


def _face_colours(mesh: Geometry, faces: np.ndarray) -> np.ndarray:
    if mesh.colours is None:
        return np.full((len(faces), 4), UNPAINTED, np.uint8)
    colours = mesh.colours[mesh.faces[faces]].mean(axis=1)
    if mesh.uv is not None:
        apply_textures(mesh, faces, mesh.uv[mesh.faces[faces]].mean(axis=1), colours)
    return colours.astype(np.uint8)
