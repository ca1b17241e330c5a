"""Writing geometry as binary PLY."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from shapeseek.geometry.types import Geometry

PLY_START = b"ply\nformat binary_little_endian 1.0\ncomment written by shapeseek\n"

_PLY_TYPES = {"f4": "float", "f8": "double", "u1": "uchar", "i4": "int"}


def ply_bytes(
    geometry: Geometry, *, properties: Mapping[str, np.ndarray] | None = None, comments: Sequence[str] = ()
) -> bytes:
    """The vertices in their order, each with its colour and the given integer properties."""
    single = geometry.vertices.astype(np.float32)
    exact = single if np.array_equal(single, geometry.vertices) else geometry.vertices
    columns = dict(zip("xyz", exact.T, strict=True))
    if (colours := _vertex_colours(geometry)) is not None:
        columns |= zip(("red", "green", "blue"), colours.T, strict=False)
    columns |= {name: values.astype(np.int32) for name, values in (properties or {}).items()}
    codes = {name: values.dtype.str[1:] for name, values in columns.items()}
    vertices = np.rec.fromarrays(list(columns.values()), [(name, "<" + code) for name, code in codes.items()])

    faces = np.empty(len(geometry.faces), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, geometry.faces

    header = [f"comment {' '.join(comment.split())}" for comment in comments]
    header += [f"element vertex {len(vertices)}"]
    header += [f"property {_PLY_TYPES[code]} {name}" for name, code in codes.items()]
    if len(faces):
        header += [f"element face {len(faces)}", "property list uchar int vertex_indices"]
    text = "\n".join([*header, "end_header\n"]).encode("ascii", "backslashreplace")
    return b"".join([PLY_START, text, vertices.tobytes(), faces.tobytes()])


def cut_out(geometry: Geometry, mask: np.ndarray) -> Geometry:
    """The vertices of a boolean mask and the triangles between them, with textures as vertex colours."""
    colours = _vertex_colours(geometry)
    renumbered = np.cumsum(mask, dtype=np.int32) - 1
    faces = renumbered[geometry.faces[mask[geometry.faces].all(axis=1)]]
    part = Geometry(geometry.vertices[mask], faces, up=geometry.up)
    return part if colours is None else replace(part, colours=colours[mask])


def _vertex_colours(geometry: Geometry) -> np.ndarray | None:
    """PLY has no textures, so each vertex takes the texel that it lies on."""
    if geometry.colours is None or geometry.uv is None or geometry.face_textures is None:
        return geometry.colours
    colours = geometry.colours.copy()
    for slot, texture in enumerate(geometry.textures):
        chosen = np.unique(geometry.faces[geometry.face_textures == slot])
        size = np.array(texture.shape[1::-1])
        column, row = (np.floor(geometry.uv[chosen] * size).astype(np.int64) % size).T
        colours[chosen] = geometry.colours[chosen].astype(np.uint16) * texture[row, column] // 255
    return colours
