"""One glTF primitive as a part."""

import numpy as np

from shapeseek.geometry.readers.colours import linear_to_srgb
from shapeseek.geometry.readers.gltf.document import Document, Json
from shapeseek.geometry.readers.gltf.materials import Surface
from shapeseek.geometry.readers.parts import Part

_POINTS, _TRIANGLES, _STRIP, _FAN = 0, 4, 5, 6


def is_drawable(primitive: Json) -> bool:
    """Lines have no surface to search for."""
    drawable_mode = primitive.get("mode", _TRIANGLES) in (_POINTS, _TRIANGLES, _STRIP, _FAN)
    return drawable_mode and "POSITION" in primitive["attributes"]


class Primitive:
    def __init__(self, document: Document, definition: Json) -> None:
        self._document, self._definition = document, definition
        self._draco_ids: dict[str, int] = {}
        if packed := definition.get("extensions", {}).get("KHR_draco_mesh_compression"):
            import DracoPy

            self._draco = DracoPy.decode(bytes(document.view(packed["bufferView"])))
            self._draco_ids = packed["attributes"]

    def part(self, surface: Surface, morph_weights: list[float], joints: np.ndarray | None) -> Part:
        """In its resting pose. `joints` is the skin's (J, 4, 4) matrices, if it has one."""
        vertices = self._attribute("POSITION").astype(np.float64)
        for weight, target in zip(morph_weights, self._definition.get("targets", ()), strict=False):
            if weight and "POSITION" in target:
                vertices += weight * self._document.accessor(target["POSITION"])
        if joints is not None:
            vertices = self._skinned(vertices, joints)
        uv = colours = None
        if surface.material and surface.material.texture is not None and self.has(surface.uv_attribute):
            uv = surface.transform_uv(self._attribute(surface.uv_attribute))
        if self.has("COLOR_0"):
            stored = self._attribute("COLOR_0")[:, : 4 if surface.blends else 3]
            if stored.dtype.kind != "f":  # always normalised, whether or not the file says so
                stored = stored / np.iinfo(stored.dtype).max
            colours = None if (stored == 1).all() else linear_to_srgb(stored)
        return Part(vertices, self._faces(len(vertices)), surface.material, uv, colours)

    def has(self, name: str) -> bool:
        return name in self._definition["attributes"]

    def _attribute(self, name: str) -> np.ndarray:
        decoded = None
        if name in self._draco_ids:
            decoded = self._draco.get_attribute_by_unique_id(self._draco_ids[name])["data"]
        return self._document.accessor(self._definition["attributes"][name], decoded)

    def _skinned(self, vertices: np.ndarray, joints: np.ndarray) -> np.ndarray:
        indices = self._attribute("JOINTS_0").astype(np.intp)
        weights = np.nan_to_num(self._attribute("WEIGHTS_0")) + 1e-9  # an unweighted vertex has zeros, or NaN
        weights = weights / weights.sum(axis=1, keepdims=True)
        blended = sum(weights[:, slot, None, None] * joints[indices[:, slot], :3] for slot in range(4))
        return np.einsum("nij,nj->ni", blended, np.c_[vertices, np.ones(len(vertices))])

    def _faces(self, vertex_count: int) -> np.ndarray:
        mode = self._definition.get("mode", _TRIANGLES)
        if mode == _POINTS:
            return np.empty((0, 3), np.int32)
        if self._draco_ids:
            return np.asarray(self._draco.faces)
        if "indices" in self._definition:
            indices = self._document.accessor(self._definition["indices"])[:, 0]
        else:
            indices = np.arange(vertex_count)
        if mode == _TRIANGLES:
            return indices[: len(indices) // 3 * 3].reshape(-1, 3)
        faces = np.stack([indices[:-2], indices[1:-1], indices[2:]], axis=1)
        if mode == _FAN:
            faces[:, 0] = indices[:1]
        else:
            faces[1::2] = faces[1::2, ::-1].copy()
        return faces
