"""Finding the named meshes to train on."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from shapeseek.errors import ShapeseekError
from shapeseek.geometry.readers import is_model
from shapeseek.geometry.tables import read_records
from shapeseek.synthetic.furniture import CLUTTER, role_of

INDEX = "index.csv"
TILE = re.compile(
    r"\b(wall|road|tile|floor|roof|cliff|ground|path|river|track|modular|corner|spline|rail)s?\b"
)
MOST_PER_NAME = 200
MOST_TILES_PER_WORD = 12


@dataclass(frozen=True)
class Entry:
    path: Path
    name: str
    collection: Path
    """The folder that it was listed under."""


def find_entries(folders: Sequence[Path]) -> list[Entry]:
    """The models that an `index.csv` (path, name) lists, or else all, named by their folder or file."""
    entries: list[Entry] = []
    for folder in folders:
        indexes = sorted(folder.rglob(INDEX))
        entries += [entry for index in indexes for entry in _listed(index)] if indexes else _unlisted(folder)
    if not entries:
        raise ShapeseekError(f"There are no 3D models in {', '.join(map(str, folders))}.")
    return list(_thinned(entries))


def _listed(index: Path) -> Iterator[Entry]:
    for row in read_records(index, ("path", "name")):
        if row["name"]:
            yield Entry(index.parent / row["path"], row["name"].lower(), index.parent)


def _unlisted(folder: Path) -> Iterator[Entry]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and is_model(path):
            first = Path(path.relative_to(folder).parts[0]).stem
            words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", first))
            if words:
                yield Entry(path, " ".join(words).lower(), folder)


def _thinned(entries: list[Entry]) -> Iterator[Entry]:
    """Game kits hold hundreds of wall and road tiles, which teach little."""
    seen: Counter[tuple[Path, str]] = Counter()
    for entry in entries:
        tile = TILE.search(entry.name) if role_of(entry.name) == CLUTTER else None
        key = entry.collection, tile[1] if tile else entry.name
        seen[key] += 1
        if seen[key] <= (MOST_TILES_PER_WORD if tile else MOST_PER_NAME):
            yield entry
