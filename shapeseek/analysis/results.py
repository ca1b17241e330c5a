"""What the model says about a file or a query. Plain data: importing it loads no model."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from shapeseek.geometry.types import SignedAxis
from shapeseek.synthetic import furniture

Kind = Literal["shape", "scene"]
Box = tuple[float, float, float, float, float, float]
"""xmin, ymin, zmin, xmax, ymax, zmax."""

STRUCTURE = furniture.STRUCTURE


@dataclass(frozen=True)
class SceneObject:
    id: int
    """Its place in `Scene.objects`."""
    label: str
    caption: str
    score: float
    """How sure the model is that this is one whole object, from 0 to 1."""
    box: Box
    """In the file's coordinates."""
    upright_box: Box
    """In metres, with Z up, the floor at 0 and the walls along X and Y: where relations are judged."""
    vector: np.ndarray
    """(768,) float32, of unit length."""
    thumbnail: bytes
    """JPEG."""


@dataclass(frozen=True)
class Preview:
    """An even sample of a scene that is small enough to draw."""

    points: np.ndarray
    """(P, 3) float32, in the frame of `SceneObject.upright_box`."""
    colours: np.ndarray
    """(P, 3) uint8."""
    instance: np.ndarray
    """(P,) int32 object id, or -1."""


@dataclass(frozen=True)
class Scene:
    objects: tuple[SceneObject, ...]
    instance: np.ndarray
    """(N,) int32 object id, or -1, for each vertex of the file in order."""
    preview: Preview


@dataclass(frozen=True)
class Analysis:
    vector: np.ndarray
    """(768,) float32, of unit length."""
    caption: str
    thumbnail: bytes
    """JPEG."""
    up: SignedAxis
    scene: Scene | None = None
    prominence: float = 1.0
    """What its scores against texts are multiplied by. It is lower for a shape that fits many words."""

    @property
    def kind(self) -> Kind:
        return "shape" if self.scene is None else "scene"


@dataclass(frozen=True)
class Candidates:
    """The stored objects of one scene, in the order of their ids."""

    vectors: np.ndarray
    """(M, 768) float32."""
    upright_boxes: np.ndarray
    """(M, 6)."""
    scores: np.ndarray
    """(M,) `SceneObject.score`."""
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Grounded:
    """How well one object answers a prompt."""

    object: int
    score: float
    """From 0 to 1, comparable between scenes."""
    confident: bool
    anchors: tuple[int, ...]
