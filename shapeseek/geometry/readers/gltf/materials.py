"""The base colour and opacity of glTF materials."""

from dataclasses import dataclass

import numpy as np

from shapeseek.geometry.readers.colours import linear_to_srgb
from shapeseek.geometry.readers.gltf.document import Document, Json
from shapeseek.geometry.readers.parts import Material

_CLEAR_GLASS_OPACITY = 0.3


@dataclass(frozen=True)
class Surface:
    material: Material | None
    uv_attribute: str
    uv_transform: Json
    blends: bool

    def transform_uv(self, uv: np.ndarray) -> np.ndarray:
        if not self.uv_transform:
            return uv
        angle = self.uv_transform.get("rotation", 0)
        rotation = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        return (uv * self.uv_transform.get("scale", 1.0)) @ rotation + self.uv_transform.get("offset", 0)


class Materials:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._surfaces: dict[int | None, Surface] = {}
        self._textures: dict[tuple[int, str], np.ndarray] = {}

    def surface(self, index: int | None) -> Surface:
        if index not in self._surfaces:
            self._surfaces[index] = self._read(
                {} if index is None else self._document.json["materials"][index]
            )
        return self._surfaces[index]

    def _read(self, definition: Json) -> Surface:
        extensions = definition.get("extensions", {})
        if glossy := extensions.get("KHR_materials_pbrSpecularGlossiness"):
            factor, binding = glossy.get("diffuseFactor"), glossy.get("diffuseTexture", {})
        else:
            metallic = definition.get("pbrMetallicRoughness", {})
            factor, binding = metallic.get("baseColorFactor"), metallic.get("baseColorTexture", {})
        if (
            factor and not any(factor[:3]) and "emissiveFactor" in definition
        ):  # how scans are made to look unlit
            factor, binding = (
                [*definition["emissiveFactor"], factor[3]],
                definition.get("emissiveTexture", {}),
            )
        mode = definition.get("alphaMode", "OPAQUE")
        *colour, alpha = linear_to_srgb(factor or (1, 1, 1, 1)).tolist()
        transmission = extensions.get("KHR_materials_transmission", {})
        clearness = 0 if "transmissionTexture" in transmission else transmission.get("transmissionFactor", 0)
        opacity = (alpha if mode == "BLEND" else 1) * (1 - clearness * (1 - _CLEAR_GLASS_OPACITY))
        texture = (
            self._texture(binding["index"], mode, definition.get("alphaCutoff", 0.5)) if binding else None
        )
        transform = binding.get("extensions", {}).get("KHR_texture_transform", {})
        return Surface(
            Material(colour, opacity, texture, names_texture=bool(binding)) if definition else None,
            uv_attribute=f"TEXCOORD_{transform.get('texCoord', binding.get('texCoord', 0))}",
            uv_transform=transform,
            blends=mode == "BLEND",
        )

    def _texture(self, index: int, mode: str, cutoff: float) -> np.ndarray | None:
        texture = self._document.json["textures"][index]
        # WebP, AVIF and KTX2 images hang on an extension, with or without a plain image to fall back on.
        owners = (texture, *texture.get("extensions", {}).values())
        image = next((owner["source"] for owner in owners if "source" in owner), None)
        if image is None or (pixels := self._document.image(image)) is None:
            return None
        if mode == "BLEND":
            return pixels
        if (image, mode) not in self._textures:
            solid = pixels.copy()
            solid[..., 3] = 255 * (pixels[..., 3] >= cutoff * 255) if mode == "MASK" else 255
            self._textures[image, mode] = solid
        return self._textures[image, mode]
