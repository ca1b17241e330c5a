"""Shapes whose right answers are known: a folder for each class, an NPZ of clouds, or a CSV."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shapeseek.datasets.scans import failures_named
from shapeseek.errors import ShapeseekError
from shapeseek.geometry.readers import is_model
from shapeseek.geometry.tables import read_records
from shapeseek.geometry.types import Geometry
from shapeseek.store.paths import absolute


@dataclass(frozen=True)
class Example:
    origin: str
    """Its file's absolute path, or which cloud of an NPZ it is."""
    texts: tuple[str, ...]
    """Its class, its name or its descriptions."""
    cloud: Geometry | None = None
    """For one that has no file of its own."""


@dataclass(frozen=True)
class ShapeSet:
    examples: tuple[Example, ...]
    root: Path
    """Where relative paths start, and side files are read from."""

    @property
    def texts(self) -> list[str]:
        return sorted({text for example in self.examples for text in example.texts})

    def shuffled(self, seed: int) -> list[Example]:
        """In an order that takes the classes in turn, so that its start is an even sample."""
        turns, seen = [], Counter[tuple[str, ...]]()
        for place in np.random.default_rng(seed).permutation(len(self.examples)):
            example = self.examples[place]
            seen[example.texts] += 1
            turns.append((seen[example.texts], example))
        return [example for _, example in sorted(turns, key=lambda turn: turn[0])]


def read_shape_set(source: Path, root: Path | None = None) -> ShapeSet:
    source = Path(absolute(source))
    root = Path(absolute(root or (source if source.is_dir() else source.parent)))
    if source.is_dir():
        examples = tuple(_by_folder(source))
    elif source.suffix.lower() == ".npz":
        examples = tuple(_clouds(source))
    else:
        examples = tuple(_listed(source, root))
    if not examples:
        raise ShapeseekError(
            f"{source} has no shapes. Give a folder with one folder for each class, a CSV or an NPZ."
        )
    return ShapeSet(examples, root)


def plain(text: str) -> str:
    """`night_stand` and `Night stand` are one name."""
    return " ".join(text.replace("_", " ").lower().split())


def texts_by_path(table: Path, root: Path, columns: Sequence[str]) -> dict[str, list[str]]:
    """The filled cells of the first of `columns` that a CSV has, by the absolute form of its `path`."""
    texts = defaultdict(list)
    for row in read_records(table, ["path"], optional=columns):
        if text := plain(next((row[column] for column in columns if column in row), "")):
            texts[absolute(root / row["path"].replace("\\", "/"))].append(text)
    return dict(texts)


def _listed(table: Path, root: Path) -> Iterator[Example]:
    if not (texts := texts_by_path(table, root, ("name", "description"))):
        raise ShapeseekError(f"{table} has nothing in a column headed name or description. Add one.")
    return (Example(path, tuple(dict.fromkeys(own))) for path, own in texts.items())


def _by_folder(source: Path) -> Iterator[Example]:
    for folder in sorted(source.glob("[!.]*/")):
        scored = folder / "test" if (folder / "test").is_dir() else folder  # as ModelNet is split
        for path in sorted(scored.rglob("[!.]*")):
            if path.is_file() and is_model(path):
                yield Example(str(path), (plain(folder.name),))


def _clouds(source: Path) -> Iterator[Example]:
    with failures_named(source), np.load(source) as arrays:
        if not {"points", "labels", "classes"} <= arrays.keys() or arrays["points"].shape[2:] != (3,):
            raise ShapeseekError("It needs the arrays `points` (shapes, N, 3), `labels` and `classes`.")
        names = arrays["classes"][arrays["labels"].ravel()]
        for number, (points, name) in enumerate(zip(arrays["points"], names, strict=True)):
            yield Example(f"{source}, cloud {number}", (plain(str(name)),), Geometry(points.astype(float)))
