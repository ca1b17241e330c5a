"""Pieces of a model with one material each, and how they become one geometry."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from shapeseek.geometry.readers import limits
from shapeseek.geometry.readers.colours import linear_to_srgb, unit_to_rgba
from shapeseek.geometry.readers.polygons import check_indices, split_corners
from shapeseek.geometry.types import Axis, Geometry, merge

WHITE = (1.0, 1.0, 1.0)

# What Maya, 3ds Max, assimp and Blender give a surface that nobody painted, as sRGB and as linear.
_DEFAULT_LEVELS = np.array([[0.4], [0.5], [0.588], [0.6], [0.64], [0.8]])
_DEFAULT_GREYS = np.concatenate([_DEFAULT_LEVELS, linear_to_srgb(_DEFAULT_LEVELS)])


@dataclass(frozen=True, eq=False)
class Material:
    colour: Sequence[float] = WHITE
    """sRGB in 0..1."""
    opacity: float = 1.0
    texture: np.ndarray | None = None
    names_texture: bool = False
    """True even if the texture could not be loaded."""

    @property
    def is_default_grey(self) -> bool:
        distances = np.abs(_DEFAULT_GREYS - self.colour).max(axis=1)
        return not self.names_texture and self.opacity == 1 and distances.min() < 0.003


@dataclass(frozen=True)
class Part:
    vertices: np.ndarray
    faces: np.ndarray
    material: Material | None = None
    uv: np.ndarray | None = None
    """(N, 2), from the top left corner."""
    colours: np.ndarray | None = None
    """(N, 3 or 4) sRGB in 0..1, which multiply the material."""

    def moved(self, matrix: np.ndarray) -> "Part":
        """Through a 4x4 matrix that acts on columns. A mirrored part keeps its outside out."""
        linear = matrix[:3, :3]
        faces = self.faces[:, ::-1] if np.linalg.det(linear) < 0 else self.faces
        return replace(self, vertices=self.vertices @ linear.T + matrix[:3, 3], faces=faces)


def flip_v(uv: np.ndarray) -> np.ndarray:
    """Texture coordinates from the bottom left corner, as most formats have them, to the top left."""
    return uv[:, :2] * (1, -1) + (0, 1)


def finite_uv(uv: np.ndarray) -> np.ndarray:
    return np.nan_to_num(uv.astype(np.float32), posinf=0, neginf=0)


def assemble(placed: Sequence[tuple[Part, np.ndarray | None]], *, up: Axis | None = None) -> Geometry:
    """Paint each part, move it through its matrix if it has one, and join them all."""
    placed = [pair for pair in placed if len(pair[0].faces)] or placed  # beside a surface, points are helpers
    if not placed:
        return Geometry(np.empty((0, 3)))
    # Counted before moving, because instances let a small file stand for a vast mesh.
    limits.check_counts(
        points=sum(len(part.vertices) for part, _ in placed),
        triangles=sum(len(part.faces) for part, _ in placed),
    )
    parts = [part if matrix is None else part.moved(matrix) for part, matrix in placed]
    materials = {part.material for part in parts if part.material}
    if all(m.is_default_grey for m in materials) and len({tuple(m.colour) for m in materials}) == 1:
        parts = [replace(part, material=None) for part in parts]
    return merge([_paint(part) for part in parts], up=up)


def _paint(part: Part) -> Geometry:
    check_indices(part.faces, len(part.vertices))
    bare = Geometry(part.vertices.astype(np.float64, copy=False), part.faces.astype(np.int32, copy=False))
    if part.material is None and part.colours is None:
        return bare
    material = part.material or Material()
    tint = np.array([*material.colour, material.opacity], np.float32)
    if material.texture is None:
        return replace(bare, colours=_tinted(part, tint))
    if part.uv is None or bare.is_cloud:  # nothing says where the texture goes, so its mean colour must do
        tint[:3] *= material.texture[..., :3].mean(axis=(0, 1)) / 255
        return replace(bare, colours=_tinted(part, tint))
    return replace(
        bare,
        colours=_tinted(part, tint),
        uv=finite_uv(part.uv),
        textures=(material.texture,),
        face_textures=np.zeros(len(part.faces), np.int32),
    )


def _tinted(part: Part, tint: np.ndarray) -> np.ndarray:
    colours = np.tile(unit_to_rgba(tint), (len(part.vertices), 1))
    if part.colours is not None:
        channels = part.colours.shape[1]
        colours[:, :channels] = unit_to_rgba(part.colours * tint[:channels])[:, :channels]
    return colours


def with_face_colours(mesh: Geometry, colours: np.ndarray) -> Geometry:
    """`colours` is (F, 4) uint8."""
    originals, faces, spread = split_corners(mesh.faces, np.repeat(colours, 3, axis=0), len(mesh.vertices))
    return Geometry(mesh.vertices[originals], faces, spread)
