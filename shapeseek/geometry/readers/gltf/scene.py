"""The glTF node tree, flattened into parts and their matrices."""

from collections.abc import Iterable

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import limits
from shapeseek.geometry.readers.gltf.document import Document, Json
from shapeseek.geometry.readers.gltf.materials import Materials
from shapeseek.geometry.readers.gltf.primitives import Primitive, is_drawable
from shapeseek.geometry.readers.parts import Part, assemble
from shapeseek.geometry.readers.source import Source
from shapeseek.geometry.types import Geometry


def read(source: Source) -> Geometry:
    return read_content(source.read(), source)


def read_content(content: bytes, source: Source) -> Geometry:
    document = Document(content, source)
    materials = Materials(document)
    meshes = document.json.get("meshes", [])
    nodes = document.json.get("nodes") or [{"mesh": index} for index in range(len(meshes))]
    children = {child for node in nodes for child in node.get("children", ())}
    tops = [index for index in range(len(nodes)) if index not in children]
    scenes = document.json.get("scenes") or [{}]
    shown = _walk(nodes, scenes[document.json.get("scene", 0)].get("nodes") or tops)

    rigid: dict[tuple[int, int], Part] = {}
    placed: list[tuple[Part, np.ndarray | None]] = []
    for index, matrix in shown:
        node = nodes[index]
        if "mesh" not in node:
            continue
        mesh = meshes[node["mesh"]]
        weights = node.get("weights", mesh.get("weights", []))
        for number, definition in enumerate(filter(is_drawable, mesh["primitives"])):
            surface = materials.surface(definition.get("material"))
            if "skin" in node and "JOINTS_0" in definition["attributes"]:
                joints = _joint_matrices(document, node["skin"], dict(_walk(nodes, tops)))
                placed.append((Primitive(document, definition).part(surface, weights, joints), None))
                continue
            key = node["mesh"], number
            if key not in rigid or "weights" in node:
                rigid[key] = Primitive(document, definition).part(surface, weights, None)
            instances = _instances(document, node)
            limits.check_instances(len(placed) + len(instances))
            placed.extend((rigid[key], instance) for instance in matrix @ instances)
    if not placed and meshes:
        raise UnreadableFileError("The scene shows only lines, or nothing. Export it with its surfaces.")
    return assemble(placed, up="y")


def _walk(nodes: list[Json], tops: Iterable[int]) -> list[tuple[int, np.ndarray]]:
    """Each node below `tops`, with its world matrix."""
    found: dict[int, np.ndarray] = {}
    pending = [(index, np.eye(4)) for index in reversed(list(tops))]
    while pending:
        index, parent = pending.pop()
        if index in found:
            raise UnreadableFileError("The scene's nodes form a loop, not a tree. Export it again.")
        node = nodes[index]
        found[index] = parent @ _local_matrix(node)
        pending.extend((child, found[index]) for child in reversed(node.get("children", ())))
    return list(found.items())


def _local_matrix(node: Json) -> np.ndarray:
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T
    pose: Json = {
        name: np.array([node[name]]) for name in ("translation", "rotation", "scale") if name in node
    }
    return _compose(pose)[0]


def _instances(document: Document, node: Json) -> np.ndarray:
    attributes = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
    return _compose({name.lower(): document.accessor(index) for name, index in attributes.items()})


def _compose(poses: dict[str, np.ndarray]) -> np.ndarray:
    """(N, 4, 4) from N translations, rotations and scales, any of which may be absent."""
    matrices = np.tile(np.eye(4), (max(map(len, poses.values()), default=1), 1, 1))
    if "rotation" in poses:
        x, y, z, w = poses["rotation"].T.astype(np.float64)
        turn = np.array(
            [
                [-y * y - z * z, x * y - z * w, x * z + y * w],
                [x * y + z * w, -x * x - z * z, y * z - x * w],
                [x * z - y * w, y * z + x * w, -x * x - y * y],
            ]
        )
        matrices[:, :3, :3] += np.moveaxis(2 * turn / np.maximum(x * x + y * y + z * z + w * w, 1e-12), -1, 0)
    if "scale" in poses:
        matrices[:, :3, :3] *= poses["scale"][:, None, :]
    if "translation" in poses:
        matrices[:, :3, 3] = poses["translation"]
    return matrices


def _joint_matrices(document: Document, index: int, world: dict[int, np.ndarray]) -> np.ndarray:
    skin = document.json["skins"][index]
    joints = np.array([world[joint] for joint in skin["joints"]])
    if "inverseBindMatrices" not in skin:
        return joints
    inverse_binds = document.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
    return joints @ inverse_binds[: len(joints)]
