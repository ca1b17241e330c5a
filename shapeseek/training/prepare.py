"""Making the pack from named meshes."""

import logging
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rich.console import Console
from rich.progress import track

from shapeseek.analysis.views import CORNERS, picture, posed, visible_palette
from shapeseek.errors import ShapeseekError, UnreadableFileError
from shapeseek.geometry.readers import read
from shapeseek.geometry.render import Renderer
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.simplify import simplify
from shapeseek.geometry.types import Axis, Geometry
from shapeseek.model.frozen import Encoder
from shapeseek.synthetic.furniture import CLASSES
from shapeseek.training.catalogue import Entry
from shapeseek.training.pack import Pack, to_int8

FACES = 3000
CLOUD_POINTS = 4096

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Prepared:
    entry: Entry
    mesh: Geometry
    face_colours: np.ndarray
    palette: np.ndarray
    view_vector: np.ndarray


def prepare_pack(
    entries: Sequence[Entry], encoder: Encoder, *, up: Axis, hold_out: Collection[str] = ()
) -> Pack:
    """`hold_out` names the collections to validate on. Without it, every eighth file or so is held out."""
    shapes = list(_prepare(entries, encoder, up))
    held_out = np.array([_is_held_out(shape, hold_out) for shape in shapes])
    if not 2 <= held_out.sum() <= len(shapes) - 2:
        raise ShapeseekError(
            f"{held_out.sum()} of {len(shapes)} readable shapes are held out, but training and validation "
            "each need two or more. Add shapes, or hold out other folders."
        )
    texts = list(dict.fromkeys([*CLASSES, *(shape.entry.name for shape in shapes)]))
    rows = {text: row for row, text in enumerate(texts)}
    vertices = np.concatenate([shape.mesh.vertices for shape in shapes])
    return Pack(
        vertices=(255 * (vertices + 0.5)).round().astype(np.uint8),
        faces=np.concatenate([shape.mesh.faces for shape in shapes]).astype(np.uint16),
        face_colours=np.concatenate([shape.face_colours for shape in shapes]) | 15,  # 4 bits compress well
        sizes=np.array([(len(shape.mesh.vertices), len(shape.mesh.faces)) for shape in shapes]),
        names=np.array([rows[shape.entry.name] for shape in shapes]),
        collections=np.array([shape.entry.collection.name for shape in shapes]),
        paths=np.array([str(shape.entry.path) for shape in shapes]),
        held_out=held_out,
        palettes=np.stack([shape.palette for shape in shapes]),
        view_vectors=to_int8(np.stack([shape.view_vector for shape in shapes])),
        texts=np.array(texts),
        text_vectors=to_int8(encoder.texts(texts)),
    )


def _is_held_out(shape: _Prepared, hold_out: Collection[str]) -> bool:
    return (
        shape.entry.collection.name in hold_out if hold_out else zlib.crc32(shape.mesh.vertices.data) % 8 == 0
    )


def _prepare(entries: Sequence[Entry], encoder: Encoder, up: Axis) -> Iterator[_Prepared]:
    seen = set()
    for entry in track(entries, "Preparing shapes", console=Console(stderr=True)):
        try:
            original = read(entry.path, root=entry.collection).geometry
        except UnreadableFileError as error:
            log.warning("Skipped %s: %s", entry.path, error)
            continue
        shape = posed(original, original.up or up)
        # Kits repeat one mesh in several colours and seasons.
        likeness = entry.collection, entry.name.partition(" ")[0], len(shape.faces), *shape.extent.round(2)
        if likeness in seen:
            continue
        seen.add(likeness)
        if shape.is_cloud:
            mesh, colours = Geometry(sample_surface(shape, CLOUD_POINTS).vertices), np.empty((0, 4), np.uint8)
        else:
            mesh, colours = simplify(shape, FACES)
        if len(mesh.vertices):
            renderer = Renderer(shape)
            views = encoder.images([picture(renderer, corner) for corner in CORNERS])
            yield _Prepared(entry, mesh, colours, visible_palette(renderer, CORNERS[0]), views.mean(axis=0))
