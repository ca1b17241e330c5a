"""The answers to queries, as plain data. Paths are absolute, and boxes are in the file's coordinates."""

from dataclasses import dataclass
from typing import Literal

from shapeseek.analysis.results import Box, Kind
from shapeseek.geometry.types import SignedAxis


@dataclass(frozen=True)
class Hit:
    path: str
    score: float
    """The similarity, from -1 to 1, plus what matching words add. An exact name adds 2 or more."""
    caption: str
    kind: Kind


@dataclass(frozen=True)
class Description:
    text: str
    score: float
    path: str
    """The item that it was written for."""
    source: Literal["caption", "imported"]


@dataclass(frozen=True)
class Described:
    caption: str
    """Generated for this very file."""
    descriptions: tuple[Description, ...]
    """The library's texts that fit it best."""
    up: SignedAxis
    """The file's axis that was taken to point up."""


@dataclass(frozen=True, slots=True)
class LabelScore:
    label: str
    score: float
    """A probability."""


@dataclass(frozen=True, slots=True)
class Labelled:
    path: str
    labels: tuple[LabelScore, ...]
    """Best first."""
    confident: bool
    """False for "none of these"."""


@dataclass(frozen=True)
class Located:
    scene: str
    object: int
    """Its id in the scene, stable until the scene is indexed again."""
    label: str
    caption: str
    score: float
    confident: bool
    box: Box
    anchors: tuple[int, ...]
    """The objects that the sentence placed it by."""
    anchor_labels: tuple[str, ...]


@dataclass(frozen=True)
class Segment:
    object: int
    label: str
    caption: str
    score: float
    box: Box
