"""The base colour and opacity of the shaders bound to a prim."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pxr import Sdf, Usd, UsdShade

from shapeseek.geometry.readers.colours import linear_to_srgb, opaque
from shapeseek.geometry.readers.parts import WHITE, Material
from shapeseek.geometry.readers.usd.layers import Layers

_RENDER_CONTEXTS = ("", "mtlx", "mdl")
# UsdPreviewSurface's name, then those of MaterialX's and Omniverse's shaders.
_COLOUR_INPUTS = ("diffuseColor", "base_color", "diffuse_texture", "diffuse_color_constant")


@dataclass(frozen=True)
class Surface:
    material: Material
    uv_name: str | None = None
    uv_transform: UsdShade.Shader | None = None

    def transform_uv(self, uv: np.ndarray) -> np.ndarray:
        if self.uv_transform is None:
            return uv
        angle = np.radians(_value(self.uv_transform, "rotation") or 0)
        rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        scaled = uv * np.array(_value(self.uv_transform, "scale") or (1, 1))
        return scaled @ rotation + np.array(_value(self.uv_transform, "translation") or (0, 0))


def bound_surface(prim: Usd.Prim, layers: Layers) -> Surface | None:
    """None if no shader sets a colour, so that the prim's display colour shows."""
    material, _ = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()
    shaders = (material.ComputeSurfaceSource(context)[0] for context in _RENDER_CONTEXTS if material)
    shader = next(filter(None, shaders), None)
    if shader is None:
        return None
    opacity = _value(shader, "opacity")
    opacity = max(opacity, 0.1) if isinstance(opacity, float) else 1.0
    for name in _COLOUR_INPUTS:
        image, value = _upstream(shader, name), _value(shader, name)
        asset = _value(image, "file") if image else value
        if isinstance(asset, Sdf.AssetPath) and asset.path:
            texture = layers.texture(asset.path)
            if texture is not None and not _upstream(shader, "opacity"):
                texture = opaque(texture)
            reader = _upstream(image, "st") if image else None
            transform = reader if reader and reader.GetIdAttr().Get() == "UsdTransform2d" else None
            reader = _upstream(transform, "in") if transform else reader
            uv_name = _value(reader, "varname") if reader else None
            return Surface(Material(WHITE, opacity, texture, names_texture=True), uv_name, transform)
        if value is not None and not isinstance(value, Sdf.AssetPath):
            return Surface(Material(linear_to_srgb(value)[:3].tolist(), opacity))
    return None


def _producer(shader: UsdShade.Shader, name: str) -> Usd.Attribute | None:
    shader_input = shader.GetInput(name)
    return next(iter(shader_input.GetValueProducingAttributes()), None) if shader_input else None


def _value(shader: UsdShade.Shader, name: str) -> Any:
    producer = _producer(shader, name)
    return producer.Get() if producer and UsdShade.Input.IsInput(producer) else None


def _upstream(shader: UsdShade.Shader, name: str) -> UsdShade.Shader | None:
    """The shader whose output feeds this input."""
    producer = _producer(shader, name)
    return UsdShade.Shader(producer.GetPrim()) if producer and UsdShade.Output.IsOutput(producer) else None
