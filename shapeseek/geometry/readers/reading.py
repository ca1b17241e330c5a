"""Reading one file: pick the format, check what comes back, and explain any failure."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import archives, limits
from shapeseek.geometry.readers.failures import explained_failures
from shapeseek.geometry.readers.formats import module_for
from shapeseek.geometry.readers.source import Source
from shapeseek.geometry.types import Geometry

READER_VERSION = 2
"""Raise this whenever some file would now be read differently, so that libraries refresh their items."""


@dataclass(frozen=True)
class Reading:
    geometry: Geometry
    warnings: tuple[str, ...]
    side_files: tuple[Path, ...]
    """The side files on disk that were used, and the places where one was looked for in vain."""


def read(path: str | Path, *, root: str | Path | None = None) -> Reading:
    """Read a 3D file, or raise `UnreadableFileError`.

    Side files come only from inside `root`, by default the folder above the file's own. For a path
    such as `pack.zip!/inner/file.obj` the archive is the root.
    """
    with explained_failures(), np.errstate(all="ignore"):
        source = Source(path, root)
        if source.suffix in archives.ARCHIVE_SUFFIXES:
            archives.open_archive(*archives.split(path))  # if it is damaged, that is the thing to say
            raise UnreadableFileError(
                "This is an archive. Name a model inside it, as in pack.zip!/chair.obj."
            )
        module = module_for(source.suffix)
        _check_start(source.read(64))
        geometry = module.read(source)
        _check_geometry(geometry)
    return Reading(geometry, tuple(source.warnings), tuple(source.side_files))


def read_bytes(path: str | Path) -> bytes:
    """The content of a plain file or of an archive's member."""
    with explained_failures():
        return Source(path).read()


def _check_start(start: bytes) -> None:
    if not start:
        raise UnreadableFileError("The file is empty. Get a fresh copy.")
    if start.startswith(b"version https://git-lfs"):
        raise UnreadableFileError("This is a Git LFS pointer, not the model. Run `git lfs pull`.")
    if start.lstrip().lower().startswith((b"<!doctype html", b"<html")):
        raise UnreadableFileError("This is a web page, not the model. Download the raw file.")


def _check_geometry(geometry: Geometry) -> None:
    if not len(geometry.vertices):
        raise UnreadableFileError("The file holds no triangles or points. Export it with its geometry.")
    limits.check_counts(points=len(geometry.vertices), triangles=len(geometry.faces))
    extent = geometry.extent
    if not np.isfinite(extent).all():
        raise UnreadableFileError("Some coordinates are NaN or infinite. Remove them and export it again.")
    if not extent.any():
        raise UnreadableFileError("All of the file's points lie at one spot. Export it again.")
