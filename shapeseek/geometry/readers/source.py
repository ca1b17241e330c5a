"""What a format's reader is given: the file's bytes, its side files, and a place for warnings."""

import copy
import io
import os
import posixpath
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import archives, limits
from shapeseek.geometry.readers.archives import Archive
from shapeseek.geometry.readers.roots import ArchiveRoot, FolderRoot, Root, likely_places, match_case


@contextmanager
def temporary_file(stream: IO[bytes], suffix: str) -> Iterator[str]:
    """A copy of the stream, alone in a temporary folder."""
    with tempfile.TemporaryDirectory(prefix="shapeseek-") as folder:
        path = Path(folder, f"model{suffix}")
        with path.open("wb") as target:
            shutil.copyfileobj(stream, target)
        yield str(path)


class Source:
    """One file, on disk or in an archive."""

    def __init__(self, path: str | Path, root: str | Path | None = None) -> None:
        file, members = archives.split(path)
        self._archive = archives.open_archive(file, members[:-1]) if members else None
        self._root: Root
        if self._archive:
            self._root, self._path = ArchiveRoot(self._archive), f"/{members[-1]}"
        else:
            folder = Path(os.path.realpath(file.parent))
            self._root = FolderRoot(folder.parent if root is None else Path(root))
            self._path = (folder / file.name).as_posix()
        self.folder = posixpath.dirname(self._path)
        self.stem, suffix = posixpath.splitext(posixpath.basename(self._path))
        self.suffix = suffix.lower()
        self.warnings: list[str] = []
        self.side_files: list[Path] = []
        self._textures: dict[tuple[str, str | None], np.ndarray | None] = {}

    @property
    def size(self) -> int:
        if self._archive:
            return self._archive.members[self._path[1:]].file_size
        return Path(self._path).stat().st_size

    def open(self) -> IO[bytes]:
        if self._archive:
            return self._archive.open(self._path[1:])
        limits.check_size(self.size)
        if not Path(self._path).is_file():  # opening a pipe would wait for ever
            raise UnreadableFileError("This is not an ordinary file. Give the path of a file.")
        return Path(self._path).open("rb")

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    @contextmanager
    def local_file(self) -> Iterator[str]:
        """A plain path with this file's content, for a library that takes nothing else."""
        if self._archive or not self._path.isascii():
            with self.open() as stream, temporary_file(stream, self.suffix) as path:
                yield path
        else:
            yield self._path

    def unpack(self, content: bytes) -> tuple[Archive, "Source"]:
        """For formats that are a ZIP themselves: the archive, and a source whose side files come from it."""
        package = Archive(io.BytesIO(content))
        package.check_unpacked_size()
        inside = copy.copy(self)  # shares the warnings
        inside._root, inside.folder, inside._textures = ArchiveRoot(package), "/", {}
        return package, inside

    def warn(self, message: str) -> None:
        printable = message.encode(errors="replace").decode()
        if printable not in self.warnings:
            self.warnings.append(printable)

    def side_file(self, reference: str, folder: str | None = None) -> tuple[str, bytes] | None:
        """The path and content of a file that the model names, or None if the root does not hold it.

        `folder` is that of the side file which names it, if it is not the model itself.
        """
        for base in dict.fromkeys([folder or self.folder, self.folder]):
            for place in likely_places(reference, base, self.stem):
                self._watch(place)
                if (content := self._root.read(place)) is None:
                    place = match_case(self._root, place, self.folder)
                    content = self._root.read(place)
                if content is not None:
                    self._watch(place)
                    return place, content
        return None

    def texture(self, reference: str, folder: str | None = None) -> np.ndarray | None:
        """The image that the model names. One that is missing or damaged is a warning, and None."""
        if (reference, folder) not in self._textures:
            found = self.side_file(reference, folder)
            if found is None:
                self.warn(f"The texture {reference} is missing or outside the root. Put it beside the model.")
            self._textures[reference, folder] = self.decode_texture(found[1], reference) if found else None
        return self._textures[reference, folder]

    def decode_texture(self, content: bytes, name: str) -> np.ndarray | None:
        from shapeseek.geometry.readers import images  # Pillow is slow to import, and most files need none

        try:
            return images.decode(content)
        except UnreadableFileError as error:
            self.warn(f"The texture {name} was left out. {error}")
            return None

    def _watch(self, path: str) -> None:
        on_disk = isinstance(self._root, FolderRoot) and self._root.holds(path)
        if on_disk and Path(path) not in self.side_files:
            self.side_files.append(Path(path))
