"""All the work on a file that needs no model. It runs in a worker process."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shapeseek.geometry.readers import read, read_bytes
from shapeseek.geometry.signature import signature
from shapeseek.geometry.types import Geometry
from shapeseek.indexer.stamps import stamp_of


@dataclass(frozen=True)
class Facts:
    digest: bytes
    """Of the geometry as read, so it covers side files and ignores names and dates."""
    signature: np.ndarray
    size: int
    triangles: int
    points: int
    extent: tuple[float, ...]
    has_colour: bool
    warnings: tuple[str, ...]
    side_files: tuple[tuple[str, str], ...]
    """With their stamps."""


def time_limit_s(disk_size: int) -> float:
    """Several times what the slowest reader needs."""
    return 60 + 2 * disk_size / 1e6


def load(path: str, root: str) -> tuple[Geometry, Facts]:
    reading = read(path, root=root)
    geometry = reading.geometry
    return geometry, Facts(
        digest=_digest(geometry),
        signature=signature(geometry),
        size=Path(path).stat().st_size if Path(path).exists() else len(read_bytes(path)),
        triangles=len(geometry.faces),
        points=len(geometry.vertices),
        extent=tuple(geometry.extent.tolist()),
        has_colour=geometry.has_colour,
        warnings=tuple(reading.warnings),
        side_files=tuple((str(file), stamp_of(file)) for file in reading.side_files),
    )


def arrays_of(geometry: Geometry) -> list[np.ndarray]:
    optional = (geometry.colours, geometry.uv, geometry.face_textures)
    return [geometry.vertices, geometry.faces, *(a for a in optional if a is not None), *geometry.textures]


def _digest(geometry: Geometry) -> bytes:
    arrays = arrays_of(geometry)
    digest = hashlib.sha256(repr([geometry.up, *(array.shape for array in arrays)]).encode())
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.digest()[:16]
