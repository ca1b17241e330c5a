"""Finding the files under a folder."""

import os
from collections import Counter, deque
from collections.abc import Container, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import ARCHIVE_SUFFIXES, FOREIGN_SUFFIXES, SUFFIXES, archive_members
from shapeseek.geometry.readers.archives import SEPARATOR
from shapeseek.indexer.stamps import identity
from shapeseek.store.paths import enclosing, file_on_disk, is_archive
from shapeseek.store.records import Failure

Found = tuple[str, os.stat_result]
"""A path, and the status of its file on disk."""

_WANTED = tuple(SUFFIXES | ARCHIVE_SUFFIXES)
_FOREIGN = tuple(FOREIGN_SUFFIXES)
_SYSTEM_FOLDERS = {"__MACOSX", "$RECYCLE.BIN", "$Recycle.Bin", "System Volume Information", "lost+found"}


def unreadable(path: str, error: OSError, advice: str = "Nothing in it was removed.") -> Failure:
    return Failure(path, f"It cannot be read: {error.strerror}. {advice}")


class Walk:
    """The files with a 3D suffix under one path, those in archives included.

    Iterating it also fills `identities`, for the top and each folder, `unreachable` and `broken_links`,
    with the places that could not be looked into, and `unsupported`, with the 3D formats that have no reader.
    """

    def __init__(self, top: str, *, exclude: Sequence[str] = (), skip: Container[str] = ()) -> None:
        self.top, self.skip = top, skip
        patterns = [_as_posix(p.removeprefix(top + os.sep)).removeprefix("./").strip("/") for p in exclude]
        self._name_patterns = [pattern for pattern in patterns if "/" not in pattern]
        self._path_patterns = [pattern for pattern in patterns if "/" in pattern]
        self._path_patterns += ["*/" + pattern for pattern in self._path_patterns]
        self.identities: dict[str, str] = {}
        self.unreachable: list[Failure] = []
        self.broken_links: list[str] = []
        self.unsupported: Counter[str] = Counter()

    def __iter__(self) -> Iterator[Found]:
        if Path(self.top).is_dir():
            return self._folders()
        status = file_on_disk(self.top).stat()
        self.identities[self.top] = identity(status)
        return self._file(self.top, status)

    def _folders(self) -> Iterator[Found]:
        # Links wait until the real folders are done, so a folder is listed under its real name.
        pending = deque([self.top])
        visited: set[str] = set()
        while pending:
            for entry in self._entries(pending.pop(), visited):
                if entry.name[0] == "." or entry.name in _SYSTEM_FOLDERS or self._leaves_out(entry.path):
                    continue
                try:
                    if entry.is_dir():
                        (pending.appendleft if entry.is_symlink() else pending.append)(entry.path)
                    elif entry.is_file():
                        if entry.name.lower().endswith(_WANTED):
                            yield from self._file(entry.path, entry.stat())
                        else:
                            self._count_if_foreign(entry.name)
                    elif entry.is_symlink():
                        self.broken_links.append(entry.path)
                except OSError as error:
                    if entry.is_symlink():  # as in a loop of links
                        self.broken_links.append(entry.path)
                    else:
                        self.unreachable.append(unreadable(entry.path, error))

    def _entries(self, folder: str, visited: set[str]) -> list[os.DirEntry[str]]:
        """Nothing for a folder that was already listed under another name."""
        try:
            status = Path(folder).stat()
            if status.st_ino and identity(status) in visited:  # some network drives have no inodes
                return []
            visited.add(identity(status))
            self.identities[folder] = identity(status)
            with os.scandir(folder) as listing:
                return sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            self.unreachable.append(unreadable(folder, error))
            return []

    def _file(self, path: str, status: os.stat_result) -> Iterator[Found]:
        if not is_archive(path):
            yield path, status
            return
        try:
            members = archive_members(path, also=_FOREIGN)
        except UnreadableFileError as error:
            self.unreachable.append(Failure(path, str(error)))
            return
        for member in members:
            is_excluded = any(map(self._leaves_out, enclosing(member, below=path + SEPARATOR)))
            if not (is_excluded or self._count_if_foreign(member)):
                yield member, status

    def _count_if_foreign(self, name: str) -> bool:
        if is_foreign := name.lower().endswith(_FOREIGN):
            self.unsupported[name.rpartition(".")[2].lower()] += 1
        return is_foreign

    def _leaves_out(self, path: str) -> bool:
        if path in self.skip:
            return True
        if not (self._name_patterns or self._path_patterns):
            return False
        relative = _as_posix(path[len(self.top) :])
        if any(fnmatchcase(relative.rpartition("/")[2], pattern) for pattern in self._name_patterns):
            return True
        return any(fnmatchcase(relative, pattern) for pattern in self._path_patterns)


def _as_posix(text: str) -> str:
    """And in lower case, since `*.stl` is meant for `PART.STL` too."""
    return text.replace(os.sep, "/").lower()
