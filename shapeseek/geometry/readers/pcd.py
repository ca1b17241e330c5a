"""The Point Cloud Library's PCD: text, binary and compressed."""

import io
import math
import struct
from collections.abc import Iterator
from typing import IO

import lzf
import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import limits, text
from shapeseek.geometry.readers.clouds import collect_cloud, read_binary, without_holes
from shapeseek.geometry.readers.failures import cut_short
from shapeseek.geometry.readers.fields import Fields
from shapeseek.geometry.readers.source import Source
from shapeseek.geometry.types import Geometry

_MAX_HEADER_LINES = 1000


def read(source: Source) -> Geometry:
    with source.open() as stream:
        header = _read_header(stream)
        count = math.prod(map(int, header.get("points") or header["width"] + header["height"]))
        readers = {"ascii": _read_text, "binary": read_binary, "binary_compressed": _read_compressed}
        chunks = readers[header["data"][0]](stream, _record_type(header), count)
        return without_holes(collect_cloud(chunks, count))


def _record_type(header: dict[str, list[str]]) -> np.dtype:
    names = header["fields"]
    counts = map(int, header.get("count", ["1"] * len(names)))
    layout: list[tuple[str, str, tuple[int, ...]]] = []
    for name, kind, size, count in zip(names, header["type"], header["size"], counts, strict=True):
        # Padding fields are all called "_", and fields of several values are descriptors that we do not need.
        is_kept = name != "_" and count == 1
        layout.append((name if is_kept else f"_{len(layout)}", f"<{kind}{size}", () if is_kept else (count,)))
    return np.dtype(layout)


def _read_header(stream: IO[bytes]) -> dict[str, list[str]]:
    header = {}
    for _ in range(_MAX_HEADER_LINES):
        if words := stream.readline(2**16).decode("utf-8-sig", "replace").lower().split():
            header[words[0]] = words[1:]
        if "data" in header:
            return header
    raise UnreadableFileError("The file has no complete PCD header. Export it again.")


def _read_text(stream: IO[bytes], record: np.dtype, count: int) -> Iterator[Fields]:
    names = record.names or ()
    widths = np.array([record[name].itemsize // record[name].base.itemsize for name in names])
    offsets = dict(zip(names, np.cumsum(widths) - widths, strict=True))
    while count and (lines := stream.readlines(2**23)):
        table = text.Rows.parse(text.normalise(b"".join(lines)))[:count].columns(0, widths.sum())
        count -= len(table)
        yield {name: table[:, offset] for name, offset in offsets.items()}


def _read_compressed(stream: IO[bytes], record: np.dtype, count: int) -> Iterator[Fields]:
    """One LZF block, which holds all the values of one field and then all of the next."""
    packed_size, size = struct.unpack("<2I", stream.read(8))
    limits.check_unpacked_size(size, packed_size)
    packed = stream.read(packed_size)
    if len(packed) < packed_size:
        raise cut_short()
    columns = io.BytesIO(lzf.decompress(packed, size))
    yield {
        name: np.frombuffer(columns.read(count * record[name].itemsize), record[name])
        for name in record.names or ()
    }
