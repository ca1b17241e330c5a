"""The colours among the columns of a point table, by their names or, failing that, their values."""

from collections.abc import Mapping

import numpy as np

from shapeseek.geometry.readers.colours import unpack_rgb
from shapeseek.geometry.readers.source import Source

Fields = Mapping[str, np.ndarray]
"""Columns of equal length, by their lower-case names."""

_CHANNEL_NAMES = [
    tuple(prefix + channel for channel in channels)
    for prefix in ("", "diffuse_", "scalar_", "color", "color_", "colour_", "vertex_", "ambient_")
    for channels in (("red", "green", "blue", "alpha"), "rgba")
]
_ZEROTH_HARMONIC = 0.5 / np.sqrt(np.pi)


def named_colours(fields: Fields) -> np.ndarray | None:
    """(N, 3 or 4), in whatever range the file uses."""
    if "f_dc_0" in fields:  # Gaussian splats: spherical harmonics, and opacity as a logit
        channels = [0.5 + _ZEROTH_HARMONIC * fields[f"f_dc_{channel}"] for channel in range(3)]
        channels += [1 / (1 + np.exp(-fields["opacity"]))] if "opacity" in fields else []
        return np.stack(channels, axis=1, dtype=np.float32).clip(0, 1)
    for names in _CHANNEL_NAMES:
        if all(name in fields for name in names[:3]):
            rgb = np.stack([fields[name] for name in names[:3]], axis=1)
            rgb = rgb.astype(np.float32) if rgb.dtype.kind == "f" else rgb
            alpha = fields.get(names[3])
            return rgb if alpha is None or names[3] == "a" else np.column_stack([rgb, alpha])
    packed = fields.get("rgb", fields.get("rgba"))
    return None if packed is None else unpack_rgb(packed)


def unnamed_colours(extras: np.ndarray, source: Source) -> np.ndarray | None:
    """The three colour columns among those after x, y and z, which may also hold normals and intensity."""
    sample = np.nan_to_num(extras[:: max(1, len(extras) // 10_000)].astype(np.float64))
    starts = range(extras.shape[1] - 2)
    normals = [start for start in starts if _are_normals(sample[:, start : start + 3])][-1:]
    candidates = [
        start
        for start in starts
        if all(abs(start - other) >= 3 for other in normals)
        and _could_be_colours(sample[:, start : start + 3])
    ]
    if not candidates:
        return None
    start = candidates[0]
    if start + 1 in candidates:  # intensity and then colour, or colour and then alpha or a label?
        if source.suffix == ".pts":
            start += 1
        elif np.ptp(sample[:, start + 3]) > 0:
            last_is_label = sample[:, start + 3].max() < sample[:, start + 1 : start + 3].max() / 2
            start += 0 if last_is_label else 1
            source.warn(
                f"Columns {start + 4} to {start + 6} were taken for the colours. "
                "If that is wrong, name the columns, as in `x y z intensity r g b`."
            )
    return extras[:, start : start + 3]


def _are_normals(columns: np.ndarray) -> bool:
    lengths = np.linalg.norm(columns, axis=1)
    return bool(np.all((np.abs(lengths - 1) < 0.02) | (lengths == 0)))


def _could_be_colours(columns: np.ndarray) -> bool:
    """Whole numbers, or fractions of one. Normals that were never scaled to length have negative parts."""
    low, high = columns.min(initial=0), columns.max(initial=0)
    return bool(low >= 0 and (high <= 1 or (high <= 65535 and np.all(columns == np.round(columns)))))
