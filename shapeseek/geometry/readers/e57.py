"""E57, through libE57. Every scan is moved by its pose into the file's common frame."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pye57
from pye57 import libe57

from shapeseek.geometry.readers import limits
from shapeseek.geometry.readers.clouds import CHUNK_ROWS, collect_cloud, without_holes
from shapeseek.geometry.readers.fields import Fields
from shapeseek.geometry.readers.source import Source
from shapeseek.geometry.types import Geometry, merge

_CARTESIAN = ("cartesianX", "cartesianY", "cartesianZ")
_SPHERICAL = ("sphericalRange", "sphericalAzimuth", "sphericalElevation")
_INVALID = ("cartesianInvalidState", "sphericalInvalidState")
_COLOURS = {"red": "colorRed", "green": "colorGreen", "blue": "colorBlue"}


def read(source: Source) -> Geometry:
    with source.local_file() as path, pye57.E57(path) as file:
        headers = [file.get_header(index) for index in range(file.scan_count)]
        limits.check_counts(points=sum(header.point_count for header in headers))
        filled = [header for header in headers if header.point_count]
        scans = [without_holes(collect_cloud(_chunks(file, header), header.point_count)) for header in filled]
    if len(scans) > 1:
        return merge(scans, up="z")
    return replace(scans[0], up="z") if scans else Geometry(np.empty((0, 3)))


def _chunks(file: pye57.E57, header: pye57.ScanHeader) -> Iterator[Fields]:
    # pye57's own read_scan holds every field of a scan at once, and fails on 16-bit colour.
    wanted = {*_CARTESIAN, *_SPHERICAL, *_INVALID, *_COLOURS.values()} & set(header.point_fields)
    arrays = {name: np.empty(CHUNK_ROWS) for name in wanted}
    buffers = libe57.VectorSourceDestBuffer()
    for name, array in arrays.items():
        buffers.append(libe57.SourceDestBuffer(file.image_file, name, array, CHUNK_ROWS, True, True))
    rotation, translation = header.rotation_matrix, header.translation
    reader = header.points.reader(buffers)
    try:
        while count := reader.read():
            stored = {name: array[:count] for name, array in arrays.items()}
            x, y, z = rotation @ _local_points(stored) + translation[:, None]
            colours = {name: stored[key] for name, key in _COLOURS.items() if key in stored}
            yield {"x": x, "y": y, "z": z} | colours
    finally:
        reader.close()


def _local_points(stored: Fields) -> np.ndarray:
    """(3, N), with NaN where the beam never came back."""
    if _CARTESIAN[0] in stored:
        points = np.stack([stored[name] for name in _CARTESIAN])
    else:
        distance, azimuth, elevation = (stored[name] for name in _SPHERICAL)
        level = np.cos(elevation)
        points = distance * np.stack([level * np.cos(azimuth), level * np.sin(azimuth), np.sin(elevation)])
    for name in stored.keys() & _INVALID:
        points[:, stored[name] != 0] = np.nan
    return points
