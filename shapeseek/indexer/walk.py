"""Finding the files under a folder."""

import os
from collections import deque
from collections.abc import Container, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import ARCHIVE_SUFFIXES, SUFFIXES, archive_members
from shapeseek.geometry.readers.archives import SEPARATOR
from shapeseek.store.paths import enclosing, file_on_disk, is_archive
from shapeseek.store.records import Failure

Found = tuple[str, os.stat_result]
"""A path, and the status of its file on disk."""

_WANTED = tuple(SUFFIXES | ARCHIVE_SUFFIXES)


class Walk:
    """The files with a 3D suffix under one path, those in archives included.

    Once it has been iterated, `unreachable` has the places that could not be looked into.
    """

    def __init__(self, top: str, *, exclude: Sequence[str] = (), skip: Container[str] = ()) -> None:
        self._top, self._skip = top, skip
        patterns = [_as_posix(p.removeprefix(top + os.sep)).removeprefix("./").strip("/") for p in exclude]
        self._name_patterns = [pattern for pattern in patterns if "/" not in pattern]
        self._path_patterns = [
            start + pattern for pattern in patterns if "/" in pattern for start in ("", "*/")
        ]
        self.unreachable: list[Failure] = []
        self.broken_links: list[str] = []

    def __iter__(self) -> Iterator[Found]:
        if Path(self._top).is_dir():
            return self._folders()
        return self._file(self._top, file_on_disk(self._top).stat())

    def _folders(self) -> Iterator[Found]:
        # Links wait until the real folders are done, so a folder is listed under its real name.
        pending = deque([self._top])
        visited = set()
        while pending:
            folder = pending.pop()
            try:
                status = Path(folder).stat()
                if (identity := (status.st_dev, status.st_ino or folder)) in visited:
                    continue
                visited.add(identity)
                with os.scandir(folder) as listing:
                    entries = sorted(listing, key=lambda entry: entry.name)
            except OSError as error:
                self._cannot_reach(folder, error)
                continue
            for entry in entries:
                if entry.name[0] == "." or entry.name == "__MACOSX" or self._leaves_out(entry.path):
                    continue
                try:
                    if entry.is_dir():
                        (pending.appendleft if entry.is_symlink() else pending.append)(entry.path)
                    elif entry.is_file():
                        if entry.name.lower().endswith(_WANTED):
                            yield from self._file(entry.path, entry.stat())
                    elif entry.is_symlink():
                        self.broken_links.append(entry.path)
                except OSError as error:
                    if entry.is_symlink():  # as in a loop of links
                        self.broken_links.append(entry.path)
                    else:
                        self._cannot_reach(entry.path, error)

    def _file(self, path: str, status: os.stat_result) -> Iterator[Found]:
        if not is_archive(path):
            yield path, status
            return
        try:
            members = archive_members(path)
        except UnreadableFileError as error:
            self.unreachable.append(Failure(path, str(error)))
            return
        for member in members:
            if not any(map(self._leaves_out, enclosing(member, below=path + SEPARATOR))):
                yield member, status

    def _leaves_out(self, path: str) -> bool:
        if not (self._name_patterns or self._path_patterns):
            return path in self._skip
        relative = _as_posix(path[len(self._top) :])
        return (
            path in self._skip
            or any(fnmatchcase(relative.rpartition("/")[2], pattern) for pattern in self._name_patterns)
            or any(fnmatchcase(relative, pattern) for pattern in self._path_patterns)
        )

    def _cannot_reach(self, path: str, error: OSError) -> None:
        self.unreachable.append(
            Failure(path, f"It cannot be read: {error.strerror}. Nothing in it was removed.")
        )


def _as_posix(text: str) -> str:
    """And in lower case, since `*.stl` is meant for `PART.STL` too."""
    return text.replace(os.sep, "/").lower()
