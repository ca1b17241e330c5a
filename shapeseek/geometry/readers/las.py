"""LAS and LAZ, through laspy."""

from dataclasses import replace

import laspy
import numpy as np

from shapeseek.geometry.readers.clouds import CHUNK_ROWS, collect_cloud
from shapeseek.geometry.readers.failures import cut_short
from shapeseek.geometry.readers.source import Source
from shapeseek.geometry.types import Geometry


def read(source: Source) -> Geometry:
    with source.open() as stream, laspy.open(stream, read_evlrs=False) as reader:
        header = reader.header
        end_of_points = header.offset_to_point_data + header.point_count * header.point_format.size
        if not header.are_points_compressed and source.size < end_of_points:
            raise cut_short()
        channels = [name for name in header.point_format.dimension_names if name in ("red", "green", "blue")]
        chunks = (
            {name: np.asarray(points[name]) for name in ("x", "y", "z", *channels)}
            for points in reader.chunk_iterator(4 * CHUNK_ROWS)  # LAZ unpacks a chunk's blocks in parallel
        )
        return replace(collect_cloud(chunks, header.point_count), up="z")
