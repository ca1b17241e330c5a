"""What the library holds, as plain data."""

from dataclasses import dataclass
from typing import Literal

from shapeseek.geometry.types import SignedAxis

KindOption = Literal["auto", "shape", "scene"]
UpOption = Literal["auto", "x", "y", "z"]


@dataclass(frozen=True)
class Item:
    """One indexed file."""

    path: str
    kind: Literal["shape", "scene"]
    caption: str
    tags: tuple[str, ...]
    descriptions: tuple[str, ...]
    """The ones that the user imported."""
    format: str
    """The suffix in lower case, without its dot."""
    size: int
    """Bytes."""
    triangles: int
    points: int
    extent: tuple[float, float, float]
    """In the file's units, along its own axes."""
    has_colour: bool
    up: SignedAxis
    warnings: tuple[str, ...]
    root: str
    """Its side files are read from inside this folder."""


@dataclass(frozen=True)
class Source:
    """A folder, archive or file that was given to `index`, with the options that a rescan repeats."""

    path: str
    root: str
    kind: KindOption = "auto"
    up: UpOption = "auto"
    exclude: tuple[str, ...] = ()


@dataclass(frozen=True)
class Failure:
    path: str
    reason: str


@dataclass(frozen=True)
class Status:
    library: str
    shapes: int
    scenes: int
    objects: int
    descriptions: int
    outdated: int
    """Items made with other weights or an earlier version of the analysis. `index` refreshes them."""
    formats: dict[str, int]
    sources: tuple[Source, ...]
    failed: tuple[Failure, ...]
    ignored: tuple[str, ...]
    """Paths that were removed by hand, and that rescans skip."""
    disk_bytes: int
