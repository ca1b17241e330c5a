"""The one form that every set of labelled scans is read into."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from shapeseek.errors import ShapeseekError, UnreadableFileError
from shapeseek.geometry.readers.failures import explained_failures
from shapeseek.geometry.types import Geometry

Split = Literal["train", "val"]


@dataclass(frozen=True)
class Sentence:
    """Words that pick out one object."""

    text: str
    kind: str
    """Figures are also given for each kind."""
    box: np.ndarray
    """(6,) around the object."""
    instance: int | None = None


@dataclass(frozen=True)
class LabelledScan:
    geometry: Geometry
    """In metres, with Z up."""
    instance: np.ndarray
    """(N,) for each vertex, or -1 where nothing is known."""
    names: tuple[str, ...]
    """Of each instance, in its makers' words: "office chair"."""
    classes: tuple[str, ...]
    """Of each instance, in the benchmark's words: "chair"."""
    sentences: tuple[Sentence, ...] = ()


@dataclass(frozen=True)
class ScanSet:
    """Scans are read one at a time, since a whole set may not fit in memory."""

    names: tuple[str, ...]
    read: Callable[[str], LabelledScan]
    classes: tuple[str, ...] = ()
    """The ones that its benchmark scores."""
    uncounted: tuple[str, ...] = ()
    """Those of `classes` that are scored by their points only, not as objects."""


@contextmanager
def failures_named(path: Path) -> Iterator[Path]:
    """Whatever goes wrong with this file becomes a sentence that names it."""
    try:
        with explained_failures():
            yield path
    except UnreadableFileError as error:
        raise ShapeseekError(f"{path} cannot be read. {error}") from error


def find_file(folder: Path, name: str) -> Path | None:
    """Lists and tables come as separate downloads, which people keep at the top or a little below."""
    return next((path for depth in range(3) for path in sorted(folder.glob("*/" * depth + name))), None)
