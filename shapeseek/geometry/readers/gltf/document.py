"""A glTF file's JSON, and the arrays and images that it points to."""

import base64
import json
import struct
from typing import Any

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import limits
from shapeseek.geometry.readers.gltf.version1 import upgrade
from shapeseek.geometry.readers.source import Source

Json = dict[str, Any]

_COMPONENT_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_MESHOPT = {"EXT_meshopt_compression", "KHR_meshopt_compression"}


class Document:
    def __init__(self, content: bytes, source: Source) -> None:
        self._source = source
        text, self._binary_chunk = _split_container(content)
        self.json: Json = json.loads(text.decode("utf-8-sig", "replace"))
        if isinstance(self.json.get("meshes"), dict):
            self.json = upgrade(self.json)
        if _MESHOPT & set(self.json.get("extensionsRequired", ())):
            raise UnreadableFileError(
                "The file uses meshopt compression (EXT_meshopt_compression), which cannot be read. "
                "Export it without, or with Draco."
            )
        self._buffers: dict[int, memoryview] = {}
        self._images: dict[int, np.ndarray | None] = {}

    def view(self, index: int) -> memoryview:
        view = self.json["bufferViews"][index]
        start = view.get("byteOffset", 0)
        return self._buffer(view["buffer"])[start : start + view["byteLength"]]

    def accessor(self, index: int, decoded: np.ndarray | None = None) -> np.ndarray:
        """(count, width) values. `decoded` stands in for the buffer where Draco has already unpacked it."""
        accessor = self.json["accessors"][index]
        dtype, width = np.dtype(_COMPONENT_TYPES[accessor["componentType"]]), _WIDTHS[accessor["type"]]
        if decoded is not None:
            values = decoded
        elif "bufferView" in accessor:
            values = self._array(accessor, accessor["count"], width, dtype)
        else:
            limits.check_counts(points=accessor["count"])
            values = np.zeros((accessor["count"], width), dtype)
        if sparse := accessor.get("sparse"):
            index_type = np.dtype(_COMPONENT_TYPES[sparse["indices"]["componentType"]])
            rows = self._array(sparse["indices"], sparse["count"], 1, index_type)[:, 0]
            values = values.copy()
            values[rows] = self._array(sparse["values"], sparse["count"], width, dtype)
        if accessor.get("normalized") and values.dtype.kind != "f":
            return np.maximum(values / np.iinfo(dtype).max, -1)
        return values

    def image(self, index: int) -> np.ndarray | None:
        if index not in self._images:
            image = self.json["images"][index]
            name = image.get("name") or f"number {index}"
            if "bufferView" in image:
                pixels = self._source.decode_texture(bytes(self.view(image["bufferView"])), name)
            elif image["uri"].startswith("data:"):
                pixels = self._source.decode_texture(_decode_data_uri(image["uri"]), name)
            else:
                pixels = self._source.texture(image["uri"])
            self._images[index] = pixels
        return self._images[index]

    def _array(self, place: Json, count: int, width: int, dtype: np.dtype) -> np.ndarray:
        view, offset = self.view(place["bufferView"]), place.get("byteOffset", 0)
        stride = place.get("byteStride") or self.json["bufferViews"][place["bufferView"]].get("byteStride")
        row_size = width * dtype.itemsize
        if count and offset + (count - 1) * (stride or row_size) + row_size > len(view):
            raise UnreadableFileError("The file's binary data is cut short. Get a fresh copy.")
        return np.ndarray((count, width), dtype, view, offset, (stride or row_size, dtype.itemsize))

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            uri = self.json["buffers"][index].get("uri")
            if uri is None:
                self._buffers[index] = self._binary_chunk
            elif uri.startswith("data:"):
                self._buffers[index] = memoryview(_decode_data_uri(uri))
            elif found := self._source.side_file(uri):
                self._buffers[index] = memoryview(found[1])
            else:
                raise UnreadableFileError(
                    f"The geometry is in {uri}, which is missing or outside the root. Put it by the model."
                )
        return self._buffers[index]


def _split_container(content: bytes) -> tuple[bytes, memoryview]:
    """The JSON text, and a GLB's binary chunk."""
    if not content.startswith(b"glTF"):
        return content, memoryview(b"")
    version, _, text_size = struct.unpack_from("<3I", content, 4)
    text_end = 20 + text_size
    chunk_header_size = 0 if version == 1 else 8
    return content[20:text_end], memoryview(content)[text_end + chunk_header_size :]


def _decode_data_uri(uri: str) -> bytes:
    return base64.b64decode(uri.partition(",")[2] + "==")  # some exporters drop the padding
