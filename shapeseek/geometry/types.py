"""The one type that every reader returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

Axis = Literal["x", "y", "z"]
SignedAxis = Literal["x", "y", "z", "-x", "-y", "-z"]

UNPAINTED = (200, 200, 200, 255)


@dataclass(frozen=True)
class Geometry:
    """A triangle mesh or, with no faces, a point cloud, in the file's own coordinates.

    The colour at a point of the surface is its vertex colour times its texel, both in sRGB.
    """

    vertices: np.ndarray
    """(N, 3) float64, so that georeferenced points keep their millimetres."""
    faces: np.ndarray = field(default_factory=lambda: np.empty((0, 3), np.int32))
    """(F, 3) int32."""
    colours: np.ndarray | None = None
    """(N, 4) uint8 RGBA; None if the file has no colour. A textured mesh always has them."""
    uv: np.ndarray | None = None
    """(N, 2) float32. (0, 0) is a texture's top left corner, and textures repeat."""
    textures: tuple[np.ndarray, ...] = ()
    """(H, W, 4) uint8 RGBA each."""
    face_textures: np.ndarray | None = None
    """(F,) int32 index into `textures`, or -1."""
    up: Axis | None = None
    """The up axis, if the format declares one."""

    @property
    def is_cloud(self) -> bool:
        return len(self.faces) == 0

    @property
    def has_colour(self) -> bool:
        return self.colours is not None

    @property
    def bounds(self) -> np.ndarray:
        """(2, 3): the lowest and the highest corner."""
        columns = self.vertices.T  # numpy reduces one column at a time several times faster
        return np.array([[column.min() for column in columns], [column.max() for column in columns]])

    @property
    def extent(self) -> np.ndarray:
        low, high = self.bounds
        return high - low


def merge(parts: Sequence[Geometry], *, up: Axis | None = None) -> Geometry:
    """Join parts into one geometry. A texture that several parts share is kept once."""
    starts = np.cumsum([0, *(len(part.vertices) for part in parts)])
    vertices = np.concatenate([part.vertices for part in parts])
    shifted = [part.faces + start for part, start in zip(parts, starts, strict=False)]
    faces = np.concatenate(shifted).astype(np.int32)
    if not any(part.has_colour for part in parts):
        return Geometry(vertices, faces, up=up)

    colours = np.full((len(vertices), 4), UNPAINTED, np.uint8)
    uv = np.zeros((len(vertices), 2), np.float32)
    textures = {id(texture): texture for part in parts for texture in part.textures}
    slots = {key: slot for slot, key in enumerate(textures)}
    face_textures = []
    for part, start, end in zip(parts, starts, starts[1:], strict=False):
        if part.colours is not None:
            colours[start:end] = part.colours
        if part.uv is not None:
            uv[start:end] = part.uv
        renumbered = np.array([*(slots[id(texture)] for texture in part.textures), -1], np.int32)
        own = np.full(len(part.faces), -1) if part.face_textures is None else part.face_textures
        face_textures.append(renumbered[own])
    if not textures:
        return Geometry(vertices, faces, colours, up=up)
    return Geometry(vertices, faces, colours, uv, tuple(textures.values()), np.concatenate(face_textures), up)
