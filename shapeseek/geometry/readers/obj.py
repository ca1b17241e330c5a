"""Wavefront OBJ. Lines are sorted by their keyword, and each kind is parsed in one go."""

import re
from dataclasses import dataclass

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import mtl, text
from shapeseek.geometry.readers.colours import any_range_to_rgba
from shapeseek.geometry.readers.parts import Part, assemble, flip_v
from shapeseek.geometry.readers.polygons import triangulate
from shapeseek.geometry.readers.source import Source
from shapeseek.geometry.types import Geometry

_SLASH = ord("/")


class _Lines:
    def __init__(self, content: bytes) -> None:
        content = text.normalise(content)
        if b"\\" in content:
            content = re.sub(rb"\\ *\n(?= *[-+.\d])", b" ", content)
        if content.startswith(b" ") or b"\n " in content:
            content = re.sub(rb"\n +", b"\n", content.lstrip())
        self._content = content
        self._characters = np.frombuffer(content, np.uint8)
        self._ends = np.flatnonzero(self._characters == text.NEWLINE) + 1
        self._starts = np.concatenate([[0], self._ends[:-1]])
        self._initials = self._characters[self._starts]

    def find(self, keyword: bytes) -> np.ndarray:
        """The numbers of the lines that begin with a keyword."""
        lines = np.flatnonzero(self._initials == keyword[0])
        for offset, character in enumerate(keyword[1:] + b" ", start=1):
            lines = lines[self._characters[self._starts[lines] + offset] == character]
        return lines

    def numbers(self, lines: np.ndarray, keyword: bytes) -> bytes:
        """Those lines, end to end, without their keyword and comments."""
        if not len(lines):
            return b""
        breaks = np.flatnonzero(np.diff(lines) > 1)
        starts, ends = self._starts[lines[np.r_[0, breaks + 1]]], self._ends[lines[np.r_[breaks, -1]]]
        runs = [self._content[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        return text.strip_comments(b"".join(runs)).replace(keyword + b" ", b" " * (len(keyword) + 1))

    def argument(self, line: int) -> str:
        return mtl.split_statement(self._content[self._starts[line] : self._ends[line]])[1]


@dataclass(frozen=True)
class _Corners:
    vertices: np.ndarray
    uvs: np.ndarray
    """-1 where a corner has none."""
    sizes: np.ndarray
    """How many corners each face has."""


def read(source: Source) -> Geometry:
    lines = _Lines(source.read())
    vertex_lines, uv_lines, face_lines = lines.find(b"v"), lines.find(b"vt"), lines.find(b"f")
    rows = text.Rows.parse(lines.numbers(vertex_lines, b"v"))
    vertices, colours = rows.columns(0, 3), _vertex_colours(rows)
    if not len(face_lines):
        if len(lines.find(b"surf")):
            raise UnreadableFileError("The OBJ holds only NURBS surfaces. Export it as a polygon mesh.")
        if len(lines.find(b"l")):
            source.warn(
                "The OBJ has lines but no faces, so it was read as points. Export it with its surfaces."
            )
        return Geometry(vertices, colours=colours)

    corners = _parse_faces(lines, face_lines, vertex_lines, uv_lines)
    triangles, polygons = triangulate(vertices, corners.vertices, corners.sizes)
    materials = mtl.Materials(source, [lines.argument(line) for line in lines.find(b"mtllib")])
    groups = _by_material(lines, face_lines[polygons])
    surfaces = [(materials.surface(name), triangles[group]) for name, group in groups.items()]

    textured = any(surface.material and surface.material.texture is not None for surface, _ in surfaces)
    uvs = _parse_uvs(lines.numbers(uv_lines, b"vt") if textured else b"")
    parts = [_part(surface, own, corners, vertices, colours, uvs) for surface, own in surfaces]
    return assemble([(part, None) for part in parts])


def _by_material(lines: _Lines, triangle_lines: np.ndarray) -> dict[str, np.ndarray]:
    """The numbers of the triangles that each material's name is in force for."""
    switches = lines.find(b"usemtl")
    names, name_after_switch = np.unique(["", *map(lines.argument, switches)], return_inverse=True)
    name_of_triangle = name_after_switch[np.searchsorted(switches, triangle_lines)]
    order = np.argsort(name_of_triangle, kind="stable")
    groups = np.split(order, np.cumsum(np.bincount(name_of_triangle))[:-1])
    return {str(name): group for name, group in zip(names, groups, strict=False) if len(group)}


def _vertex_colours(rows: text.Rows) -> np.ndarray | None:
    painted = rows.sizes >= 6
    colours = any_range_to_rgba(rows[painted].columns(3, 6))
    if colours is None:
        return None
    everywhere = np.full((len(rows), 4), 255, np.uint8)
    everywhere[painted] = colours
    return everywhere


def _parse_uvs(block: bytes) -> np.ndarray:
    rows = text.Rows.parse(block)
    uvs = np.zeros((len(rows), 2))
    uvs[:, :1] = rows.columns(0, 1)
    uvs[rows.sizes > 1, 1:] = rows[rows.sizes > 1].columns(1, 2)
    return uvs


def _parse_faces(
    lines: _Lines, faces: np.ndarray, vertex_lines: np.ndarray, uv_lines: np.ndarray
) -> _Corners:
    """A corner is `v`, `v/vt`, `v//vn` or `v/vt/vn`, and one file may mix them."""
    block = lines.numbers(faces, b"f")
    spaced = block.replace(b"/", b" ")
    characters = np.frombuffer(block, np.uint8)
    numbers = np.append(text.parse_numbers(spaced, np.int64), 0)
    positions = text.word_starts(np.frombuffer(spaced, np.uint8))
    after_slash = characters[positions - 1] == _SLASH
    firsts = np.flatnonzero(~after_slash)
    is_uv = np.append(after_slash & (characters[positions - 2] != _SLASH), False)
    sizes = text.count_by_line(characters, positions[firsts])

    def from_zero(indices: np.ndarray, definitions: np.ndarray) -> np.ndarray:
        if indices.min(initial=0) >= 0:
            return indices - 1
        defined_so_far = np.repeat(np.searchsorted(definitions, faces), sizes)
        return np.where(indices < 0, indices + defined_so_far, indices - 1)

    uvs = numbers[firsts + 1] * is_uv[firsts + 1]
    return _Corners(from_zero(numbers[firsts], vertex_lines), from_zero(uvs, uv_lines), sizes)


def _part(
    surface: mtl.Surface,
    triangles: np.ndarray,
    corners: _Corners,
    vertices: np.ndarray,
    colours: np.ndarray | None,
    uvs: np.ndarray,
) -> Part:
    keys, uv = corners.vertices[triangles.ravel()], None
    uv_indices = corners.uvs[triangles.ravel()]
    if surface.material and surface.material.texture is not None and len(uvs) and uv_indices.max() >= 0:
        pairs, faces = np.unique(keys * len(uvs) + uv_indices.clip(0, len(uvs) - 1), return_inverse=True)
        used, used_uvs = np.divmod(pairs, len(uvs))
        uv = flip_v(uvs[used_uvs] * surface.uv_scale + surface.uv_offset)
    else:
        used, faces = np.unique(keys, return_inverse=True)
    if colours is None or uv is not None:
        return Part(vertices[used], faces.reshape(-1, 3), surface.material, uv)
    if colours[used].min() == 255 and surface.material:  # white is what exporters pad unpainted vertices with
        return Part(vertices[used], faces.reshape(-1, 3), surface.material)
    return Part(vertices[used], faces.reshape(-1, 3), colours=colours[used] / 255)
