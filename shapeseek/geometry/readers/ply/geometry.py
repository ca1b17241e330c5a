"""A PLY's vertex and face elements as geometry."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import limits
from shapeseek.geometry.readers.clouds import collect_cloud, without_holes
from shapeseek.geometry.readers.colours import any_range_to_rgba
from shapeseek.geometry.readers.fields import Fields, named_colours
from shapeseek.geometry.readers.parts import finite_uv, flip_v, with_face_colours
from shapeseek.geometry.readers.ply.body import BinaryBody, TextBody, sizes_key
from shapeseek.geometry.readers.ply.header import Header, read_header
from shapeseek.geometry.readers.polygons import split_corners, triangulate
from shapeseek.geometry.readers.runs import starts_of
from shapeseek.geometry.readers.source import Source
from shapeseek.geometry.types import UNPAINTED, Geometry

_UV_NAMES = (("s", "t"), ("u", "v"), ("texture_u", "texture_v"), ("texture_s", "texture_t"))
_USED_ELEMENTS = ("vertex", "face", "tristrips")


def read(source: Source) -> Geometry:
    cloud, vertex_uvs = Geometry(np.empty((0, 3))), list[np.ndarray]()
    face_fields: Fields = {}
    with source.open() as stream:
        header = read_header(stream)
        if any(prop.name == "packed_position" for element in header.elements for prop in element.properties):
            raise UnreadableFileError("Compressed Gaussian splats cannot be read. Export a plain PLY.")
        body = TextBody(stream) if header.is_text else BinaryBody(stream)
        last = max((n for n, e in enumerate(header.elements) if e.name in _USED_ELEMENTS), default=-1)
        for element in header.elements[: last + 1]:
            if element.name == "vertex":
                cloud = collect_cloud(_keeping_uv(body.chunks(element), vertex_uvs), element.count)
                continue
            limits.check_counts(triangles=element.count)
            fields = _join(list(body.chunks(element)))
            if element.name in _USED_ELEMENTS and fields:
                face_fields = _strips_to_faces(fields) if element.name == "tristrips" else fields
    if face_fields:
        return _mesh(source, header, cloud, face_fields, np.concatenate(vertex_uvs) if vertex_uvs else None)
    is_grid = any(comment.startswith(("PCL generated", "num_cols")) for comment in header.comments)
    return without_holes(cloud) if is_grid else cloud


def _keeping_uv(chunks: Iterable[Fields], uvs: list[np.ndarray]) -> Iterator[Fields]:
    for fields in chunks:
        if names := next((pair for pair in _UV_NAMES if fields.keys() >= set(pair)), None):
            uvs.append(np.column_stack([fields[name] for name in names]))
        yield fields


def _join(chunks: list[Fields]) -> Fields:
    return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]} if chunks else {}


def _corner_lists(fields: Fields) -> tuple[np.ndarray, np.ndarray]:
    """Exporters call it vertex_indices, vertex_index and more, but it is always the first list."""
    name = next((name for name in fields if sizes_key(name) in fields and name != "texcoord"), None)
    if name is None:
        raise UnreadableFileError("The faces have no list of vertices. Export the file again.")
    return fields[name].astype(np.int32), fields[sizes_key(name)].astype(np.int64)


def _strips_to_faces(fields: Fields) -> Fields:
    indices, sizes = _corner_lists(fields)
    indices = np.insert(indices, starts_of(sizes), -1)  # -1 starts a new strip
    positions = np.arange(len(indices))
    is_odd = (positions - np.maximum.accumulate(np.where(indices < 0, positions, 0)))[:-2] % 2 == 0
    faces = np.stack([indices[:-2], indices[1:-1], indices[2:]], axis=1)
    faces[is_odd] = faces[is_odd, ::-1]
    faces = faces[(faces >= 0).all(axis=1)]
    return {"corners": faces.ravel(), sizes_key("corners"): np.full(len(faces), 3)}


def _mesh(source: Source, header: Header, cloud: Geometry, fields: Fields, uv: np.ndarray | None) -> Geometry:
    corners, sizes = _corner_lists(fields)
    triangles, polygons = triangulate(cloud.vertices, corners, sizes)
    mesh = replace(cloud, faces=corners[triangles])

    matches = (re.match(r"(?i)TextureFile\s+(.+)", comment) for comment in header.comments)
    names = [match[1] for match in matches if match]
    has_corner_uv = len(fields.get("texcoord", ())) == 2 * len(corners)
    images = [source.texture(name) for name in names] if has_corner_uv or uv is not None else []
    if any(image is not None for image in images) and len(triangles):
        if has_corner_uv or uv is None:
            corner_uv = fields["texcoord"].reshape(-1, 2)[triangles]
            originals, faces, uv = split_corners(mesh.faces, corner_uv, len(mesh.vertices))
            mesh = Geometry(mesh.vertices[originals], faces)
        numbers = fields.get("texnumber", np.zeros(len(sizes)))[polygons].astype(np.int32)
        return _textured(mesh, uv, images, numbers)
    if not mesh.has_colour and (stored := named_colours(fields)) is not None:
        colours = any_range_to_rgba(stored)
        return mesh if colours is None else with_face_colours(mesh, colours[polygons])
    return mesh


def _textured(
    mesh: Geometry, uv: np.ndarray, images: list[np.ndarray | None], numbers: np.ndarray
) -> Geometry:
    """The textures replace any vertex colours, which scanners bake from the same photographs."""
    blank = np.full((1, 1, 4), UNPAINTED, np.uint8)
    return replace(
        mesh,
        colours=np.full((len(mesh.vertices), 4), 255, np.uint8),
        uv=finite_uv(flip_v(uv)),
        textures=tuple(blank if image is None else image for image in images),
        face_textures=numbers.clip(-1, len(images) - 1),
    )
