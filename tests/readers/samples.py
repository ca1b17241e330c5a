"""Small files for the reader tests, all built around one 1 x 2 x 3 box."""

import io
import zipfile
from collections.abc import Mapping
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

from shapeseek.geometry.readers import read
from shapeseek.geometry.types import Geometry

CORNERS = np.array(list(product((0, 1), (0, 2), (0, 3))), np.float64)
QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
TRIANGLES = QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
RED, BLUE = (200, 40, 20, 255), (10, 30, 220, 255)


def write(path: Path, content: str | bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def load(path: Path, content: str | bytes) -> Geometry:
    return read(write(path, content)).geometry


def lines(rows: object, prefix: str = "", suffix: str = "") -> str:
    return "".join(prefix + " ".join(f"{value:.10g}" for value in row) + suffix + "\n" for row in rows)


def image(pixels: object = ((RED,),), kind: str = "PNG") -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(buffer, kind)
    return buffer.getvalue()


def zipped(members: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


BOX_OBJ = lines(CORNERS, "v ") + lines(QUADS + 1, "f ")
TEXTURED_OBJ = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.25 0.75\nf 1/1 2/1 3/1\n"


def area(mesh: Geometry) -> float:
    a, b, c = mesh.vertices[mesh.faces].transpose(1, 0, 2)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def volume(mesh: Geometry) -> float:
    """Positive if the faces look outwards."""
    return np.linalg.det(mesh.vertices[mesh.faces]).sum() / 6


def assert_is_box(mesh: Geometry) -> None:
    assert len(mesh.faces) == 12
    assert np.allclose(mesh.extent, (1, 2, 3), rtol=1e-4)
    assert np.isclose(volume(mesh), 6, rtol=1e-3)


def face_colour(mesh: Geometry, face: int = 0) -> tuple[int, ...]:
    """What shows in the middle of a face: its colour times its texel."""
    corners = mesh.faces[face]
    colour = mesh.colours[corners].mean(axis=0)
    if mesh.textures and mesh.face_textures[face] >= 0:
        texture = mesh.textures[mesh.face_textures[face]]
        u, v = mesh.uv[corners].mean(axis=0) % 1
        colour = colour * texture[int(v * texture.shape[0]), int(u * texture.shape[1])] / 255
    return tuple(np.round(colour).astype(int).tolist())


# Red in the top left quarter only, so that any flip or shift of the coordinates shows.
QUARTER_RED = image([[RED, BLUE], [BLUE, BLUE]])
