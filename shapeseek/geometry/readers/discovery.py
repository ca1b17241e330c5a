"""Which files, in a folder or an archive, are worth reading."""

import posixpath
from pathlib import Path

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import archives
from shapeseek.geometry.readers.failures import explained_failures
from shapeseek.geometry.readers.formats import GENERAL_SUFFIXES, SUFFIXES, module_for
from shapeseek.geometry.readers.source import Source


def is_model(path: str | Path) -> bool:
    """Whether a folder walk should pick this file up.

    The suffix decides, except for tables and arrays, whose first few kilobytes must look like points.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in GENERAL_SUFFIXES:
        return suffix in SUFFIXES
    try:
        with explained_failures():
            return bool(module_for(suffix).holds_points(Source(path)))
    except UnreadableFileError:
        return False


def archive_members(path: str | Path, also: tuple[str, ...] = ()) -> list[str]:
    """The full paths of the models in an archive and in the archives inside it, sorted.

    An inner archive that cannot be opened is listed itself, so that reading it says why.
    So is a file that ends in one of `also`.
    """
    file, nested = archives.split(path)
    with explained_failures():
        members = sorted(archives.open_archive(file, nested).members)
    found = []
    for member in members:
        if any(part.startswith(".") or part == "__MACOSX" for part in member.split("/")):
            continue
        full_path = archives.SEPARATOR.join([str(file), *nested, member])
        if posixpath.splitext(member)[1].lower() in archives.ARCHIVE_SUFFIXES:
            try:
                found += archive_members(full_path, also)
            except UnreadableFileError:
                found.append(full_path)
        elif is_model(full_path) or member.lower().endswith(also):
            found.append(full_path)
    return found
