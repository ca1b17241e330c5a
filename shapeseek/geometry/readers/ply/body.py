"""The records of a PLY's elements, as columns.

A list property `name` is its items end to end, with each record's length under `sizes_key(name)`.
"""

import io
import struct
from collections.abc import Callable, Iterator
from itertools import islice
from typing import IO

import numpy as np

from shapeseek.geometry.readers import text
from shapeseek.geometry.readers.fields import Fields, chunk_sizes, cut_short, read_binary
from shapeseek.geometry.readers.ply.header import Element
from shapeseek.geometry.readers.polygons import ranges


def sizes_key(name: str) -> str:
    return f"{name} sizes"


class TextBody:
    def __init__(self, stream: IO[bytes]) -> None:
        self._lines = filter(str.strip, io.TextIOWrapper(stream, "latin-1"))

    def chunks(self, element: Element) -> Iterator[Fields]:
        while element.name == "vertex" and element.properties[-1].size_dtype:
            element.properties.pop()  # some exporters declare the faces' list here, and never write it
        for size in chunk_sizes(element.count):
            block = "".join(islice(self._lines, size)).encode("latin-1").replace(b",", b".")
            rows = text.Rows.parse(text.strip_comments(text.normalise(block)))
            if len(rows) < size:
                raise cut_short()
            yield _columns(element, rows.starts, rows.starts + rows.sizes, lambda _: 1, _picker(rows.values))


class BinaryBody:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def chunks(self, element: Element) -> Iterator[Fields]:
        if not element.count or not element.properties:
            return
        if not any(prop.size_dtype for prop in element.properties):
            yield from read_binary(
                self._stream, np.dtype([(p.name, p.dtype) for p in element.properties]), element.count
            )
            return
        rest = self._stream.read()
        fields, end = _read_uniform(element, rest) or _read_ragged(element, rest)
        self._stream = io.BytesIO(rest[end:])
        yield fields


def _read_uniform(element: Element, content: bytes) -> tuple[Fields, int] | None:
    """The usual case, in which every record's lists are as long as the first's; otherwise None."""
    first, _ = _read_ragged(Element(element.name, 1, element.properties), content)
    layout: list[tuple[str, np.dtype, tuple[int, ...]]] = []
    for prop in element.properties:
        if prop.size_dtype:
            layout.append((sizes_key(prop.name), prop.size_dtype, ()))
        layout.append((prop.name, prop.dtype, first[prop.name].shape))
    record = np.dtype(layout)
    if record.itemsize * element.count > len(content):
        return None
    records = np.frombuffer(content, record, element.count)
    size_keys = [sizes_key(prop.name) for prop in element.properties if prop.size_dtype]
    if any((records[key] != first[key]).any() for key in size_keys):
        return None
    return {name: records[name].ravel() for name, _, _ in layout}, records.nbytes


def _read_ragged(element: Element, content: bytes) -> tuple[Fields, int]:
    steps = [
        (
            p.size_dtype and struct.Struct(p.size_dtype.str[0].replace("|", "<") + p.size_dtype.char),
            p.dtype.itemsize,
        )
        for p in element.properties
    ]
    bounds = [position := 0]
    for _ in range(element.count):
        for length, item_size in steps:
            if position + (length.size if length else 0) > len(content):
                raise cut_short()
            position += (
                length.size + abs(length.unpack_from(content, position)[0]) * item_size
                if length
                else item_size
            )
        bounds.append(position)
    if position > len(content):
        raise cut_short()

    def pick(offsets: np.ndarray, dtype: np.dtype) -> np.ndarray:
        at_every_byte: np.ndarray = np.ndarray(
            len(content) - dtype.itemsize + 1, dtype, content, strides=(1,)
        )
        return at_every_byte[offsets]

    return _columns(
        element, np.array(bounds[:-1]), np.array(bounds[1:]), lambda dtype: dtype.itemsize, pick
    ), position


def _picker(values: np.ndarray) -> Callable[[np.ndarray, np.dtype], np.ndarray]:
    return lambda offsets, _: values[offsets]


def _columns(
    element: Element,
    starts: np.ndarray,
    ends: np.ndarray,
    width: Callable[[np.dtype], int],
    pick: Callable[[np.ndarray, np.dtype], np.ndarray],
) -> Fields:
    """Step through all records at once, a property at a time. Offsets count bytes, or numbers in text."""
    fields, cursors = {}, starts
    for prop in element.properties:
        if (cursors >= ends).any():
            raise cut_short()
        if prop.size_dtype is None:
            fields[prop.name] = pick(cursors, prop.dtype)
            cursors = cursors + width(prop.dtype)
            continue
        sizes = fields[sizes_key(prop.name)] = pick(cursors, prop.size_dtype).astype(np.int64)
        firsts = cursors + width(prop.size_dtype)
        cursors = firsts + sizes * width(prop.dtype)
        if (cursors > ends).any():
            raise cut_short()
        steps = ranges(np.zeros_like(sizes), sizes) * width(prop.dtype)
        fields[prop.name] = pick(np.repeat(firsts, sizes) + steps, prop.dtype)
    return fields
