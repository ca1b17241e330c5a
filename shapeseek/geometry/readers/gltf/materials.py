"""The base colour and opacity of glTF materials."""

from collections.abc import Sequence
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
        self._textures: dict[tuple[int, float], np.ndarray] = {}

    def surface(self, index: int | None) -> Surface:
        if index not in self._surfaces:
            definition = {} if index is None else self._document.json["materials"][index]
            self._surfaces[index] = self._read(definition)
        return self._surfaces[index]

    def _read(self, definition: Json) -> Surface:
        factor, binding = _base_colour(definition)
        mode = definition.get("alphaMode", "OPAQUE")
        *colour, alpha = linear_to_srgb(factor).tolist()
        opacity = (alpha if mode == "BLEND" else 1) * _glass_opacity(definition)
        cutoff = {"BLEND": None, "MASK": definition.get("alphaCutoff", 0.5)}.get(mode, 0)
        texture = self._texture(binding["index"], cutoff) if binding else None
        transform = binding.get("extensions", {}).get("KHR_texture_transform", {})
        return Surface(
            Material(colour, opacity, texture, names_texture=bool(binding)) if definition else None,
            uv_attribute=f"TEXCOORD_{transform.get('texCoord', binding.get('texCoord', 0))}",
            uv_transform=transform,
            blends=mode == "BLEND",
        )

    def _texture(self, index: int, cutoff: float | None) -> np.ndarray | None:
        """With a `cutoff`, each texel is solid if its alpha reaches that, and else clear."""
        texture = self._document.json["textures"][index]
        # WebP, AVIF and KTX2 images hang on an extension, with or without a plain image to fall back on.
        owners = (texture, *texture.get("extensions", {}).values())
        image = next((owner["source"] for owner in owners if "source" in owner), None)
        if image is None or (pixels := self._document.image(image)) is None:
            return None
        if cutoff is None:
            return pixels
        if (image, cutoff) not in self._textures:
            solid = self._textures[image, cutoff] = pixels.copy()
            solid[..., 3] = 255 * (pixels[..., 3] >= cutoff * 255)
        return self._textures[image, cutoff]


def _base_colour(definition: Json) -> tuple[Sequence[float], Json]:
    """The linear RGBA factor, and the binding of the texture that it multiplies."""
    if glossy := definition.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness"):
        factor, binding = glossy.get("diffuseFactor"), glossy.get("diffuseTexture", {})
    else:
        metallic = definition.get("pbrMetallicRoughness", {})
        factor, binding = metallic.get("baseColorFactor"), metallic.get("baseColorTexture", {})
    is_black = factor and not any(factor[:3])
    if is_black and "emissiveFactor" in definition:  # how scans are made to look unlit
        return [*definition["emissiveFactor"], factor[3]], definition.get("emissiveTexture", {})
    return factor or (1, 1, 1, 1), binding


def _glass_opacity(definition: Json) -> float:
    transmission = definition.get("extensions", {}).get("KHR_materials_transmission", {})
    clearness = 0 if "transmissionTexture" in transmission else transmission.get("transmissionFactor", 0)
    return 1 - clearness * (1 - _CLEAR_GLASS_OPACITY)
