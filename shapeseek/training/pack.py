"""The pack: everything slow about the training data, prepared once and small enough to carry."""

import lzma
from dataclasses import dataclass, fields
from functools import cached_property
from io import BytesIO
from pathlib import Path

import numpy as np

from shapeseek.geometry.types import Geometry


@dataclass(frozen=True)
class Pack:
    """N upright shapes, with T distinct texts."""

    vertices: np.ndarray
    """(V, 3) uint8 in the unit cube, one shape after another."""
    faces: np.ndarray
    """(F, 3) uint16, counted within each shape."""
    face_colours: np.ndarray
    """(F, 4) uint8."""
    sizes: np.ndarray
    """(N, 2): each shape's number of vertices and faces."""
    names: np.ndarray
    """(N,) rows of `texts`."""
    collections: np.ndarray
    """(N,) str."""
    paths: np.ndarray
    """(N,) str."""
    held_out: np.ndarray
    """(N,) bool: kept from the 3D stream, for validation and for fitting the gate."""
    palettes: np.ndarray
    """(N, 12) as `palette` gives them; all zero for a shape without colour."""
    view_vectors: np.ndarray
    """(N, 768) int8: the mean of a picture from each side."""
    texts: np.ndarray
    """(T,) str: the classes of composed rooms first, then the shapes' names."""
    text_vectors: np.ndarray
    """(T, 768) int8."""

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.vstack([[0, 0], self.sizes.cumsum(axis=0)])

    def mesh(self, shape: int) -> Geometry:
        vertices, faces = map(slice, self._starts[shape], self._starts[shape + 1])
        return Geometry(self.vertices[vertices] / 255 - 0.5, self.faces[faces].astype(np.int32))

    def colours(self, shape: int) -> np.ndarray:
        return self.face_colours[self._starts[shape, 1] : self._starts[shape + 1, 1]]

    def painted_mesh(self, shape: int) -> Geometry:
        """Each face has corners of its own, in its colour."""
        mesh = self.mesh(shape)
        faces = np.arange(mesh.faces.size, dtype=np.int32).reshape(-1, 3)
        return Geometry(mesh.vertices[mesh.faces.ravel()], faces, self.colours(shape).repeat(3, axis=0))

    def save(self, path: Path) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        for name in _DELTA_CODED:
            arrays[name] = np.diff(arrays[name], axis=0, prepend=arrays[name].dtype.type(0)).T.copy()
        raw = BytesIO()
        np.savez(raw, **arrays)
        path.write_bytes(lzma.compress(raw.getvalue(), preset=1))

    @classmethod
    def load(cls, path: Path) -> "Pack":
        arrays = dict(np.load(BytesIO(lzma.decompress(path.read_bytes()))))
        for name in _DELTA_CODED:
            arrays[name] = np.ascontiguousarray(arrays[name].T.cumsum(axis=0, dtype=arrays[name].dtype))
        return cls(**arrays)


_DELTA_CODED = ("vertices", "faces")


def to_int8(vectors: np.ndarray) -> np.ndarray:
    return (127 * vectors / np.abs(vectors).max(axis=-1, keepdims=True)).round().astype(np.int8)


def from_int8(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors.astype(np.float32), axis=-1, keepdims=True)
