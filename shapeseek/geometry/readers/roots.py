"""The folder or archive that side files may come from, and finding one by the name a model gives it."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote

from shapeseek.geometry.readers import limits
from shapeseek.geometry.readers.archives import Archive

_TEXTURE_FOLDERS = ("textures", "../textures", "texture", "tex", "maps", "images")
_UNDECODED = re.compile("[\udc80-\udcff\ufffd]")


class Root(Protocol):
    """Paths are absolute, normalised and POSIX; an archive's begin at its own top."""

    def children(self, folder: str) -> Collection[str]: ...

    def read(self, path: str) -> bytes | None:
        """None if there is no such file inside the root."""


class FolderRoot:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()

    def holds(self, path: str) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self._folder)

    def children(self, folder: str) -> Collection[str]:
        try:
            return [child.name for child in Path(folder).iterdir()]
        except (OSError, ValueError):
            return ()

    def read(self, path: str) -> bytes | None:
        try:
            if not (Path(path).is_file() and self.holds(path)):
                return None
            limits.check_size(Path(path).stat().st_size)
            return Path(path).read_bytes()
        except OSError:
            return None


class ArchiveRoot:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive

    def children(self, folder: str) -> Collection[str]:
        return self._archive.children(folder.lstrip("/"))

    def read(self, path: str) -> bytes | None:
        member = path.lstrip("/")
        return self._archive.read(member) if member in self._archive.members else None


def likely_places(reference: str, folder: str, model_stem: str) -> Iterator[str]:
    """Where a file that was named on another machine may be on this one, likeliest first."""
    written = reference.removeprefix("file://")
    for spelling in dict.fromkeys([written, unquote(written)]):
        # A run of slashes counts as one, so that \\server\share never leads to the network.
        parts = re.split(r"[\\/]+", spelling.replace("\0", ""))
        tails = ["/".join(parts[start:]) for start in range(len(parts))]
        beside = [f"{name}/{parts[-1]}" for name in (*_TEXTURE_FOLDERS, f"{model_stem}.fbm", model_stem)]
        in_sibling_folder = [f"../{tail}" for tail in tails[-2:-1] if not tail.startswith(("/", "."))]
        for relative in (*tails, *beside, *in_sibling_folder):
            yield posixpath.normpath(posixpath.join(folder, relative))


def match_case(root: Root, path: str, folder: str) -> str:
    """`path` as the root spells it. Windows and macOS ignore letter case, so their files do too."""
    if f"{folder}/".startswith(f"{path.rstrip('/')}/"):
        return path
    parent, name = posixpath.split(path)
    if not name:
        return path
    parent = match_case(root, parent, folder)
    return posixpath.join(parent, _closest_name(name, root.children(parent)))


def _closest_name(name: str, names: Collection[str]) -> str:
    if name in names:
        return name
    matches = [other for other in names if _fold(other) == _fold(name)]
    if matches or not _UNDECODED.search(name):
        return min(matches, default=name)
    # The name was written in some old code page. Its ASCII letters are all that we know of it.
    matches = [other for other in names if _ascii_outline(other) == _ascii_outline(name)]
    return matches[0] if len(matches) == 1 else name


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _ascii_outline(name: str) -> str:
    return re.sub(r"[^\0-\x7f]+", "?", unicodedata.normalize("NFC", name)).lower()
