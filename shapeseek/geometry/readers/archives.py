"""ZIP archives, read in place. A file inside one is written `/abs/pack.zip!/inner/file.obj`."""

import io
import os
import posixpath
import re
import zipfile
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import limits

ARCHIVE_SUFFIXES = frozenset({".zip", ".sh3f"})
SEPARATOR = "!/"

_ENCRYPTED_FLAG = 0x1
_UTF8_NAME_FLAG = 0x800
_READ_AHEAD_BYTES = 2**16


class Archive:
    """The files of one ZIP, by their normalised POSIX paths."""

    def __init__(self, file: IO[bytes]) -> None:
        try:
            self._zip = zipfile.ZipFile(file)
        except zipfile.BadZipFile as error:
            raise UnreadableFileError("The ZIP archive is damaged or cut short. Get a fresh copy.") from error
        self.members = {_member_name(info): info for info in self._zip.infolist() if not info.is_dir()}
        self._children: dict[str, set[str]] = defaultdict(set)
        for member in self.members:
            while member:
                member, child = posixpath.split(member)
                self._children[member].add(child)

    def children(self, folder: str) -> set[str]:
        return self._children.get(folder, set())

    def open(self, member: str) -> IO[bytes]:
        info = self.members.get(member)
        if info is None:
            raise UnreadableFileError(f"The archive has no file named {member}. Check the path.")
        if info.flag_bits & _ENCRYPTED_FLAG:
            raise UnreadableFileError("The archive needs a password. Unpack it and index the folder.")
        limits.check_unpacked_size(info.file_size, info.compress_size)
        try:
            return self._zip.open(info)
        except NotImplementedError as error:
            raise UnreadableFileError(
                "The archive uses a rare compression, such as Deflate64. Unpack it and index the folder."
            ) from error

    def read(self, member: str) -> bytes:
        with self.open(member) as stream:
            return stream.read()

    def check_unpacked_size(self) -> None:
        """For formats that are a ZIP themselves, before a library unpacks all of one."""
        entries = self.members.values()
        limits.check_unpacked_size(sum(e.file_size for e in entries), sum(e.compress_size for e in entries))


def split(path: str | Path) -> tuple[Path, tuple[str, ...]]:
    """The file on disk, and the members that lead from it to `path`, one for each level of archive."""
    text = os.path.abspath(path)  # noqa: PTH100 - Path.resolve would follow links, and Path.absolute keeps ".."
    if os.path.lexists(text):
        return Path(text), ()
    after_archive = "|".join(f"(?<={re.escape(suffix)})" for suffix in ARCHIVE_SUFFIXES)
    file, *members = re.split(f"(?:{after_archive}){SEPARATOR}", Path(text).as_posix(), flags=re.IGNORECASE)
    return Path(file), tuple(members)


def open_archive(file: Path, nested: tuple[str, ...] = ()) -> Archive:
    """The archive `file`, or the one that `nested` leads to inside it."""
    if len(nested) >= limits.MAX_ARCHIVE_DEPTH:
        raise UnreadableFileError(
            f"Archives are nested more than {limits.MAX_ARCHIVE_DEPTH} deep, which is the limit. "
            "Unpack the outer one and index the folder."
        )
    status = file.stat()
    return _open_cached(file, nested, (status.st_mtime_ns, status.st_size, status.st_ino))


@lru_cache(maxsize=limits.MAX_ARCHIVE_DEPTH)
def _open_cached(file: Path, nested: tuple[str, ...], version: tuple[int, ...]) -> Archive:
    if not nested:
        return Archive(io.BufferedReader(_OpenOnlyWhileRead(file), _READ_AHEAD_BYTES))
    return Archive(io.BytesIO(_open_cached(file, nested[:-1], version).read(nested[-1])))


class _OpenOnlyWhileRead(io.RawIOBase):
    """An archive stays in the cache, and Windows lets nobody move or delete a file that is open."""

    def __init__(self, file: Path) -> None:
        self._file, self._position = file, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        with self._opened() as stream:
            self._position = stream.seek(offset, whence)
        return self._position

    def readinto(self, buffer: Any) -> int:
        with self._opened() as stream:
            self._position += (count := stream.readinto(buffer))
        return count

    def _opened(self) -> io.FileIO:
        stream = io.FileIO(self._file)
        stream.seek(self._position)
        return stream


def _member_name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME_FLAG:
        with suppress(UnicodeError):  # macOS and Linux write UTF-8 without saying so
            name = name.encode("cp437").decode()
    return posixpath.normpath("/" + name.replace("\\", "/")).lstrip("/")
