"""The records of a PLY's elements, as columns.

A list property `name` is its items end to end, with each record's length under `sizes_key(name)`.
"""

import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import IO

import numpy as np

from shapeseek.geometry.readers import text
from shapeseek.geometry.readers.clouds import chunk_sizes, read_binary
from shapeseek.geometry.readers.failures import cut_short
from shapeseek.geometry.readers.fields import Fields
from shapeseek.geometry.readers.ply.header import Element
from shapeseek.geometry.readers.runs import ranges


def sizes_key(name: str) -> str:
    return f"{name} sizes"


class TextBody:
    def __init__(self, stream: IO[bytes]) -> None:
        self._lines = filter(str.strip, io.TextIOWrapper(stream, "latin-1"))

    def chunks(self, element: Element) -> Iterator[Fields]:
        if element.name == "vertex" and element.properties[-1].size_dtype:
            # Some exporters declare the faces' list here, and never write it.
            element = replace(element, properties=element.properties[:-1])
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
            record = np.dtype([(prop.name, prop.dtype) for prop in element.properties])
            yield from read_binary(self._stream, record, element.count)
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
    def pick(offsets: np.ndarray, dtype: np.dtype) -> np.ndarray:
        count = len(content) - dtype.itemsize + 1
        at_every_byte: np.ndarray = np.ndarray(count, dtype, content, strides=(1,))
        return at_every_byte[offsets]

    bounds = _record_bounds(element, content)
    return _columns(element, bounds[:-1], bounds[1:], lambda dtype: dtype.itemsize, pick), int(bounds[-1])


def _record_bounds(element: Element, content: bytes) -> np.ndarray:
    """Each record begins where the lists of the last one end, so this cannot be done all at once."""
    steps = [(p.size_dtype.itemsize if p.size_dtype else 0, p.dtype.itemsize) for p in element.properties]
    is_big = any(p.size_dtype and p.size_dtype.str.startswith(">") for p in element.properties)
    bounds, position = [0], 0
    for _ in range(element.count):
        for prefix_size, item_size in steps:
            prefix = content[position : position + prefix_size]
            length = int.from_bytes(prefix, "big" if is_big else "little") if prefix_size else 1
            position += prefix_size + length * item_size
        if position > len(content):
            raise cut_short()
        bounds.append(position)
    return np.array(bounds)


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
