"""Telling what was deleted or renamed from what is on an unplugged drive."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

from sqlalchemy import Connection

from shapeseek.geometry.readers import SUFFIXES
from shapeseek.indexer.stamps import identity
from shapeseek.store import places, sources
from shapeseek.store.paths import enclosing, file_on_disk, is_archive
from shapeseek.store.places import Place


def is_unplugged(folder: str, before: Place) -> bool:
    """Whether a folder that lacks some of its files is where their drive used to be."""
    if before.is_mount and not os.path.ismount(folder):
        return True
    try:  # `ismount` misses bind mounts, and links to mount points
        return _identity_of(folder) != before.identity and not any(Path(folder).iterdir())
    except OSError:
        return False


def is_deleted_file(path: str) -> bool:
    """Whether it is missing from a folder that still has other things in it."""
    file = file_on_disk(path)
    if not (is_archive(file.name) or file.suffix.lower() in SUFFIXES):
        return False
    try:
        siblings = set(file.parent.iterdir())
    except OSError:
        return False
    return bool(siblings) and file not in siblings


def comeback_check(connection: Connection) -> Callable[[str, str], bool]:
    """A test of whether a missing file may be on an unplugged drive, which makes its new twin only a copy."""
    source_paths = {source.path for source in sources.remembered(connection)}

    @cache
    def identity_if_away(path: str) -> str | None:
        if (before := places.at(connection, path)) is None:
            return None
        is_lost_source = path in source_paths and _identity_of(path) is None and not is_deleted_file(path)
        return before.identity if is_lost_source or is_unplugged(path, before) else None

    def may_come_back(missing: str, twin: str) -> bool:
        *folders, _ = enclosing(missing)
        around = [*folders, missing] if missing in source_paths else folders
        away = next(filter(None, map(identity_if_away, around)), None)
        # If the twin lies in the very folder that is away, then that folder was only renamed.
        return away is not None and away not in map(_identity_of, enclosing(twin))

    return may_come_back


def _identity_of(path: str) -> str | None:
    try:
        return identity(file_on_disk(path).stat())
    except OSError:
        return None
