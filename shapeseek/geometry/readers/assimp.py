"""FBX, COLLADA and 3DS, through assimp. FBX and COLLADA come out in metres with Y up."""

import io
import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

import assimp_py
import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers.colours import linear_to_srgb
from shapeseek.geometry.readers.fbx_images import embedded_images
from shapeseek.geometry.readers.parts import WHITE, Material, Part, assemble, flip_v
from shapeseek.geometry.readers.source import Source, temporary_file
from shapeseek.geometry.types import Geometry

_STEPS = (
    assimp_py.Process_Triangulate
    | assimp_py.Process_GlobalScale
    | assimp_py.Process_TransformUVCoords
    | assimp_py.Process_ValidateDataStructure
)
_COLLADA_LINES = re.compile(rb"<(lines|linestrips)\b[^>]*?(?:/>|>.*?</\1>)", re.DOTALL)


def read(source: Source) -> Geometry:
    content = source.read()
    scene = _import(_without_lines(content, source.suffix), source.suffix)
    materials = _Materials(source, content, scene.materials)
    parts = [_part(mesh, materials) for mesh in scene.meshes]
    placed = [(parts[index], matrix) for index, matrix in _walk(scene.root_node, np.eye(4))]
    return assemble(placed, up=None if source.suffix == ".3ds" else "y")


def _without_lines(content: bytes, suffix: str) -> bytes:
    """assimp-py refuses a whole file over one line, and SketchUp exports the edges of every model."""
    if suffix == ".dae":
        return _COLLADA_LINES.sub(b"", content)
    if suffix == ".fbx":  # an unknown class of the same length is skipped, and moves no offset
        content = content.replace(b"GeometryS\4\0\0\0Line", b"GeometryS\4\0\0\0Skip")
        return content.replace(b'"Line" {', b'"Skip" {')
    return content


def _import(content: bytes, suffix: str) -> assimp_py.Scene:
    # In a folder of its own, assimp can open nothing beside the model.
    with temporary_file(io.BytesIO(content), suffix) as path:
        try:
            return assimp_py.import_file(path, _STEPS)
        except ValueError as error:
            raise UnreadableFileError(
                "The meshes have loose edges or points, which cannot be read. Remove them, or export as GLB."
            ) from error
        except RuntimeError as error:
            reason = str(error).partition(f"{path}':")[2].replace(path, "the file").strip(" .\n") or "no mesh"
            raise UnreadableFileError(f"The file could not be read ({reason}). Export it as GLB.") from error


class _Materials:
    def __init__(self, source: Source, content: bytes, definitions: list[dict[str, Any]]) -> None:
        self._source, self.definitions = source, definitions
        self._embedded = embedded_images(content) if source.suffix == ".fbx" else {}
        self._decoded: dict[str, np.ndarray | None] = {}
        self._is_linear = b"Blender" in content[:2048]  # other programs write colours as they show them

    def material(self, index: int) -> Material | None:
        definition = self.definitions[index]
        if definition.get("NAME") in ("DefaultMaterial", "%%%DEFAULT"):  # assimp's own stand-ins
            return None
        colour = definition.get("COLOR_DIFFUSE", WHITE)[:3]
        colour = linear_to_srgb(colour).tolist() if self._is_linear else colour
        opacity = definition.get("OPACITY") or 1  # exporters disagree on which end is opaque
        names = definition["TEXTURES"].get(assimp_py.TextureType_DIFFUSE)
        texture = self._texture(names[0]) if names else None
        return Material(colour if texture is None else WHITE, opacity, texture, names_texture=bool(names))

    def _texture(self, name: str) -> np.ndarray | None:
        image = self._embedded.get(PureWindowsPath(name).name)
        if image is None:
            return self._source.texture(name)
        if name not in self._decoded:
            self._decoded[name] = self._source.decode_texture(image, name)
        return self._decoded[name]


def _part(mesh: Any, materials: _Materials) -> Part:
    vertices = np.asarray(mesh.vertices).reshape(-1, 3)
    material, uv, colours = materials.material(mesh.material_index), None, None
    if mesh.texcoords:
        chosen = materials.definitions[mesh.material_index].get("UVWSRC_BASE", 0)
        channel = mesh.texcoords[chosen if chosen in range(len(mesh.texcoords)) else 0]
        uv = flip_v(np.asarray(channel).reshape(len(vertices), -1))
    if mesh.colors and not (material and material.names_texture):  # beside a texture they are usually masks
        stored = np.asarray(mesh.colors[0]).reshape(len(vertices), -1)[:, :3]
        if stored.any() and (stored < 1).any():
            material, colours = None, stored
    return Part(vertices, np.asarray(mesh.indices).reshape(-1, 3), material, uv, colours)


def _walk(node: Any, parent: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    matrix = parent @ np.array(node.transformation)
    yield from ((index, matrix) for index in node.mesh_indices)
    for child in node.children:
        yield from _walk(child, matrix)
