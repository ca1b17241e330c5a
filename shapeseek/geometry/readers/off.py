"""OFF, with its COFF and NOFF variants and ModelNet's header that runs into the counts."""

import re

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import text
from shapeseek.geometry.readers.colours import any_range_to_rgba
from shapeseek.geometry.readers.failures import cut_short
from shapeseek.geometry.readers.parts import with_face_colours
from shapeseek.geometry.readers.polygons import triangulate
from shapeseek.geometry.readers.runs import ranges
from shapeseek.geometry.readers.source import Source
from shapeseek.geometry.types import UNPAINTED, Geometry

_HEADER = re.compile(
    rb"\s*(?:(?P<variant>[STCN]*)OFF)?\s*(?P<vertices>\d+) +(?P<faces>\d+)(?: +\d+)?\s", re.I
)


def read(source: Source) -> Geometry:
    content = text.strip_comments(text.normalise(source.read()))
    header = _HEADER.match(content)
    if header is None:
        raise UnreadableFileError(
            "The file has no plain OFF header. Binary and 4D OFF cannot be read: export it as PLY."
        )
    vertex_count, face_count = int(header["vertices"]), int(header["faces"])
    rows = text.Rows.parse(content[header.end() :])
    if len(rows) < vertex_count + face_count:
        raise cut_short()
    vertex_rows, face_rows = rows[:vertex_count], rows[vertex_count : vertex_count + face_count]
    vertices = vertex_rows.columns(0, 3)
    colours = _vertex_colours(vertex_rows, (header["variant"] or b"").upper())

    sizes = face_rows.columns(0, 1)[:, 0].astype(np.int64)
    if (face_rows.sizes <= sizes).any():
        raise cut_short()
    corners = rows.values[ranges(face_rows.starts + 1, sizes)].astype(np.int32)
    triangles, polygons = triangulate(vertices, corners, sizes)
    mesh = Geometry(vertices, corners[triangles], colours)

    after_corners = text.Rows(rows.values, face_rows.starts + 1 + sizes, face_rows.sizes - 1 - sizes)
    painted = after_corners.sizes >= 3
    if colours is None and (rgba := any_range_to_rgba(after_corners[painted].columns(0, 3))) is not None:
        face_colours = np.full((face_count, 4), UNPAINTED, np.uint8)
        face_colours[painted] = rgba
        return with_face_colours(mesh, face_colours[polygons])
    return mesh


def _vertex_colours(rows: text.Rows, variant: bytes) -> np.ndarray | None:
    start = 6 if b"N" in variant else 3
    channels = min(4, rows.width - start - (2 if b"ST" in variant else 0))
    if b"C" not in variant or channels < 3:
        return None
    return any_range_to_rgba(rows.columns(start, start + channels))
