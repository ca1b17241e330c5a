"""Paths as the library spells them: absolute, with `pack.zip!/inner.obj` for a file in an archive."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import ColumnElement, or_

from shapeseek.errors import ShapeseekError
from shapeseek.geometry.readers import archives

AnyPath = str | os.PathLike[str]

_JOINT = re.compile(f"/|{re.escape(os.sep)}")  # inside an archive it is "/" on Windows too


def absolute(path: AnyPath) -> str:
    """Links are not resolved, so results use the names that the user knows."""
    if path == "":  # as from an unset shell variable, which must not stand for the current folder
        raise ShapeseekError("A path is empty. For the current folder, give a dot.")
    file, members = archives.split(os.path.expanduser(path))  # noqa: PTH111 - Path raises for ~nobody
    return archives.SEPARATOR.join([str(file), *members])


def file_on_disk(path: str) -> Path:
    """The archive for a file inside one, and otherwise the file itself."""
    return archives.split(path)[0]


def is_on_disk(path: str) -> bool:
    return os.path.lexists(file_on_disk(path))


def is_archive(path: str) -> bool:
    return path.lower().endswith(tuple(archives.ARCHIVE_SUFFIXES))


def _prefixes(folder: str) -> tuple[str, ...]:
    as_folder = folder.rstrip(os.sep) + os.sep
    return (as_folder, folder + archives.SEPARATOR) if is_archive(folder) else (as_folder,)


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` itself or lies in it. An archive counts as a folder."""
    return path == folder or path.startswith(_prefixes(folder))


def enclosing(path: str, below: str = "") -> Iterator[str]:
    """The folders and archives that hold a path and are longer than `below`, then the path itself."""
    if not below:
        below = os.path.splitdrive(path)[0] + os.sep  # a root keeps its separator: `/` or `D:\`
        yield below
    for joint in _JOINT.finditer(path, len(below) + 1):
        place = path[: joint.start()]
        yield place[:-1] if place.endswith("!") and is_archive(place[:-1]) else place
    yield path


def within(column: ColumnElement[str], folder: str) -> ColumnElement[bool]:
    """`is_within` in SQL, as ranges: they use the index, and a name's `%` is no wildcard."""
    ranges = [(column >= prefix) & (column < _first_after(prefix)) for prefix in _prefixes(folder)]
    return or_(column == folder, *ranges)


def _first_after(prefix: str) -> str:
    return prefix[:-1] + chr(ord(prefix[-1]) + 1)
