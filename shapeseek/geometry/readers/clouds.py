"""Point clouds, gathered a chunk of points at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import limits
from shapeseek.geometry.readers.colours import any_range_to_rgba
from shapeseek.geometry.readers.failures import cut_short
from shapeseek.geometry.readers.fields import Fields, named_colours
from shapeseek.geometry.types import Geometry

CHUNK_ROWS = 2**17
"""Big scans are read this many points at a time, so that the fields we do not keep take no memory."""


def chunk_sizes(count: int) -> Iterator[int]:
    return (min(CHUNK_ROWS, count - start) for start in range(0, count, CHUNK_ROWS))


def read_binary(stream: IO[bytes], record: np.dtype, count: int) -> Iterator[Fields]:
    for size in chunk_sizes(count):
        content = stream.read(size * record.itemsize)
        if len(content) < size * record.itemsize:
            raise cut_short()
        records = np.frombuffer(content, record)
        yield {name: records[name] for name in record.names or ()}


def collect_cloud(chunks: Iterable[Fields], count: int) -> Geometry:
    """The cloud of `count` points that arrives in these chunks."""
    limits.check_counts(points=count)
    vertices, colours, start = np.empty((count, 3)), [], 0
    for fields in chunks:
        if not {"x", "y", "z"} <= fields.keys():
            raise UnreadableFileError(
                f"The points have no x, y and z, only {', '.join(fields)}. Export their coordinates."
            )
        end = start + len(fields["x"])
        for axis, name in enumerate("xyz"):
            vertices[start:end, axis] = fields[name]
        if (chunk_colours := named_colours(fields)) is not None:
            colours.append(chunk_colours)
        start = end
    if start < count:
        raise cut_short()
    if not colours:
        return Geometry(vertices)
    joined = np.concatenate(colours)
    colours.clear()
    return Geometry(vertices, colours=any_range_to_rgba(joined))


def without_holes(cloud: Geometry) -> Geometry:
    """A depth camera's grid has NaN wherever it saw nothing."""
    seen = ~np.isnan(cloud.vertices).any(axis=1)
    if seen.all():
        return cloud
    colours = None if cloud.colours is None else cloud.colours[seen]
    return replace(cloud, vertices=cloud.vertices[seen], colours=colours)
