"""The build plate of a 3MF: its items, followed through components and model files down to meshes."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import limits
from shapeseek.geometry.readers.colours import opaque
from shapeseek.geometry.readers.parts import Material, Part, assemble, flip_v
from shapeseek.geometry.readers.polygons import check_indices, split_corners
from shapeseek.geometry.readers.source import Source
from shapeseek.geometry.readers.threemf.model import ModelFile, Object, Placement
from shapeseek.geometry.types import Geometry

_BEAMS = "The 3MF's beam lattice cannot be read. Export it with the beams converted to a mesh."


def read(source: Source) -> Geometry:
    package = _Package(source)
    main = package.model(package.main_path())
    items = main.items or [Placement(object_id, None, np.eye(4)) for object_id in main.objects]
    placed = []
    for placement in (found for item in items for found in package.place(item, main, np.eye(4))):
        placed.append(placement)
        limits.check_instances(len(placed))
    if any(model.has_beams for model in package.models.values()):
        if not placed:
            raise UnreadableFileError(_BEAMS)
        source.warn(_BEAMS)
    return assemble(placed, up="z")


class _Package:
    def __init__(self, source: Source) -> None:
        self._archive, self._inside = source.unpack(source.read())
        self._members = {unquote(member).lower(): member for member in self._archive.members}
        self.models: dict[str, ModelFile] = {}
        self._parts: dict[tuple[ModelFile, str], list[Part]] = {}

    def main_path(self) -> str:
        relationships = self._archive.read("_rels/.rels") if "_rels/.rels" in self._archive.members else b""
        target = re.search(rb"""Target=["']([^"']+\.model)["']""", relationships, re.IGNORECASE)
        return target[1].decode() if target else "3D/3dmodel.model"

    def model(self, path: str) -> ModelFile:
        member = self._members.get(unquote(path).lower().lstrip("/"))
        if member is None:
            raise UnreadableFileError(f"The 3MF lacks its part {path}. Export it again.")
        if member not in self.models:
            with self._archive.open(member) as stream:
                self.models[member] = ModelFile(stream)
        return self.models[member]

    def place(
        self, placement: Placement, model: ModelFile, parent: np.ndarray
    ) -> Iterator[tuple[Part, np.ndarray]]:
        model = self.model(placement.path) if placement.path else model
        key, matrix = (model, placement.object_id), parent @ placement.matrix
        found = model.objects[placement.object_id]
        if key not in self._parts:
            self._parts[key] = list(self._painted_parts(found, model))
        yield from ((part, matrix) for part in self._parts[key])
        for component in found.components:
            yield from self.place(component, model, matrix)

    def _painted_parts(self, mesh: Object, model: ModelFile) -> Iterator[Part]:
        """One part for each group that the object's triangles are painted from."""
        vertices, faces = np.array(mesh.coordinates).reshape(-1, 3), np.array(mesh.corners).reshape(-1, 3)
        check_indices(faces, len(vertices))
        groups, entries = np.full(len(faces), mesh.default_group), np.full(faces.shape, mesh.default_entry)
        paints = np.array(mesh.paints).reshape(-1, 5)
        groups[paints[:, 0]], entries[paints[:, 0]] = paints[:, 1], paints[:, 2:]
        for group_id in np.unique(groups):
            used, own_faces = np.unique(faces[groups == group_id], return_inverse=True)
            bare = Part(vertices[used], own_faces.reshape(-1, 3))
            yield self._painted(bare, model, group_id, entries[groups == group_id])

    def _painted(self, bare: Part, model: ModelFile, group_id: int, entries: np.ndarray) -> Part:
        group = model.groups.get(group_id)
        if group is None or not group.entries:
            return bare
        values = np.array(group.entries).take(entries, axis=0, mode="clip")
        if group.layers:  # the top layer is what shows
            return self._painted(bare, model, group.layers[-1], values[..., -1].astype(int))
        originals, faces, spread = split_corners(bare.faces, values, len(bare.vertices))
        if group.texture_id is None:
            return Part(bare.vertices[originals], faces, colours=spread)
        texture = self._inside.texture(model.texture_paths[group.texture_id])
        if texture is not None:  # a print is solid under a clear decal
            texture = opaque(texture)
        material = Material(texture=texture, names_texture=True)
        return Part(bare.vertices[originals], faces, material, flip_v(spread))
