"""Geometry as the flat arrays that the 3D view hands to WebGL. Z is up."""

import io
import json
import struct
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy.spatial import KDTree

from shapeseek.analysis.results import Preview
from shapeseek.geometry.pose import UPRIGHT, normalised, rotated
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.types import UNPAINTED, Geometry, SignedAxis

MOST_TRIANGLES = 1_500_000
"""A larger mesh is shown as points."""
MOST_POINTS = 600_000
TEXTURE_PIXELS = 1024


@dataclass(frozen=True)
class Drawable:
    header: Mapping[str, object]
    body: bytes

    def message(self, marks: Sequence[Mapping[str, object]]) -> bytes:
        """The length of a JSON header, the header, and then the arrays."""
        header = _padded(json.dumps({"model": self.header, "marks": marks}).encode())
        return b"".join([struct.pack("<I", len(header)), header, self.body])


def drawable_shape(geometry: Geometry, up: SignedAxis) -> Drawable:
    if geometry.is_cloud or len(geometry.faces) > MOST_TRIANGLES:
        geometry = sample_surface(geometry, MOST_POINTS)
    # Centring comes before float32, which would round a georeferenced point to the nearest metre.
    shape = normalised(rotated(geometry, UPRIGHT[up]))
    colours = np.full((len(shape.vertices), 4), UNPAINTED) if shape.colours is None else shape.colours
    if shape.is_cloud:
        return _cloud(shape.vertices, colours, np.full(len(colours), -1))
    return _mesh(shape, colours)


def drawable_scene(preview: Preview, labels: Sequence[str]) -> Drawable:
    colours = np.pad(preview.colours, ((0, 0), (0, 1)), constant_values=255)
    return _cloud(preview.points, colours, preview.instance, labels=list(labels))


def _cloud(points: np.ndarray, colours: np.ndarray, instance: np.ndarray, **more: object) -> Drawable:
    sample = points[:: max(1, len(points) // 10_000)]
    bounds = np.quantile(sample, [0.001, 0.999], axis=0)  # a few stray points must not set the frame
    # On a surface, the gap between points shrinks with the root of their number.
    gaps = KDTree(sample).query(sample, [min(2, len(sample))])[0]
    gap = np.median(gaps) * np.sqrt(len(sample) / len(points))
    arrays: dict[str, np.ndarray] = {
        "positions": points.astype(np.float32),
        "colours": colours.astype(np.uint8),
        "owners": (instance + 1).astype(np.uint16),
    }
    return _pack(arrays, bounds, pointSize=float(min(4.4 * gap, np.ptp(bounds, axis=0).max() / 50)), **more)


def _mesh(mesh: Geometry, colours: np.ndarray) -> Drawable:
    """The faces are sorted into runs that share a texture."""
    slots = np.full(len(mesh.faces), -1) if mesh.face_textures is None else mesh.face_textures
    order = np.argsort(slots, kind="stable")
    arrays: dict[str, np.ndarray] = {
        "positions": mesh.vertices.astype(np.float32),
        "colours": colours.astype(np.uint8),
        "faces": mesh.faces[order].astype(np.uint32),
    }
    if mesh.uv is not None:
        arrays["uv"] = mesh.uv.astype(np.float32)
    runs = []
    used, firsts, counts = np.unique(slots[order], return_index=True, return_counts=True)
    for slot, first, count in zip(used, firsts, counts, strict=True):
        image = f"texture {slot}" if slot >= 0 else None
        if image:
            arrays[image] = _encoded(mesh.textures[slot])
        runs.append({"first": int(first), "count": int(count), "image": image})
    return _pack(arrays, mesh.bounds, runs=runs)


def _encoded(texture: np.ndarray) -> np.ndarray:
    image, file = Image.fromarray(texture), io.BytesIO()
    image.thumbnail((TEXTURE_PIXELS, TEXTURE_PIXELS))
    # JPEG has no alpha, and would smear the one-texel swatches of a small palette.
    if image.getchannel("A").getextrema()[0] == 255 and max(image.size) > 256:
        image.convert("RGB").save(file, "JPEG", quality=92, subsampling=0)
    else:
        image.save(file, "PNG", compress_level=1)
    return np.frombuffer(file.getvalue(), np.uint8)


def _pack(arrays: Mapping[str, np.ndarray], bounds: np.ndarray, **more: object) -> Drawable:
    body, places = bytearray(), []
    for name, array in arrays.items():
        places.append({"name": name, "type": array.dtype.name, "offset": len(body), "count": array.size})
        body += _padded(array.tobytes())
    header = {"arrays": places, "bounds": bounds.ravel().tolist(), **more}
    return Drawable({"id": zlib.crc32(body, zlib.crc32(json.dumps(header).encode())), **header}, bytes(body))


def _padded(content: bytes) -> bytes:
    """A typed array must start on a multiple of its element's size."""
    return content + b" " * (-len(content) % 4)
