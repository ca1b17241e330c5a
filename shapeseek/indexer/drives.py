"""Telling a source that was deleted or renamed from one whose drive is unplugged."""

from collections.abc import Mapping

from shapeseek.geometry.readers import SUFFIXES
from shapeseek.store.paths import enclosing, file_on_disk, is_archive


def identity(path: str, before: str | None = None) -> str:
    """Stays the same through a rename. Raises OSError if the path is not there, or is a bare mount point."""
    place = file_on_disk(path)
    status = place.stat()
    now = f"{status.st_dev}:{status.st_ino}"
    if before not in (None, now) and place.is_dir() and not any(place.iterdir()):
        raise OSError(0, "the folder has been replaced by an empty one, as when a drive is unplugged")
    return now


def is_deleted_file(path: str) -> bool:
    """Whether it is missing from a folder that still has other things in it."""
    file = file_on_disk(path)
    is_file = is_archive(file.name) or file.suffix.lower() in SUFFIXES
    try:
        return is_file and bool(siblings := set(file.parent.iterdir())) and file not in siblings
    except OSError:
        return False


def may_come_back(identities: Mapping[str, str], missing: str, twin: str) -> bool:
    """Whether a missing file may be on an unplugged drive, which makes its new twin only a copy."""
    for source in filter(identities.__contains__, enclosing(missing)):
        if _identity_or_none(source, identities[source]) is None and not is_deleted_file(source):
            return identities[source] not in map(_identity_or_none, enclosing(twin))
    return False


def _identity_or_none(path: str, before: str | None = None) -> str | None:
    try:
        return identity(path, before)
    except OSError:
        return None
