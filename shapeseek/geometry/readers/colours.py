"""Colours as files store them, turned into 8-bit sRGB."""

import numpy as np
from numpy.typing import ArrayLike


def linear_to_srgb(colours: ArrayLike) -> np.ndarray:
    """RGB or RGBA in 0..1. Alpha is left as it is."""
    result = np.clip(np.array(colours, np.float32), 0, 1)
    rgb = result[..., :3]
    rgb[...] = np.where(rgb <= 0.0031308, rgb * 12.92, 1.055 * rgb ** (1 / 2.4) - 0.055)
    return result


def unit_to_rgba(colours: ArrayLike) -> np.ndarray:
    """RGB or RGBA in 0..1 as uint8 RGBA."""
    return _with_alpha(_scale_to_bytes(np.asarray(colours), 1))


def any_range_to_rgba(colours: np.ndarray) -> np.ndarray | None:
    """(N, 3 or 4) colours in 0..1, 0..255 or 0..65535 as uint8 RGBA; None if they were never filled in.

    The range is told from the values, since files often keep 8-bit colour in wider fields.
    """
    colours = colours.view(np.uint8) if colours.dtype == np.int8 else colours
    rgb = colours[:, :3]
    if not _peak(rgb):
        return None
    rgba = _with_alpha(_scale_to_bytes(rgb, _full_scale(rgb)))
    if colours.shape[1] == 4 and _peak(alpha := colours[:, 3]):  # scanners leave alpha at zero
        rgba[:, 3] = _scale_to_bytes(alpha, _full_scale(alpha))
    return rgba


def unpack_rgb(packed: np.ndarray) -> np.ndarray:
    """(N, 3) from PCL's 0x00RRGGBB, whose four bytes are often declared, and even printed, as a float."""
    if packed.dtype == np.float64:  # parsed from text
        is_whole = (packed == np.floor(packed)) & (np.abs(packed) < 2**32)
        packed = np.where(is_whole, packed.astype(np.int64), packed.astype(np.float32).view(np.uint32))
    if packed.dtype.kind == "f":
        packed = packed.astype(np.float32).view(np.uint32)
    return packed.astype("<u4").view(np.uint8).reshape(-1, 4)[:, 2::-1]


def _peak(values: np.ndarray) -> float:
    return float(np.fmax.reduce(values, axis=None, initial=0))


def _full_scale(values: np.ndarray) -> int:
    if values.dtype == np.uint8:
        return 255
    peak = _peak(values)
    if values.dtype.kind == "f" and peak < 2:  # floats overshoot 1 a little after filtering
        return 1
    return 255 if peak <= 256 else 65535


def _scale_to_bytes(values: np.ndarray, full_scale: int) -> np.ndarray:
    if values.dtype.kind != "f" and full_scale == 65535:
        return (values >> 8).astype(np.uint8)
    if values.dtype == np.uint8 and full_scale == 255:
        return values
    scaled = np.multiply(values, 255 / full_scale, dtype=np.float32)
    return np.fmin(np.fmax(scaled + 0.5, 0), 255).astype(np.uint8)


def _with_alpha(colours: np.ndarray) -> np.ndarray:
    rgba = np.full((*colours.shape[:-1], 4), 255, np.uint8)
    for channel in range(colours.shape[-1]):  # several times faster than copying short rows
        rgba[..., channel] = colours[..., channel]
    return rgba


def opaque(texture: np.ndarray) -> np.ndarray:
    """The texture with no clear pixels; the same array if it has none, so that parts go on sharing it."""
    if texture[..., 3].min() == 255:
        return texture
    return _with_alpha(texture[..., :3])
