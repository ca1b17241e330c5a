"""NumPy's own files. Pickled arrays are never loaded."""

from typing import IO

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import limits
from shapeseek.geometry.readers.archives import Archive
from shapeseek.geometry.readers.colours import any_range_to_rgba
from shapeseek.geometry.readers.fields import unnamed_colours
from shapeseek.geometry.readers.source import Source
from shapeseek.geometry.types import Geometry

_POINT_NAMES = ("xyz", "points")
_COLOUR_NAMES = ("rgb", "colors", "colours")


def read(source: Source) -> Geometry:
    with source.open() as stream:
        if source.suffix == ".npy":
            return _cloud(source, _load(stream), None)
        archive = Archive(stream)
        points, colours = _find(archive, _POINT_NAMES), _find(archive, _COLOUR_NAMES)
        if points is None:
            raise UnreadableFileError("The NPZ has no array named xyz or points. Save the points under one.")
        return _cloud(source, _load(points), _load(colours) if colours else None)


def holds_points(source: Source) -> bool:
    """Judged from the array's header alone."""
    with source.open() as stream:
        points = stream if source.suffix == ".npy" else _find(Archive(stream), _POINT_NAMES)
        return points is not None and _is_point_table(*_header(points))


def _find(archive: Archive, names: tuple[str, ...]) -> IO[bytes] | None:
    return next((archive.open(f"{name}.npy") for name in names if f"{name}.npy" in archive.members), None)


def _header(stream: IO[bytes]) -> tuple[tuple[int, ...], np.dtype]:
    major, _ = np.lib.format.read_magic(stream)
    read_header = np.lib.format.read_array_header_1_0 if major == 1 else np.lib.format.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    return shape, dtype


def _is_point_table(shape: tuple[int, ...], dtype: np.dtype) -> bool:
    return len(shape) == 2 and shape[1] in (3, 4, 6, 7, 9) and dtype.kind in "fiu"


def _load(stream: IO[bytes]) -> np.ndarray:
    shape, dtype = _header(stream)
    if not _is_point_table(shape, dtype):
        raise UnreadableFileError(
            f"The array has shape {shape} and type {dtype}. Save plain numbers of shape (N, 3) or (N, 6)."
        )
    limits.check_counts(points=shape[0])
    stream.seek(0)
    return np.lib.format.read_array(stream, allow_pickle=False)


def _cloud(source: Source, table: np.ndarray, colours: np.ndarray | None) -> Geometry:
    if colours is None:
        colours = unnamed_colours(table[:, 3:], source)
    elif len(colours) != len(table):
        raise UnreadableFileError(
            f"The NPZ has {len(table):,} points but {len(colours):,} colours. Save one colour for each point."
        )
    rgba = None if colours is None else any_range_to_rgba(colours[:, :3])
    return Geometry(np.ascontiguousarray(table[:, :3], np.float64), colours=rgba)
